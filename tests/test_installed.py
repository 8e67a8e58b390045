"""The product as a stranger meets it: from a wheel, in another folder, with no network."""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest

from readreel.reader import Reader

ROOT = Path(__file__).parent.parent
WATCHED = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(70)

sys.addaudithook(watch)
from readreel.cli import main
main()
"""


def test_a_local_run_opens_no_connection(drive, real_model):
    Reader(model=real_model).ask(drive, "What is the speed limit?")  # downloads what is missing
    bare = {name: value for name, value in os.environ.items() if not re.search("TELEMETRY|OFFLINE|^CI$", name)}
    arguments = [sys.executable, "-c", WATCHED, "ask", drive, "What is the speed limit?"]
    finished = subprocess.run(arguments, capture_output=True, text=True, env=bare)
    assert (finished.returncode, finished.stdout[:2]) == (0, "55"), finished.stderr
    assert "socket." not in finished.stderr  # from a forked child


def test_every_import_is_a_declared_dependency():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    declared = {name(needed) for needed in requires("readreel") if not re.search("extra == .(dev|bench)", needed)}
    nodes = [node for file in ROOT.glob("src/**/*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    outside = {module.split(".")[0] for module in imported} - sys.stdlib_module_names - {"readreel"}
    homes = packages_distributions()
    assert {module for module in outside if not declared & set(map(name, homes[module]))} == set()


@pytest.fixture
def installed():
    """The command, from a wheel, in an environment of its own. The default model needs none of torch's gigabytes."""
    needed = [each for each in requires("readreel") if not re.search("extra ==|^(torch|timm|accelerate)", each)]
    with tempfile.TemporaryDirectory() as scratch:  # too large for pytest to keep
        pip, home = [sys.executable, "-m", "pip", "--quiet"], Path(scratch, "venv")
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
        venv.create(home, symlinks=True)
        install = [*pip, "--python", home / "bin/python", "install", "--no-compile"]
        subprocess.run([*install, "--constraint", ROOT / "constraints.txt", *needed], check=True)
        subprocess.run([*install, "--no-deps", *Path(scratch).glob("*.whl")], check=True)
        yield home / "bin/readreel"


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(installed, drive, tmp_path):
    readreel, there = [installed], {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": ""}, "text": True}
    assert subprocess.check_output([*readreel, "ask", drive, "What is the speed limit?"], **there).startswith("55")
    assert "LIMIT" in subprocess.check_output([*readreel, "scan", drive, "--format", "html"], **there)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    serving = [*readreel, "serve", drive, "--port", "0", "--uploads", tmp_path / "uploads", "--no-browser"]
    with subprocess.Popen(serving, **there, **pipes) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
            get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            assert b"<script" in get(address).read()
            assert [video["name"] for video in json.load(get(f"{address}/api/videos"))["videos"]] == [drive.name]
        finally:
            server.kill()
