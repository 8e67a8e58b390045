"""`readreel cache`."""

from typing import Annotated

import typer

from readreel.cli.terminal import say
from readreel.exports.tables import table


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Remove what readreel put there; it is rebuilt.")] = False,
) -> None:
    """Show or clear the cache of indexes, encoded pictures and converted models.

    It also holds the features that `train` extracts. Each of the four gets a quarter of READREEL_CACHE_MB, but models
    and features that were used in the last day stay even beyond that, since a running job may need them. Only
    readreel's own files are counted or removed, and downloaded recognisers stay.
    """
    from readreel import cache

    if clear:
        cache.clear()
    say(f"{cache.root()}\n{table((shelf, f'{size / 1e6:.1f} MB') for shelf, size in cache.sizes().items())}")
