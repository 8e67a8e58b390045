"""Screens written by hand, gathered into drafts."""

from random import Random
from string import ascii_lowercase

import pytest

from readreel.geometry import Box
from readreel.scan.screens import drafts
from readreel.scan.screens.asides import Stir, without_asides
from readreel.scan.screens.changes import scroll_between, survives
from readreel.scan.screens.pieces import Piece
from readreel.scan.screens.snapshot import Snapshot
from readreel.scan.screens.tables import tables_in, with_headings_apart
from readreel.scan.spotter import Recognition
from readreel.screen import Cell

WHITE, BLACK = 255, 0


def piece(text, x=100, row=0, doubtful=(), paper=WHITE):
    box = Box(x, 150 + 60 * row, x + 14 * len(text), 180 + 60 * row)
    confidences = tuple(0.6 if at in doubtful else 0.99 for at in range(len(text)))
    return Piece(Recognition(text, confidences), box, box, "x" * int(box.width), paper)


def gathered(states, stirs=(), start=0.0):
    """Drafts, from lists of pieces that stay for so many seconds."""
    snapshots = []
    for pieces, seconds in states:
        snapshots.append(Snapshot(pieces, start, start, True, 720, WHITE))
        start += seconds
    return drafts.drafts_of(without_asides(snapshots, stirs, start), start)


def lines(found):
    return [[" ".join(cell.text for cell in row) for row in screen.rows] for screen in drafts.screens_of(found)]


@pytest.fixture
def shown():
    """The text and start of each section, from slides of a title and a piece that stay for so many seconds."""

    def show(*slides):
        found = gathered(([piece("Results", row=-1), body], seconds) for body, seconds in slides)
        return [(screen.rows[-1][-1].text, screen.start) for screen in drafts.screens_of(found)]

    return show


@pytest.mark.parametrize(
    ("seconds", "kept"),
    [
        ([60, 1, 1, 1, 60, 60, 60], [(0, 0), (1, 60), (2, 61), (3, 62), (4, 63), (5, 123), (6, 183)]),
        ([60, 1, 1, 1, 1, 60, 60], [(0, 0), (5, 60), (6, 124)]),
        ([1] * 7, [(6, 0)]),
    ],
)
def test_values_that_are_held_are_never_lost_to_a_meter(shown, seconds, kept):
    texts = [f"Year {2015 + n} revenue {100 + 7 * n}" for n in range(7)]
    assert shown(*zip(map(piece, texts), seconds, strict=True)) == [(texts[n], start) for n, start in kept]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (piece("5"), piece("25")),
        (piece("Dose 5"), piece("Dose 50")),
        (piece("Dose 5"), piece("Dose 5.5")),
        (piece("Type A"), piece("Type AB")),
        (piece("5"), piece("25", x=86)),
        (piece("5"), piece("-5", x=86)),
        (piece("legal"), piece("illegal")),
        (piece("legal"), piece("not legal", x=72)),
        (piece("<"), piece(">")),
        (piece("if count < limit: return", doubtful=[0]), piece("if count > limit: return", doubtful=[0])),
        (piece("Rates will increase demand", doubtful=[0]), piece("Rates will decrease demand", doubtful=[0])),
        (piece("a dose of 5 mg daily", doubtful=[10]), piece("a dose of 25 mg daily")),
    ],
)
def test_slides_that_differ_a_little_are_both_kept(shown, first, second):
    assert shown((first, 60), (second, 60)) == [(first.text, 0), (second.text, 60)]


@pytest.mark.parametrize(
    ("first", "seconds", "second"),
    [
        ("ping -c 5", 1, "ping -c 50"),
        ("cd Doc", 60, "cd Documents"),
        ("Dose 5", 60, "Dose 5 mg"),
        ("Step 1", 60, "Step 1 then Step 10"),
    ],
)
def test_a_row_that_is_typed_on_appears_once(shown, first, seconds, second):
    assert shown((piece(first), seconds), (piece(second), 60)) == [(second, 0)]


@pytest.mark.parametrize(
    ("old", "now"),
    [
        (piece("git sta_"), [piece("git status")]),
        (piece("git status", x=128), [piece("$ git status")]),
        (piece("git status"), [piece("git"), piece("status", x=156)]),
        (piece("First point"), [piece("First point", x=70)]),
        (piece("First point"), [piece("First paint", doubtful=[7])]),
        (piece("First point"), [piece("First pint", doubtful=[7])]),
        (piece("}"), []),
    ],
)
def test_text_that_is_typed_on_or_misread_in_a_doubtful_place_survives(old, now):
    assert survives(old, now)


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or original(*arguments))
    return calls


@pytest.mark.parametrize("numbered", [True, False])
def test_a_slide_is_not_compared_with_every_other(shown, monkeypatch, numbered):
    rng = Random(0)
    texts = [f"Step {n} of the talk" if numbered else "".join(rng.choices(ascii_lowercase, k=24)) for n in range(200)]
    comparisons = counted(monkeypatch, drafts, "survives")
    slides = [(piece(text, doubtful=[0]), 60) for text in [*texts, texts[50]]]
    assert [text for text, _ in shown(*slides)] == texts
    assert len(comparisons) < 10 * len(texts)


@pytest.mark.parametrize(
    "again",
    [piece("First paint", doubtful=[7]), piece("First point, and more"), piece("First"), piece("$ First point", x=72)],
)
def test_a_slide_that_returns_misread_longer_or_shorter_is_known(shown, again):
    assert [start for _, start in shown((piece("First point"), 60), (piece("Other"), 60), (again, 60))] == [0, 60]


def test_identical_lines_that_scroll_are_not_compared_with_every_other(monkeypatch):
    before = [piece("Request timed out", row=row) for row in range(80)]
    comparisons = counted(monkeypatch, Box, "overlaps")
    assert scroll_between(before, [*before[:-1], piece("Done", row=79)]) == (60, [], before[:1])
    assert len(comparisons) < 10 * len(before)


SLIDE = [piece("Storing apples", row=-1), piece("Keep them cool and dark"), piece("Check the crates weekly", row=1)]
SLIDE_TEXT = [each.text for each in SLIDE]
SPOKEN = ["so welcome back", "a cellar works well", "any questions so far"]


@pytest.mark.parametrize(
    ("row", "paper", "seconds"),
    [(8, BLACK, 4), (8, WHITE, 4), (-2, BLACK, 4), (3, BLACK, 1)],
    ids=["caption", "caption without a plate", "caption at the top", "menu"],
)
def test_what_comes_and_goes_beside_a_slide_is_no_part_of_it(row, paper, seconds):
    states = [([*SLIDE, piece(words, row=row, paper=paper)], seconds) for words in SPOKEN]
    assert lines(gathered(states)) == [SLIDE_TEXT]


@pytest.mark.parametrize(
    ("texts", "row", "seconds"),
    [(SPOKEN, 3, 4), (SPOKEN, 8, 20), (["Dose 5", "Dose 50", "Dose 500"], 8, 4)],
    ids=["in the body", "lasting", "values"],
)
def test_a_line_that_is_meant_to_be_read_is_not_taken_for_a_caption(texts, row, seconds):
    states = [([*SLIDE, piece(text, row=row, paper=BLACK)], seconds) for text in texts]
    assert lines(gathered(states)) == [[*SLIDE_TEXT, text] for text in texts]


def test_what_a_speakers_camera_sees_is_no_part_of_the_slide():
    states = [([*SLIDE, piece(sign, x=900, row=2, paper=90)], 10) for sign in ("EXIT", "Library")]
    stirs = [Stir(second, Box(860, 200, 1200, 420)) for second in range(20)]
    assert (len(lines(gathered(states))), lines(gathered(states, stirs))) == (2, [SLIDE_TEXT])


def test_a_command_that_is_corrected_appears_once():
    typed = ["shop> se", "shop> sele", "shop> SELECT * FROM or", "shop> SELECT * FROM my_orders;"]
    assert lines(gathered(([piece(text)], 1) for text in typed)) == [typed[-1:]]


def test_a_terminal_that_scrolls_through_the_end_of_a_part_is_one_screen():
    log = [f"copied {name}" for name in ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove")]
    states = [([piece(text, row=row) for row, text in enumerate(log[top : top + 4])], 2) for top in range(4)]
    both = drafts.joined(gathered(states[:2]), gathered(states[1:], start=4))
    [screen] = drafts.screens_of(both)
    assert (lines(both), screen.start, screen.end) == ([log], 0, 10)
    assert screen.rows[-1][0].box == states[-1][0][-1].box


def test_a_meter_that_runs_through_the_end_of_a_part_is_one_screen():
    states = [([piece(f"Total {40 + n}")], 1) for n in range(12)]
    assert lines(drafts.joined(gathered(states[:6]), gathered(states[5:], start=6))) == [["Total 51"]]


def tables(*rows):
    """Each row maps where a cell starts to its text."""
    cells = [tuple(Cell(text, piece(text, x, n).box) for x, text in row.items()) for n, row in enumerate(rows)]
    return [[[cell.text for cell in row] for row in (table.header, *table.rows)] for table in tables_in(cells)]


def test_a_table_keeps_its_empty_cells_and_leaves_out_its_title():
    rows = {300: "Rakes", 500: "Hoes"}, {0: "North", 320: "1", 510: "7"}, {0: "South"}, {0: "East", 500: "25"}
    assert tables({0: "Tools in the sheds this spring"}, *rows, {0: "Yard", 320: "2", 510: "3"}, {0: "Page 2"}) == [
        [["", "Rakes", "Hoes"], ["North", "1", "7"], ["South", "", ""], ["East", "", "25"], ["Yard", "2", "3"]]
    ]


def test_figures_set_to_the_right_stay_under_their_heading():
    rows = {0: "Town", 300: "Km"}, {0: "Ely", 400: "12"}, {0: "Bath", 386: "340"}
    assert tables(*rows) == [[["Town", "Km"], ["Ely", "12"], ["Bath", "340"]]]


def test_lists_side_by_side_and_diagrams_are_no_tables():
    assert tables(*[{0: "• Cheap", 400: "• Slow"}] * 4) == []
    assert tables({600: "Redis"}, {0: "Browser", 200: "Proxy", 400: "App"}, {600: "Postgres"}) == []


def test_headings_that_were_read_as_one_phrase_head_their_columns():
    def row(y, *cells):
        return tuple(Cell(text, Box(x, y, x + 14 * len(text), y + 30)) for x, text in cells)

    body = [row(y, (0, "Kelby"), (200, "12"), (382, "3000")) for y in (50, 100, 150)]
    [table] = tables_in(with_headings_apart([row(0, (0, "Town"), (200, "Journey time Population")), *body]))
    assert [cell.text for cell in table.header] == ["Town", "Journey time", "Population"]
