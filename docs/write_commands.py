"""Writes commands.md from the help, the signatures and the routes themselves: python docs/write_commands.py"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import typer

import readreel
from readreel.cli.app import app
from readreel.web.app import create_app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Reference

`make docs` generates this page from the code. It covers [the commands](#readreel), [the Python calls](#python-calls)
and [the HTTP routes](#http-routes).
"""
CALLS = "ask ask_many scan search find find_each text transcript subtitles series watch check with_settings"


def sections(command, name: str, parent=None) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=118, max_content_width=118)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def calls() -> Iterator[str]:
    methods = [getattr(readreel.Reader, name) for name in CALLS.split()]
    for call in (readreel.Reader, *methods, readreel.evaluate, readreel.export):
        given = inspect.signature(call).parameters.values()
        plain = inspect.Signature([each.replace(annotation=each.empty) for each in given if each.name != "self"])
        yield f"{call.__qualname__}{plain}\n{textwrap.indent(inspect.getdoc(call), '  ')}\n"


def routes() -> Iterator[str]:
    for path, operations in create_app(None).openapi()["paths"].items():
        for method, operation in operations.items():
            query = "&".join(f"{each['name']}=" for each in operation.get("parameters", []) if each["in"] == "query")
            said = re.sub(r"\s+", " ", f"{operation['summary'].capitalize()}. {operation.get('description', '')}")
            yield f"| `{method.upper()} {path}{query and '?'}{query}` | {said.strip()} |\n"


def page() -> str:
    python = "## Python calls\n\n```text\n" + "\n".join(calls()) + "```\n"
    http = "## HTTP routes\n\n| Route | Operation |\n|---|---|\n" + "".join(routes())
    return "\n".join([OPENING, *sections(typer.main.get_command(app), "readreel"), python, http])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
