"""`readreel watch`."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from readreel.cli.options import reader_for, with_settings
from readreel.cli.terminal import say, say_json
from readreel.errors import UsageError
from readreel.live.brief import PICTURES_MB
from readreel.timecodes import format_time
from readreel.words import printable

if TYPE_CHECKING:
    from readreel.live.event import Event

_SOURCES = "An RTSP, HLS or MJPEG address, camera or camera:N, - for stdin, a folder, or a file."


def _repeated(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} May be repeated.")


@with_settings("method", "answerer", "Model", "Server", "Scan")
def watch(
    source: Annotated[list[str], typer.Argument(metavar="SOURCE", help=_SOURCES)],
    words: Annotated[list[str] | None, _repeated("--for", "WORDS", "Report these words.")] = None,
    kinds: Annotated[list[str] | None, _repeated("--kind", "KIND", "Report each sign of this kind.")] = None,
    series: Annotated[list[str] | None, _repeated("--series", "WHAT", "Report this value when it changes.")] = None,
    questions: Annotated[list[str] | None, _repeated("--ask", "QUESTION", "Report each new answer to it.")] = None,
    text: Annotated[bool, typer.Option("--text", help="Report all new text, as it does without those.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each event.")] = False,
    evidence: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each event's marked frame.")] = None,
    webhook: Annotated[
        str | None, typer.Option(metavar="URL", envvar="READREEL_WEBHOOK", help="Post each event there, as JSON.")
    ] = None,
    pictures_mb: Annotated[
        float, typer.Option(metavar="MB", help="The most that pictures take, in the index and in --evidence.")
    ] = PICTURES_MB,
    **settings: Any,
) -> None:
    """Report text in live video as it appears, until Ctrl+C. `search` and `ask` work on what it saw.

    A camera is read at 720p; on Windows, give its name, as "camera:USB Camera". A pipe needs a format without seeking:
    `ffmpeg -i IN -c copy -f mpegts -`. In a folder, a clip is read once it has not changed for a second, and those from
    over a minute before the watch are left out. A file plays at its own speed.

    A stream is lost after 5 seconds without a picture (HLS: 15), and is tried again at most 8 seconds apart. A source
    that gives no picture at the start is an error.

    --webhook posts in order, and tries three times on 429, 503 or no connection. The receiver may fall 5,000 events
    behind, and gets 5 seconds at the end.
    """
    if len(source) > 1:  # typer's own complaint would quote a password
        raise UsageError(f"{len(source)} sources were given: watch one, and put quotes around words that go together")
    if source == ["-"] and sys.stdin.isatty():
        raise UsageError("nothing is piped in: try `ffmpeg -i FILE -c copy -f mpegts - | readreel watch -`")
    wanted = {"words": words, "kinds": kinds, "series": series, "questions": questions, "text": text}
    outlets = {"evidence": evidence, "webhook": webhook, "pictures_mb": pictures_mb}
    watching = reader_for(settings).watch(source[0], **wanted, **outlets)
    with _on_interrupt(watching.stop):
        for event in watching:
            say_json(event.to_json()) if as_json else say(_line(event))


@contextmanager
def _on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """It is how a watch ends, so it is no failure. A second one kills it."""

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _line(event: "Event") -> str:
    from readreel.queries.figures import with_unit

    details = event.details
    about = next((details[name] for name in ("for", "kind", "series", "question", "cause") if name in details), "")
    said = with_unit(event.text, details.get("unit"))
    parts = f"{event.clock:%H:%M:%S}", event.clip, format_time(event.time), event.event, said, about and f"({about})"
    return printable("   ".join(str(part) for part in parts if part))
