"""The product as a stranger meets it: from a wheel, in another folder, with no network."""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from importlib.metadata import distributions, packages_distributions, requires
from pathlib import Path

import pytest
from installed_size import install, megabytes, wheel

from readreel.reader import Reader
from readreel.video import Video

ROOT = Path(__file__).parent.parent
TEXT = {"capture_output": True, "text": True}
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


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "av cv2 fastapi http.client numpy openvino PIL"),
        (["search", "limit", "{drive}"], "http.client huggingface_hub openvino readreel.methods.tracked"),
        (
            ["ask", "{drive}", "What is the speed limit?", "--device", "cpu"],
            "fastapi httpx2 readreel.scan.scanner torch",
        ),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted, drive, real_model):
    if len(arguments) > 1:
        Reader(model=real_model).ask(drive, "What is the speed limit?")
    typed = [sys.executable, "-X", "importtime", "-m", "readreel", *(each.format(drive=drive) for each in arguments)]
    imported = set(re.findall(r"\| +(\S+)$", subprocess.run(typed, **TEXT, check=True).stderr, re.MULTILINE))
    assert imported & {"readreel.cli", *unwanted.split()} == {"readreel.cli"}


@pytest.fixture(scope="module")
def installed():
    """The command, from a wheel with no extra, in an environment of its own. It shares the tests' converted model."""
    with tempfile.TemporaryDirectory() as scratch:  # too large for pytest to keep
        home = Path(scratch, "venv")
        install(wheel(Path(scratch)), home, "--no-compile", "--constraint", ROOT / "constraints.txt")
        (driver := home / "bin/nvidia-smi").write_text("#!/bin/sh")
        driver.chmod(0o755)
        yield home / "bin/readreel"


@pytest.fixture
def there(installed, tmp_path):
    """Outside the checkout, on a machine that has a GPU's driver."""
    path = f"{installed.parent}{os.pathsep}{os.environ['PATH']}"
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "PATH": path}}


@pytest.mark.slow
def test_the_wheel_is_light(installed):
    packages = next(installed.parent.parent.glob("lib/*/site-packages"))
    names = {each.name.lower() for each in distributions(path=[str(packages)])}
    assert names & {"readreel", "torch", "transformers", "timm", "accelerate", "matplotlib"} == {"readreel"}
    assert [name for name in names if "opencv" in name] == ["opencv-python-headless"]
    assert megabytes(packages) < 740  # bytecode and pip bring it to 800


@pytest.mark.slow
def test_the_wheel_answers_and_scores_without_torch(installed, there, drives, drive, tmp_path):
    asked = subprocess.run([installed, "ask", drive, "What is the speed limit?"], **there, **TEXT)
    assert asked.stdout.startswith("55"), asked.stderr
    assert re.search(r"To use the GPU.* install .*torch>=", asked.stderr)
    scoring = [installed, "eval", drives / "questions.json", "--videos", drives, "--out", "run", "--limit", "1"]
    assert "GPU" not in subprocess.run(scoring, **there, **TEXT, check=True).stderr
    report = json.loads((tmp_path / "run/report.json").read_bytes())
    assert (report["questions"], report["versions"].keys() & {"openvino", "torch"}) == (1, {"openvino"})


@pytest.mark.slow
def test_the_wheel_draws_a_clip(installed, there, tmp_path):
    subprocess.run(
        [installed, "dataset", "synth", "set", "--clips=1", "--seconds=2", "--height=240"], **there, check=True
    )
    assert len(list(Video(tmp_path / "set/videos/drive_000.mp4").frames())) == 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "extra", "package"),
    [
        ("series {drive} speed --plot a.png", "plots", "matplotlib"),
        ("dataset stats {set}/questions.json --figure a.png", "plots", "matplotlib"),
        ("ablate {set}/questions.json --videos {set} --out run", "plots", "matplotlib"),
        ("train m4c {set}/questions.json --videos {set} --out run", "train", "timm"),
        ("ask {drive} What? --method .", "train", "torch"),
        ("ask {drive} What? --method plain --model .", "torch", "transformers"),
        ("ask {drive} What? --method plain --device cuda", "torch", "torch"),
        ("ask {drive} What? --method plain --precision float32", "torch", "torch"),
        ("scan {drive} --ray", "ray", "ray[data]"),
    ],
)
def test_a_missing_extra_gives_the_line_to_type(installed, there, drives, drive, tmp_path, typed, extra, package):
    (tmp_path / "config.json").write_text('{"model_type": "qwen3_vl"}')
    arguments = [word.format(drive=drive, set=drives) for word in typed.split()]
    finished = subprocess.run([installed, *arguments], **there, **TEXT)
    [line] = finished.stderr.splitlines()
    assert finished.returncode and f"`{extra}` extra: run " in line
    assert str(installed.parent) in line and f'"{package}>=' in line
    assert [path.name for path in tmp_path.iterdir()] == ["config.json"]


@pytest.mark.slow
def test_the_wheel_has_its_pages(installed, there, drive, tmp_path):
    assert "LIMIT" in subprocess.run([installed, "scan", drive, "--format", "html"], **there, **TEXT).stdout
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    serving = [installed, "serve", drive, "--port", "0", "--uploads", tmp_path / "uploads", "--no-browser"]
    with subprocess.Popen(serving, **there, **pipes) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
            get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            assert b"<script" in get(address).read()
            assert [video["name"] for video in json.load(get(f"{address}/api/videos"))["videos"]] == [drive.name]
        finally:
            server.kill()
