import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.scan.stamps import parse_stamp


@pytest.mark.parametrize(
    ("text", "date", "clock"),
    [
        ("2023-04-05 10:23:09 N31.31179 W101.36604", "2023-04-05", "10:23:09"),
        ("CAM 2 07/19/2022 11:30:24 23 MPH", "2022-07-19", "11:30:24"),
        ("19.07.202211:30:24", "2022-07-19", "11:30:24"),
        ("05/05/2021 12:05:00 AM", "2021-05-05", "00:05:00"),
        ("3:04:05 pm 4 Mar 2020", "2020-03-04", "15:04:05"),
        ("March 4, 2020 09:15", "2020-03-04", "09:15:00"),
        ("2024年3月4日 08:00:01", "2024-03-04", "08:00:01"),
        ("2022/05/14 PM 03:04:05", "2022-05-14", "15:04:05"),
        ("2022/05/14 03:04:05 p.m.", "2022-05-14", "15:04:05"),
        ("2022年05月14日 下午03:04:05", "2022-05-14", "15:04:05"),
        ("2022-05-14 CAM 12:04:05", "2022-05-14", "12:04:05"),
        ("REC 00:12:34 2022-05-14 15:04:05", "2022-05-14", "15:04:05"),
        ("REC 00:12:34 2022-05-14", "2022-05-14", "00:12:34"),
        ("2022-05-14T15:04:05+02:00", "2022-05-14", "15:04:05"),
        ("REC 00:12:34", None, None),
        ("LAP 2 01:15", None, None),
        ("www.example.com", None, None),
    ],
)
def test_dates_and_times(text, date, clock):
    stamp = parse_stamp(text).to_json()
    assert (stamp["text"], stamp["date"], stamp["clock"], stamp["notes"]) == (text, date, clock, ())


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("N31.31179 W101.36604", (31.31179, -101.36604)),
        ("54 KM/H E:151.2093, S:33.8688", (-33.8688, 151.2093)),
        ("48,8584°N 2,2945°E", (48.8584, 2.2945)),
        ("22 MPH N 40°30' 36 W 111°15' 9\"", (40.51, -111.2525)),
        ("N51°30.600' W0°07.500'", (51.51, -0.125)),
        ("Lat: -12.0464 Lon: -77.0428", (-12.0464, -77.0428)),
        ("Lat:33.8688 S Lon:151.2093 E", (-33.8688, 151.2093)),
        ("Lat:S33.8688 Lon:E151.2093", (-33.8688, 151.2093)),
        ("Lon:-0.1278 Lat:51.5074", (51.5074, -0.1278)),
        ("Latitude 12.0464°SLongitude 77.0428°W", (-12.0464, -77.0428)),
        ("-33.8688S 151.2093E", (-33.8688, 151.2093)),
        ("Lat:12.0464 Lon:77.0428°WSPEED 40", (None, None)),
        ("N31.31179", (None, None)),
        ("N3131179 W101.36604", (None, None)),
        ("31.31179 101.36604", (None, None)),
    ],
)
def test_positions(text, position):
    stamp = parse_stamp(text)
    assert (stamp.latitude, stamp.longitude) == position


@pytest.mark.parametrize(
    ("text", "sure", "missing", "note"),
    [
        ("03/04/2022 11:30:24", None, "date", "03/04/2022 is ambiguous: it may be day/month or month/day"),
        ("21/04/22 11:30:24", None, "date", "any part of it may be the year"),
        ("2022-02-30 11:30:24", None, "date", "not a possible one"),
        ("2022-02-03 31:30:24", None, "clock", "not a possible one"),
        ("2022-02-13 11:30:24", "2022-02-1? 11:30:24", "date", "not read clearly"),
        ("2022-02-13 01:30:24 PM", "2022-02-13 01:30:24 ?M", "clock", "not read clearly"),
        ("N31.31179 W101.36604", "N31.31179 W101.3660?", "longitude", "not read clearly"),
        ("-33.8688N 151.2093E", None, "latitude", "signs and hemispheres disagree"),
        ("01:12:34 2022-05-14 15:04:05", None, "clock", "several are shown"),
        ("N0.00000 E0.00000", None, "latitude", "is zero"),
        ("N91.00000 E10.00000", None, "latitude", "not a possible one"),
    ],
)
def test_a_doubtful_value_is_left_out_with_the_reason(text, sure, missing, note):
    stamp = parse_stamp(text, sure)
    assert (stamp.text, getattr(stamp, missing), len(stamp.notes)) == (text, None, 1)
    assert note in stamp.notes[0]


@given(
    st.datetimes(datetime.datetime(2000, 1, 1), datetime.datetime(2090, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    st.sampled_from(["%H:%M:%S", "%I:%M:%S %p"]),
    st.floats(1, 89),
    st.floats(1, 179),
)
def test_what_is_given_is_what_was_printed(moment, date_form, clock_form, south, east):
    stamp = parse_stamp(f"{moment:{date_form} {clock_form}} 61km/h S{south:.5f} E{east:.5f}")
    assert stamp.date == moment.date() or (stamp.date is None and moment.day <= 12 and stamp.notes)
    assert stamp.clock == moment.time().replace(microsecond=0)
    assert (stamp.latitude, stamp.longitude) == pytest.approx((-south, east), abs=1e-5)


@given(st.text("0123456789NSEW°'\":./-, ?²", max_size=40))
def test_any_text_is_kept_as_shown(text):
    assert parse_stamp(text).text == text
