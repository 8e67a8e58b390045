import pytest
from media import Drawn, draw

from readreel.frame import Frame
from readreel.live.watch import Watch
from readreel.reader import Reader
from readreel.scan.ppocr import PPOCR
from readreel.video.arrival import Arrival

STREAM = "rtsp://127.0.0.1:1/gate"  # never opened


@pytest.fixture(scope="session")
def spotter():
    return PPOCR()


@pytest.fixture
def reader(spotter, tmp_path):
    return Reader(spotter=spotter, index=tmp_path / "index")


@pytest.fixture
def arrivals():
    """Captions as a stream's frames, ten a second."""

    def drawn(captions, end, start=0, lead=0.0):
        for number in range(round(10 * start), round(10 * end)):
            yield Arrival(Frame(number / 10, (number + 1) / 10, Drawn(draw(captions, number / 10))), lead)

    return drawn


@pytest.fixture
def fed(reader, monkeypatch):
    """A watch of a stream that waits for its reader, so that a busy machine gives the same events."""

    def watch(items, by=reader, **wanted):
        monkeypatch.setattr(Watch, "_opened", lambda _: (item for item in items))
        return by.watch(STREAM, **wanted)

    return watch
