"""Times as people type and read them."""

import re

from readreel.errors import UsageError

_TIME = re.compile(r"(?:(?:(\d+):(?=[0-5]?\d:))?(\d+):(?=[0-5]?\d(?:\.|$)))?(\d+\.?\d*|\.\d+)")


def parse_time(time: str | float) -> float:
    """Seconds, from `83.5`, `1:23.5` or `0:01:23.5`."""
    match = _TIME.fullmatch(time.strip() if isinstance(time, str) else f"{time:f}")
    if not match:
        raise UsageError(f"{time!r} is not a time: give seconds (83.5), m:ss (1:23.5) or h:mm:ss")
    hours, minutes, seconds = match.groups("0")
    return float(hours) * 3600 + float(minutes) * 60 + float(seconds)


def format_time(seconds: float) -> str:
    """`1:23.5`, with hours in front when there are any."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"
