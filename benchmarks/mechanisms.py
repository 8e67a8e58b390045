"""What each mechanism of the per-view answerer adds: right best guesses with its cues and candidates taken away.

    python benchmarks/mechanisms.py QUESTIONS... --videos DIR [--videos DIR]...

Each row is fitted anew, and cross-validated by video. The model is asked only once, so a row keeps what a mechanism
did for the choice of views.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from readreel.evaluation.calibration import BORROWED, labelled, lessons_of, rankings_of
from readreel.exports.tables import table
from readreel.methods.tracked.per_view.fitting import Lesson, held_out_picks
from readreel.reader import Reader

#: For each, the words that name its cues, and the candidates that only it gives.
MECHANISMS = {
    "the model's rating of the scan's texts": ([], lambda cues: "likelihood" in cues and not cues.get("reply")),
    "the model's likelihoods": (["likelihood", "probability"], None),
    "portraits": ([], lambda cues: cues.get("in a portrait")),
    "agreement between views": (["votes", "in all views"], None),
    "series, tables and tallies": (["named", "passed over"], lambda cues: {"field", "cell", "tally"} & {*cues}),
    "keywords and echoes": (["keywords", "echo"], None),
    "the expected sort": (["wrong", "unmarked"], None),
    "place, order and neighbours": (["placement", "end of", "pointed at", "on time"], None),
    "looks and colours": (["shows the thing", "colour"], None),
    "the timeline's part in yes or no": (["settled", "found", "missing", "keywords there"], None),
}


def without(lesson, words, is_own):
    pairs = list(zip(lesson.gathered.candidates, lesson.rights, strict=True))
    pairs = [(each, right) for each, right in pairs if not (is_own and is_own(each.cues))] or [(pairs[0][0], False)]
    kept = [
        replace(each, cues={name: cue for name, cue in each.cues.items() if not any(word in name for word in words)})
        for each, _ in pairs
    ]
    return Lesson(lesson.video, lesson.gathered._replace(candidates=kept), [right for _, right in pairs])


def right_in(lessons):
    return sum(lesson.is_right(pick) for lesson, pick in zip(lessons, held_out_picks(lessons), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--videos", type=Path, action="append", required=True)
    options = parser.parse_args()
    asked, reader = labelled(options.questions, options.videos), Reader()
    taught = lessons_of(asked, reader, list(rankings_of(asked, reader)))
    lessons = [lesson for each, _, lesson in taught if each.source != BORROWED and each.question.answers]
    rows = [["answerable", len(lessons)], ["some candidate is right", sum(any(each.rights) for each in lessons)]]
    rows.append(["everything", right_in(lessons)])
    for name, parts in MECHANISMS.items():
        rows.append([f"without {name}", right_in([without(lesson, *parts) for lesson in lessons])])
    print(table(rows))


if __name__ == "__main__":
    main()
