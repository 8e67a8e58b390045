"""A stored part of a scan, as `dump` wrote it. Apart from the store, so that a search need not import the scan."""

import json
from typing import Any

from readreel.geometry import Box
from readreel.index.store import load_tracks
from readreel.scan.screens.drafts import Draft
from readreel.scan.screens.pieces import Piece
from readreel.scan.screens.snapshot import Snapshot
from readreel.scan.spotter import Recognition
from readreel.scan.stream import Part


def load_part(text: str) -> Part:
    fragments, drafts, end, warnings = json.loads(text)
    return Part(load_tracks(fragments), tuple(map(_draft, drafts)), end, tuple(warnings))


def _draft(row: list[Any]) -> Draft:
    (opening, *facts, unchanged), pieces, start, time, end, steady, earlier, above, *rest = row
    first = Snapshot(_pieces(opening), *facts)._replace(unchanged=[Box(*box) for box in unchanged])
    return Draft(first, _pieces(pieces), start, time, end, steady, _pieces(earlier), _pieces(above), *rest)


def _pieces(rows: list[list[Any]]) -> list[Piece]:
    return [
        Piece(Recognition(text, tuple(confidences)), Box(*box), Box(*line), columns, paper)
        for (text, confidences, *_), box, line, columns, paper in rows
    ]
