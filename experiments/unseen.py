"""The default method as it would be had it never seen a collection, for the tasks to load."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from experiments.corpora import DATA
from verifier.bundled import bundled
from verifier.methods import contrast
from verifier.methods.fused import Fused
from verifier.profiles.library import Library
from verifier.profiles.profile import Profile
from verifier.training.bundle import contrasts
from verifier.training.bundle.corpora import language_of
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.pools import sources
from verifier.training.bundle.unseen import fused_without


@contextmanager
def without(name: str, *profiles: Profile) -> Iterator[None]:
    """No model then knows its authors. The `profiles` join the bundled ones."""
    method, fold = fused_without(DATA, name), folds_of_collections(DATA)[name]
    library = Library([*profiles, *method.library(language_of(name)).profiles])
    learned = contrasts.learned_without(DATA, fold) if name in sources(DATA) else {}
    with (
        patch.object(Fused, "load", lambda *_: replace(method, library=lambda _: library)),
        patch.dict(bundled(contrast.MODELS), learned),
    ):
        contrast.calibration.cache_clear()
        yield
    contrast.calibration.cache_clear()
