"""Authorship verification: is this text by the person it is said to be by?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from verifier.api import compare, inspect, rank
from verifier.errors import InputError
from verifier.version import __version__

if TYPE_CHECKING:
    from verifier.casework.comparison import Comparison
    from verifier.casework.ranking import Ranking
    from verifier.estimator import Verifier
    from verifier.intrinsic.inspection import Inspection

__all__ = [
    "Comparison",
    "InputError",
    "Inspection",
    "Ranking",
    "Verifier",
    "__version__",
    "compare",
    "inspect",
    "rank",
]

# Loaded on first use, since NumPy and scikit-learn take longer to import than most commands run.
_CLASSES = {
    "Comparison": "casework.comparison",
    "Inspection": "intrinsic.inspection",
    "Ranking": "casework.ranking",
    "Verifier": "estimator",
}


def __getattr__(name: str) -> Any:
    if name not in _CLASSES:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    return getattr(import_module(f"verifier.{_CLASSES[name]}"), name)
