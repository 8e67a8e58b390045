"""A user's regular expression, which `re` could backtrack on for ever."""

import math
import re

from readreel.errors import UsageError

SECONDS_A_TEXT = 1.0
MOST_REPEATS = 100_000  # `regex` writes out every repeat that must match
_ESCAPE_OR_BRACE = re.compile(r"(\\[NpP]\{|\\.)|\{(?!(?:\d+|\d*,\d*)\})", re.DOTALL)


class Pattern:
    def __init__(self, query: str) -> None:
        import regex

        self._query = query
        # A brace that starts no count is plain text to `re`, but `regex` takes {e} for a fuzzy match.
        source = _ESCAPE_OR_BRACE.sub(lambda match: match[1] or r"\{", query)
        try:
            if _repeats(source) > MOST_REPEATS:
                raise OverflowError(f"it repeats over {MOST_REPEATS:,} times")
            self._pattern = regex.compile(source, regex.IGNORECASE)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise UsageError(f"{query!r} is not a regular expression ({error}): correct it") from error

    def score(self, text: str) -> float:
        try:
            return float(bool(self._pattern.search(text, timeout=SECONDS_A_TEXT)))
        except TimeoutError:
            raise UsageError(f"{self._query!r} takes too long on {text[:40]!r}: avoid repeats of repeats") from None


def _repeats(source: str) -> int:
    """An upper bound, as if every counted group lay inside the next."""
    groups = math.prod(int(count) or 1 for count in re.findall(r"\)\{(\d+)", source))
    return groups * max([1, *map(int, re.findall(r"[^)]\{(\d+)", source))])
