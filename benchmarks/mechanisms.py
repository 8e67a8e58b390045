"""What each mechanism of `tracked` adds, how well its evidence points, and what it declines.

Each question file's videos are in the folder that follows it: QUESTIONS MEDIA [QUESTIONS MEDIA ...].
"""

import argparse
from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz
from readreel.methods.tracked.candidates import WEIGHTS

from readreel.answer import Answer
from readreel.evaluation.metrics import accuracy
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.scores import covers
from readreel.exports.tables import table
from readreel.index.clip import Clip
from readreel.methods.tracked.per_view import PerView
from readreel.reader import Reader
from readreel.words import squeezed


class Remembering:
    """A model that is asked each prompt once, since the variants share most of theirs."""

    def __init__(self, model):
        self.encode, self._model, self._known = model.encode, model, {}

    def generate(self, prompts):
        return self._recalled(prompts, None, self._model.generate)

    def choose(self, prompts, options):
        return self._recalled(prompts, tuple(options), lambda fresh: self._model.choose(fresh, options))

    def _recalled(self, prompts, options, ask):
        keys = [(prompt.text, options, *(picture.key for picture in prompt.pictures)) for prompt in prompts]
        fresh = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in self._known}
        self._known.update(zip(fresh, ask(list(fresh.values())), strict=True))
        return [self._known[key] for key in keys]


def variants() -> dict[str, PerView]:
    whole = PerView()
    switched = {name: PerView(without=frozenset([name])) for name in ("reading", "geometry", "meaning", *WEIGHTS)}
    emptied = {kind: PerView(whole.room._replace(**{kind: 0})) for kind in whole.room._fields}
    return {"everything": whole} | {f"without {name}": method for name, method in (emptied | switched).items()}


def points_well(clip: Clip, question: Question, answer: Answer) -> tuple[bool, bool]:
    """At the labelled sighting; and at that or any sighting of the text in the scan."""
    time, box = answer.evidence[0].time, answer.evidence[0].box
    labelled = bool(question.box) and abs(time - question.evidence_time) <= 1 and covers(box, question.box)
    scan, wanted = clip.scan(), squeezed(answer.best_guess)
    return labelled, labelled or any(
        fuzz.partial_ratio(wanted, squeezed(item.text)) >= 80
        and len(squeezed(item.text)) >= 0.6 * len(wanted)
        and any(abs(seen.time - time) <= 1 and covers(box, seen.box) for seen in item.path)
        for item in (*scan.tracks, *scan.signs, *scan.unclear)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--whole-only", action="store_true", help="leave the variants out")
    args = parser.parse_args()
    reader, methods = Reader(), variants()
    methods = {"everything": methods["everything"]} if args.whole_only else methods
    model, tallies = Remembering(reader.model), {}
    for path, media in zip(args.sets[::2], args.sets[1::2], strict=True):
        tally = tallies[f"{path.parent.name}/{path.stem}"] = Counter()
        for question in sorted(read_questions(path), key=lambda question: question.video):
            clip = reader.clip(media / question.video)
            answer = methods["everything"].answer(clip, question.text, model)
            if not question.answers:
                tally.update({"unanswerable": 1, "  declined": answer.declined})
                continue
            tally["answerable"] += 1
            for name, method in methods.items():
                tally[name] += int(accuracy(method.answer(clip, question.text, model).best_guess, question.answers))
            right = accuracy(answer.best_guess, question.answers)
            tally["right but declined" if right else "wrong and declined"] += answer.declined
            band = "confidence from 0.8" if answer.confidence >= 0.8 else "confidence under 0.8"
            tally.update({band: 1, f"  right, {band}": int(right)})
            if right and question.tags.get("answer_in_video") == "true":
                labelled, anywhere = points_well(clip, question, answer)
                tally.update({"right and written": 1, "  boxed at the label": labelled, "  boxed anywhere": anywhere})
    names = dict.fromkeys(name for tally in tallies.values() for name in tally)
    print(table([["", *tallies], *([name, *(int(tally[name]) for tally in tallies.values())] for name in names)]))


if __name__ == "__main__":
    main()
