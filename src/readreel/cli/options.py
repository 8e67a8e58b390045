"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from readreel.cli.terminal import warn
from readreel.settings import BUILT_IN_METHODS, Settings

if TYPE_CHECKING:
    from readreel.reader import Reader

Start = Annotated[str | None, typer.Option(metavar="T", help="Look from this time on: seconds or m:ss.")]
End = Annotated[str | None, typer.Option(metavar="T", help="Look up to this time.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Paths = Annotated[list[Path], typer.Argument(help="Videos, photos or folders of them.", readable=False)]
Questions = Annotated[Path, typer.Argument(help="A benchmark's question file, or your own CSV or JSON Lines.")]
Videos = Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds the videos.")]
Ray = Annotated[bool, typer.Option("--ray", help="Spread the videos over Ray: at RAY_ADDRESS, or a local one.")]
Command = Callable[..., None]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Gives a command an option for these settings or groups (or for all), passed on as `**settings`."""

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [
            _option(each) for each in fields(Settings) if not names or {each.name, each.metadata["group"]} & {*names}
        ]
        wrapper: Any = functools.wraps(command)(lambda **arguments: command(**arguments))
        wrapper.__signature__ = inspect.Signature([*own, *added])
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
        return wrapper  # type: ignore[no-any-return]

    return decorate


def reader_for(options: dict[str, Any]) -> "Reader":
    """A reader whose method may be a checkpoint folder. A built-in name wins over a folder that is called the same."""
    from readreel.reader import Reader

    settings = Settings.load(**options)
    if settings.method in ("", *BUILT_IN_METHODS) or not Path(settings.method).expanduser().is_dir():
        reader = Reader(**options)
        reader.method  # noqa: B018 (a wrong name is refused now, before any work)
        return reader
    from readreel.trained import Trained

    trained: dict[str, Any] = {"method": Trained(settings.method, settings.device)}
    return Reader(**options | trained)


def warn_of_idle_options(reader: "Reader", options: dict[str, Any]) -> None:
    """Of those that were typed, and that belong to another of the built-in methods."""
    of_sfa = [each.name for each in fields(Settings) if each.metadata["group"] == "SFA"]
    idle = {"tracked": [*of_sfa, "fps", "max_frames"], "plain": [*of_sfa, "answerer"], "sfa": ["answerer"]}
    method = reader.settings.method
    warn(
        f"{_flag(name)} has no effect on the method {method}"
        for name in idle.get(method, [])
        if options[name] is not None
    )


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def _option(setting: "Field[Any]") -> inspect.Parameter:
    shown = f" [default: {setting.default}]" if setting.default else ""
    option = typer.Option(
        _flag(setting.name), help=setting.metadata["help"] + shown, metavar="|".join(setting.metadata["one_of"]) or None
    )
    # None means "not given", which lets the environment and the config file speak.
    annotation = Annotated[type(setting.default) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
