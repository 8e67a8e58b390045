"""Work grows with the lines on screen, and not with their pairs."""

import sys
from dataclasses import replace

import pytest
from scans import line

from readreel.errors import VideoError
from readreel.queries.repeats import without_repeats
from readreel.scan.fragments import mend
from readreel.scan.signs import group_signs


def sheet(rows, columns=10):
    cells = (line(f"cell {r}.{c}", x=200 * c, y=24 * r) for r in range(rows) for c in range(columns))
    return [replace(cell, id=number) for number, cell in enumerate(cells, 1)]


def calls(work, *arguments):
    count = 0

    def tally(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(tally)
    try:
        work(*arguments)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("work", [mend, group_signs, lambda tracks: without_repeats(group_signs(tracks[::3]))])
def test_three_times_the_lines_take_about_three_times_the_work(work):
    assert calls(work, sheet(120, 3)) < 4 * calls(work, sheet(40, 3))


def test_a_crowd_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("readreel.scan.vicinity.MOST_LINES", 50)
    assert len(group_signs(sheet(5))) == 10
    with pytest.raises(VideoError, match="over 50 lines"):
        group_signs(sheet(6))
