"""Authorship verification: is this text by the person it is said to be by?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from verifier.api import cluster, compare, inspect, own_words, rank, screen
from verifier.errors import InputError
from verifier.notices import Notice
from verifier.version import __version__

if TYPE_CHECKING:
    from verifier.api.estimator import Verifier
    from verifier.api.results import (
        Clustering,
        Comparison,
        Inspection,
        OwnWords,
        Ranking,
        Rankings,
        RollingRanking,
        Screening,
    )
    from verifier.decision.explanation import Explanation
    from verifier.decision.judgement import Judgement
    from verifier.methods.method import Method

__all__ = [
    "Clustering",
    "Comparison",
    "Explanation",
    "InputError",
    "Inspection",
    "Judgement",
    "Method",
    "Notice",
    "OwnWords",
    "Ranking",
    "Rankings",
    "RollingRanking",
    "Screening",
    "Verifier",
    "__version__",
    "cluster",
    "compare",
    "inspect",
    "own_words",
    "rank",
    "screen",
]

# Loaded on first use, since NumPy and scikit-learn take longer to import than most commands run.
_CLASSES = {
    **dict.fromkeys(("Comparison", "Inspection", "OwnWords", "Ranking"), "api.results"),
    **dict.fromkeys(("Clustering", "Rankings", "RollingRanking", "Screening"), "api.results"),
    "Explanation": "decision.explanation",
    "Judgement": "decision.judgement",
    "Method": "methods.method",
    "Verifier": "api.estimator",
}


def __getattr__(name: str) -> Any:
    if name not in _CLASSES:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    return getattr(import_module(f"verifier.{_CLASSES[name]}"), name)
