import numpy as np
import pytest
from drawn_screens import lecture, terminal
from media import FPS, Caption, caption_video, draw
from PIL import Image, ImageDraw
from text_quality import tally, without_spacing
from typefaces import font

from readreel.exports.markdown import markdown
from readreel.geometry import Box
from readreel.reader import Reader
from readreel.scan import scanner
from readreel.scan.detector import upright
from readreel.scan.screens.pieces import read_pieces
from readreel.screen import Cell, Screen, Table
from readreel.video.encoder import write_video

LISTING = """\
$ cat limits.py
class Limit:
    def __init__(self, mph):
        self.mph = mph  # as posted

NAME        STATUS     SECONDS
north       Running       7.25
harbour     Failed      120.50
$"""


@pytest.fixture(scope="module")
def reader():
    return Reader()


def console(rows):
    picture = Image.new("RGB", (520, 270), (24, 26, 30))
    for number, row in enumerate(rows):
        ImageDraw.Draw(picture).text((12, 10 + 27 * number), row, (220, 220, 220), font("DejaVuSansMono", 20))
    return picture


def texts(reader, video):
    return [section.text for section in reader.transcript(video).sections]


def test_a_terminal_keeps_every_space(reader, tmp_path):
    console(LISTING.splitlines()).save(tmp_path / "shot.png")
    assert reader.text(tmp_path / "shot.png", at=0) == LISTING


def test_columns_of_proportional_type_line_up(reader, tmp_path):
    cells = [("Town", "Miles"), ("Williamstown", "12"), ("Ely", "340")]
    captions = [
        Caption(text, x=30 + 260 * column, y=40 + 45 * row, size=24)
        for row, pair in enumerate(cells)
        for column, text in enumerate(pair)
    ]
    draw(captions).save(tmp_path / "table.png")
    rows = reader.text(tmp_path / "table.png", at=0).splitlines()
    assert [tuple(row.split()) for row in rows] == cells
    assert len({row.index(second) for row, (_, second) in zip(rows, cells, strict=True)}) == 1


def test_cells_that_were_found_as_one_line_are_read_apart(reader, tmp_path):
    draw([Caption("1958", x=30, y=100, size=24), Caption("45.6", x=250, y=100, size=24)]).save(tmp_path / "row.png")
    frame = reader.clip(tmp_path / "row.png").video.frame_at(0)
    pieces = read_pieces(reader.spotter, frame, [upright(Box(24, 96, 320, 132))])
    assert [piece.text for piece in pieces] == ["1958", "45.6"]


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """A slide that builds up, another of the same title, and the first again."""
    first = [Caption("First point", 1, 3, 40, 100, 24), Caption("Second point", 2, 3, 40, 140, 24)]
    again = [caption._replace(start=4, end=5) for caption in first]
    captions = [Caption("Agenda", x=40, y=40), *first, Caption("Third point", 3, 4, 40, 100, 24), *again]
    return caption_video(tmp_path_factory.mktemp("talk") / "talk.mp4", captions, 5)


def test_each_slide_appears_once_and_complete(command, talk):
    first, second = command("text", talk, "--json").lines
    assert without_spacing(first["text"]) == "Agenda\nFirst point\nSecond point"
    assert without_spacing(second["text"]) == "Agenda\nThird point"
    assert (first["start"], first["end"], first["again"], second["start"]) == (0, 3, [4], 3)


def test_a_moment_shows_only_what_was_there(command, talk):
    assert command("text", talk, "--at", "0:01.5").out.split() == ["Agenda", "First", "point"]
    late = command("text", talk, "--at", "9")
    assert (late.code, "ends at 0:05.0" in late.err) == (2, True)


def test_text_cannot_leave_its_code_block():
    written = markdown([Screen("```\n# <script>", 61, 70, 65, (130,))])
    assert written == "## 1:01.0 (again at 2:10.0)\n\n````text\n```\n# <script>\n````"


def test_a_table_cannot_hold_markup():
    texts = ("a|b", "<img src=x>"), ("[x](http://y)", "`*1*`\\")
    header, row = (tuple(Cell(text, Box(0, 0, 1, 1)) for text in pair) for pair in texts)
    screen = Screen("first\nsecond", 0, 1, 0, (), (header, row), (Table(header, (row,)),))
    assert markdown([screen]).splitlines()[2:] == [
        r"| a\|b | \<img src=x\> |",
        "| --- | --- |",
        r"| \[x\](http\://y) | \`\*1\*\`\\ |",
    ]


@pytest.fixture(scope="module")
def sheds(tmp_path_factory):
    """A table under a title, while captions come and go."""
    cells = [("Shed", "Rakes", "Hoes"), ("North", "14", "7"), ("South", "", "25")]
    table = [
        Caption(text, x=30 + 150 * n, y=70 + 36 * m, size=22)
        for m, row in enumerate(cells)
        for n, text in enumerate(row)
    ]
    spoken = [
        Caption(words, n, n + 1, 140, 235, 20) for n, words in enumerate(["welcome back", "count them", "any more"])
    ]
    captions = [Caption("Our tools", x=30, y=20, size=26), *table, *spoken]
    return caption_video(tmp_path_factory.mktemp("sheds") / "sheds.mp4", captions, 3)


def test_a_markdown_file_gets_real_tables_and_the_terminal_their_layout(command, sheds, tmp_path):
    assert command("text", sheds, "-o", tmp_path / "notes.md").out == ""
    assert (tmp_path / "notes.md").read_text() == (
        "## 0:00.0\n\nOur tools\n\n"
        "| Shed | Rakes | Hoes |\n| --- | --- | --- |\n| North | 14 | 7 |\n| South |  | 25 |\n"
    )
    assert ["North", "14", "7"] in [line.split() for line in command("text", sheds).out.splitlines()]
    [section] = command("text", sheds, "--json").lines
    assert section["tables"][0]["rows"] == [["North", "14", "7"], ["South", "", "25"]]


def test_the_video_is_never_overwritten(command, sheds):
    before = sheds.read_bytes()
    assert (command("text", sheds, "-o", sheds).code, sheds.read_bytes()) == (2, before)


def test_screens_are_stored_with_the_scan(sheds, monkeypatch):
    screens = Reader().scan(sheds).screens
    monkeypatch.delattr(scanner.Scanner, "scan_part")
    assert screens[0].tables
    assert Reader().transcript(sheds).sections == list(screens)


@pytest.mark.parametrize("part", [120, 1.5])
def test_a_terminal_that_scrolls_is_one_section(tmp_path, monkeypatch, part):
    monkeypatch.setattr(scanner, "PART", part)
    names = "amber birch cedar delta ember fjord grove heath inlet jetty knoll larch marsh north oasis".split()  # noqa: SIM905
    rows = [f"copied {name}.txt in {7 * number} ms" for number, name in enumerate(names)]
    states = [np.asarray(console(["backup log", *rows[:shown][-8:]])) for shown in (6, 11, 15)]
    write_video(tmp_path / "log.mp4", (state for state in states for _ in range(FPS)), FPS)
    assert texts(Reader(index=tmp_path / "index"), tmp_path / "log.mp4") == ["\n".join(["backup log", *rows])]


@pytest.mark.parametrize(("seconds_each", "shown"), [(0.5, [43]), (2, [40, 41, 42, 43])])
def test_a_meter_is_one_section_but_slides_that_differ_in_a_number_are_not(reader, tmp_path, seconds_each, shown):
    captions = [Caption(f"Total {40 + n}", n * seconds_each, (n + 1) * seconds_each) for n in range(4)]
    video = caption_video(tmp_path / "totals.mp4", captions, 4 * seconds_each)
    assert texts(reader, video) == [f"Total {number}" for number in shown]


def test_a_build_over_numbered_pages_is_one_slide(reader, tmp_path):
    pages = [Caption("Page 7", 0, 1, 380, 248, 16), Caption("Page 8", 1, 2, 380, 248, 16)]
    video = caption_video(tmp_path / "pages.mp4", [Caption("Plan"), Caption("Dig the trench", 1, y=120), *pages], 2)
    assert [text.split() for text in texts(reader, video)] == [["Plan", "Dig", "the", "trench", "Page", "8"]]


@pytest.mark.parametrize("fade", [6, 25, 60])
def test_a_cross_fade_adds_no_section(reader, tmp_path, fade):
    slides = [
        ["Harbour works", "Dredge the dock", "Mend the quay"],
        ["Next quarter", "Hire two pilots", "Buy a tug"],
    ]
    one, other = (draw([Caption(row, y=40 + 60 * n) for n, row in enumerate(rows)]) for rows in slides)
    shares = [0] * 15 + [n / fade for n in range(fade)] + [1] * 15
    write_video(tmp_path / "fade.mp4", (np.asarray(Image.blend(one, other, share)) for share in shares), FPS)
    assert [without_spacing(text).splitlines() for text in texts(reader, tmp_path / "fade.mp4")] == slides


def test_a_slide_whose_shade_lies_between_its_neighbours_is_no_fade(reader, tmp_path):
    slides = {"Welcome": (0, 0, 0), "Harbour works": (68, 114, 196), "Thanks": (150, 170, 200)}
    pictures = [np.asarray(draw([Caption(text)], ground=ground)) for text, ground in slides.items()]
    write_video(tmp_path / "shades.mp4", (picture for picture in pictures for _ in range(FPS)), FPS)
    assert texts(reader, tmp_path / "shades.mp4") == list(slides)


def test_pale_text_is_copied(reader, tmp_path):
    draw([Caption("Draft copy")], ground=(238, 238, 238)).save(tmp_path / "pale.png")
    assert reader.text(tmp_path / "pale.png", at=0) == "Draft copy"


def test_a_video_without_text_says_so(command, tmp_path):
    finished = command("text", caption_video(tmp_path / "blank.mp4", [], 1))
    assert (finished.code, finished.out, "no text stays on screen" in finished.err) == (0, "", True)


@pytest.mark.slow
@pytest.mark.parametrize(("record", "tidy"), [(lecture, without_spacing), (terminal, str)])
def test_drawn_recordings_are_copied(reader, tmp_path, record, tidy):
    truth = record(tmp_path / "clip.mp4", seed=2)
    counts = tally([tidy(shown.text) for shown in truth], list(map(tidy, texts(reader, tmp_path / "clip.mp4"))))
    assert counts["once"] == len(truth)
    assert counts["errors"] < 0.01 * counts["characters"]
