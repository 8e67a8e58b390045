"""Packets put on the player's clock, and the stretches of that clock lost to damage."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.format import Flags
from av.video.stream import VideoStream

from readreel.timecodes import format_time

LONGEST_PAUSE = 10.0  # a stream whose clock may restart has done so if it leaps further than this
NOTICEABLE_GAP = 0.25
CONTAINER_OVERHEAD = 200  # bytes between two packets that headers can explain


class TimedPacket(NamedTuple):
    packet: "av.Packet[Any]"
    time: float
    duration: float


class Damage:
    """Stretches of time whose pictures are missing or smeared."""

    def __init__(self) -> None:
        self._spans: set[tuple[float, float]] = set()

    def add(self, start: float, end: float) -> None:
        self._spans.add((start, max(start, end)))

    def warnings(self, since: float, until: float) -> list[str]:
        merged: list[list[float]] = []
        for start, end in sorted(
            span for span in self._spans if span[0] < until and (span[1] > since or span[0] == since)
        ):
            if merged and start <= merged[-1][1] + NOTICEABLE_GAP:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([start, end])
        times = ", ".join(f"{format_time(start)} to {format_time(end)}" for start, end in merged)
        return [f"the file is damaged: text may be missing from {times}"] if merged else []


class Timestamps:
    def __init__(self, container: InputContainer, stream: VideoStream, damage: Damage) -> None:
        self._container, self._stream, self._damage = container, stream, damage
        self.broke_off = False
        self.tick = float(stream.time_base or 0)
        self._frame_period = 1 / float(stream.guessed_rate or 25)
        self._origin = (container.start_time or 0) / av.time_base
        self._may_restart = bool(Flags(container.format.flags) & Flags.ts_discont)
        name = container.format.name.split(",")[0]
        self._has_sample_table = name == "mov"
        self.indexed = name in ("mov", "matroska") and bool(container.duration)
        # AVI and raw streams give no display times, so the n-th picture out takes the n-th packet's time.
        self.times_follow_order = name == "avi" or bool(Flags(container.format.flags) & Flags.no_timestamps)

    @property
    def declared_duration(self) -> float | None:
        if not self.indexed:
            return None
        if self._has_sample_table and self._stream.duration:
            return (self._stream.duration + (self._stream.start_time or 0)) * self.tick - self._origin
        return self._declared_end()

    def _declared_end(self) -> float:
        length = (self._container.duration or 0) / av.time_base
        return length if self._has_sample_table else length - max(self._origin, 0)  # Matroska stores the end time

    def seek(self, time: float) -> None:
        self._container.seek(round((time + self._origin) / self.tick), stream=self._stream)

    def packets(self) -> Iterator[TimedPacket]:
        """The picture stream in stored order, with each packet's `pts` moved to the player's clock."""
        shift, end, end_of_any_stream = -self._origin, 0.0, 0.0
        last_stamp = None
        read_up_to, skipped_bytes = math.inf, False
        for packet in self._demux():
            if packet.pos is not None:
                skipped_bytes |= packet.pos - read_up_to > CONTAINER_OVERHEAD and not self._has_sample_table
                read_up_to = packet.pos + packet.size
            if packet.pts is not None and packet.time_base:
                finish = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                end_of_any_stream = max(end_of_any_stream, finish - self._origin)
            if packet.stream is not self._stream:
                continue
            duration = (packet.duration or 0) * self.tick or self._frame_period
            stamp = packet.dts if packet.dts is not None else packet.pts
            shown = packet.pts if packet.pts is not None and not self.times_follow_order else stamp
            if shown is None or stamp is None or (self.times_follow_order and self._container.start_time is None):
                time = end
            else:
                leap = 0.0 if last_stamp is None else (stamp - last_stamp) * self.tick
                if self._may_restart and not -1.0 < leap < LONGEST_PAUSE:
                    shift = end - shown * self.tick
                time, last_stamp = shown * self.tick + shift, stamp
            # A pause is damage only if bytes went missing too: a screen recorder pauses by design.
            if skipped_bytes and time - end > max(NOTICEABLE_GAP, 4 * duration) and end:
                self._damage.add(end, time)
            skipped_bytes = False
            end = max(end, time + duration)
            if packet.pts is not None:
                packet.pts = round(time / self.tick)
            yield TimedPacket(packet, time, duration)
        if self.indexed and self._declared_end() - end_of_any_stream > 2 * NOTICEABLE_GAP:
            self._damage.add(end, self._declared_end())

    def _demux(self) -> Iterator["av.Packet[Any]"]:
        try:
            yield from (packet for packet in self._container.demux() if packet.size)
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError for a stream that garbage made up
            self.broke_off = True
