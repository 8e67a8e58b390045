"""The shapes that the API sends. Those that the command also prints have the same fields."""

from typing import Annotated

from pydantic import BaseModel, Field

from readreel.index.catalogue import Doubt
from readreel.web.library import State

Box = Annotated[tuple[int, int, int, int], Field(description="x1, y1, x2, y2, in pixels as a player shows them.")]


class Failure(BaseModel):
    detail: str


class Server(BaseModel):
    methods: list[str] = Field(description="The default comes first.")
    upload_limit: int = Field(description="Bytes.")
    queue_limit: int
    labelling: bool


class Playable(BaseModel):
    id: str
    name: str
    width: int | None = Field(None, description="This and what follows are null until the file has been opened.")
    height: int | None = None
    duration: float | None = None
    frame_rate: float | None = None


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


class TrackPath(BaseModel):
    id: int
    start: float
    end: float
    path: list[tuple[float, int, int, int, int]] = Field(description="Sightings: a time, then a box.")


class Item(Text):
    video: str = Field(description="Its name in the library.")
    time: float
    box: Box


class Evidence(Item):
    crop: Box = Field(description="What the model saw.")
    score: float | None


class Answer(BaseModel):
    question: str
    answer: str | None = Field(description="Null if the video does not show it.")
    best_guess: str
    confidence: float | None
    evidence: list[Evidence]
    items: list[Item] | None = Field(None, description="Of a list or a count, in order.")
    considered: list[Evidence] = Field(description="Every view that the method scored.")
    method: str
    model: str
    fell_back: bool
    warnings: list[str]
    seconds: float = Field(description="Spent on the answer, without waiting.")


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
