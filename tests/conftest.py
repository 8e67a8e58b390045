import json
import os
import sys

import pytest
from hypothesis import settings

import readreel
from readreel.cli import main
from readreel.synthetic.dataset import write_dataset

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_user(tmp_path_factory):
    """No test sees the developer's cache or settings."""
    home = tmp_path_factory.mktemp("user")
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
def drives(tmp_path_factory):
    """Two synthetic clips. The first is the demo's."""
    return write_dataset(tmp_path_factory.mktemp("drives"), clips=2, seed=1).parent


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
