"""Writes commands.md from the command's own help: python docs/write_commands.py"""

from collections.abc import Iterator
from pathlib import Path

import typer

from readreel.cli.app import app

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Commands

This page is generated from `--help` by `make docs`. Results go to stdout; progress, warnings and errors to stderr.
The exit status is 0 for done (also for a declined answer or a partly damaged file), 1 for a failure and 2 for wrong
usage.
"""


def sections(command, name: str, parent=None) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=118, max_content_width=118)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def page() -> str:
    return "\n".join([OPENING, *sections(typer.main.get_command(app), "readreel")])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
