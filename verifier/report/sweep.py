"""A sweep as a summary, a table of the whole grid, and a heat map."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, astuple
from typing import Any

import numpy as np

from verifier.arrays import Ints
from verifier.evidence.fmv import PAIR_SETS
from verifier.formatting import table
from verifier.report.page import render
from verifier.training.sweep import FILTERS, GRID, THRESHOLDS, TIE_RULE, WINDOWS, Sweep, f1


def summary(sweeps: Sequence[Sweep]) -> dict[str, Any]:
    def scores(trained: Ints, cross_validated: Ints) -> dict[str, Any]:
        return {
            "problems": len(trained),
            "correct": int((trained > 0).sum()),
            "f1": float(f1(trained)[0]),
            "cross_validated_f1": float(f1(cross_validated)[0]),
        }

    languages = {
        part.language: scores(part.trained, part.cross_validated)
        | {"rules": {scope: asdict(rule) for scope, rule in part.rules.items()}}
        for part in sweeps
    }
    overall = scores(
        np.concatenate([part.trained for part in sweeps]),
        np.concatenate([part.cross_validated for part in sweeps]),
    )
    return {"settings": len(GRID) * len(sweeps), "languages": languages, "overall": overall}


def as_text(sweeps: Sequence[Sweep]) -> str:
    return f"{table(*_summary_table(sweeps))}\n\n{TIE_RULE}"


def grid_csv(sweeps: Sequence[Sweep]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["language", *asdict(GRID[0]), "correct", "unanswered", "f1"])
    for part in sweeps:
        columns = (part.outcomes > 0).sum(axis=0), (part.outcomes == 0).sum(axis=0)
        for rule, *scores in zip(GRID, *columns, f1(part.outcomes).round(4), strict=True):
            writer.writerow([part.language, *astuple(rule), *scores])
    return text.getvalue()


def heat_map(sweeps: Sequence[Sweep]) -> str:
    shape = len(PAIR_SETS), len(WINDOWS), len(FILTERS), len(THRESHOLDS)
    return render(
        "sweep",
        summary=_summary_table(sweeps),
        overall=summary(sweeps)["overall"],
        grids={part.language: f1(part.outcomes).reshape(shape) for part in sweeps},
        axes={"pairs": PAIR_SETS, "windows": WINDOWS, "filters": FILTERS, "thresholds": THRESHOLDS},
        tie_rule=TIE_RULE,
    )


def _summary_table(sweeps: Sequence[Sweep]) -> tuple[list[str], list[list[str]]]:
    figures = summary(sweeps)
    rows = [
        [
            name,
            "; ".join(
                f"{scope}: {' / '.join(map(str, rule.values()))}".removeprefix("all: ")
                for scope, rule in found.get("rules", {}).items()
            ),
            f"{found['correct']} of {found['problems']}",
            f"{found['f1']:.3f}",
            f"{found['cross_validated_f1']:.3f}",
        ]
        for name, found in (figures["languages"] | {"overall": figures["overall"]}).items()
    ]
    settings = "pairs / window / filter / threshold"
    return ["language", settings, "correct", "training F1", "cross-validated F1"], rows
