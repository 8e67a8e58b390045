"""From next-token probabilities to a choice between options, or to a reply."""

from collections.abc import Callable, Container, Sequence

from readreel.errors import ModelError

Step = tuple[list[float], list[int]]  # each row's best next token: the log-probabilities, and the tokens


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


def greedy(
    step: Step, advance: Callable[[list[int]], Step], limits: Sequence[int], stops: Container[int]
) -> tuple[list[list[int]], list[float]]:
    """Each row's tokens, and their log-probability."""
    replies: list[list[int]] = [[] for _ in limits]
    totals, active = [0.0] * len(limits), set(range(len(limits)))
    while True:
        scores, best = step
        for row in list(active):
            totals[row] += scores[row]
            if best[row] not in stops:
                replies[row].append(best[row])
            if best[row] in stops or len(replies[row]) >= limits[row]:
                active.remove(row)
        if not active:
            return replies, totals
        step = advance(best)
