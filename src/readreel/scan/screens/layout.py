"""Pieces of text set out as plain text, with their rows, columns and indentation."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low
from textwrap import dedent

from rich.cells import cell_len

from readreel.geometry import Box, in_rows
from readreel.scan.screens.grid import grid_of
from readreel.scan.screens.pieces import Piece
from readreel.words import printable

GUTTER = 2  # spaces between columns, at the least
MOST_BLANK_ROWS = 2


def laid_out(pieces: Sequence[Piece]) -> str:
    if not pieces:
        return ""
    rows = [[pieces[index] for index in row] for row in in_rows([piece.box for piece in pieces])]
    texts = _on_grid(rows) or _in_columns(rows)
    blanks = _blank_rows([Box.around(piece.box for piece in row) for row in rows])
    return dedent("\n".join("\n" * blank + printable(text) for blank, text in zip(blanks, texts, strict=True)))


def _on_grid(rows: Sequence[Sequence[Piece]]) -> list[str] | None:
    grid = grid_of([piece for row in rows for piece in row])
    if grid is None:
        return None
    texts = []
    for row in rows:
        text = ""
        for piece in row:
            held, free = grid.holds(piece), grid.first_cell(piece) - grid.cell(0) - cell_len(text)
            text += " " * max(free, bool(text) and not held) + (grid.spaced(piece) if held else piece.text)
        texts.append(text)
    return texts


def _in_columns(rows: Sequence[Sequence[Piece]]) -> list[str]:
    """For proportional type: pieces that start in line on screen start in line in the text."""
    unit = median(piece.box.width / cell_len(piece.text) for row in rows for piece in row for _ in piece.text)
    cells = sorted((box.x1, number, text) for number, row in enumerate(rows) for box, text in _cells(row))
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


def _cells(row: Sequence[Piece]) -> list[tuple[Box, str]]:
    """Pieces only a word's space apart are one phrase."""
    cells = [(row[0].box, row[0].text)]
    for piece in row[1:]:
        box, text = cells[-1]
        if piece.box.x1 - box.x2 < 0.7 * min(box.height, piece.box.height):
            cells[-1] = Box.around([box, piece.box]), f"{text} {piece.text}"
        else:
            cells.append((piece.box, piece.text))
    return cells


def _blank_rows(boxes: Sequence[Box]) -> list[int]:
    steps = [below.centre[1] - above.centre[1] for above, below in pairwise(boxes)]
    if not steps:
        return [0]
    # The usual step between rows that follow one another, however many rows have blank ones between.
    leading = median_low(step for step in steps if step < 1.5 * max(min(steps), median(box.height for box in boxes)))
    return [0, *(min(MOST_BLANK_ROWS, max(0, int(step / leading - 0.6))) for step in steps)]
