"""RoadTextVQA's single-frame protocols: which frames are asked about, and how their answers are put to a vote."""

from collections.abc import Sequence

from readreel.evaluation.metrics import normalised
from readreel.methods import Clip

VOTERS = 10


def annotated_time(clip: Clip, time: float | None) -> float:
    """Inside the clip. An unanswerable question has no annotated frame, and gets the middle one."""
    return clip.duration / 2 if time is None else min(time, max(0, clip.duration - 0.01))


def vote(answers: Sequence[str]) -> tuple[int, float]:
    """Where the commonest answer first stands, and its share of the votes. The earlier wins a tie."""
    votes = list(map(normalised, answers))
    winner = max(votes, key=votes.count)
    return votes.index(winner), votes.count(winner) / len(votes)
