from dataclasses import replace

from scans import line

from readreel.scan.assembly import assembled
from readreel.timeline import Timeline


def assemble(*lines):
    return assembled(Timeline("a.mp4", 640, 360, 9.0, 10.0), lines, 9.0)


def stroke(y, confidence):
    track = line("一", 3, 4, x=300, y=y)
    return replace(track, confidence=confidence, path=track.path * 2)


def test_a_bar_is_not_surely_the_chinese_one():
    timeline = assemble(line("明天出发", 0, 2, x=280, y=300), stroke(100, 0.99))
    assert [track.text for track in timeline.tracks] == ["明天出发"]
    assert [track.text for track in timeline.unclear] == ["一"]


def test_a_stroke_in_the_place_of_chinese_captions_is_one():
    timeline = assemble(line("明天出发", 0, 2, x=280, y=300), stroke(300, 0.87))
    assert [track.text for track in timeline.tracks] == ["明天出发", "一"]
