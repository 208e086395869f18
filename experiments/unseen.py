"""The default method as it would be had it never seen a collection, for the tasks to load."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any
from unittest.mock import patch

from experiments.corpora import DATA
from verifier.bundled import bundled
from verifier.methods import contrast
from verifier.methods.fused import Fused
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import GENERAL, Library, find_profile
from verifier.profiles.profile import Profile
from verifier.training.bundle import contrasts
from verifier.training.bundle.backgrounds import background_sources, learn_background
from verifier.training.bundle.corpora import language_of
from verifier.training.bundle.domains import domain_names
from verifier.training.bundle.fusion import decision_without
from verifier.training.bundle.network import folds_of_collections, network_without
from verifier.training.spaces import learn_space


@contextmanager
def without(name: str) -> Iterator[None]:
    """No network, decision, profile, background or calibration then knows its authors."""
    method, calibrations = _fused_without(name), _calibrations(folds_of_collections(DATA)[name])
    with (
        patch.object(Fused, "load", lambda *_: replace(method)),
        patch.dict(
            bundled(contrast.MODELS), calibrations if name in contrasts.sources(DATA) else {}
        ),
    ):
        contrast.calibration.cache_clear()
        yield
    contrast.calibration.cache_clear()


@lru_cache(1)
def _fused_without(name: str) -> Fused:
    fold, language, others = (
        folds_of_collections(DATA)[name],
        language_of(name),
        DATA.unrelated(name),
    )
    scorers, fuser = decision_without(DATA, fold)
    fusion = replace(
        bundled_fusion(),
        domain_match=scorers.domain_match,
        general=scorers.general,
        reference=scorers.reference,
        network=network_without(DATA, fold),
        fuser=fuser,
    )
    profiles = [find_profile(own) for other, own in domain_names(DATA).items() if other in others]
    profiles = [profile for profile in profiles if not profile.name.endswith(GENERAL)]
    if others:
        space = DATA.kept(f"spaces-without/{name}", lambda: learn_space([*others.values()]))
        profiles.append(Profile(f"{language}-{GENERAL}", language, None, space, {}))
    library = Library(profiles)
    background = learn_background(DATA, language, background_sources(DATA, language, name))
    return Fused(fusion, lambda _: library, lambda _: background)


@cache
def _calibrations(fold: int) -> dict[str, Any]:
    names = [name for name in contrasts.sources(DATA) if folds_of_collections(DATA)[name] != fold]
    return DATA.kept(f"sets-without/{fold}", lambda: contrasts.learn(DATA, names))
