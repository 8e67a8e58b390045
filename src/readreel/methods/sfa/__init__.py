"""Scan, Focus, Amplify."""

from readreel.methods.sfa.algorithm import SFA

__all__ = ["SFA"]
