"""What stands beside a made-up road. Metres: x to the right, y up from the road, z ahead."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random
from typing import Literal

Kind = Literal["speed limit", "shop", "street", "directions", "advert"]

COLOURS = {
    "red": (190, 28, 32),
    "blue": (22, 72, 178),
    "green": (14, 118, 62),
    "yellow": (246, 208, 36),
    "white": (244, 244, 240),
    "black": (22, 22, 24),
    "purple": (112, 42, 150),
}
TRADES = ("bakery", "pharmacy", "hotel", "bank", "cafe", "garage", "florist", "laundry", "pizzeria", "bookshop", "gym")
FONTS = ("DejaVuSans-Bold", "DejaVuSerif-Bold", "DejaVuSans", "DejaVuSansMono-Bold")
_ADVERTS = ("SAVE {}%|THIS WEEK", "RADIO {}|TUNE IN", "ONLY ${}|PER MONTH", "{} YEARS|OF SERVICE", "WIN {}|PRIZES")
_ONSETS = ("Al", "Bar", "Cal", "Dor", "El", "Fen", "Gar", "Har", "Kel", "Lin", "Mor", "Nor", "Pen", "Ros", "Tal", "Wes")
_ENDINGS = ("ton", "by", "ford", "wick", "ley", "mont", "dale", "field", "wood", "bury", "stead", "more", "den")


@dataclass(frozen=True)
class Board:
    kind: Kind
    lines: tuple[str, ...]
    colour: str
    width: float
    height: float
    font: str = FONTS[0]
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    turn: float = 0.0  # radians away from facing the camera

    @property
    def side(self) -> str:
        return "left" if self.x < 0 else "right"


@dataclass(frozen=True)
class Scene:
    """`boards` are in the order that the car passes them."""

    boards: tuple[Board, ...]
    seconds: float
    speed: float
    clock: datetime
    position: tuple[float, float]
    blur: float
    crf: int
    seed: int

    def stamp(self, time: float) -> str:
        """What the dashcam prints along the bottom."""
        north, west = self.position[0] + int(time) * self.speed / 111_000, self.position[1]
        return f"{self.clock + timedelta(seconds=int(time)):%Y-%m-%d %H:%M:%S} N{north:.5f} W{west:.5f}"


def place_names(rng: Random) -> list[str]:
    """Made-up names in random order, no two of which start alike until the onsets run out."""
    endings = {onset: rng.sample(_ENDINGS, len(_ENDINGS)) for onset in rng.sample(_ONSETS, len(_ONSETS))}
    return [onset + endings[onset][turn] for turn in range(len(_ENDINGS)) for onset in endings]


def random_scene(seed: int, seconds: float) -> Scene:
    rng = Random(seed)
    speed = rng.uniform(7, 9)
    names, trades = place_names(rng), rng.sample(TRADES, len(TRADES))
    kinds: list[Kind] = []
    boards: list[Board] = []
    z = 20.0
    while z < speed * seconds + 10:
        if not kinds:
            kinds = rng.sample(["speed limit", "shop", "shop", "shop", "street", "directions", "advert"], 7)
        board = _board(kinds.pop(), rng, names, trades)
        boards.append(_placed(board, rng, z, rng.choice((-1, 1))))
        z += rng.uniform(9, 12)
    clock = datetime(2021, 1, 1) + timedelta(seconds=rng.randrange(10**8))
    position = rng.uniform(30, 48), rng.uniform(75, 120)
    return Scene(tuple(boards), seconds, speed, clock, position, rng.uniform(0.3, 0.9), rng.randint(22, 30), seed)


def _board(kind: Kind, rng: Random, names: list[str], trades: list[str]) -> Board:
    def next_of(pool: list[str]) -> str:
        pool.append(pool.pop(0))
        return pool[-1]

    if kind == "speed limit":
        return Board(kind, ("SPEED", "LIMIT", str(rng.randrange(20, 75, 5))), "white", 1.3, 1.7)
    if kind == "street":
        return Board(kind, (f"{next_of(names)} {rng.choice(('Street', 'Avenue', 'Road'))}",), "green", 2.8, 0.6)
    if kind == "directions":
        distances = sorted(rng.sample(range(2, 90), 3))
        return Board(kind, tuple(f"{next_of(names)} {far}" for far in distances), rng.choice(("blue", "green")), 3, 1.9)
    colour, font = rng.choice(list(COLOURS)), rng.choice(FONTS)
    if kind == "shop":
        return Board(kind, (next_of(names).upper(), next_of(trades).upper()), colour, 3.6, 1.5, font)
    return Board(kind, tuple(rng.choice(_ADVERTS).format(rng.randrange(20, 75, 5)).split("|")), colour, 3.2, 1.6, font)


def _placed(board: Board, rng: Random, z: float, side: int) -> Board:
    if board.kind == "shop":
        return replace(
            board, x=side * rng.uniform(6.2, 7), y=rng.uniform(3, 3.6), z=z, turn=side * rng.uniform(0.2, 0.5)
        )
    x = side * (3.4 + board.width / 2 + rng.uniform(0, 0.5))
    return replace(board, x=x, y=rng.uniform(2.2, 3), z=z, turn=rng.uniform(-0.15, 0.15))
