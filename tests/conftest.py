import json
import os
import sys
import threading
from functools import wraps

import pytest
from filelock import FileLock
from hypothesis import settings

import readreel
from readreel.cli import main
from readreel.models.embedder import Embedder
from readreel.scan.ppocr import PPOCR
from readreel.scan.recogniser import Recogniser
from readreel.synthetic.dataset import write_dataset

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


IS_WORKER = "PYTEST_XDIST_WORKER" in os.environ
if IS_WORKER:  # torch's idle threads spin, on the core that the other worker needs
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"


def pytest_collection_modifyitems(items):
    """The files with slow tests come first, so that no worker is left with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    if IS_WORKER:
        items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """The same for every worker, so that a clip is drawn and scanned, and a model converted, only once."""
    return tmp_path_factory.getbasetemp().parent if IS_WORKER else tmp_path_factory.getbasetemp()


@pytest.fixture(scope="session", autouse=True)
def networks_compiled_once():
    """Hundreds of readers would each compile their own. Threads share none, as they do not in the product."""

    def shared(work, name):
        kept = {}

        @wraps(work)
        def get(owner):
            if (key := (name(owner), threading.get_ident())) not in kept:
                kept[key] = work(owner)
            return kept[key]

        return get

    names = {PPOCR._detector: type, Embedder._loaded: type, Recogniser._loaded: lambda owner: owner.identity}
    with pytest.MonkeyPatch.context() as patch:
        for network, name in names.items():
            patch.setattr(network, "func", shared(network.func, name))
        yield


@pytest.fixture(scope="session", autouse=True)
def isolated_user(run_folder):
    """No test sees the developer's cache or settings."""
    (home := run_folder / "user").mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("READREEL_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("READREEL_CACHE_DIR", str(home / "cache"))
        patch.setenv("READREEL_CONFIG", str(home / "config.toml"))
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def drives(run_folder):
    """Two synthetic clips. The first is the demo's."""
    with FileLock(run_folder / "drives.lock"):
        if not (run_folder / "drives/questions.json").exists():
            write_dataset(run_folder / "drives", clips=2, seed=1)
    return run_folder / "drives"


@pytest.fixture(scope="session")
def drive(drives):
    return drives / "videos/drive_000.mp4"


@pytest.fixture(scope="session")
def real_model():
    return readreel.Reader(device="cpu").model


class Finished:
    def __init__(self, code, out, err):
        self.code, self.out, self.err = code, out, err

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `readreel` in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["readreel", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return run
