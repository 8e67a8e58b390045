"""Asks about a video, then finds the answer again by searching: python ask_and_search.py VIDEO QUESTION"""

import sys

import readreel

video, question = sys.argv[1:]
reader = readreel.Reader()

answer = reader.ask(video, question)
print(answer.text or f"not found, though it might be {answer.best_guess}")
for evidence in answer.evidence[:1]:
    print(f"read at {evidence.time:.1f} s in {evidence.box.pixels()}: {evidence.text}")

for hit in reader.search(answer.best_guess, video).hits:
    print(f"{hit.text!r} shows from {hit.start:.1f} to {hit.end:.1f} s")
