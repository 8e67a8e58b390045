"""The `readreel` command. Commands import what they need when they run, so that `--help` is instant."""

from readreel.cli.app import main as main
