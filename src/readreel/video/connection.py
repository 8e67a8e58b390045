"""One connection to a stream. A thread takes its packets as they come, so that it is known how late each one is."""

import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from queue import Full, Queue

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from readreel.errors import VideoError
from readreel.video.address import Address
from readreel.video.arrival import FAR_BEHIND
from readreel.video.container import MAX_PIXELS, SOUND_FORMATS, VIDEO_FORMATS, main_stream
from readreel.video.decoder import Decoded, decode, deinterlaced
from readreel.video.timestamps import LONGEST_PAUSE, Damage, TimedPacket, Timestamps

STALL = 5.0  # seconds without a picture, after which a stream counts as lost
SEGMENTED_STALL = 15.0  # HLS comes a segment at a time
OPENING = 15.0  # seconds
POLL = 0.1  # seconds within which a stop is noticed
CATCHING_UP = 0.9  # what comes in a burst is due within this share of its length, so that a delay wears off
MOST_PACKETS = 600
FASTEST = 1 / 60  # seconds between pictures that have no times of their own

_UNTIMED = ("mpjpeg", "mjpeg", "jpeg_pipe", "png_pipe")
_FORMATS = ",".join([VIDEO_FORMATS, SOUND_FORMATS, *_UNTIMED, "rtsp,hls,webvtt,live_flv"])
_PROTOCOLS = "tcp,tls,udp,rtp,http,https,httpproxy,crypto,rtmp,rtmps"  # a playlist may name no local file
_CAMERAS = {"darwin": ("avfoundation", "{}"), "win32": ("dshow", "video={}")}


class Connection:
    """It starts to open at once. `cause` says why it ended, in words that never hold the address."""

    def __init__(self, address: Address, stop: threading.Event) -> None:
        self._address, self._stop, self._closed = address, stop, threading.Event()
        self._packets: Queue[tuple[TimedPacket, float] | None] = Queue(MOST_PACKETS)
        self._key_dues: deque[float] = deque(maxlen=MOST_PACKETS)
        self._opened: tuple[VideoStream, Timestamps] | None = None
        self._due, self._patience = time.monotonic(), OPENING
        self.pixel_aspect: Fraction | None = None
        self.cause = "the stream ended"
        self.is_over = False
        self.is_finite = address.kind == "pipe"
        self.is_hopeless = False  # trying again would not help
        threading.Thread(target=self._receive, name="readreel-source", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def pictures(self) -> Iterator[tuple[Decoded, float]]:
        """Each with its lead, until the stream ends or stalls. After a stall it may be called again."""
        if not self._wait() or not self._opened:
            return
        stream, timestamps = self._opened
        stream.codec_context.flush_buffers()
        for picture in deinterlaced(decode(stream, timestamps, self._timely(), Damage(), threads="SLICE")):
            yield picture, 0.0 if self._packets.empty() else self._due - time.monotonic()

    def _wait(self) -> bool:
        """Whether a packet is ready."""
        deadline = max(self._due, time.monotonic()) + self._patience
        with self._packets.not_empty:
            while not (self._packets.queue or self.is_over or self._stop.is_set()):
                if time.monotonic() > deadline:
                    self.cause = f"no picture came for {self._patience:g} s"
                    return False
                self._packets.not_empty.wait(POLL)
            self.is_over |= bool(self._packets.queue) and self._packets.queue[0] is None
        return not (self.is_over or self._stop.is_set())

    def _timely(self) -> Iterator[TimedPacket]:
        """When far behind, it goes on from a key frame that is due already."""
        skipping = False
        while self._wait():
            item, now = self._packets.get(), time.monotonic()
            assert item
            timed, self._due = item
            skipping &= not timed.packet.is_keyframe
            skipping |= now - self._due > FAR_BEHIND and any(self._due < due <= now for due in [*self._key_dues])
            if not skipping:
                yield timed

    def _receive(self) -> None:
        try:
            with _opened(self._address) as container:
                self._take(container)
                self._put(None)
                self._closed.wait()  # the decoder belongs to the container
        except av.FFmpegError as error:  # its text quotes the address, but `strerror` is one of a fixed few
            self.cause = "it does not answer" if isinstance(error, av.ExitError) else str(error.strerror)
            self.is_hopeless = isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError)
        except (VideoError, ValueError) as error:
            self.cause = str(error) if isinstance(error, VideoError) else "this build of FFmpeg cannot open it"
            self.is_hopeless = True
        finally:
            self._put(None)

    def _take(self, container: InputContainer) -> None:
        stream, name = main_stream(container, Path("it")), container.format.name
        timestamps, untimed = Timestamps(container, stream, Damage()), name in _UNTIMED
        timestamps.times_follow_order |= untimed
        self._opened, self.pixel_aspect = (stream, timestamps), stream.sample_aspect_ratio
        self.is_finite |= bool(container.duration) and not untimed
        self._patience = SEGMENTED_STALL if name == "hls" else STALL
        due, latest = 0.0, None
        for timed in timestamps.packets():
            step = timed.time - latest if latest is not None else 0.0
            if latest is None or not -1 < step < 0:  # pictures are stored slightly out of order
                latest = timed.time
            step = FASTEST if untimed else step * (0 < step < LONGEST_PAUSE)
            due = max(time.monotonic(), due + CATCHING_UP * step)
            if timed.packet.is_keyframe:
                self._key_dues.append(due)
            if not self._put((timed._replace(time=due) if untimed else timed, due)):
                return
        if timestamps.broke_off:
            self.cause = "the connection broke"
            self.is_finite &= self._address.kind == "pipe"

    def _put(self, item: tuple[TimedPacket, float] | None) -> bool:
        while not self._closed.is_set():
            with suppress(Full):
                self._packets.put(item, timeout=POLL)
                return True
        return False


def _opened(address: Address) -> InputContainer:
    target, form = address.target, None
    options = {"analyzeduration": "500000", "fpsprobesize": "0", "format_whitelist": _FORMATS}
    if address.kind == "camera":
        form, pattern = _CAMERAS.get(sys.platform, ("v4l2", "/dev/video{}" if target.isdecimal() else "{}"))
        target, options = pattern.format(target), {"video_size": "1280x720", "framerate": "30"}
    elif address.kind == "network":
        options |= {"protocol_whitelist": _PROTOCOLS, "rtsp_flags": "prefer_tcp", "live_start_index": "-1"}
    # The timeouts only free the thread: a stall is noticed sooner by whoever waits for its packets.
    timeout = None if address.kind == "pipe" else (OPENING, 2 * SEGMENTED_STALL)
    limits = {"max_pixels": str(MAX_PIXELS)}
    return av.open(target, "r", form, limits, options, metadata_errors="replace", timeout=timeout)
