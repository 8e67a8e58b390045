import csv
import gzip
import io
import json
from datetime import UTC, datetime, timedelta

import av
import pytest
from fakes import FakeModel, FixedSpotter
from hypothesis import given, settings
from hypothesis import strategies as st
from media import Caption, caption_video, counting_video, draw
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from readreel.errors import DataError, UsageError
from readreel.queries.positions.clocks import parse_offset
from readreel.queries.positions.dashcam import read_stamp, speed_in
from readreel.queries.positions.gpx import Route, read_gpx
from readreel.queries.positions.logbook import Logbook
from readreel.queries.positions.metadata import _exif, _position
from readreel.queries.positions.navigator import Navigator
from readreel.queries.positions.position import Position
from readreel.reader import Reader

TEN = datetime(2025, 6, 21, 10, tzinfo=UTC)
latitudes, longitudes = st.floats(-89, 89), st.floats(-180, 180)


def north(seconds):
    """The ride goes north through Munich at 11 m/s."""
    return round(48 + seconds / 10_000, 6)


def gpx(seconds):
    points = "".join(
        f'<trkpt lat="{north(s)}" lon="11.5"><time>{TEN + timedelta(seconds=s):%Y-%m-%dT%H:%M:%SZ}</time></trkpt>'
        for s in seconds
    )
    head = '<?xml version="1.0" encoding="UTF-8"?><gpx xmlns="http://www.topografix.com/GPX/1/1">'
    return f"{head}<trk><trkseg>{points}</trkseg></trk></gpx>"


def saved(path, seconds):
    path.write_text(gpx(seconds))
    return path


def photo(path, gps=(), details=()):
    exif = Image.Exif()
    exif[IFD.GPSInfo], exif[IFD.Exif] = dict(gps), dict(details)
    draw([Caption("Mill Lane")]).save(path, exif=exif)
    return path


def filmed(path, **tags):
    """Four seconds with no text, and with a camera's tags."""
    plain = counting_video(path.with_name("plain.mkv"))
    with av.open(plain) as source, av.open(path, "w", options={"movflags": "use_metadata_tags"}) as copy:
        copy.metadata.update(tags)
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                copy.mux(packet)
    plain.unlink()
    return path


def placed(video, track=None, offset=None, start=None, videos=1, time=2.0):
    """How many seconds into the ride that moment is put, and the warnings."""
    navigator = Navigator(Reader(spotter=FixedSpotter()).clip(video), Logbook.of(track, offset, start, videos))
    position = navigator.at(time)
    return position and round((position.latitude - 48) * 10_000, 1), " ".join(navigator.warnings)


SYDNEY = {
    GPS.GPSLatitudeRef: "S",
    GPS.GPSLatitude: (33.0, 51.0, 36.0),
    GPS.GPSLongitudeRef: "E",
    GPS.GPSLongitude: (151.0, 12.0, 0.0),
}


def test_a_photos_position_reaches_every_format(command, tmp_path):
    find = "find", "all signs", photo(tmp_path / "a.jpg", SYDNEY)
    [row] = command(*find, "--json").lines
    assert row["position"] == {"latitude": -33.86, "longitude": 151.2, "source": "exif"}
    [cells] = csv.DictReader(io.StringIO(command(*find, "--csv").out))
    assert list(cells.items())[-5:-1] == [
        ("latitude", "-33.86"),
        ("longitude", "151.2"),
        ("notes", ""),
        ("position_source", "exif"),
    ]
    [feature] = json.loads(command(*find, "--format", "geojson").out)["features"]
    assert feature["geometry"] == {"type": "Point", "coordinates": [151.2, -33.86]}


@pytest.mark.parametrize("name", ["a.png", "a.webp"])
def test_other_photo_formats_hold_a_position_too(tmp_path, name):
    assert _position(_exif(photo(tmp_path / name, SYDNEY))[0]) == (-33.86, 151.2, "exif")


def test_exif_is_found_in_a_format_that_pillow_cannot_open(tmp_path):
    block = Image.open(photo(tmp_path / "a.jpg", SYDNEY)).info["exif"]
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x10ftypheic\0\0\0\0infeExif\0\0\0\0\0\x06" + block)
    assert _position(_exif(tmp_path / "a.heic")[0]) == (-33.86, 151.2, "exif")


@pytest.mark.parametrize(
    "change",
    [
        {GPS.GPSLatitudeRef: ""},
        {GPS.GPSStatus: "V"},
        {GPS.GPSLatitude: (float("nan"),) * 3},
        {GPS.GPSLatitude: (95.0, 0.0, 0.0)},
        {GPS.GPSLatitude: (0.0,) * 3, GPS.GPSLongitude: (0.0,) * 3},
    ],
)
def test_exif_without_a_sure_fix_gives_no_position(change):
    assert _position(SYDNEY | change) is None


@pytest.mark.parametrize(
    ("tags", "ride", "options", "second", "warning"),
    [
        ({"com.apple.quicktime.creationdate": "2025-06-21T12:01:00+0200"}, 9000, {"videos": 2}, 62, ""),
        ({"creation_time": "2025-06-21T10:01:04Z", "com.android.version": "14"}, 9000, {}, 62, ""),
        ({"creation_time": "2025-06-21T10:01:00Z"}, 600, {"videos": 2}, 62, "taken as UTC+0:00"),
        ({"creation_time": "2025-06-21T12:01:00Z"}, 600, {}, 62, "taken as UTC+2:00"),
        ({"creation_time": "2025-06-21T12:01:00Z"}, 600, {"videos": 2}, None, "may be +2:00"),
        ({"creation_time": "2025-06-21T12:01:00Z"}, 9000, {}, None, "may be +0:00 or +1:00 or +2:00"),
        ({"creation_time": "2025-06-21T12:01:00Z"}, 9000, {"offset": "+2:00:20"}, 42, ""),
        ({"creation_time": "2025-06-22T12:01:00Z"}, 600, {}, None, "clock is outside it"),
        ({"creation_time": "2025-06-21T12:01:00Z"}, 600, {"offset": "-2"}, None, "outside it"),
        ({}, 600, {}, None, "--gpx-start"),
        ({"creation_time": "2025-06-21T10:01:04Z", "com.android.version": "14"}, 9000, {"offset": "+2"}, 62, ""),
        ({"creation_time": "2025-06-21T10:01:04Z", "com.android.version": "14"}, 600, {"offset": "-5:00:20"}, 82, ""),
        ({"com.apple.quicktime.creationdate": "2025-06-21T12:01:00+0200"}, 600, {"offset": "+2:00:20"}, 42, ""),
        ({"com.apple.quicktime.creationdate": "2025-06-21T12:01:00+0200"}, 600, {"offset": "+0:00:20"}, 42, ""),
        ({}, 600, {"start": "1:30"}, 92, ""),
        ({}, 600, {"start": "-0:20", "time": 23}, 3, ""),
        ({}, 600, {"start": -1.0}, 1, ""),
        ({}, 600, {"start": "2025-06-21T12:01:30+02:00"}, 92, ""),
        ({}, 5, {}, 2, ""),  # recorded with the video
        ({}, 5, {"videos": 2}, None, "--gpx-start"),
    ],
)
def test_a_video_is_laid_on_a_track_only_if_one_place_fits(tmp_path, tags, ride, options, second, warning):
    track = saved(tmp_path / "ride.gpx", range(0, ride + 1, 5 if ride < 1000 else 20))
    found, said = placed(filmed(tmp_path / "a.mp4", **tags), track, **options)
    assert (found, warning in said, bool(said)) == (second, True, bool(warning))


@pytest.mark.parametrize(("name", "second"), [("a.gpx", 2), ("A.GPX", 2), ("a.mp4.gpx", 2), ("b.gpx", None)])
def test_a_track_beside_a_video_is_its_own_if_it_has_its_name(tmp_path, name, second):
    saved(tmp_path / name, range(5))
    assert placed(filmed(tmp_path / "a.mp4"))[0] == second


def test_a_folders_one_track_places_a_photo_that_knows_its_time_zone(tmp_path):
    saved(tmp_path / "walk.gpx", range(0, 600, 10))
    taken = {Base.DateTimeOriginal: "2025:06:21 12:01:05"}
    assert placed(photo(tmp_path / "a.jpg", (), taken | {Base.OffsetTimeOriginal: "+02:00"}), time=0) == (65, "")
    assert placed(unzoned := photo(tmp_path / "b.jpg", (), taken), time=0)[0] is None
    assert placed(unzoned, offset="+2", time=0) == (65, "")


@pytest.mark.parametrize(("other", "second"), [("ride.fit", 62), ("ride.geojson", 62), ("ride.MOV", None)])
def test_a_folders_one_track_is_left_only_to_other_footage_of_its_name(tmp_path, other, second):
    saved(tmp_path / "ride.gpx", range(0, 600, 10))
    (tmp_path / other).touch()
    assert placed(filmed(tmp_path / "a.mp4", creation_time="2025-06-21T10:01:00Z"))[0] == second


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            ("<trkseg>", f'<trkseg><trkpt lat="48" lon="11"><time>{day}T00:00:00Z</time></trkpt>')
            for day in ("0001-01-01", "1970-01-01", "1980-01-06", "9999-12-31")
        ),
        ("<trk>", "<trk><name>Bed & Breakfast&nbsp;&amp; more</name>"),
        ("</trkpt>", "<extensions><gpxtpx:hr>90</gpxtpx:hr></extensions></trkpt>"),
        ("<gpx ", '<gpx xsi:schemaLocation="a b" '),
    ],
)
def test_an_unset_clock_or_careless_xml_leaves_the_track_whole(tmp_path, old, new):
    (tmp_path / "a.gpx").write_text(gpx([0, 10]).replace(old, new))
    route = read_gpx(tmp_path / "a.gpx")
    assert (route.times, route.is_cut_off) == ((TEN.timestamp(), TEN.timestamp() + 10), False)


def test_a_broken_track_beside_a_video_is_only_a_warning(tmp_path):
    (tmp_path / "a.gpx").write_text("lat,lon")
    found, said = placed(filmed(tmp_path / "a.mp4"))
    assert (found, "a.gpx is not a GPX file" in said) == (None, True)


def test_a_stamp_gives_its_speed_sets_the_clock_and_is_believed_over_a_stray_track(tmp_path):
    stamps = [Caption(f"2025-06-21 12:01:0{n} 41.2039 -96.1051 25 MPH", n, n + 1, 6, 240, 17) for n in range(3)]
    video = caption_video(tmp_path / "a.mp4", [*stamps, Caption("Mill Lane", 1.1, 2)], seconds=3)
    reader, track = Reader(model=FakeModel()), saved(tmp_path / "a.gpx", range(0, 600, 10))
    [row], warnings, _ = reader.find("all signs", video)
    assert (row.position, row.speed_kmh, "200 m apart" in warnings[-1]) == ((41.2039, -96.1051, "stamp"), 40.2, True)
    [row] = reader.find("all signs", video, gpx=track).hits
    assert row.position == (north(61.5), 11.5, "gpx")


@pytest.mark.parametrize(
    "mishap",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"\n {text}".encode(),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("1/1", "1/0").replace("Z<", ".000<").encode(),
        lambda text: text.replace(' xmlns="http://www.topografix.com/GPX/1/1"', "").encode(),
        lambda text: text.replace("T10", "T12").replace("Z<", "+02:00<").encode(),
        lambda text: text.replace("</trkseg></trk></gpx>", '<trkpt lat="4').encode(),
        lambda text: text.replace("</trkpt>", '</trkpt><trkpt lat="x"/></trkseg><trkseg>').encode(),
        lambda text: text.replace(
            "</trkseg>", '<trkpt lat="0" lon="0"><time>2025-06-21T10:00:05Z</time></trkpt></trkseg>'
        ).encode(),
    ],
)
def test_tracks_are_read_as_people_save_them(tmp_path, mishap):
    (tmp_path / "a.gpx").write_bytes(mishap(gpx([10, 0, 10, 20])))
    assert read_gpx(tmp_path / "a.gpx").at(TEN.timestamp() + 4) == (north(4), 11.5, "gpx")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "cannot read"), ("lat,lon", "not a GPX file"), ('<gpx><trkpt lat="1" lon="2"/></gpx>', "with times")],
)
def test_a_bad_track_is_refused_before_any_video_is_read(tmp_path, text, cause):
    if text:
        (tmp_path / "a.gpx").write_text(text)
    with pytest.raises(DataError, match=cause):
        Reader(model=FakeModel()).find("shops", "missing.mp4", gpx=tmp_path / "a.gpx")


@pytest.mark.parametrize(
    ("offset", "start", "videos"),
    [("30", None, 1), ("+0200", None, 1), ("CET", None, 1), ("2", "0", 1), (None, "0", 2), (None, "2025-06-21", 1)],
)
def test_a_senseless_alignment_is_refused(offset, start, videos):
    with pytest.raises(UsageError):
        Logbook.of(None, offset, start, videos)


def test_a_gap_has_no_position_unless_the_logger_stood_still():
    here, there = Position(48, 11.5, "gpx"), Position(48.01, 11.5, "gpx")
    route = Route("a.gpx", (0, 120, 240, 9000), (here, here, there, there))
    assert [route.at(time) for time in (-5, 60, 180, 239, 5000, 9001)] == [None, here, None, there, None, there]


@settings(max_examples=60)
@given(st.binary(max_size=20), st.integers(0, 400))
def test_a_damaged_track_gives_points_or_a_clear_error(tmp_path_factory, noise, at):
    data, path = gpx([0, 10, 20]).encode(), tmp_path_factory.getbasetemp() / "damaged.gpx"
    path.write_bytes(data[:at] + noise + data[at + 3 :])
    try:
        assert 0 < len(read_gpx(path).points) <= 3
    except DataError as error:
        assert path.name in str(error)


@given(latitudes, longitudes, st.floats(-0.01, 0.01), st.floats(0, 1))
def test_a_point_between_two_is_on_the_short_way(latitude, longitude, step, share):
    here, there = Position(latitude, longitude, "gpx"), Position(latitude, (longitude + step + 180) % 360 - 180, "gpx")
    between = here.towards(there, share)
    assert here.metres_to(between) == pytest.approx(share * here.metres_to(there), abs=0.2)
    assert abs(between.longitude) <= 180


@given(st.integers(-50_000, 50_000))
def test_an_offset_is_read_as_it_is_written(seconds):
    assert parse_offset(f"{'-' if seconds < 0 else '+'}{timedelta(seconds=abs(seconds))}") == seconds


@given(st.floats(1, 89), st.floats(-179, -1), st.integers(4, 6), st.integers(0, 199), st.sampled_from(["", " "]))
def test_a_bare_position_and_a_speed_are_parted_where_they_run_together(latitude, longitude, decimals, speed, gap):
    shown = f"{latitude:.{decimals}f}", f"{longitude:.{decimals}f}"
    text = f"2020-01-30 21:06:55 {gap.join([*shown, str(speed)])} KM/H"
    stamp = read_stamp(text, text)
    assert (stamp.latitude, stamp.longitude, speed_in(text, text)) == (*map(float, shown), speed)


@pytest.mark.parametrize(
    ("text", "sure", "seen"),
    [
        ("12.3456 45.6789", None, ""),
        ("2020-01-30 21:06:55 12.3456 45.6789", None, "12.3455 -45.6788"),
        ("2020-01-30 21:06:55 12.3456 45.6789", "2020-01-30 21:06:55 1?.3456 45.6789", ""),
        ("2020-01-30 21:06:55 S 12.3456 45.6789", None, ""),
        ("2020-01-30 21:06:55 12.3456 45.6789 W", None, ""),
        ("2020-01-30 21:06:55 00.0000 000.0000", None, ""),
    ],
)
def test_a_doubtful_pair_of_numbers_is_no_position(text, sure, seen):
    for speed in ("", " 42 KM/H"):
        assert read_stamp(text + speed, (sure or text) + speed, [seen]).latitude is None


@pytest.mark.parametrize(
    ("text", "is_position"),
    [
        ("GARMIN 2017-05-30 21:07:01 51.04918 -114.05478 42 KM/H", True),
        ("2017-05-30 21:07:01 42 KM/H 51.04918 -114.05478", True),
        ("05/30/2017 09:07:01 PM 51.04918 -114.05478 26 MPH", True),
        ("2017-05-30 21:07:01 GPS: 51.04918 -114.05478 42 KM/H", True),
        ("2017-05-30 21:07:01 51.04918 -114.05478", False),
        ("EUR/USD 1.0845 1.0847 14:32:10", False),
        ("2025-06-21 14:32:10 G 0.0123 0.9812", False),
        ("2025-06-21 14:32:10 G: 0.0123 0.9812 42 KM/H", False),
    ],
)
def test_a_bare_pair_needs_a_speed_and_no_other_label(text, is_position):
    stamp = read_stamp(text, text)
    assert (stamp.latitude, stamp.longitude) == ((51.04918, -114.05478) if is_position else (None, None))
    assert any("assumed" in note for note in stamp.notes) == is_position


@pytest.mark.parametrize(
    ("text", "sure", "speed"),
    [
        ("N41.2039 W96.1051045KM/H", None, 45),
        ("0 km/h", None, 0),
        ("47 KM/H", "?7 KM/H", None),
        ("47 KM/H max 90 KM/H", None, None),
        ("96.105147 KM/H", None, None),
    ],
)
def test_a_speed_is_given_only_if_it_is_clear(text, sure, speed):
    assert speed_in(text, sure or text) == speed
