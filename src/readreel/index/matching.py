"""Whether some text holds a phrase: tolerant of slips in letters, exact on numbers."""

import re
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from readreel.errors import UsageError
from readreel.words import is_number, squeezed, words

LETTERS_PER_SLIP = 5
LONGEST_QUERY = 500
_LOOKALIKES = str.maketrans("015i", "olsl")


def skeleton(text: str) -> str:
    """The text with no spaces, and with characters that a spotter confuses made the same."""
    return squeezed(text).translate(_LOOKALIKES)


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
        found, best = words(text), 0.0
        for first in range(len(found)):
            for last in range(first + 1, len(found) + 1):
                run = found[first:last]
                if _numbers(run) == self._numbers or (not self._numbers and len(_numbers(run)) < len(run)):
                    best = max(best, self._likeness("".join(run)))
                if sum(map(len, run)) >= len(self._text) + self._slips:
                    break
        return best

    def _likeness(self, candidate: str) -> float:
        if Levenshtein.distance(self._skeleton, candidate.translate(_LOOKALIKES)) <= self._slips:
            return max(0.5, Levenshtein.normalized_similarity(self._text, candidate))
        run_together = candidate.startswith(self._text) or candidate.endswith(self._text)  # WHOLEFOODS holds "foods"
        return 0.6 if run_together and self._slips else 0.0


def _numbers(found: list[str]) -> list[str]:
    return list(filter(is_number, found))
