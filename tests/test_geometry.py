import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.errors import UsageError
from readreel.geometry import Box
from readreel.methods.sfa.windows import corner_window, text_windows
from readreel.timecodes import format_time, parse_time
from readreel.timeline import Sighting, Track

CORNERS = [(right, bottom) for right in (False, True) for bottom in (False, True)]


@st.composite
def boxes_in(draw, frame):
    x, y = draw(st.integers(0, frame.x2 - 1)), draw(st.integers(0, frame.y2 - 1))
    return Box(x, y, draw(st.integers(x + 1, frame.x2)), draw(st.integers(y + 1, frame.y2)))


@st.composite
def scenes(draw):
    frame = Box(0, 0, draw(st.integers(16, 4000)), draw(st.integers(16, 4000)))
    return frame, draw(st.lists(boxes_in(frame), max_size=6)), draw(st.floats(0.5, 1))


@given(scenes())
def test_windows_stay_inside_the_frame_at_its_aspect_ratio(scene):
    frame, lines, alpha = scene
    windows = text_windows(frame, lines, alpha)
    assert bool(windows) == bool(lines)
    for window in windows:
        assert frame.contains(window)
        assert window.width / window.height == pytest.approx(frame.width / frame.height)
        assert window.width >= alpha * frame.width - 1e-6


@given(scenes())
def test_no_line_that_a_first_window_touched_is_cut(scene):
    frame, lines, alpha = scene
    windows = [window.padded(1e-6, 1e-6) for window in text_windows(frame, lines, alpha)]
    for corner in CORNERS:
        first = corner_window(frame, *corner, alpha)
        if touched := [line for line in lines if line.overlaps(first)]:
            assert any(all(map(window.contains, [first, *touched])) for window in windows)


def test_a_window_grows_once_and_a_fixed_one_never():
    frame, lines = Box(0, 0, 100, 100), [Box(10, 10, 70, 20), Box(65, 30, 90, 35)]
    assert text_windows(frame, lines, 0.6)[0] == Box(0, 0, 70, 70)
    assert text_windows(frame, lines, 0.6, adaptive=False) == [Box(0, 0, 60, 60), Box(40, 0, 100, 60)]


@given(boxes_in(Box(0, 0, 50, 50)), boxes_in(Box(0, 0, 50, 50)))
def test_overlap_measures_agree(one, other):
    assert one.iou(other) == other.iou(one) <= one.share_inside(other) <= 1
    assert (one.iou(other) > 0) == one.overlaps(other) == (max(one.gaps(other)) < 0)
    assert Box.around([one, other]).contains(one)
    assert other.contains(one.moved_inside(other))


@given(st.integers(0, 400_000))
def test_a_shown_time_reads_back(tenths):
    assert parse_time(format_time(tenths / 10)) == pytest.approx(tenths / 10)


@pytest.mark.parametrize(
    ("text", "seconds"), [("83.5", 83.5), (" 1:23 ", 83), ("1:02:03", 3723), ("90:00", 5400), (7, 7)]
)
def test_times_as_people_type_them(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-1", -1, "1:75", "1:75:00", "nan", float("inf"), "1:2:3:4"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(UsageError, match="not a time"):
        parse_time(text)


def test_an_approaching_line_is_placed_by_perspective_between_sightings():
    def seen(time):
        return Sighting(time, Box(200, 100, 300, 120).scaled(10 / (40 - 12 * time)))

    track = Track(1, "STOP", 1.0, 0, 3, 3, seen(3).box, (seen(0), seen(3)))
    assert track.box_at(2) == pytest.approx(seen(2).box)
