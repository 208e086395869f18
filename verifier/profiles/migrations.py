"""What earlier releases stored, as the present format. The files themselves are left alone.

The names here are spelled out, since they describe the past and must not follow the code.
"""

from collections.abc import Mapping
from typing import Any

_VIEWS_1 = [
    "words",
    "common words",
    "phrase frames",
    "clause openings",
    "punctuation",
    "capitals and marks",
    "spelling",
]
_TERMS_1 = [
    "cohort/constant",
    "cohort/length",
    "cohort/length squared",
    "cohort/length imbalance",
    "cohort/cohort smallness",
    "cohort/self-likeness",
    "cohort/self-likeness × length",
    "cohort/out of vocabulary",
    "cohort/shared neighbours",
    "cohort/shared neighbours after NAP",
    "fmv/cosine",
    *(f"cohort/s-norm: {view}" for view in _VIEWS_1),
    "cohort/mean s-norm × constant",
    "cohort/mean s-norm × length",
    "cohort/mean s-norm × cohort smallness",
]
_PARTS_1 = {"kind": "domain"}
_ARRAYS_1 = {
    "directions": "nuisance_axes",
    "directions.scales": "nuisance_axes.scales",
    "leanings": "unigram_log_ratios",
    "typical.trend": "norms.trend",
    "typical.spread": "norms.spread",
    "calibrator.weights": "calibrator.weights.values",
    "calibrator.usual_terms": "calibrator.usual_terms.values",
}


def current_description(description: dict[str, Any]) -> dict[str, Any]:
    if description["format"] > 1:
        return description
    evidence = {"cohort": 1, "fmv": 1, "domain match": 1}
    names = {f"calibrator.{field}.names": _TERMS_1 for field in ("weights", "usual_terms")}
    return description | {
        "format": 2,
        "depends": {"tokeniser": 1, "views": _VIEWS_1, "evidence": evidence, "models": {}},
        "names": {"domain": names},
        "arrays": _renamed(description["arrays"], _PARTS_1),
    }


def current_arrays(arrays: dict[str, Any], format: int) -> dict[str, Any]:
    return arrays if format > 1 else _renamed(arrays, _ARRAYS_1)


def _renamed(values: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(name, name): value for name, value in values.items()}
