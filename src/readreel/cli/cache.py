"""`readreel cache`."""

from typing import Annotated

import typer

from readreel.cli.terminal import say
from readreel.exports.tables import table


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Remove what readreel put there; it is rebuilt.")] = False,
) -> None:
    """Show or clear the cache of indexes, encoded pictures and converted models."""
    from readreel import cache

    if clear:
        cache.clear()
    say(f"{cache.root()}\n{table((shelf, f'{size / 1e6:.1f} MB') for shelf, size in cache.sizes().items())}")
