"""How long work tells whoever is watching. The library is silent unless an interface installs a watcher."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Report = Callable[[float], None]
Watcher = Callable[[str, float | None], AbstractContextManager[Report]]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Report]:
    """Yields a function to call with the amount done so far. A watcher may raise from it to cancel the work."""
    watcher = _watcher.get()
    if watcher is None:
        yield lambda done: None
    else:
        with watcher(description, total) as report:
            yield report


def counted(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    with task(description, total) as report:
        for done, item in enumerate(items, 1):
            yield item
            report(done)
