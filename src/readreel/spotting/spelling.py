"""Correcting a doubtful reading by the same words read well elsewhere in the video."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from readreel.records import Track

CERTAIN = 0.985
SHORTEST = 6  # shorter words are too often one letter from another word
NEIGHBOURS = 100  # tracks on either side in time, which keeps the cost linear


def respelled(tracks: Sequence[Track]) -> list[Track]:
    """Adverts and shop names repeat. Numbers are never touched. `tracks` are in order of time."""
    result = list(tracks)
    for index, track in enumerate(tracks):
        if track.confidence < CERTAIN and len(track.text) >= SHORTEST and not any(map(str.isdigit, track.text)):
            nearby = tracks[max(0, index - NEIGHBOURS) : index + NEIGHBOURS]
            known = Counter(other.text for other in nearby if other.confidence >= CERTAIN)
            close = process.extract(track.text, list(known), scorer=Levenshtein.distance, score_cutoff=1, limit=None)
            # A dropped dot or space is the commoner slip, so a fuller reading is never shortened.
            options = [text for text, _, _ in close if len(text) >= len(track.text) and not any(map(str.isdigit, text))]
            if options and track.text not in options:
                result[index] = replace(
                    track, text=max(options, key=known.__getitem__), rivals=(track.text, *track.rivals)
                )
    return result
