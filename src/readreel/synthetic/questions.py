"""Questions about a scene, each in one of several wordings."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from readreel.synthetic.scene import TRADES, Board, Scene, place_names


class Asked(NamedTuple):
    """`answers` is empty when the clip cannot answer; `board` and `line` say where the answer is."""

    category: str
    wordings: Sequence[str]
    answers: Sequence[str]
    board: Board | None = None
    line: int | None = None


def questions_about(scene: Scene, legible: Sequence[Board], rng: Random) -> Iterator[Asked]:
    """Only about `legible` boards that no other board of the scene could be mistaken for."""
    called = [_called(board) for board in scene.boards]
    unique = [board for board in legible if board.kind != "advert" and called.count(_called(board)) == 1]
    for board in unique:
        yield from _reading(board, rng)
    for board in rng.sample(unique, min(1, len(unique))):
        sign = _called(board)
        wordings = f"What colour is the {sign}?", f"What is the background colour of the {sign}?"
        yield Asked("colour", wordings, [board.colour], board)
    for board in rng.sample(unique, min(1, len(unique))):
        sign = _called(board)
        wordings = f"On which side of the road is the {sign}?", f"Is the {sign} on the left or on the right?"
        yield Asked("side", wordings, [board.side, f"{board.side} side", f"on the {board.side}"], board)
    if len(unique) > 1:
        one, other = rng.sample(unique, 2)
        word, truth = rng.choice([("before", one.z < other.z), ("after", one.z > other.z)])
        pair = f"the {_called(one)} {word} the {_called(other)}"
        yield Asked("order", (f"Does the car pass {pair}?", f"Do we reach {pair}?"), ["yes" if truth else "no"], one)
    yield from _unanswerable(scene, rng)


def _called(board: Board) -> str:
    names = {"shop": board.lines[-1].lower(), "street": "street name", "directions": "distance"}
    return f"{names.get(board.kind, board.kind)} sign"


def _shop_wordings(trade: str) -> tuple[str, ...]:
    return f"What is the name of the {trade}?", f"What is the {trade} called?", f"Which {trade} do we drive past?"


_SPEED_WORDINGS = "What is the speed limit?", "How fast may we drive here?", "What is the posted speed limit?"


def _reading(board: Board, rng: Random) -> Iterator[Asked]:
    first = board.lines[0].lower()
    if board.kind == "speed limit":
        yield Asked("reading", _SPEED_WORDINGS, [board.lines[2], f"{board.lines[2]} mph"], board, 2)
    elif board.kind == "shop":
        trade = board.lines[1].lower()
        yield Asked("reading", _shop_wordings(trade), [first, f"{first} {trade}"], board, 0)
    elif board.kind == "street":
        wordings = "Which street is named on the narrow green sign?", "What does the street name sign say?"
        yield Asked("reading", wordings, [first, first.split()[0]], board, 0)
    else:
        row = rng.randrange(2)
        (town, far), (lower, _) = board.lines[row].split(), board.lines[row + 1].split()
        wordings = f"How far is it to {town}?", f"What distance is given for {town}?"
        yield Asked("reading", wordings, [far, f"{far} km", f"{far} miles"], board, row)
        wordings = f"Which town is listed below {town}?", f"Which place comes under {town} on the sign?"
        yield Asked("position", wordings, [lower.lower(), board.lines[row + 1].lower()], board, row + 1)
        name, listed = rng.choice([(lower, "yes"), (place_names(rng)[0] + "ham", "no")])
        wordings = f"Is {name} listed on the distance sign?", f"Does any sign mention {name}?"
        yield Asked("presence", wordings, [listed], board)


def _unanswerable(scene: Scene, rng: Random) -> Iterator[Asked]:
    trades = {board.lines[-1].lower() for board in scene.boards}
    absent = [_shop_wordings(trade) for trade in TRADES if trade not in trades][:2]
    absent += [("What is the price of diesel?",), ("What is the height limit of the bridge?",)]
    if all(board.kind != "speed limit" for board in scene.boards):
        absent.append(_SPEED_WORDINGS)
    yield Asked("unanswerable", rng.choice(absent), [])
