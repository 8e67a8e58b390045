"""Other OCR systems' files, as lines of text. What has another shape raises one of `MALFORMED`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from readreel.geometry import Box, in_rows
from readreel.timeline import Sighting
from readreel.video import Video

SuppliedLine = tuple[str, list[Sighting], float]  # its text, its path, and how long each sighting stands for
MALFORMED = LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError
# Only these are renamed, since RoadText's keys are the names of videos.
_CAMEL_CASE = {
    "annotation_results": "annotationResults",
    "bounding_poly": "boundingPoly",
    "rotated_bounding_box": "rotatedBoundingBox",
    "text_annotations": "textAnnotations",
    "time_offset": "timeOffset",
}


def load(path: Path) -> dict[str, Any]:
    """In camelCase, and without the wrapping of a REST reply."""
    document = json.loads(
        path.read_bytes(),
        object_hook=lambda fields: {_CAMEL_CASE.get(key, key): value for key, value in fields.items()},
        parse_constant=int,  # which refuses NaN and Infinity
    )
    if isinstance(document, dict):
        document = document.get("responses", document.get("response", document))
    if isinstance(document, list) and len(document) == 1:
        [document] = document
    return document if isinstance(document, dict) else {"unknown": document}


def _check_success(reply: dict[str, Any]) -> None:
    if reply.get("error"):
        raise ValueError(f"it holds the service's error {reply['error']!r:.100}")


def _around(vertices: list[dict[str, float]], width: float = 1, height: float = 1) -> Box:
    xs, ys = ([vertex.get(axis, 0) * size for vertex in vertices] for axis, size in (("x", width), ("y", height)))
    return Box(min(xs), min(ys), max(xs), max(ys))


def vision(document: dict[str, Any], time: float) -> Iterator[SuppliedLine]:
    """The words joined into lines, which is what the paper used."""
    _check_success(document)
    # A frame with no text has no such field, but may have what else the service was asked for.
    unread = [key for key in document if not re.fullmatch(r"(?!full)\w+[aA]nnotations?|context|error", key)]
    if unread and "textAnnotations" not in document:
        raise ValueError("it is not one reply of Cloud Vision with textAnnotations")
    annotations = document.get("textAnnotations", [])  # the first is the whole frame's text
    words = [(w["description"], _around(w["boundingPoly"]["vertices"])) for w in annotations[1:] or annotations]
    words = [(text, box) for text, box in words if box.area]
    for row in in_rows([box for _, box in words]):
        lines: list[tuple[str, Box]] = []
        for text, box in (words[index] for index in row):
            if lines and box.gaps(lines[-1][1])[0] < box.height:
                lines[-1] = f"{lines[-1][0]} {text}", Box.around([lines[-1][1], box])
            else:
                lines.append((text, box))
        yield from ((text, [Sighting(time, box)], 1.0) for text, box in lines)


def video_intelligence(document: dict[str, Any], video: Video) -> Iterator[SuppliedLine]:
    def seconds(offset: str | dict[str, Any]) -> float:
        return (
            float(offset[:-1])
            if isinstance(offset, str)
            else float(offset.get("seconds", 0)) + offset.get("nanos", 0) / 1e9
        )

    def sighting(frame: dict[str, Any]) -> Sighting:
        box = _around(frame["rotatedBoundingBox"]["vertices"], video.width, video.height)
        return Sighting(seconds(frame.get("timeOffset", "0s")), box)

    for result in document["annotationResults"]:
        _check_success(result)
        for text in result.get("textAnnotations", []):
            for segment in text["segments"]:
                yield text["text"], list(map(sighting, segment["frames"])), 1 / video.frame_rate


def roadtext(frames: dict[str, Any], frame_rate: float) -> Iterator[SuppliedLine]:
    paths = defaultdict(list)
    texts: dict[Any, list[str]] = defaultdict(list)
    for number, frame in frames.items():
        for label in frame["labels"] or ():
            box = Box(*(label["box2d"][edge] for edge in Box._fields))
            paths[label["id"]].append(Sighting((int(number) - 1) / frame_rate, box))
            texts[label["id"]] += [label["ocr"]] if label.get("ocr") else []
    for key, path in paths.items():
        yield max(dict.fromkeys(texts[key]), key=texts[key].count, default=""), path, 1 / frame_rate
