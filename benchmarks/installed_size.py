"""The size of the default install, from a wheel and from a git URL, in new environments and without constraints.

python benchmarks/installed_size.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import venv
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
LARGEST = 6
APART = os.environ | {"PYTHONPATH": ""}  # or what it holds would count as installed


def wheel(folder: Path) -> Path:
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def install(source: Path | str, home: Path, *options: object) -> None:
    """Into a new environment, which has no pip of its own."""
    venv.create(home, symlinks=True)
    command = [*PIP, "--python", home / "bin/python", "install", *options, source]
    subprocess.run(list(map(str, command)), cwd=home, env=APART, check=True)


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def report(name: str, source: Path | str, home: Path) -> None:
    started = time.perf_counter()
    install(source, home)
    seconds = time.perf_counter() - started
    subprocess.run([home / "bin/readreel", "--version"], cwd=home, env=APART, check=True, stdout=subprocess.DEVNULL)
    packages = distributions(path=list(map(str, home.glob("lib/*/site-packages"))))
    sizes = {each.name: sum(file.locate().stat().st_size for file in each.files or ()) / 1e6 for each in packages}
    blocks = sum(path.lstat().st_blocks for path in home.rglob("*")) * 512 / 1e6
    print(f"{name}: {megabytes(home):.0f} MB ({blocks:.0f} MB of disk blocks), {len(sizes)} packages, {seconds:.0f} s")
    print(
        "   ", ", ".join(f"{each} {sizes[each]:.0f}" for each in sorted(sizes, key=sizes.get, reverse=True)[:LARGEST])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["wheel", "git"], help="git installs the last commit")
    only = parser.parse_args().only
    for name in [only] if only else ["wheel", "git"]:
        with tempfile.TemporaryDirectory() as scratch:
            source = wheel(Path(scratch)) if name == "wheel" else f"git+{ROOT.as_uri()}"
            report(name, source, Path(scratch, "venv"))
