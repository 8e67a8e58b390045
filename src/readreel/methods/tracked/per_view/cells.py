"""Candidates from tables: the cell where the row and the column that a question names meet.

A line such as "[F3] Multiline: OFF" is a row by itself.
"""

import re
from collections.abc import Iterator

from readreel.answer import Evidence
from readreel.methods.tracked.per_view.candidates import Candidate, derived
from readreel.methods.tracked.per_view.expectation import NUMERIC
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.numerals import number_in
from readreel.queries.figures import figures_in
from readreel.screen import Cell, Row, Table
from readreel.views.view import View
from readreel.words import numbers, words

MOST_SCREENS = 3
NAMED = 0.6  # the fit of a heading that the question names
UNRELATED = 0.25  # the cosine that any heading has with any question
_ENTRY = re.compile(r"(?:\[(?P<key>[^\]]{1,8})\] *)?(?P<label>[^\W\d][^:\[]{2,30}): +(?P<state>[^:\[]{1,30})")
_OF_KEYS = {"key", "shortcut", "hotkey", "press"}


def tables_in(inquiry: Inquiry) -> Iterator[tuple[View, Table]]:
    """On the most promising screens that have any."""
    screens = inquiry.survey.screens
    views = [view for view in inquiry.ranked if view in screens and screens[view].tables]
    return ((view, table) for view in views[:MOST_SCREENS] for table in screens[view].tables)


def column_fits(inquiry: Inquiry, table: Table) -> list[float]:
    headings = [cell.text for cell in table.header]
    nearness = inquiry.nearness(inquiry.plan.question, headings)
    return [max(_fit(inquiry, cell), near - UNRELATED, 0) for cell, near in zip(table.header, nearness, strict=True)]


def cells(inquiry: Inquiry) -> Iterator[Candidate]:
    yield from _table_cells(inquiry)
    yield from _entries(inquiry)


def _entries(inquiry: Inquiry) -> Iterator[Candidate]:
    """The key or the state of a line whose label is all in the question. Numbers are left to the fields."""
    asked = {*words(inquiry.plan.question)}
    part = "key" if asked & _OF_KEYS else "state"
    for view in inquiry.ranked[:MOST_SCREENS] if inquiry.plan.expects in ("text", "name") else ():
        for line in view.lines:
            entry = _ENTRY.fullmatch(line.text)
            if entry and entry[part] and {*words(entry["label"])} <= asked:
                yield derived(entry[part].strip(), 1.0, view.evidence([line]), cell=1)
                return


def _table_cells(inquiry: Inquiry) -> Iterator[Candidate]:
    plan = inquiry.plan
    for view, table in tables_in(inquiry):
        columns = column_fits(inquiry, table)
        asked = [bool({*words(cell.text)} & {*words(plan.subject)}) for cell in table.header]
        if len(table.rows) == 1 and any(asked):  # other headings in the question only say whose it is
            columns = [fit * is_asked for fit, is_asked in zip(columns, asked, strict=True)]
        for row, fit, by, is_chosen in _rows(inquiry, table, columns):
            for at, cell in enumerate(row):
                is_given = at == by and not (plan.extreme and plan.expects in NUMERIC)
                if cell.text and not is_given:
                    is_label = is_chosen and at == 0 and len(table.rows) > 1 and plan.expects not in NUMERIC
                    place = Evidence(view.time, cell.box.clipped(view.crop), cell.text)
                    support = fit * max(columns[at], 0.8 * is_label)
                    if not is_chosen:  # with one other cell in the row, no column need be named
                        yield derived(cell.text, max(support, fit / (len(row) - 1)), place, cell=1)
                    elif support:
                        yield derived(cell.text, support, place, cell=1, chosen=support)


def _rows(inquiry: Inquiry, table: Table, columns: list[float]) -> Iterator[tuple[Row, float, int | None, bool]]:
    """Each with its fit, the column that it was found by, and whether the plan chose it among the others."""
    plan = inquiry.plan
    numeric = [at for at in range(len(columns)) if sum(bool(numbers(row[at].text)) for row in table.rows) > 1]
    # A top row with a measurement in it is one of the rows, and names no column.
    numeric = [at for at in numeric if not any(figure.unit for figure in figures_in(table.header[at].text))]
    if plan.extreme and max((columns[at] for at in numeric), default=0) > UNRELATED:
        by = max(numeric, key=columns.__getitem__)
        measured = [row for row in table.rows if numbers(row[by].text)]
        yield max(measured, key=lambda row: plan.extreme * number_in(row[by].text)), columns[by], by, True
    rank = 1 if len(table.rows) == 1 else (plan.rank or -plan.end) * (plan.expects not in NUMERIC)
    if rank and abs(rank) <= len(table.rows) and max(columns) > NAMED:
        yield table.rows[rank - (rank > 0)], max(columns), None, True
    fits = [[_fit(inquiry, cell) for cell in row] for row in table.rows]
    best = max(map(sum, fits), default=0)
    named = [(row, each) for row, each in zip(table.rows, fits, strict=True) if sum(each) == best > 0]
    for row, each in named[:2]:
        yield row, max(each) / len(named) ** 0.5, each.index(max(each)), False


def _fit(inquiry: Inquiry, cell: Cell) -> float:
    """1 if the question names it, and a little less the more words it has besides."""
    held = len(inquiry.clues.held_in(cell.text))
    return float(min(1.0, held / max(1, len(cell.text.split()))) ** 0.25)
