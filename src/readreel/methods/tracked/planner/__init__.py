"""What a question asks for, learned from examples. `python -m readreel.methods.tracked.planner` refits it."""

from readreel.methods.tracked.planner.plan import Plan
from readreel.methods.tracked.planner.planner import plan_of

__all__ = ["Plan", "plan_of"]
