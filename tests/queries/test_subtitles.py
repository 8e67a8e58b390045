"""Subtitles that are burned into drawn clips."""

from dataclasses import replace

import av
import pytest
from media import FPS, Caption, caption_video
from scans import line

from readreel.geometry import Box
from readreel.queries.subtitle_repairs import Centred, in_turn
from readreel.reader import Reader
from readreel.synthetic.boards import font

WIDTH, SIZE = 480, 20


def centred(text, start, end, y=232):
    """It shows from the frame at `start` until the one at `end`."""
    x = (WIDTH - font("DejaVuSans-Bold", SIZE).getlength(text)) / 2
    return Caption(text, start - 0.5 / FPS, end - 0.5 / FPS, x, y, SIZE)


def cues(video, **options):
    return [(cue.text, round(cue.start, 2), round(cue.end, 2)) for cue in Reader().subtitles(video, **options).cues]


FILM = [("Where is the boat?", 0.3, 1.4), ("It left an hour ago,\nwithout us.", 1.4, 2.7), ("Oh.", 3.1, 3.8)]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    spoken = [
        centred(row, start, end, 232 - 27 * up)
        for text, start, end in FILM
        for up, row in enumerate(reversed(text.split("\n")))
    ]
    clock = [Caption(f"12:30:0{n}", n, n + 1, x=8, y=8, size=16) for n in range(4)]
    others = Caption("CityTV", x=390, y=8, size=SIZE), Caption("BAKERY", 1, 3, x=40, y=90)
    return caption_video(tmp_path_factory.mktemp("film") / "film.mp4", [*spoken, *clock, *others], 4, panning=True)


def test_cues_come_to_the_frame_with_their_line_breaks_and_no_logo_stamp_or_sign(film):
    assert cues(film) == FILM


@pytest.mark.parametrize("form", ["srt", "vtt"])
def test_ffmpeg_reads_the_file(command, film, tmp_path, form):
    assert command("subtitles", film, "-o", tmp_path / f"film.{form}").code == 0
    with av.open(tmp_path / f"film.{form}") as container:
        read = [
            (bytes(cue).decode(), *(float(time * cue.time_base) for time in (cue.pts, cue.pts + cue.duration)))
            for cue in container.demux(subtitles=0)
            if cue.size
        ]
    assert read == FILM


def test_a_region_chooses_other_text(film):
    assert cues(film, region=(0, 60, 300, 150)) == [("BAKERY", 1, 3)]


def test_a_video_without_subtitles_says_so_and_keeps_an_earlier_file(command, tmp_path):
    video = caption_video(tmp_path / "a.mp4", [Caption("BAKERY")], 1)
    (tmp_path / "a.srt").write_text("mine")
    finished = command("subtitles", video, "-o", tmp_path / "a.srt")
    assert (finished.code, "--region" in finished.err, (tmp_path / "a.srt").read_text()) == (0, True, "mine")


def test_a_line_that_is_said_again_after_a_pause_is_another_cue(tmp_path):
    said = [("Keep going.", 0.2, 1.2), ("Keep going.", 1.5, 2.5)]
    assert cues(caption_video(tmp_path / "a.mp4", [centred(*cue) for cue in said], 2.8, panning=True)) == said


def test_a_line_that_is_typed_out_is_one_cue(tmp_path):
    whole = centred("We should wait here.", 0.3, 2.5)
    typed = [
        whole._replace(text=whole.text[: 2 * n + 2], start=whole.start + n / FPS, end=whole.start + (n + 1) / FPS)
        for n in range(9)
    ]
    video = caption_video(tmp_path / "a.mp4", [*typed, whole._replace(start=typed[-1].end)], 2.8, panning=True)
    assert cues(video) == [(whole.text, 0.3, 2.5)]


@pytest.mark.parametrize("x", [8, 408])
def test_a_line_that_runs_into_a_logo_is_read_without_it(tmp_path, x):
    said = [("Look.", 0.2, 1.2), ("The harbour is behind those", 1.2, 2.2), ("two hills.", 2.2, 3.2)]
    logo = Caption("NEWS", x=x, y=232, size=SIZE)
    assert cues(caption_video(tmp_path / "a.mp4", [logo, *(centred(*cue) for cue in said)], 3.4)) == said


def test_a_banner_that_outlasts_the_cues_is_no_part_of_them(tmp_path):
    said = [("Good evening.", 0.4, 1.4), ("Here is the news.", 1.4, 2.4), ("It has rained.", 2.4, 3.4)]
    banner = centred("STORM HITS THE COAST", 0, 3.8, y=198)
    assert cues(caption_video(tmp_path / "a.mp4", [banner, *(centred(*cue) for cue in said)], 3.8)) == said


@pytest.mark.parametrize(
    ("lines", "mended"),
    [
        ([("Where is the boat?", 0.3, 1.4), ("without us.", 0.8, 2.7)], [(0.3, 1.4), (1.4, 2.7)]),
        ([("Where is the boat?", 0.3, 2.0), ("without us.", 1.4, 2.7)], [(0.3, 1.4), (1.4, 2.7)]),
        ([("Where is the boat?", 0.3, 0.8), ("here is the boat?", 0.8, 1.4)], [(0.3, 1.4)]),
        ([("It leaves from gate 1", 0.3, 0.8), ("It leaves from gate 12", 0.8, 1.4)], [(0.3, 0.8), (0.8, 1.4)]),
    ],
)
def test_one_place_holds_one_line_at_a_time(film, lines, mended):
    tracks = [replace(line(*each), box=Box(125, 228, 355, 260)) for each in lines]
    assert [(track.start, track.end) for track in in_turn(Reader().clip(film), tracks)] == mended


@pytest.mark.parametrize(("text", "left"), [("is the boat?", 212), ("here is the boat?", 152)])
def test_a_line_that_lost_its_beginning_is_read_again(film, text, left):
    clip, cut = Reader().clip(film), replace(line(text, 1, 1.4), box=Box(left, 228, 352, 260))
    assert Centred(clip, clip.video.bounds, WIDTH / 2, []).reread(cut, cut.box).text == "Where is the boat?"


def test_a_line_with_a_wide_space_is_whole(tmp_path):
    said = [("Wait       for me", 0.2, 1.2), ("Come       along now", 1.2, 2.2)]
    found = cues(caption_video(tmp_path / "a.mp4", [centred(*cue) for cue in said], 2.4))
    assert found == [(" ".join(text.split()), start, end) for text, start, end in said]


def test_lines_that_are_set_flush_left_are_all_taken_though_one_is_centred(tmp_path):
    long = centred("Nobody has crossed this valley.", 0.2, 1.4)
    short = centred("We wait.", 1.6, 2.4)._replace(x=long.x)
    found = cues(caption_video(tmp_path / "a.mp4", [long, short], 2.6))
    assert found == [(long.text, 0.2, 1.4), (short.text, 1.6, 2.4)]
