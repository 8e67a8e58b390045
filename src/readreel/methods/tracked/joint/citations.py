"""From what the model cited to evidence. This narrows the place, and never changes the answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import fuzz

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.focus import Focus
from readreel.methods.tracked.joint.names import Names
from readreel.methods.tracked.joint.passages import Line, Passage, passages_of
from readreel.methods.tracked.joint.reply import Claim, Verdict
from readreel.methods.tracked.joint.snapshots import Snapshot
from readreel.timecodes import parse_time
from readreel.words import has_another_number, squeezed

SAME_TEXT = 85  # fuzz.partial_ratio, between an answer and the reading that the model mended
_MOMENT = re.compile(r"(\d+(?::[0-5]\d){1,2})(\.\d+)?")


def answer_from(verdict: Verdict, names: Names, focus: Focus) -> Answer:
    def places(claim: Claim) -> list[Evidence]:
        return list(dict.fromkeys(_cited(claim, names, focus))) or _quoted(claim.text, names, focus)

    text, evidence = verdict.answer.text, places(verdict.answer)
    items = None
    if verdict.items is not None:
        located = [(item.text, places(item)) for item in verdict.items]
        items = tuple(replace(found[0], text=words or found[0].text) for words, found in located if found)
        evidence = list(dict.fromkeys(place for _, found in located for place in found)) or evidence
    if (moment := _MOMENT.fullmatch(text)) and not any(text in place.text for place in evidence):
        text = moment[1]  # a time from the log, whose tenths mean little
    if len(names.clips) > 1:
        text = re.sub(r"\bv\d+\b", lambda name: _file_name(name[0], names, evidence), text)
    return Answer(text, evidence=tuple(evidence), declined=verdict.declined, items=items)


def _file_name(name: str, names: Names, evidence: list[Evidence]) -> str:
    """For a model that calls a video by its name in the log, unless the video really says "v2"."""
    clip = names.things.get(name)
    is_written = any(name in f"{place.text} {place.video}".lower() for place in evidence)
    return clip.video.path.name if isinstance(clip, Clip) and not is_written else name


def _cited(claim: Claim, names: Names, focus: Focus) -> Iterator[Evidence]:
    """Passages first, since a line's box says more than a picture's."""
    things = [names.things[name] for name in claim.cited if name in names.things]
    passages = [thing for thing in things if isinstance(thing, Passage)]
    passages.sort(key=lambda passage: -max(_likeness(claim.text, line.text) for line in passage.lines))
    yield from (_place_in(passage, claim.text, focus) for passage in passages)
    for snapshot in (thing for thing in things if isinstance(thing, Snapshot)):
        showing = [each for each in passages_of(snapshot.clip) if each.start <= snapshot.time <= each.end]
        read = _best(showing, claim.text) if snapshot.subject is None else _best([snapshot.subject], claim.text)
        yield _place_in(read, claim.text, focus) if read else snapshot.evidence()
    for clip in (thing for thing in things if isinstance(thing, Clip) and not passages):
        listed = [each for each in names.things.values() if isinstance(each, Passage) and each.clip is clip]
        best = max(listed, key=lambda each: len(focus.held_by(each.text)), default=None)
        yield _place_in(best, claim.text, focus) if best else Snapshot(clip, clip.start, clip.video.bounds).evidence()


def _quoted(text: str, names: Names, focus: Focus) -> list[Evidence]:
    """For an answer without citations: where the log says it, if it does."""
    best = _best([thing for thing in names.things.values() if isinstance(thing, Passage)], text)
    return [_place_in(best, text, focus)] if best else []


def _best(passages: list[Passage], text: str) -> Passage | None:
    likeness = {passage: max(_likeness(text, line.text) for line in passage.lines) for passage in passages}
    return max((each for each in passages if likeness[each]), key=likeness.__getitem__, default=None)


def _place_in(passage: Passage, text: str, focus: Focus) -> Evidence:
    """The cells that say the answer; or else the line that the question or the moment points at; or else all of it."""

    def promise(line: Line) -> tuple[float, int]:
        parts = [line.text, *(cell.text for cell in line.cells)]
        return max(_likeness(text, part) for part in parts), len(focus.held_by(line.text))

    line = max(passage.lines, key=promise)
    if promise(line)[0]:
        said = [(each, [cell for cell in each.cells if _is_part(cell.text, text)]) for each in passage.lines]
        cells = [cell for each, some in said if each.time == line.time for cell in some]
        exact = [cell for cell in line.cells if squeezed(cell.text) == squeezed(text)]
        holding = [cell for cell in line.cells if _likeness(text, cell.text)]
        return passage.evidence(line, exact[:1] or (cells if {*cells} & {*holding} else holding))
    if passage.kind == "changing" and _MOMENT.fullmatch(text) and not promise(line)[1]:
        line = min(passage.lines, key=lambda line: abs(line.start - parse_time(text)))
    if passage.kind != "sign" and (promise(line)[1] or passage.kind == "changing"):
        return passage.evidence(line)
    return passage.evidence(line, [cell for each in passage.lines for cell in each.cells])


def _is_part(written: str, answer: str) -> bool:
    return len(squeezed(written)) > 1 and squeezed(written) in squeezed(answer)


def _likeness(answer: str, written: str) -> float:
    """0 unless one holds the other, give or take a slip. Then it is the higher, the less else there is."""
    shorter, longer = sorted((answer, written), key=lambda text: len(squeezed(text)))
    part, whole = squeezed(shorter), squeezed(longer)
    is_scrap = len(part) < 4 and shorter.casefold() not in re.findall(r"[\w.]+", longer.casefold()) and part != whole
    if not part or is_scrap or fuzz.partial_ratio(part, whole) < SAME_TEXT or has_another_number(shorter, longer):
        return 0.0
    return fuzz.ratio(part, whole)
