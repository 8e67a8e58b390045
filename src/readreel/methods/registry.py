"""A method's name to a method."""

import pkgutil
import sys
from pathlib import Path

from readreel.errors import UsageError, first_line
from readreel.methods.plain import Plain
from readreel.methods.protocol import Method
from readreel.methods.sfa.algorithm import SFA
from readreel.methods.tracked.algorithm import Tracked
from readreel.models.registry import named_model
from readreel.settings import Settings
from readreel.views.samples import Sampling


def named_method(settings: Settings) -> Method:
    sampling = Sampling(settings.fps, settings.max_frames)
    if settings.method == "tracked":
        return Tracked(settings.answerer)
    if settings.method == "plain":
        return Plain(sampling)
    if settings.method == "sfa":
        name, text_only = settings.scorer or settings.text_scorer, bool(settings.text_scorer)
        scorer = named_model(name, settings) if name else None
        adaptive = settings.windows == "adaptive"
        return SFA(sampling, settings.alpha, settings.tau, adaptive, settings.relevance, scorer, text_only)
    if ":" in settings.method:
        return _imported(settings.method)
    choices = "tracked, sfa, plain, package.module:Class or a checkpoint folder (in Python, readreel.trained.Trained)"
    raise UsageError(f"there is no method {settings.method!r}: choose {choices}")


def _imported(name: str) -> Method:
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # last, so that a file here never shadows an installed package
    try:
        method: Method = pkgutil.resolve_name(name)()
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise UsageError(
            f"cannot make the method {name} ({first_line(error)}): name a class with no arguments"
        ) from error
    if not callable(getattr(method, "answer", None)):
        raise UsageError(f"{name} is not a method: give it `answer(self, clip, question, model)`")
    return method
