"""The shapes that the API sends. Those that the command also prints have the same fields."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from readreel.index.catalogue import Doubt
from readreel.live.event import Sort
from readreel.web.library import State

Box = Annotated[tuple[int, int, int, int], Field(description="x1, y1, x2, y2, in pixels as a player shows them.")]


class Failure(BaseModel):
    detail: str


class Server(BaseModel):
    methods: list[str] = Field(description="The default comes first.")
    upload_limit: int = Field(description="Bytes.")
    queue_limit: int
    labelling: bool
    sources: list[str] = Field(description="Of live video. They are numbered from 1.")


class Playable(BaseModel):
    id: str
    name: str
    width: int | None = Field(None, description="This and what follows are null until the file has been opened.")
    height: int | None = None
    duration: float | None = None
    frame_rate: float | None = None
    origin: float | None = Field(None, description="The file's own timestamp at time zero.")
    streams: int | None = Field(None, description="Of pictures. Only the main one is read.")


class Video(Playable):
    uploaded: bool
    state: State
    progress: float | None = Field(description="Of a scan under way, from 0 to 1.")
    tracks: int | None
    error: str | None


class Videos(BaseModel):
    videos: list[Video]
    total: int = Field(description="Videos that match, on every page.")
    unscanned: int = Field(description="Videos of the whole library that are being scanned or wait for it.")


class Text(BaseModel):
    text: str


class Change(Text):
    time: float
    end: float


class Placed(Text):
    start: float
    end: float
    time: float
    box: Box
    overlay: bool = False


class Line(Placed):
    id: int | None
    confidence: float
    sightings: int
    rivals: list[str] = Field(description="Other readings, the likeliest first.")
    changes: list[Change] = []


class Track(Line):
    id: int


class Sign(Track):
    tracks: list[int]


class Scan(BaseModel):
    video: str
    width: int
    height: int
    duration: float
    warnings: list[str]
    tracks: list[Track]
    signs: list[Sign]
    unclear: list[Line] = Field(description="Lines that were not read surely.")


class Folded(Placed):
    readings: list[str] = Field([], description="Of text that changes, whose `text` is then the first and the last.")


class Outline(BaseModel):
    warnings: list[str]
    lines: list[Folded]


class TrackPath(BaseModel):
    id: int
    start: float
    end: float
    path: list[tuple[float, int, int, int, int]] = Field(description="Sightings: a time, then a box.")


class Item(Text):
    video: str = Field(description="Its name in the library.")
    video_id: str | None = Field(None, description="Null if it has left the library.")
    time: float
    box: Box


class Evidence(Item):
    crop: Box = Field(description="What the model saw.")
    score: float | None


Approach = Literal["candidates", "yes_no", "joint", "windows", "frames", "other"]


class Answer(BaseModel):
    question: str
    answer: str | None = Field(description="Null if the video does not show it.")
    best_guess: str
    confidence: float | None
    evidence: list[Evidence]
    items: list[Item] | None = Field(None, description="Of a list or a count, in order.")
    considered: list[Evidence] = Field(description="Every view that the method scored.")
    approach: Approach = Field(
        description="What `considered` holds. For `candidates`, `text` is the likeliest answer from that view, which "
        "may be written nowhere, and `score` is the view's share of belief. For `yes_no`, `score` is how far the "
        "model leans to yes. For `windows`, it is their relevance. For `joint`, they were sent in one request."
    )
    method: str
    model: str
    fell_back: bool
    looked_for: str = Field("", exclude_if=lambda value: not value, description="What was not found.")
    warnings: list[str]
    seconds: float = Field(description="Spent on the answer, without waiting.")

    @property
    def places(self) -> list[Item]:
        return [*self.evidence, *(self.items or ()), *self.considered]


class Progress(BaseModel):
    step: str
    share: float | None


class Turn(BaseModel):
    id: str
    asked: datetime
    question: str
    method: str
    video_id: str | None = Field(description="Null if the whole library was asked.")
    state: Literal["pending", "answered", "failed"]
    progress: Progress | None
    text: str | None = Field(description="The answer, if there is one.")
    confidence: float | None
    error: str | None


class Asked(Turn):
    answer: Answer | None


class Stamp(Text):
    """What the video's overlay said. A value that is in doubt is null, and `notes` says why."""

    date: str | None
    clock: str | None
    latitude: float | None
    longitude: float | None
    notes: list[str]


class Position(BaseModel):
    """Where the camera was."""

    latitude: float
    longitude: float
    source: str = Field(description="exif, gpx or stamp.")


class Hit(Placed):
    video: str
    video_id: str
    score: float
    doubt: Doubt | None = Field(description="Set if the text lost the vote, or was not read surely.")
    by_meaning: bool | None = Field(None, exclude_if=lambda value: not value, description="It has other words.")
    sightings: int | None = Field(None, description="Only `find` fills in this and what follows.")
    rivals: list[str] = []
    stamp: Stamp | None = None
    position: Position | None = None
    speed_kmh: float | None = None


class Hits(BaseModel):
    hits: list[Hit] = Field(
        description="Of a search, the best first. Of a kind, in the order in which they are passed."
    )
    total: int
    searched: int
    skipped: int = Field(description="Videos that have no scan yet.")
    warnings: list[str]


class Cell(Text):
    box: Box


class Table(BaseModel):
    header: list[str]
    rows: list[list[str]]
    box: Box


class Screen(Text):
    start: float
    end: float
    time: float = Field(description="When it was complete.")
    again: list[float] = Field(description="When it was returned to.")
    rows: list[list[Cell]]
    tables: list[Table]


class Screens(BaseModel):
    screens: list[Screen]
    warnings: list[str]


class Subtitles(BaseModel):
    cues: list[Change]
    warnings: list[str]


class Value(Cell):
    start: float
    end: float
    value: float | None
    unit: str | None


class Series(BaseModel):
    name: str
    values: list[Value]
    warnings: list[str]


class Figure(Text):
    """`label` and `region` are what `series` takes, and `text` is the first reading."""

    label: str
    region: Box | None


class Fields(BaseModel):
    fields: list[Figure]


Phrases = Annotated[list[str], Field(max_length=10)]
LiveState = Literal["connecting", "watching", "lost", "stopped", "failed"]


class Wanted(BaseModel, extra="forbid"):
    """What a live source reports. With nothing else, it is all new text."""

    words: Phrases = []
    kinds: Phrases = []
    series: Phrases = []
    questions: Phrases = []
    text: bool = False


class LiveEvent(Text):
    number: int
    event: Sort
    clock: datetime
    about: str = Field(description="The words, kind, value or question that it answers, or why the source was lost.")
    confidence: float | None
    pictured: bool


class Live(BaseModel):
    name: str
    since: datetime = Field(description="When the server started. Events are numbered from 1 again after that.")
    state: LiveState
    error: str | None
    wanted: Wanted
    time: float | None = Field(description="Of the newest frame.")
    showing: list[str]
    events: list[LiveEvent]
