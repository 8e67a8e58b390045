"""The tools. Their docstrings and their arguments' descriptions are what a client's model reads."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from mcp.types import CallToolResult, ImageContent
from pydantic import Field, FiniteFloat

from readreel.errors import UsageError, VideoError
from readreel.geometry import Box
from readreel.jpeg import jpeg
from readreel.mcp.library import Library
from readreel.mcp.replies import LONGEST_TEXT, MOST_ROWS, Json, page, reply
from readreel.queries.hits import Found
from readreel.queries.inscriptions import Inscription, inscriptions
from readreel.queries.look import look
from readreel.reader import Reader
from readreel.screen import Screen
from readreel.timecodes import parse_time
from readreel.timeline import RIVALS_SHOWN
from readreel.video import Video

LARGEST_SIDE = 1568  # pixels: the common models scale a larger picture down anyway
ROWS = 50
MOST_EVIDENCE = 5

Name = Annotated[str, Field(description="A name that `videos` lists.")]
Scope = Annotated[str | None, Field(description="A name that `videos` lists, or a folder of them. Default: all.")]
_TIME = Field(description='Seconds from the start, or "m:ss".')
Time = Annotated[float | str, _TIME]
AnyTime = Annotated[float | str | None, _TIME]
Region = Annotated[
    list[FiniteFloat] | None,
    Field(min_length=4, max_length=4, description="[x1, y1, x2, y2] in the video's pixels, as other tools give it."),
]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]
Limit = Annotated[int, Field(ge=1, description=f"Rows on a page, at most {MOST_ROWS}. A long page ends sooner.")]


@dataclass(frozen=True)
class Tools:
    reader: Reader
    library: Library

    def videos(self, offset: Offset = 0, limit: Limit = ROWS) -> CallToolResult:
        """List the videos and photos that can be read, with each one's name, size and duration in seconds."""
        return reply(page("videos", self.library.videos(), self._described, offset, limit))

    def timeline(
        self, video: Name, start: AnyTime = None, end: AnyTime = None, offset: Offset = 0, limit: Limit = 200
    ) -> CallToolResult:
        """List all the text in a video, or between two times, in the order in which it appears.

        A row is a sign, or one value of a line that changes. `time` and `box` are where to `look` at it. `overlay`
        marks stamps, captions and logos, `unclear` an unsure reading, and `rivals` are other ways to read it.
        """
        clip = self.reader.clip(self.library.video(video), start, end)
        rows = [row for row in inscriptions(clip.scan()) if row.start <= clip.end and row.end >= clip.start]
        return reply(page("rows", rows, _inscription, offset, limit), clip.scan().warnings)

    def search(
        self,
        query: Annotated[str, Field(description="A word or phrase. Letters may be a little off, but numbers not.")],
        video: Scope = None,
        meaning: Annotated[bool, Field(description='Also find other words: "pharmacy" for "chemist".')] = False,
        regex: Annotated[bool, Field(description="The query is a regular expression.")] = False,
        offset: Offset = 0,
        limit: Limit = ROWS,
    ) -> CallToolResult:
        """Find where and when a word or phrase is written in the videos, the best match first."""
        found = self.reader.search(query, self.library.chosen(video), regex=regex, meaning=meaning)
        return self._hits(found, offset, limit)

    def text(self, video: Name, time: AnyTime = None, offset: Offset = 0, limit: Limit = ROWS) -> CallToolResult:
        """Copy the text on screen at a time, laid out in its rows and columns. Without a time, each slide or screen.

        Use it for slides, tables, code and terminals. A long screen comes as several sections with the same times.
        """
        transcript = self.reader.transcript(self.library.video(video), time)
        sections = [part for screen in transcript.sections for part in _sections(screen)]
        return reply(page("sections", sections, dict, offset, limit), transcript.warnings)

    def look(self, video: Name, time: Time, box: Region = None) -> CallToolResult:
        """See the frame at a time, or the part of it in a box, enlarged if small. It settles a doubtful reading."""
        opened, moment, part = Video(self.library.video(video)), parse_time(time), Box(*box) if box else None
        if part and (part.x2 <= part.x1 or part.y2 <= part.y1):
            raise UsageError("the box has no area: give [x1, y1, x2, y2] in pixels, the top left corner first")
        picture = look(opened, moment, part)
        picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
        image = ImageContent(type="image", data=base64.b64encode(jpeg(picture, 85)).decode(), mime_type="image/jpeg")
        shown = (part or opened.bounds).clipped(opened.bounds).pixels()
        return reply({"video": self.library.name(opened.path), "time": moment, "box": shown}, opened.warnings, image)

    def series(
        self,
        video: Name,
        what: Annotated[str, Field(description='In plain words, such as "speed" or "home score".')] = "",
        region: Region = None,
        offset: Offset = 0,
        limit: Limit = 200,
    ) -> CallToolResult:
        """Follow a value that is shown on screen over time. Name it, or give the region that it is in."""
        series = self.reader.series(self.library.video(video), what, region)
        values = page("values", series.values, lambda value: value.to_json(), offset, limit)
        return reply({"name": series.name} | values, series.warnings)

    def find(
        self,
        kind: Annotated[str, Field(description='In plain words, such as "speed limit signs" or "prices".')],
        video: Scope = None,
        offset: Offset = 0,
        limit: Limit = ROWS,
    ) -> CallToolResult:
        """List every sign of a kind in the order passed, with its position if EXIF, a GPX file or a stamp gives one.

        Most are settled by their words, and the server's own model judges the rest.
        """
        return self._hits(self.reader.find(kind, self.library.chosen(video)), offset, limit)

    def ask(self, question: str, video: Scope = None, start: AnyTime = None, end: AnyTime = None) -> CallToolResult:
        """Have the server's own model answer a question on the text, with evidence. `answer` is null if none is shown.

        That model may be a small one: for a hard question, read `timeline` or `text`, and `look`, yourself.
        """
        paths = self.library.chosen(video)
        answer = self.reader.ask(paths[0] if len(paths) == 1 else paths, question, start, end)
        record = answer.with_videos(lambda video: video and self.library.name(video)).to_json()
        warnings = list(map(self.library.reworded, record.pop("warnings")))
        record |= {"evidence": record["evidence"][:MOST_EVIDENCE], "model": Path(record["model"]).name}
        if items := record.get("items"):
            record["items"] = shown = page("items", items, dict, 0, MOST_ROWS)["items"]
            warnings += [f"{len(shown)} of {len(items)} items are shown: ask about a part"] * (len(shown) < len(items))
        return reply(record, warnings)

    def _described(self, path: Path) -> Json:
        try:
            video = Video(path)
            facts: Json = {"width": video.width, "height": video.height, "duration": round(video.duration, 3)}
        except VideoError as error:
            facts = {"error": self.library.reworded(error)}
        return {"name": self.library.name(path)} | facts

    def _hits(self, found: Found, offset: int, limit: int) -> CallToolResult:
        hits = page(
            "hits", found.hits, lambda hit: hit.to_json() | {"video": self.library.name(hit.video)}, offset, limit
        )
        return reply(hits, list(map(self.library.reworded, [*found.errors, *found.warnings])))


def _inscription(row: Inscription) -> Json:
    times = {name: round(getattr(row, name), 2) for name in ("start", "end", "time")}
    rivals = () if row.source.changes else row.source.rivals[:RIVALS_SHOWN]
    marks = {"overlay": row.source.overlay, "unclear": row.unclear, "rivals": rivals}
    return {"text": row.text, **times, "box": row.box.pixels()} | {name: mark for name, mark in marks.items() if mark}


def _sections(screen: Screen) -> Iterator[Json]:
    """Cut between lines where it can be, and so that the parts add up to the whole."""
    times = {name: value for name, value in screen.to_json().items() if name in ("start", "end", "time", "again")}
    rest = screen.text
    while rest:
        cut = LONGEST_TEXT if len(rest) <= LONGEST_TEXT else rest.rfind("\n", 0, LONGEST_TEXT) + 1 or LONGEST_TEXT
        yield {"text": rest[:cut], **times}
        rest = rest[cut:]
