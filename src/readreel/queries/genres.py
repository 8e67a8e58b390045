"""The genres of text that words alone can tell apart, and what people call them."""

from collections.abc import Mapping
from typing import NamedTuple

from readreel.queries.kinds import head_words, key_words
from readreel.queries.lexicon import is_trade


class Genre(NamedTuple):
    """`names` are parted by commas. `like` gives the chance that a text of another genre is one of these after all.

    `setting` is what a picture shows wherever there is one. A `business` has many signs, and gets one row.
    A `numeric` one has digits. `topics` are kinds that it may hold without being them.
    """

    names: str = ""
    like: Mapping[str, float] = {}
    setting: str | None = None
    business: bool = False
    numeric: bool = False
    topics: str = ""


_ROAD, _COUNTS = "a road", "number, score, amount, route, year, speed, price"
GENRES = {
    "shop": Genre(
        "shop, store, business, shop front, shopfront, store front, storefront, retailer, shop and business",
        {"trade": 0.7, "name": 0.5, "person": 0.2, "place": 0.2, "label": 0.15},
        "a shop front",
        business=True,
        topics="restaurant, hotel, bank, service, brand, company, building",
    ),
    "trade": Genre(),
    "name": Genre(),
    "person": Genre("person, people, peoples", {"name": 0.3}),
    "street": Genre("street name, road name, street, name of street, name of road", {"place": 0.15}, _ROAD),
    "place": Genre("place, town, city", {"directions": 0.5, "name": 0.3}),
    "directions": Genre(
        "direction, destination, wayfinding, signpost",
        {"place": 0.4, "street": 0.3},
        topics="distance, exit, route, city",
    ),
    "speed limit": Genre("speed limit, maximum speed, speed restriction", {"round number": 0.4}, _ROAD, numeric=True),
    "round number": Genre(topics=_COUNTS),
    "number": Genre(topics=_COUNTS),
    "rule": Genre(
        "road, traffic",
        {"speed limit": 1, "street": 0.9, "parking": 0.9, "directions": 0.7, "round number": 0.45, "warning": 0.4},
        _ROAD,
    ),
    "parking": Genre("parking, parking restriction, parking rule", {"hours": 0.3, "rule": 0.15}),
    "warning": Genre("warning, safety, hazard", {"rule": 0.5}),
    "advert": Genre(
        "advert, advertisement, ad, advertising",
        {"name": 0.4, "website": 0.5, "price": 0.4, "shop": 0.3, "prose": 0.2, "label": 0.2},
    ),
    "price": Genre("price, price tag, price label", {"advert": 0.3, "number": 0.2, "round number": 0.2}, numeric=True),
    "hours": Genre("opening hour, opening time, business hour", {"parking": 0.15}),
    "phone": Genre("phone number, telephone number", numeric=True),
    "website": Genre("website, web address, url, web site"),
    "plate": Genre("number plate, licence plate, license plate, registration plate, registration number", numeric=True),
    "date": Genre(topics="date, time, clock"),
    "measure": Genre(topics="measurement, score, speed, temperature, weight, size, percentage, latency"),
    "prose": Genre(topics="sentence, headline, title, caption, slogan, question, instruction"),
    "code": Genre(topics="code, command, formula, file, error message"),
    "label": Genre(),
    "scrap": Genre(topics="letter, abbreviation"),
}
OF_SCREENS = "prose", "code", "measure"
VAGUE = "name", "label", "trade"  # such a text may be of almost any kind


def genre_called(kind: str) -> str | None:
    """The genre that the kind is another name for."""
    wanted = key_words(kind)
    named = [name for name, genre in GENRES.items() if wanted in map(key_words, _names(genre))]
    # Without the word "name", a road sign is any sign by the road.
    return next(iter(named if "name" in kind.lower() else reversed(named)), None)


def genre_above(kind: str) -> str | None:
    """The genre that the kind is a part of, as "bike shops", "hotels" and "speed limits over 50" are."""
    head = head_words(kind)
    endings = [" ".join(head[cut:]) for cut in range(len(head))]
    return next(filter(None, (genre_called(end) or ("shop" if is_trade(end) else None) for end in endings)), None)


def topics_of(name: str) -> list[str]:
    return [name, *_names(GENRES[name]), *filter(None, GENRES[name].topics.split(", "))]


def _names(genre: Genre) -> list[str]:
    return genre.names.split(", ") if genre.names else []
