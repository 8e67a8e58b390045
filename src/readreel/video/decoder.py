"""Timed packets to timed pictures, carrying on past damage."""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import av
from av.filter import Graph
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from readreel.video.timestamps import Damage, TimedPacket, Timestamps


class Decoded(NamedTuple):
    frame: av.VideoFrame
    time: float
    end: float


def from_key_frame(packets: Iterator[TimedPacket], start: float) -> Iterator[TimedPacket]:
    """Drops, undecoded, the packets that no picture from `start` on depends upon."""
    held: list[TimedPacket] = []
    for timed in packets:
        if timed.packet.is_keyframe and timed.time <= start:
            held.clear()
        held.append(timed)
        if timed.time > start:
            break
    return chain(held, packets)


def decode(
    stream: VideoStream, timestamps: Timestamps, packets: Iterable[TimedPacket], damage: Damage, threads: str = "AUTO"
) -> Iterator[Decoded]:
    """Threads that take a frame each are the quickest, but hold pictures back, which "SLICE" does not."""
    decoder = _decoder(stream, threads)
    waiting: deque[TimedPacket] = deque(maxlen=64)
    end, duration = 0.0, 0.0
    damaged_since = None
    try:
        for timed in chain(packets, [None]):
            if timed:
                end = end if duration else max(0.0, timed.time)  # after a seek, nothing earlier is in question
                waiting.append(timed)
                duration = timed.duration
            try:
                frames = decoder.decode(timed.packet if timed else None)
            except av.FFmpegError:
                damaged_since = end if damaged_since is None else damaged_since
                if waiting:
                    waiting.popleft()
                continue
            for frame in frames:
                if timestamps.times_follow_order and waiting:
                    time = waiting.popleft().time
                else:
                    time = end if frame.pts is None else frame.pts * timestamps.tick
                if frame.is_corrupt:
                    damaged_since = min(time, end) if damaged_since is None else damaged_since
                elif frame.key_frame and damaged_since is not None:
                    if damaged_since:  # a stream cut from a broadcast starts with pictures that no player shows
                        damage.add(damaged_since, time)
                    damaged_since = None
                end = time + (frame.duration * timestamps.tick or duration)
                yield Decoded(frame, time, end)
    except GeneratorExit:  # the reader has had all that it wants
        if damaged_since:
            damage.add(damaged_since, end)
        raise
    if damaged_since is not None or timestamps.broke_off:
        last = max([end, *(timed.time + timed.duration for timed in waiting)])
        damage.add(end if damaged_since is None else damaged_since, last)


def _decoder(stream: VideoStream, threads: str) -> VideoCodecContext:
    decoder = stream.codec_context
    has_alpha = {key.lower(): value for key, value in stream.metadata.items()}.get("alpha_mode") == "1"
    if has_alpha and decoder.name in ("vp8", "vp9"):  # FFmpeg's own decoders drop the alpha plane
        decoder = av.Codec("libvpx-vp9" if decoder.name == "vp9" else "libvpx", "r").create("video")
    if not decoder.is_open:
        decoder.thread_type = threads
    return decoder


def deinterlaced(pictures: Iterable[Decoded]) -> Iterator[Decoded]:
    def layout(picture: Decoded) -> tuple[bool, int, int, str]:
        frame = picture.frame
        return frame.interlaced_frame, frame.width, frame.height, frame.format.name

    for (interlaced, *_), run in groupby(pictures, layout):
        yield from (_weave if interlaced else iter)(run)


def _weave(pictures: Iterator[Decoded]) -> Iterator[Decoded]:
    first = next(pictures)
    graph = Graph()
    source = graph.add_buffer(
        width=first.frame.width, height=first.frame.height, format=first.frame.format, time_base=Fraction(1, 25)
    )
    graph.link_nodes(source, graph.add("bwdif", "mode=send_frame"), graph.add("buffersink")).configure()
    waiting: deque[Decoded] = deque()
    for picture in chain([first], pictures, [None]):
        graph.vpush(picture.frame if picture else None)
        if picture:
            waiting.append(picture)
        if len(waiting) > 1 or not picture:  # the filter looks one frame ahead
            yield waiting.popleft()._replace(frame=graph.vpull())


def held_until_next(pictures: Iterable[Decoded]) -> Iterator[Decoded]:
    """A player shows each picture until the next is due, whatever its own duration says."""
    for picture, following in pairwise(chain(pictures, [None])):
        if picture is not None:
            yield picture._replace(end=max(picture.time, following.time)) if following else picture
