"""Scans in other programs' formats. Text read from a video stays text in each."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import quoteattr

from readreel.geometry import Box
from readreel.records import Scan, Sign, Track
from readreel.words import printable

TRACK_COLUMNS = ("video", "id", "text", "confidence", "start", "end", "time", *Box._fields, "overlay", "sightings")
SHORTEST_CUE = 0.001


def csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    texts = (re.sub(r"^(?=\s*[=+\-@])", "'", printable(cell)) if isinstance(cell, str) else cell for cell in cells)
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(texts)
    return line.getvalue()


def exported(form: str, scans: Iterable[tuple[str, Scan]], overlays: bool = False) -> Iterator[str]:
    """One file, in pieces. Each scan comes with the name that it has there; srt, vtt and icdar hold only one."""
    yield {"csv": csv_line(TRACK_COLUMNS), "roadtext": "{"}.get(form, "")
    for number, (name, scan) in enumerate(scans):
        match form:
            case "json":
                yield json.dumps(scan.to_json()) + "\n"
            case "csv":
                yield from csv_rows(scan)
            case "srt":
                yield from srt(scan, overlays)
            case "vtt":
                yield from vtt(scan, overlays)
            case "icdar":
                yield from icdar_xml(scan)
            case "roadtext":
                yield ",\n" * bool(number)
                yield from _roadtext_entry(scan, name)
    yield "}\n" * (form == "roadtext")


def csv_rows(scan: Scan) -> Iterator[str]:
    for track in scan.tracks:
        cells = {
            "video": scan.video,
            **track.to_json(),
            **dict(zip(track.box._fields, track.box.pixels(), strict=True)),
        }
        yield csv_line(cells[column] for column in TRACK_COLUMNS)


def srt(scan: Scan, overlays: bool = False) -> Iterator[str]:
    for number, sign in enumerate(_cues(scan, overlays), 1):
        # SRT has no escapes, so an invisible word joiner breaks up whatever a player would take for markup.
        lines = (re.sub(r"([<{\\]|--(?=>))", "\\1\u2060", printable(line)) for line in sign.text.split("\n"))
        yield "\n".join([str(number), _timing(sign).replace(".", ","), *lines, "\n"])


def vtt(scan: Scan, overlays: bool = False) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for sign in _cues(scan, overlays):
        yield "\n".join([_timing(sign), *(html.escape(printable(line), False) for line in sign.text.split("\n")), "\n"])


def _cues(scan: Scan, overlays: bool) -> list[Sign]:
    return sorted((sign for sign in scan.signs if overlays or not sign.overlay), key=lambda sign: sign.start)


def _timing(sign: Sign) -> str:
    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    return f"{stamp(sign.start)} --> {stamp(max(sign.end, sign.start + SHORTEST_CUE))}"


def icdar_xml(scan: Scan) -> Iterator[str]:
    """An object for each word, as the scorer matches words. A word takes its share of the line's width."""
    ids = {place: number for number, place in enumerate(_words_by_place(scan), 1)}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<Frames>\n'
    for number, time, tracks in _by_frame(scan):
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


def icdar_words(scan: Scan) -> Iterator[str]:
    for number, word in enumerate(_words_by_place(scan).values(), 1):
        text = word.replace('"', '""')
        yield f'"{number}","{text}"\n'


def _words_by_place(scan: Scan) -> dict[tuple[int, int], str]:
    """By track and place in its line. A line that changes may have more words at times."""
    words: dict[tuple[int, int], str] = {}
    for track in scan.tracks:
        for text in (track.text, *(change.text for change in track.changes)):
            for place, word in enumerate(printable(text).split()):
                words.setdefault((track.id, place), word)
    return words


def _roadtext_entry(scan: Scan, name: str) -> Iterator[str]:
    """One video's member of the JSON object, streamed since it has an entry for every frame."""
    yield f"{json.dumps(name)}: {{"
    for number, time, tracks in _by_frame(scan):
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


def _by_frame(scan: Scan) -> Iterator[tuple[int, float, Sequence[Track]]]:
    """Frames are numbered from 1, at the video's nominal rate."""
    waiting, showing = sorted(scan.tracks, key=lambda track: -track.start), []
    for index in range(max(1, round(scan.duration * scan.frame_rate))):
        middle = min((index + 0.5) / scan.frame_rate, scan.duration)
        while waiting and waiting[-1].start <= middle:
            showing.append(waiting.pop())
        showing = [track for track in showing if track.end >= middle]
        yield index + 1, index / scan.frame_rate, showing
