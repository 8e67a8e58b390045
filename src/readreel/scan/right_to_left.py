"""Arabic and Hebrew, which the recogniser reads from the left, put in the order that they are written."""

import regex

from readreel.scan.ctc import Letter

_RIGHTWARD, _LEFTWARD = r"\p{bc=L}", r"\p{bc=R}\p{bc=AL}"
_LEFTWARD_RUN = regex.compile(rf"[{_LEFTWARD}](?:[^{_RIGHTWARD}]*[{_LEFTWARD}])?")
# What keeps its order inside such text: a phrase in Latin letters, or a number such as 12:30 or 4.5.
_UNIT = regex.compile(rf"\d*{_RIGHTWARD}(?:[^{_LEFTWARD}]*[{_RIGHTWARD}\d])?|\d+(?:[.,:/\u066b\u066c-]\d+)*|.", regex.S)
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def in_reading_order(letters: list[Letter]) -> list[Letter]:
    """The line runs in the direction of most of its letters."""
    text = "".join(letter.text for letter in letters)
    runs = [run.span() for run in _LEFTWARD_RUN.finditer(text)]
    if runs and len(regex.findall(f"[{_LEFTWARD}]", text)) >= len(regex.findall(_RIGHTWARD, text)):
        runs = [(0, len(text))]
    ordered = list(letters)
    for start, stop in runs:
        units = [letters[slice(*unit.span())] for unit in _UNIT.finditer(text, start, stop)]
        ordered[start:stop] = [letter for unit in reversed(units) for letter in _mirrored(unit)]
    return ordered


def _mirrored(unit: list[Letter]) -> list[Letter]:
    return [unit[0]._replace(text=unit[0].text.translate(_MIRRORED))] if len(unit) == 1 else unit
