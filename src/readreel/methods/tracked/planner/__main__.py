"""Fits the shipped weights to the examples again."""

from readreel.methods.tracked.planner.fit import fitted
from readreel.methods.tracked.planner.weights import SHIPPED
from readreel.models.embedder import Embedder

if __name__ == "__main__":
    fitted(Embedder()).save(SHIPPED)
    print(f"Wrote {SHIPPED}")
