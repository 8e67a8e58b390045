"""From next-token probabilities to a choice between options."""

from collections.abc import Callable, Sequence

from readreel.errors import ModelError


def option_tokens(options: Sequence[str], tokenize: Callable[[str], list[int]]) -> list[list[int]]:
    """The tokens that a reply may start with to mean each option: "yes", "Yes", " yes" and " Yes" are all yes."""
    blank = set(tokenize(" "))
    starts = []
    for option in options:
        spellings = [space + word for space in ("", " ") for word in (option, option.lower(), option.capitalize())]
        starts.append({tokenize(spelling)[0] for spelling in spellings if option} - blank)
    unique = [sorted(mine.difference(*starts[:index], *starts[index + 1 :])) for index, mine in enumerate(starts)]
    if any(option and not tokens for option, tokens in zip(options, unique, strict=True)):
        raise ModelError(f"the options {list(options)} start alike for this model: give each its own first word")
    return unique


def shares(options: Sequence[str], probabilities: Sequence[float]) -> list[float]:
    """A row that sums to 1, where the empty option takes whatever the others leave."""
    rest = max(0.0, 1 - sum(probabilities))
    masses = [(mass if option else rest) + 1e-30 for option, mass in zip(options, probabilities, strict=True)]
    return [mass / sum(masses) for mass in masses]
