"""A possible answer, and what speaks for it."""

from dataclasses import dataclass, field

from readreel.answer import Evidence

Cues = dict[str, float]


@dataclass
class Candidate:
    """One text may be a candidate several times, once for each place that gives it. The chooser weighs the `cues`."""

    text: str
    evidence: tuple[Evidence, ...]
    cues: Cues = field(default_factory=dict)
    items: tuple[Evidence, ...] | None = None
    ceiling: float = 1.0  # of its confidence, whatever the weights say


def derived(text: str, support: float, *evidence: Evidence, **cues: float) -> Candidate:
    """One that a query gave. `support` is how well what it found fits the question, from 0 to 1."""
    return Candidate(
        text, evidence, {"derived": 1.0, "support": support, **cues}, ceiling=2 * max(support, cues.get("chosen", 0))
    )
