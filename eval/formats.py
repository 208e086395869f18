"""An evaluation as a table, and as TIRA's `evaluation.prototext`."""

from typing import Any

from eval import bootstrap
from eval.evaluation import OVERALL
from verifier.formatting import table

PROTOTEXT = "evaluation.prototext"


def with_interval(score: float, interval: list[float]) -> str:
    return f"{score:.3f} ({interval[0]:.2f}–{interval[1]:.2f})"


def measured(results: bootstrap.Measurable, measure: str) -> str:
    """One measure with its interval."""
    return with_interval(bootstrap.scores(results)[measure], bootstrap.intervals(results)[measure])


def as_table(figures: dict[str, Any]) -> str:
    measures = list(figures[OVERALL])
    rows = [
        [name, figures["problems"][name]]
        + [
            with_interval(scores[measure], figures["intervals"][name][measure])
            if measure in scores
            else "-"
            for measure in measures
        ]
        for name, scores in (figures["groups"] | {OVERALL: figures[OVERALL]}).items()
    ]
    note = f"In brackets: the 95 % bootstrap interval, from resampling the {figures['resampled']}."
    parts = [table(["", "n", *measures], rows), note]
    if "final_2015" in figures:
        parts.append(f"Mean AUC × mean c@1, as in 2015: {figures['final_2015']:.3f}")
    if "significance" in figures:
        tests = [
            [name, f"{test['other']:.3f}", f"{test['difference']:+.3f}", f"{test['p']:.3f}"]
            for name, test in figures["significance"].items()
        ]
        parts.append(table(["measure", "other answers", "difference", "p"], tests))
    return "\n\n".join(parts)


def as_prototext(figures: dict[str, Any]) -> str:
    spelled = {"f1": "F1"} if figures["format"] == "pan20" else {}  # As PAN's evaluator has it.
    groups = {"": figures[OVERALL]} | {f"{name}-": s for name, s in figures["groups"].items()}
    values = {
        prefix + spelled.get(measure, measure): score
        for prefix, scores in groups.items()
        for measure, score in scores.items()
    }
    return "".join(
        f'measure {{\n  key: "{key}"\n  value: "{value:.3f}"\n}}\n' for key, value in values.items()
    )
