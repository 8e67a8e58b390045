"""Pieces of text set out as a screen, with their rows, columns and indentation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low
from textwrap import dedent

from rich.cells import cell_len

from readreel.geometry import Box, in_rows
from readreel.scan.screens.grid import Grid, grid_of
from readreel.scan.screens.pieces import BULLETS, Piece
from readreel.scan.screens.tables import tables_in, with_headings_apart
from readreel.screen import Cell, Row, Screen
from readreel.words import printable

GUTTER = 2  # spaces between columns, at the least
MOST_BLANK_ROWS = 2
_STROKE = re.compile(r"(?<!\S)[Il|](?!\S)")
_PHRASE = re.compile(rf"(?:[{BULLETS}] +)?[^\s|│]+(?: [^\s|│]+)*")  # wider spaces and rules part a grid's cells


def screen_of(pieces: Sequence[Piece], start: float, end: float, time: float) -> Screen:
    rows = [[pieces[index] for index in row] for row in in_rows([piece.box for piece in pieces])]
    boxes = [Box.around(piece.box for piece in row) for row in rows]
    if grid := grid_of(pieces):
        texts = _with_rules(_on_grid(rows, grid))
        cells = tuple(_grid_cells(text, box, grid) for text, box in zip(texts, boxes, strict=True))
    else:
        cells = with_headings_apart(list(map(_cells, rows)))
        texts = _in_columns(cells)
    lines = ("\n" * blank + printable(text) for blank, text in zip(_blank_rows(boxes), texts, strict=True))
    return Screen(dedent("\n".join(lines)), start, end, time, (), cells, tables_in(cells), monospaced=bool(grid))


def _grid_cells(text: str, row: Box, grid: Grid) -> Row:
    """`text` is the whole row, from the picture's left edge."""

    def edge(at: int) -> float:
        return grid.origin + (grid.cell(0) + cell_len(text[:at])) * grid.pitch

    found = _PHRASE.finditer(text)
    cells = tuple(Cell(printable(m[0]), row._replace(x1=max(0, edge(m.start())), x2=edge(m.end()))) for m in found)
    return cells or (Cell(text.strip(), row),)


def _on_grid(rows: Sequence[Sequence[Piece]], grid: Grid) -> list[str]:
    texts = []
    for row in rows:
        text = ""
        for piece in row:
            held, free = grid.holds(piece), grid.first_cell(piece) - grid.cell(0) - cell_len(text)
            text += " " * max(free, bool(text) and not held) + (grid.spaced(piece) if held else piece.text)
        texts.append(text)
    return texts


def _with_rules(texts: Sequence[str]) -> list[str]:
    """An upright rule is often read as a letter. It is known by the rules in line with it, where a row has several."""
    mended = []
    for number, text in enumerate(texts):
        near = (*texts[max(0, number - 1) : number], *texts[number + 1 : number + 2])
        strokes = [m.start() for m in _STROKE.finditer(text)]
        rules = {at for at in strokes if any(other[at : at + 1] in ("|", "+") for other in near)}
        mended.append("".join("|" if at in rules and len(rules) > 1 else c for at, c in enumerate(text)))
    return mended


def _in_columns(rows: Sequence[Row]) -> list[str]:
    """For proportional type: pieces that start in line on screen start in line in the text."""
    unit = median(box.width / max(1, cell_len(text)) for row in rows for text, box in row for _ in text)
    cells = sorted((box.x1, number, text) for number, row in enumerate(rows) for text, box in row)
    stops: list[list[tuple[float, int, str]]] = []
    for cell in cells:
        if stops and cell[0] - stops[-1][0][0] < 0.8 * unit:
            stops[-1].append(cell)
        else:
            stops.append([cell])
    texts = [""] * len(rows)
    for stop in stops:
        clear = (cell_len(texts[number]) + GUTTER for _, number, _ in stop if texts[number])
        column = max([round((stop[0][0] - cells[0][0]) / unit), *clear])
        for _, number, text in stop:
            texts[number] += " " * max(column - cell_len(texts[number]), bool(texts[number])) + text
    return texts


def _cells(row: Sequence[Piece]) -> Row:
    """Pieces only a word's space apart are one phrase, and a bullet belongs to what follows it."""
    cells = [Cell(row[0].text, row[0].box)]
    for piece in row[1:]:
        text, box = cells[-1]
        if piece.box.x1 - box.x2 < 0.7 * min(box.height, piece.box.height) or text in BULLETS:
            cells[-1] = Cell(f"{text} {piece.text}", Box.around([box, piece.box]))
        else:
            cells.append(Cell(piece.text, piece.box))
    return tuple(Cell(printable(text), box) for text, box in cells)


def _blank_rows(boxes: Sequence[Box]) -> list[int]:
    steps = [below.centre[1] - above.centre[1] for above, below in pairwise(boxes)]
    if not steps:
        return [0]
    # The usual step between rows that follow one another, however many rows have blank ones between.
    leading = median_low(step for step in steps if step < 1.5 * max(min(steps), median(box.height for box in boxes)))
    return [0, *(min(MOST_BLANK_ROWS, max(0, int(step / leading - 0.6))) for step in steps)]
