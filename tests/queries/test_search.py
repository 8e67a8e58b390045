import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from media import Caption, caption_video
from scans import line, scan_of

from readreel.errors import UsageError
from readreel.exports.annotations import icdar_words
from readreel.exports.formats import export
from readreel.index.catalogue import Catalogue, skeleton
from readreel.queries.phrase import Phrase
from readreel.queries.search import Search
from readreel.scan.fragments import mend
from readreel.words import words


def found(query, *tracks, **options):
    return [hit.text for hit in Search(query, **options).hits(Catalogue.of(scan_of(*tracks)), "a.mp4")]


@pytest.mark.parametrize(
    ("query", "text", "matches"),
    [
        ("zurich", "Café ZÜRICH", True),
        ("strasse", "Straße 5", True),
        ("dominos", "Domino's Pizza", True),
        ("pharmacy", "PHARNACY", True),
        ("stop", "ST0P", True),
        ("whole foods", "WHOLEFOODS", True),
        ("foods", "WHOLEFOODS", True),
        ("limit 40", "SPEED LIMIT40", True),
        ("入口", "北门入口", True),
        ("出口", "北门入口", False),
        ("stop", "SHOP", False),
        ("stop", "Christopher", False),
        ("limit 40", "SPEED LIMIT 30", False),
        ("limit 40", "SPEED LIMIT 400", False),
        ("40", "N40.7128 W74.40 12:40:07 140", False),
        ("40", "40km/h", True),
    ],
)
def test_what_a_query_finds(query, text, matches):
    assert found(query, line(text)) == [text] * matches


@given(st.text("abcs 015", min_size=1, max_size=14).filter(words), st.text("abcs 015", max_size=20))
def test_the_quick_filter_loses_no_match(query, text):
    phrase = Phrase(query)
    assert phrase.score(f"{text} . {query}") == 1
    assert not phrase.score(text) or phrase.clue.search(skeleton(text))


def test_a_phrase_may_span_a_signs_lines_and_a_word_is_found_once():
    sign = line("SPEED", y=0), line("LIMIT", y=22), line("40", y=44)
    assert found("limit 40", *sign) == ["SPEED LIMIT 40"]
    assert found("limit", *sign) == ["LIMIT"]
    assert found(r"^\d+$", *sign, regex=True) == ["40"]


def test_a_pattern_that_backtracks_ends():
    program = r"""
from scans import line, scan_of
from readreel.index.catalogue import Catalogue
from readreel.queries.search import Search
scan = scan_of(line("Please keep this emergency entrance clear throughout the whole working day."))
assert not list(Search(r"^(\w+\s?)+$", regex=True).hits(Catalogue.of(scan), "a.mp4"))"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], timeout=30, check=True)


@pytest.mark.parametrize("pattern", ["^(a|a)+$", "(a{9999}){9999}"])
def test_a_pattern_that_would_not_end_is_refused(pattern, monkeypatch):
    monkeypatch.setattr("readreel.queries.phrase.SECONDS_A_TEXT", 0.05)
    with pytest.raises(UsageError, match="repeats"):
        found(pattern, line("a" * 60 + "!"), regex=True)


@pytest.mark.parametrize("pattern", [r"(\w)\1", r"(?<=exit )\d{1,2}(?!\d)", "t{e}", "{d}", r"\N{DIGIT FOUR}", "é{,2}$"])
def test_a_pattern_means_what_it_does_in_python(pattern):
    for text in ("EXIT 47", "Street{e}", "{d}", "CAFÉ"):
        assert found(pattern, line(text), regex=True) == [text] * bool(re.search(pattern, text, re.IGNORECASE))


def test_icdar_has_a_track_for_each_word():
    scan = scan_of(line("NORTH GATE"), line("EXIT", y=100))
    frame = ElementTree.fromstring(export(scan, "icdar"))[0]
    words = sorted((word.get("ID"), word.get("Transcription"), word[0].get("x"), word[1].get("x")) for word in frame)
    assert words == [("1", "NORTH", "0", "60"), ("2", "GATE", "72", "120"), ("3", "EXIT", "0", "48")]
    assert "".join(icdar_words(scan)) == '"1","NORTH"\n"2","GATE"\n"3","EXIT"\n'


def test_overlays_rivals_and_unclear_lines_are_found_after_the_rest_and_marked():
    misread = replace(line("BANK", y=200), rivals=("PARK", "PARK."))
    scan = scan_of(
        line("PARK", overlay=True), line("PARK", y=100), misread, replace(line("PARK", y=300), rivals=("PARK!",))
    )
    scan = replace(scan, unclear=(replace(line("CAR PARK", x=300), confidence=0.6),))
    hits = sorted(Search("park").hits(Catalogue.of(scan), "a.mp4"), key=lambda hit: -hit.score)
    assert [(hit.overlay, hit.doubt) for hit in hits] == [
        (False, None),
        (False, None),
        (True, None),
        (False, "rival"),
        (False, "unclear"),
    ]


def test_a_phrase_may_span_a_sure_line_and_an_unclear_one():
    scan = replace(scan_of(line("OLD TOWN")), unclear=(line("MARKET", y=22),))
    assert [(hit.text, hit.doubt) for hit in Search("town market").hits(Catalogue.of(scan), "")] == [
        ("OLD TOWN MARKET", "unclear")
    ]


@pytest.mark.parametrize(("query", "text"), [("kim", "KORKim Min"), ("harbour", "OLDHARBOURCAFE"), ("McKay", "McKay")])
def test_a_word_is_found_where_its_space_was_lost(query, text):
    assert found(query, line(text)) == [text]


def test_every_reading_is_exported_and_a_clock_is_folded_in_the_table():
    def running(form):
        return scan_of(*mend([line(form.format(n), n, n + 1) for n in range(6)]), line("QUEUE", 0, 6, y=22), duration=6)

    counter = running("No. 10{}")
    assert re.findall(r"No. (\d+)\nQUEUE", export(counter, "srt")) == [f"10{n}" for n in range(6)]
    assert [export(counter, form).count("No. 10") for form in ("csv", "table")] == [6, 6]
    assert "08:22:40 … 08:22:45" in export(running("08:22:4{}"), "table")


def test_an_export_is_never_empty_because_all_the_text_is_an_overlay():
    assert "CityCam" in export(scan_of(line("CityCam", overlay=True)), "srt")


HOSTILE = '=cmd|"<b>&{\\an8} --> \x1b[2J'


def test_text_stays_text_in_every_export():
    scan = scan_of(line(HOSTILE))
    _, row = csv.reader(export(scan, "csv").splitlines())
    assert row[2].startswith("'=cmd")
    srt, vtt, xml = (export(scan, form) for form in ("srt", "vtt", "icdar"))
    assert not any(markup in cues for markup in ("<b>", "\x1b") for cues in (srt, vtt))
    assert (srt.count("-->"), vtt.count("-->"), "{\\an8}" in srt) == (1, 1, False)
    shown = [word.get("Transcription") for word in ElementTree.fromstring(xml).find("frame")]
    assert shown == HOSTILE.replace("\x1b", " ").split()


def test_cues_keep_their_lines_and_leave_watermarks_out():
    scan = scan_of(
        line("Go and sit", 3661.5, 3663), line("by the lake", 3661.5, 3663, y=22), line("TV", y=300, overlay=True)
    )
    assert export(scan, "srt") == "1\n01:01:01,500 --> 01:01:03,000\nGo and sit\nby the lake\n\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    (folder / "rear").mkdir()
    caption_video(folder / "a.mp4", [Caption("NORTH GATE", 1, 2)], 3)
    caption_video(folder / "rear/a.mp4", [Caption("NORTH GAFE")], 1)
    return folder


def test_a_bad_file_does_not_stop_a_folder(command, folder, tmp_path):
    (tmp_path / "broken.mp4").write_text("no video")
    caption_video(tmp_path / "blank.mp4", [], 1)
    finished = command("scan", tmp_path, folder, "--format", "json")
    scans = [json.loads(text) for text in finished.out.splitlines()]
    assert (finished.code, [len(scan["tracks"]) for scan in scans]) == (1, [0, 1, 1])
    assert "broken.mp4 is not a video" in finished.err
    assert "blank.mp4: no text was found" in finished.err
    shape = {"id", "text", "confidence", "start", "end", "time", "box", "overlay", "sightings", "rivals"}
    assert (scans[1]["tracks"][0].keys(), scans[1]["signs"][0].keys()) == (shape, shape | {"tracks"})


def test_search_ranks_a_folder(command, folder):
    exact, slip = command("search", "north gate", folder, "--json").lines
    assert (exact["video"], exact["start"], exact["end"]) == (str(folder / "a.mp4"), 1, 2)
    assert exact["score"] > slip["score"]
    assert len(list(csv.DictReader(command("search", "north", folder, "--csv").out.splitlines()))) == 2
    assert "nothing was found" in command("search", "south", folder).err
    assert command("search", "(", folder, "--regex").code == 2


def test_videos_of_one_name_get_a_file_each(command, folder, tmp_path):
    assert command("scan", folder, "--format", "vtt", "-o", tmp_path).code == 0
    assert (tmp_path / "a.mp4.vtt").read_text() == "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nNORTH GATE\n\n"
    assert "GAFE" in (tmp_path / "rear__a.mp4.vtt").read_text()


def test_tracking_formats_number_frames_from_one(command, folder, tmp_path):
    command("scan", folder / "a.mp4", "--format", "icdar", "-o", tmp_path / "out")
    frames = ElementTree.parse(tmp_path / "out/res_a.xml").getroot()
    assert [int(frame.get("ID")) for frame in frames if len(frame)] == list(range(11, 21))
    assert (tmp_path / "out/res_a.txt").read_text() == '"1","NORTH"\n"2","GATE"\n'
    roadtext = json.loads(command("scan", folder / "a.mp4", "--format", "roadtext").out)["a"]
    assert (roadtext["10"]["labels"], roadtext["11"]["labels"][0]["ocr"]) == (None, "NORTH GATE")


def test_output_never_overwrites_a_video(command, folder):
    before = (folder / "a.mp4").read_bytes()
    assert command("scan", folder / "rear/a.mp4", "-o", folder / "a.mp4").code == 2
    assert (folder / "a.mp4").read_bytes() == before


@pytest.mark.parametrize("arguments", [["--help"], ["scan", "{}"], ["search", "gate", "{}"], ["text", "{}/a.mp4"]])
def test_light_commands_do_not_import_torch(folder, arguments):
    arguments = [argument.format(folder) for argument in arguments]
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "readreel", *arguments], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in finished.stderr.splitlines()}
    assert (finished.returncode, "typer" in imported, "torch" in imported) == (0, True, False)


@given(st.text("abcde ", min_size=1, max_size=24).filter(str.strip), st.data())
def test_the_quick_filters_lose_no_match(query, data):
    text = query
    for _ in range(data.draw(st.integers(0, 4))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 1))
        text = text[:at] + data.draw(st.text("abx ", max_size=1)) + text[at + cut :]
    text, phrase = data.draw(st.sampled_from(["{}", "far {} off"])).format(text), Phrase(query)
    if phrase.score(text):
        assert phrase.clue.search(skeleton(text))
        assert phrase.may_be_in(skeleton(text))
