"""A mediamtx on loopback, a camera that sends it drawn clips, and `readreel watch` as a process. Tests use them too."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

MEDIAMTX = shutil.which("mediamtx") or shutil.which("mediamtx", path=Path(sys.prefix, "tools/bin"))
INSTALL = "micromamba create -y -p .venv/tools -c conda-forge mediamtx"
PATIENCE = 180  # seconds: only a failure takes this long


def until(condition: Callable[[], object], what: object = "") -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def write_clip(path: Path, pictures: Iterable, fps: int) -> Path:
    """As a camera encodes: no picture waits for a later one, and each second starts with a key frame."""
    with av.open(str(path), "w") as container:
        options = {"crf": "23", "preset": "superfast", "tune": "zerolatency", "g": str(fps), "threads": "1"}
        stream = container.add_stream("libx264", fps, options)
        for number, pixels in enumerate(map(np.asarray, pictures)):
            if not number:
                stream.height, stream.width = pixels.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode(None))
    return path


class Server:
    """With a `password`, only the user "viewer" may read."""

    def __init__(self, folder: Path, password: str = "") -> None:
        if not MEDIAMTX:
            raise SystemExit(f"mediamtx is missing: {INSTALL}")
        rtsp, hls = (f"127.0.0.1:{free_port()}" for _ in range(2))
        self.rtsp, self.hls = f"rtsp://{rtsp}/cam", f"http://{hls}/cam/index.m3u8"
        reader = {"user": "viewer", "pass": password} if password else {"user": "any"}
        settings = {
            "rtspAddress": rtsp,
            "rtspTransports": ["tcp"],
            "hlsAddress": hls,
            "hlsVariant": "mpegts",
            **dict.fromkeys(("rtmp", "webrtc", "srt"), False),
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                reader | {"permissions": [{"action": "read"}]},
            ],
            "paths": {"cam": {}},
        }
        self._file, self._port = folder / "mediamtx.yml", int(rtsp.rpartition(":")[2])
        self._file.write_text(json.dumps(settings))

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *outcome: object) -> None:
        self.kill()

    def start(self) -> None:
        with self._file.with_suffix(".log").open("w") as log:
            self.process = subprocess.Popen([MEDIAMTX, self._file], stdout=log, stderr=log, cwd=self._file.parent)
        until(self._is_listening, "mediamtx did not start")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _is_listening(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(self._file.with_suffix(".log").read_text())
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self._port))


class Camera:
    """Repeats `clip` at its own speed, and connects again if it must. Another clip takes over at the end of a round.

    `rounds` has each round's clip, and when its first picture was due to be sent.
    """

    def __init__(self, url: str, clip: Path) -> None:
        self.clip, self.rounds = clip, list[tuple[Path, float]]()
        self._url, self._stop = url, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Camera":
        self._thread.start()
        until(lambda: self.rounds, "nothing could be published")
        return self

    def __exit__(self, *outcome: object) -> None:
        self._stop.set()
        self._thread.join(5)

    def play(self, clip: Path) -> float:
        """Sends it once. Returns when it has ended, with the time at which it began."""
        before, self.clip = self.clip, clip
        until(lambda: self.rounds[-1][0] == clip)
        self.clip, began = before, self.rounds[-1][1]
        while self.rounds[-1][0] == clip:
            time.sleep(0.2)
        return began

    def _run(self) -> None:
        while not self._stop.wait(0.1):
            with suppress(av.FFmpegError), av.open(self._url, "w", "rtsp", {"rtsp_transport": "tcp"}) as output:
                self._send(output)

    def _send(self, output: av.container.OutputContainer) -> None:
        with av.open(str(self.clip)) as first:
            stream, period = output.add_stream_from_template(first.streams[0]), 1 / first.streams[0].average_rate
        output.start_encoding()
        zero, sent = time.time(), 0
        while True:
            self.rounds.append((clip := self.clip, zero + sent * period))
            with av.open(str(clip)) as container:
                for packet in (packet for packet in container.demux() if packet.size):
                    if self._stop.wait(max(0.0, zero + sent * period - time.time())):
                        return
                    packet.time_base, packet.stream = Fraction(period), stream
                    packet.pts = packet.dts = sent
                    packet.duration, sent = 1, sent + 1
                    output.mux(packet)


class Watcher:
    """`readreel watch --json`. Each of `events` gains "heard", the time at which its line came."""

    def __init__(self, *arguments: object, stdin: object = subprocess.DEVNULL) -> None:
        command = [sys.executable, "-m", "readreel", "watch", "--json", *map(str, arguments)]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, **pipes)
        self.events, self.errors = list[dict](), list[str]()
        lines = (json.loads(line) | {"heard": time.time()} for line in self.process.stdout)
        self._threads = [
            threading.Thread(target=kept.extend, args=[given], daemon=True)
            for kept, given in ((self.events, lines), (self.errors, self.process.stderr))
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *outcome: object) -> None:
        self.end(signal.SIGKILL)

    def of(self, sort: str) -> list[dict]:
        return [event for event in self.events if event["event"] == sort]

    def hear(self, sort: str, count: int = 1) -> None:
        """Waits until there are that many events of the sort."""
        until(lambda: len(self.of(sort)) >= count or not self._threads[0].is_alive(), (self.events, self.errors))
        if len(self.of(sort)) < count:
            self.end(0)
            raise RuntimeError("".join(self.errors))

    def end(self, number: int = signal.SIGINT) -> int:
        """Its exit status. The signal 0 only waits."""
        self.process.send_signal(number)
        status = self.process.wait(PATIENCE)
        for thread in self._threads:
            thread.join()
        return status
