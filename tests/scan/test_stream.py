"""The scan of frames that come from no file."""

import weakref

import numpy as np
import pytest
from media import Caption, Drawn, draw
from PIL import Image

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.reader import Reader
from readreel.scan.screens.paper import is_screen
from readreel.scan.stream import StreamScanner

RATE = 10


def frames(text, start, end):
    picture = draw([Caption(text)])
    return (Frame(n / RATE, (n + 1) / RATE, Drawn(picture)) for n in range(start * RATE, end * RATE))


@pytest.fixture
def scanner():
    return StreamScanner(Reader().spotter, Box(0, 0, *draw([]).size))


def spans(records):
    return [(record.text, record.start, record.end) for record in records]


def test_the_timeline_so_far_can_be_had_at_any_moment_and_few_pictures_are_kept(scanner):
    alive, counts, midway = weakref.WeakSet(), [], []

    def source():
        for number, text in enumerate(["NORTH GATE", "Harbour works"]):
            for frame in frames(text, 10 * number, 10 * number + 10):
                alive.add(frame.source)
                counts.append(len(alive))
                yield frame
            midway.append(scanner.timeline())

    assert scanner.timeline().tracks == ()
    scanner.feed(source())
    assert spans(midway[0].tracks) == spans(midway[0].screens) == [("NORTH GATE", 0, 10)]
    whole = scanner.timeline()
    assert spans(whole.tracks) == spans(whole.screens) == [("NORTH GATE", 0, 10), ("Harbour works", 10, 20)]
    assert max(counts) < 2 * RATE


def test_text_that_went_during_a_break_ends_there(scanner):
    scanner.feed(frames("NORTH GATE", 0, 2))
    scanner.feed(frames("", 2, 4))
    assert spans(scanner.timeline().tracks) == [("NORTH GATE", 0, 2)]


def test_a_moving_picture_is_no_screen_even_between_black_bars():
    scenery = Image.fromarray(np.random.default_rng(0).integers(30, 255, (40, 40, 3), np.uint8)).resize((400, 400))

    def shot(left):
        picture = Image.new("RGB", (480, 270))
        picture.paste(scenery.crop((left, 0, left + 150, 270)), (165, 0))
        return Frame(0, 1, Drawn(picture))

    assert (is_screen(shot(0), shot(30)), is_screen(shot(0), shot(0))) == (False, True)
