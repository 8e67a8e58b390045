"""SFA's ablations: its Tables 5 and 6, and the sweeps of Figure 6."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from readreel import extras
from readreel.errors import UsageError
from readreel.evaluation.files import write_json
from readreel.evaluation.questions import Question
from readreel.evaluation.run import run_all
from readreel.evaluation.scores import MAIN_FIGURES, Report
from readreel.reader import Reader
from readreel.safe_files import replacing

SWEEPS = {"alpha": (0.5, 0.6, 0.7, 0.8, 0.9, 1.0), "tau": (0.5, 0.6, 0.7, 0.8, 0.9)}
Studies = dict[str, dict[str, Any]]


def plan(text_scorer: str, scorer: str) -> Studies:
    """Each study's rows, as changes to SFA's settings. Rows that need another model are left out without one."""
    tables: Studies = {
        "table5": {
            "plain": {"method": "plain"},
            "fixed windows": {"windows": "fixed"},
            **({"text-only scorer": {"text_scorer": text_scorer}} if text_scorer else {}),
            "SFA": {},
        },
        "table6": {
            "plain": {"method": "plain"},
            **({"other scorer": {"scorer": scorer}} if scorer else {}),
            "SFA": {},
            "plain at 2 fps": {"method": "plain", "fps": 2.0},
            "SFA at 2 fps": {"fps": 2.0},
        },
    }
    return tables | {name: {str(value): {name: value} for value in values} for name, values in SWEEPS.items()}


def ablate(
    questions: Sequence[Question],
    videos: Path,
    out: Path,
    reader: Reader,
    scorer: str | None = None,
    only: Sequence[str] = (),
) -> Studies:
    """Each distinct row is a run of its own under `out`. They share detections, encodings and scores."""
    studies = plan(reader.settings.text_scorer, scorer or reader.settings.scorer)
    if unknown := set(only) - studies.keys():
        raise UsageError(f"there is no study {min(unknown)!r}: choose from {', '.join(studies)}")
    if sweeps := sorted(SWEEPS.keys() & set(only or studies)):
        extras.require("plots", f"the study {sweeps[0]}")
    base = reader.with_settings(method="sfa", scorer="", text_scorer="")
    readers: dict[Path, Reader] = {}
    folders: Studies = {study: {} for study in only or studies}
    for study, rows in folders.items():
        for row, changes in studies[study].items():
            real = [f"{name}-{value}" for name, value in changes.items() if value != getattr(base.settings, name)]
            rows[row] = out / (re.sub(r"[^\w.-]", "_", "_".join(real)) or "sfa")
            readers.setdefault(rows[row], base.with_settings(**changes))
    reports = run_all(questions, videos, readers)
    keys = "questions", *MAIN_FIGURES, "intervals", "fell_back", "failed"
    results = {
        study: {row: {key: reports[folder][key] for key in keys} for row, folder in rows.items()}
        for study, rows in folders.items()
    }
    write_json(out / "ablations.json", results)
    for name in sweeps:
        _draw_sweep(name, results[name], out / f"{name}.png")
    return results


def _draw_sweep(name: str, rows: dict[str, Report], path: Path) -> None:
    from matplotlib.figure import Figure

    sheet = Figure(figsize=(5, 3.4), layout="constrained")
    axes, values = sheet.subplots(), list(map(float, rows))
    for metric, label in (("accuracy", "Accuracy"), ("anls", "ANLS")):
        axes.plot(values, [row[metric] for row in rows.values()], "o-", label=label)
        low, high = zip(*(row["intervals"][metric] or [row[metric]] * 2 for row in rows.values()), strict=True)
        axes.fill_between(values, low, high, alpha=0.12)
    axes.set(xlabel=rf"$\{name}$", ylabel="% (band: 95% interval)")
    axes.legend()
    with replacing(path) as draft:
        sheet.savefig(draft, dpi=130)
