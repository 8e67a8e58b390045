"""The manual's commands and examples work as written."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import typer
from fakes import FakeModel

from readreel.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.fixture
def workspace(drive, tmp_path, monkeypatch):
    (tmp_path / "videos").mkdir()
    for place in ("drive.mp4", "videos/drive.mp4"):
        shutil.copy(drive, tmp_path / place)
    monkeypatch.chdir(tmp_path)


def test_the_command_reference_is_current():
    writer = runpy.run_path(str(ROOT / "docs/write_commands.py"))
    assert writer["PAGE"].read_text("utf-8") == writer["page"](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["how-to.md", pytest.param("evaluation.md", marks=pytest.mark.slow)])
def test_the_commands_run(page, workspace, command, monkeypatch):
    monkeypatch.setattr("readreel.reader.named_model", lambda *_: FakeModel(lambda prompt: "55"))
    monkeypatch.setattr("readreel.cache.clear", lambda: None)  # other tests share the cache
    lines = re.findall(r"^    readreel (.+)", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE)
    assert len(lines) > 4
    for line in lines:
        finished = command(*shlex.split(line))
        assert finished.code == 0, f"{line}: {finished.err}"


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "commands.md"], ids=lambda page: page.name)
def test_every_command_that_is_shown_exists_with_its_options(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    for line in re.findall(r"^(?: +|\$ )?(?:\.venv/bin/)?readreel (.+)", "\n".join(code_in(text)), re.MULTILINE):
        words, command = shlex.split(line, comments=True), typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert {word for word in words if word.startswith("-")} <= {name for p in command.params for name in p.opts}


def code_in(text):
    return [*re.findall(r"^    .+", text, re.MULTILINE), *re.findall(r"```(?:sh|console)\n(.+?)```", text, re.DOTALL)]


def test_the_python_examples_run(workspace, real_model, monkeypatch, capsys):
    monkeypatch.setattr("readreel.reader.named_model", lambda *_: real_model)
    exec(re.search(r"```python\n(.+?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("55")
    monkeypatch.setattr(sys, "argv", ["", "drive.mp4", "What is the speed limit?"])
    runpy.run_path(str(ROOT / "examples/ask_and_search.py"))
    assert "read at" in capsys.readouterr().out


def test_the_example_method_plugs_in(drive, command, monkeypatch):
    monkeypatch.setattr("readreel.reader.named_model", lambda *_: FakeModel(lambda prompt: prompt.text))
    monkeypatch.chdir(ROOT / "examples")
    [answer] = command("ask", drive, "What?", "--method", "own_method:LargestSign", "--json").lines
    assert answer["answer"].startswith(f"The sign says: {answer['evidence'][0]['text']}")
