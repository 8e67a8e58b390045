"""The real spotter on drawn videos."""

import json

import numpy as np
import pytest
from fakes import FixedSpotter
from media import Caption, caption_video, draw
from PIL import ImageDraw
from scans import line
from tracking_quality import tracking_scores

from readreel.errors import UsageError
from readreel.reader import Reader
from readreel.scan.fragments import mend
from readreel.scan.ppocr import PPOCR
from readreel.synthetic.boards import font
from readreel.video.encoder import write_video


@pytest.fixture(scope="module")
def reader():
    return Reader()


def timeline(scan):
    return [(track.text, round(track.start, 1), round(track.end, 1)) for track in scan.tracks]


@pytest.mark.parametrize("panning", [False, True])
@pytest.mark.parametrize(
    "texts",
    [
        ("Turn left at the bridge", "Turn right at the bridge"),
        ("Platform 12 is now open", "Platform 13 is now open"),
        ("Mind the gap", "Mind the gap please"),
        ("Score 1", "Score 2", "Score 1"),
    ],
)
def test_captions_that_differ_a_little_stay_apart_and_are_timed_to_the_frame(reader, tmp_path, texts, panning):
    captions = [
        Caption(text, 0.3 + 1.4 * n - 0.01, 1.7 + 1.4 * n - 0.01, x=30, y=150, size=26) for n, text in enumerate(texts)
    ]
    scan = reader.scan(caption_video(tmp_path / "a.mp4", captions, 1.4 * len(texts) + 0.8, panning=panning))
    assert timeline(scan) == [(c.text, round(c.start, 1), round(c.end, 1)) for c in captions]
    assert not any(track.overlay for track in scan.tracks)


def test_text_in_a_single_frame_is_kept(reader, tmp_path):
    scan = reader.scan(caption_video(tmp_path / "a.mp4", [Caption("GATE 12", 1.25, 1.35)]))
    assert timeline(scan) == [("GATE 12", 1.3, 1.4)]


def test_a_running_clock_is_one_overlay_and_says_only_what_it_showed(reader, tmp_path):
    ticks = [Caption(f"12:30:{n:02}", n, n + 1, x=10, y=240, size=20) for n in range(7, 13)]
    ticks = [tick._replace(start=tick.start - 7, end=tick.end - 7) for tick in ticks]
    captions = [*ticks, Caption("CityCam", x=370, y=8, size=20), Caption("Main Street", 2, 4, y=110)]
    scan = reader.scan(caption_video(tmp_path / "a.mp4", captions, 6, panning=True))
    watermark, clock, caption = scan.tracks
    assert [track.overlay for track in (watermark, clock, caption)] == [True, True, False]
    assert [change.text for change in clock.changes] == [tick.text for tick in ticks]
    assert clock.text in {tick.text for tick in ticks}


def test_typing_is_never_blended(reader, tmp_path):
    line = "git commit --amend"
    keys = [
        Caption(line[:n], n / 5, (n + 1) / 5 if n < len(line) else 9, x=20, size=26) for n in range(1, len(line) + 1)
    ]
    texts = [track.text for track in reader.scan(caption_video(tmp_path / "a.mp4", keys, 6)).tracks]
    assert texts[-1] == line
    assert len(texts) <= 3
    assert all(line.startswith(text) for text in texts)


def test_a_line_that_is_typed_fast_is_one_track(reader, tmp_path):
    line = "We should wait here"
    keys = [Caption(line[:2], 0.15, 0.55, x=20, size=26), Caption(line, 0.55, x=20, size=26)]
    assert timeline(reader.scan(caption_video(tmp_path / "a.mp4", keys, 1.2))) == [(line, 0.2, 1.2)]


def test_small_dim_digits_that_change_are_read_again(reader, tmp_path):
    def frame(number):
        picture = draw([Caption(f"Step {number // 10}", y=300)], size=(1300, 720), ground=(25, 30, 35))
        value = "13.411" if number < 10 else "12.887"
        ImageDraw.Draw(picture).text((350, 70), f"min {value}ms", (150, 50, 50), font("DejaVuSans", 12))
        return np.asarray(picture)

    write_video(tmp_path / "a.mp4", map(frame, range(20)), 10)
    read = [each for each in timeline(reader.scan(tmp_path / "a.mp4")) if each[0].startswith("min")]
    assert read == [("min 13.411ms", 0, 1), ("min 12.887ms", 1, 2)]


def test_a_ticker_is_read_whole_and_once(reader, tmp_path):
    news = "Markets close higher after a quiet week as harvest forecasts improve across the northern plains"
    steps = [Caption(news, (n - 0.5) / 10, (n + 0.5) / 10, x=100 - 10 * n, y=230, size=22) for n in range(80)]
    [ticker] = reader.scan(caption_video(tmp_path / "a.mp4", steps, 8)).tracks
    assert news.startswith(ticker.text[:-1])
    assert "across the northern" in ticker.text


def test_lines_form_signs_in_reading_order(reader, tmp_path):
    lines = [Caption("OPEN", x=40, y=30), Caption("ALL DAY", x=30, y=66), Caption("EXIT", x=360, y=200)]
    draw(lines).save(tmp_path / "photo.png")
    scan = reader.scan(tmp_path / "photo.png")
    assert [(sign.text, sign.tracks, sign.overlay) for sign in scan.signs] == [
        ("OPEN\nALL DAY", (1, 2), False),
        ("EXIT", (3,), False),
    ]


def test_a_still_picture_is_hardly_looked_at_again(tmp_path):
    class Counting(PPOCR):
        calls, identity = 0, None

        def detect(self, pixels, scale):
            self.calls += 1
            return super().detect(pixels, scale)

    brief, long = Counting(), Counting()
    for spotter, seconds in ((brief, 0.1), (long, 30)):
        video = caption_video(tmp_path / "a.mp4", [Caption("AGENDA")], seconds)
        assert timeline(Reader(spotter=spotter).scan(video)) == [("AGENDA", 0, seconds)]
    assert long.calls <= brief.calls + 1  # a key frame redraws the edges


def test_a_range_and_a_region_limit_what_is_read(reader, tmp_path):
    captions = [Caption("EARLY", 0, 1), Caption("LATE", 1, 4), Caption("BELOW", y=200)]
    path = caption_video(tmp_path / "a.mp4", captions)
    scan = reader.scan(path, start=2, end="0:03", region=(40, 40, 480, 150))
    assert timeline(scan) == [("LATE", 2, 3)]
    assert scan.tracks[0].box.centre == pytest.approx((100, 78), abs=8)
    with pytest.raises(UsageError, match="outside"):
        reader.scan(path, region=(500, 0, 600, 100))


def test_a_drive_is_tracked(reader, drives, drive):
    truth = json.loads((drives / "tracks/drive_000.json").read_text())["tracks"]
    scan = reader.scan(drive)
    scores = tracking_scores([(truth, scan)])
    assert scores["IDF1"] > 70
    assert scores["word accuracy"] > 85
    assert "SPEED\nLIMIT\n55" in [sign.text for sign in scan.signs]


def test_another_spotters_lines_may_reach_out_of_the_picture(tmp_path):
    video = caption_video(tmp_path / "a.mp4", [Caption("STOP")], 1, panning=True)
    scan = Reader(spotter=FixedSpotter((400, 100, 520, 150), (500, 300, 600, 340))).scan(video)
    assert [track.box.pixels() for track in scan.tracks] == [(400, 100, 480, 150)]


def test_a_clock_that_is_read_in_two_for_a_moment_stays_one_track():
    ticks = [line(f"07:20:4{n} N45.53193 W117.14376", n, n + 1) for n in range(8)]
    end = line("117.14376", 3.5, 3.9, x=12 * 20)
    [clock] = [track for track in mend([*ticks, end]) if track.changes]
    assert [change.text for change in clock.changes] == [tick.text for tick in ticks]


# No font here has these, so they are drawn: each stroke is x1, y1, x2, y2 on a grid of nine.
STROKES = {"山": "4048 0208 8288 0888", "田": "0080 0008 8088 0888 0484 4048", "王": "0080 1474 0888 4048"}
STROKES |= {"中": "4048 0282 0585 0205 8285", "日": "1070 1018 7078 1474 1878", "上": "4048 4373 0888"}


def test_columns_read_downwards_and_from_the_right(reader):
    picture = draw([])
    for x, column in ((260, "山田中日"), (205, "王上山")):
        for row, character in enumerate(column):
            for stroke in STROKES[character].split():
                ends = np.array(list(stroke), int) * 4 + [x, 30 + 42 * row] * 2
                ImageDraw.Draw(picture).line(ends.tolist(), "white", 3)
    assert [sign.text for sign in reader.scan(picture).signs] == ["山田中日\n王上山"]


def test_a_slide_that_stays_for_long_is_no_watermark_and_is_found(reader, tmp_path):
    slide = [Caption("Caching", x=20, y=8), Caption("Memcached", x=40, y=120)]
    [hit] = reader.search("memcached", caption_video(tmp_path / "a.mp4", slide, 32, (320, 180))).hits
    assert (hit.text, hit.start, hit.end, hit.overlay, hit.doubt) == ("Memcached", 0, 32, False, None)
