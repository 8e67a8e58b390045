"""What a search looks for: a phrase, with slips in letters but none in numbers, or a regular expression."""

import math
import re
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from readreel.errors import UsageError
from readreel.index.catalogue import LOOKALIKES, skeleton
from readreel.words import is_number, squeezed, words

LETTERS_PER_SLIP = 5
_CASE_CHANGE = re.compile(r"(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=[A-Z])")  # as in USASmith
LONG_WORD = 7  # letters: a shorter word is too often inside another
LONGEST_QUERY = 500
SECONDS_A_TEXT = 1.0
MOST_REPEATS = 100_000  # `regex` writes out every repeat that must match
_ESCAPE_OR_BRACE = re.compile(r"(\\[NpP]\{|\\.)|\{(?!(?:\d+|\d*,\d*)\})", re.DOTALL)


class Phrase:
    def __init__(self, query: str) -> None:
        if len(query) > LONGEST_QUERY or not words(query):
            raise UsageError(f"give 1 to {LONGEST_QUERY} characters with a letter or digit among them, or use --regex")
        self._text, self._skeleton = squeezed(query), skeleton(query)
        self._numbers = _numbers(words(query))
        self._slips = sum(map(str.isalpha, self._text)) // LETTERS_PER_SLIP

    @property
    def clue(self) -> re.Pattern[str]:
        """Found in the skeleton of any text that matches: n slips leave one of n + 1 pieces whole."""
        cuts = (len(self._skeleton) * piece // (self._slips + 1) for piece in range(self._slips + 2))
        return re.compile("|".join(re.escape(self._skeleton[start:stop]) for start, stop in pairwise(cuts)))

    def may_be_in(self, other_skeleton: str) -> bool:
        """True for the skeleton of any text that matches, and far quicker than `score`."""
        least = 100 * (1 - self._slips / (len(self._skeleton) - self._slips)) - 1
        return fuzz.partial_ratio(self._skeleton, other_skeleton) >= least

    def score(self, text: str) -> float:
        """1 for the very words, less for a slip, and 0 if the phrase is not there."""
        found, best = words(_CASE_CHANGE.sub(" ", text)), 0.0
        for first in range(len(found)):
            for last in range(first + 1, len(found) + 1):
                run = found[first:last]
                if _numbers(run) == self._numbers or (not self._numbers and len(_numbers(run)) < len(run)):
                    best = max(best, self._likeness("".join(run)))
                if sum(map(len, run)) >= len(self._text) + self._slips:
                    break
        return best

    def _likeness(self, candidate: str) -> float:
        if Levenshtein.distance(self._skeleton, candidate.translate(LOOKALIKES)) <= self._slips:
            return max(0.5, Levenshtein.normalized_similarity(self._text, candidate))
        run_together = candidate.startswith(self._text) or candidate.endswith(self._text)  # WHOLEFOODS holds "foods"
        inside = len(self._text) >= LONG_WORD and self._text in candidate
        return 0.6 if inside or (run_together and self._slips) else 0.0


def _numbers(found: list[str]) -> list[str]:
    return list(filter(is_number, found))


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
