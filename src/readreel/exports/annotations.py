"""Tracks frame by frame, as ICDAR and RoadText have them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from readreel.timeline import Timeline, Track
from readreel.words import printable


def icdar_xml(timeline: Timeline) -> Iterator[str]:
    """An object for each word, as the scorer matches words. A word takes its share of the line's width."""
    from xml.sax.saxutils import quoteattr  # it brings in an HTTP client

    ids = {place: number for number, place in enumerate(_words_by_place(timeline), 1)}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<Frames>\n'
    for number, time, tracks in _by_frame(timeline):
        yield f'<frame ID="{number}">\n'
        for track in tracks:
            text, box = printable(track.text_at(time)), track.box_at(time)
            for place, word in enumerate(re.finditer(r"\S+", text)):
                left, right = (box.x1 + box.width * edge / len(text) for edge in word.span())
                x1, y1, x2, y2 = box._replace(x1=left, x2=min(right, box.x2)).pixels()
                points = "".join(f'<Point x="{x}" y="{y}"/>' for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2)))
                yield f'<object ID="{ids[track.id, place]}" Transcription={quoteattr(word[0])}>{points}</object>\n'
        yield "</frame>\n"
    yield "</Frames>\n"


def icdar_words(timeline: Timeline) -> Iterator[str]:
    for number, word in enumerate(_words_by_place(timeline).values(), 1):
        text = word.replace('"', '""')
        yield f'"{number}","{text}"\n'


def _words_by_place(timeline: Timeline) -> dict[tuple[int | None, int], str]:
    """By track and place in its line. A line that changes may have more words at times."""
    words: dict[tuple[int | None, int], str] = {}
    for track in timeline.tracks:
        for text in (track.text, *(change.text for change in track.changes)):
            for place, word in enumerate(printable(text).split()):
                words.setdefault((track.id, place), word)
    return words


def roadtext(timelines: Iterable[Timeline], names: Mapping[str, str]) -> Iterator[str]:
    yield "{"
    for number, timeline in enumerate(timelines):
        yield ",\n" * bool(number)
        yield from _roadtext_entry(timeline, names.get(timeline.video, Path(timeline.video).stem))
    yield "}\n"


def _roadtext_entry(timeline: Timeline, name: str) -> Iterator[str]:
    """One video's member of the JSON object, streamed since it has an entry for every frame."""
    yield f"{json.dumps(name)}: {{"
    for number, time, tracks in _by_frame(timeline):
        labels = [
            {
                "box2d": dict(zip(track.box._fields, track.box_at(time).pixels(), strict=True)),
                "category": "English" if track.text.isascii() else "Non_English_Legible",
                "id": track.id,
                "ocr": track.text_at(time),
            }
            for track in tracks
        ]
        yield f'{"," * (number > 1)}\n"{number}": {json.dumps({"labels": labels or None})}'
    yield "}"


def _by_frame(timeline: Timeline) -> Iterator[tuple[int, float, Sequence[Track]]]:
    """Frames are numbered from 1, at the video's nominal rate."""
    waiting, showing = sorted(timeline.tracks, key=lambda track: -track.start), []
    for index in range(max(1, round(timeline.duration * timeline.frame_rate))):
        middle = min((index + 0.5) / timeline.frame_rate, timeline.duration)
        while waiting and waiting[-1].start <= middle:
            showing.append(waiting.pop())
        showing = [track for track in showing if track.end >= middle]
        yield index + 1, index / timeline.frame_rate, showing
