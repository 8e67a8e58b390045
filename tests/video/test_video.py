import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from media import counting_video, frame_number
from PIL import ExifTags, Image, ImageOps

from readreel.errors import UsageError, VideoError
from readreel.video import Video


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain.mp4", {}),
        ("plain.mkv", {}),
        ("late.mkv", {"first_pts": 500}),
        ("late.ts", {"first_pts": 36_000}),
        ("reordered.avi", {}),
        ("raw.h264", {}),
        ("old.flv", {}),
        ("old.wmv", {"codec": "wmv2", "b": "900k"}),
        ("live.webm", {"codec": "libvpx", "container": {"live": "1"}}),
        ("fragments.mp4", {"bf": "0", "container": {"movflags": "frag_keyframe+empty_moov"}}),
        ("cam1:12:30 100%d 视频.mp4", {}),
    ],
)
def test_every_container_plays_on_the_same_clock(tmp_path, name, options):
    video = Video(counting_video(tmp_path / name, **options))
    frames = list(video.frames())
    assert [frame_number(frame) for frame in frames] == list(range(40))
    assert [frame.time for frame in frames] == pytest.approx([n / 10 for n in range(40)], abs=0.002)
    assert video.duration == pytest.approx(4, abs=0.01)
    assert [frame_number(frame) for frame in video.frames_at([0.05, 3.55, 1.25, 1.25, 99])] == [0, 35, 12, 12, 39]
    assert [frame_number(frame) for frame in video.frames(2.15, 2.45)] == [21, 22, 23, 24]
    assert video.warnings == []


def test_a_clock_that_restarts_goes_on(tmp_path):
    part = counting_video(tmp_path / "part.ts", frames=20).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    video = Video(tmp_path / "joined.ts")
    assert video.duration == pytest.approx(4)
    assert frame_number(video.frame_at(3.25)) == 12


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_as_its_exif_says(tmp_path, orientation):
    stored = Image.new("RGB", (64, 32))
    stored.paste("white", (0, 0, 16, 16))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored.save(tmp_path / "photo.jpg", exif=exif)
    shown = np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg")))
    video = Video(tmp_path / "photo.jpg")
    [frame] = video.frames()
    assert (video.height, video.width, video.duration) == (*shown.shape[:2], 0)
    assert ((frame.pixels > 128) == (shown > 128)).all()
    assert ((frame.grey > 128) == (shown[..., 0] > 128)).all()


def test_narrow_pixels_are_widened(tmp_path):
    with av.open(tmp_path / "narrow.mp4", "w") as container:
        stream = container.add_stream("libx264", 10, width=32, height=48)
        stream.codec_context.sample_aspect_ratio = Fraction(2)
        container.mux(stream.encode(av.VideoFrame(32, 48, "yuv420p")) + stream.encode(None))
    assert Video(tmp_path / "narrow.mp4").frame_at(0).pixels.shape == (48, 64, 3)


@pytest.mark.parametrize("ink", [0, 255])
def test_a_title_on_a_transparent_ground_shows(tmp_path, ink):
    title = Image.new("RGBA", (64, 32), (ink, ink, ink, 0))
    title.paste((ink, ink, ink, 255), (0, 0, 16, 16))
    title.save(tmp_path / "title.png")
    assert np.ptp(Video(tmp_path / "title.png").frame_at(0).pixels) > 100


def packet_positions(path):
    with av.open(path) as container:
        return [packet.pos for packet in container.demux(video=0) if packet.size]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_damaged_middle_loses_only_itself_and_says_when(tmp_path, name):
    path = counting_video(tmp_path / name, bf="0", crf="1")
    data, at = path.read_bytes(), packet_positions(path)
    path.write_bytes(data[: at[10]] + np.random.default_rng(0).bytes(at[16] - at[10]) + data[at[16] :])
    video = Video(path)
    assert {*range(9), *range(20, 40)} <= {frame_number(frame) for frame in video.frames()}
    [warning] = video.warnings
    assert "0:01.0 to" in warning or "0:00.9 to" in warning


def test_damage_is_reported_for_the_range_that_it_is_in(tmp_path):
    path = counting_video(tmp_path / "a.mp4", bf="0", crf="1")
    data, at = path.read_bytes(), packet_positions(path)
    path.write_bytes(data[: at[22]] + np.random.default_rng(0).bytes(at[24] - at[22]) + data[at[24] :])
    video = Video(path)
    list(video.frames(2, 2.6))  # which ends before the next key frame
    assert "from 0:02.2 to" in video.warnings_between(2, 2.6)[0]
    list(video.frames())
    assert video.warnings_between(0, 2) == video.warnings_between(3, 4) == []


@pytest.mark.parametrize(("name", "container"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})])
def test_a_cut_file_gives_its_start_and_says_what_is_lost(tmp_path, name, container):
    path = counting_video(tmp_path / name, bf="0", container=container)
    path.write_bytes(path.read_bytes()[: packet_positions(path)[30]])
    video = Video(path)
    assert len(list(video.frames())) == 30
    assert video.warnings == ["the file is damaged: text may be missing from 0:03.0 to 0:04.0"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", b"", "is empty"),
        ("notes.txt", b"Check the north gate camera.\n" * 40, "not a video"),
        ("list.mp4", b"ffconcat version 1.0\nfile real.mp4\n", "playlist"),
        ("list.m3u8", b"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nreal.mp4\n#EXT-X-ENDLIST\n", "playlist"),
        ("cut.mp4", b"\0\0\0\x10ftypisom\0\0\2\0\0\0\0\x08free", "no index"),
        (
            "huge.bmp",
            b"BM" + struct.pack("<IHHIIiiHH", 54, 0, 0, 54, 40, 15_000, 15_000, 1, 24) + bytes(99),
            "megapixels",
        ),
    ],
)
def test_what_is_no_video_is_refused_with_the_cause(tmp_path, name, content, cause):
    counting_video(tmp_path / "real.mp4")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VideoError, match=cause):
        Video(tmp_path / name)


def test_an_address_is_only_a_file_name():
    with pytest.raises(VideoError, match="only local files"):
        Video("http://127.0.0.1:1/clip.mp4")


def test_a_time_range_must_lie_in_the_video(tmp_path):
    video = Video(counting_video(tmp_path / "a.mp4"))
    assert video.span(1, 3) == (1, 3)
    with pytest.raises(UsageError, match=r"ends at 0:04\.0"):
        video.span(5, None)
    with pytest.raises(UsageError, match="before the start"):
        video.span(3, 1)
