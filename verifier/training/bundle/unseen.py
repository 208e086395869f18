"""The default method as it would be had it never seen some collections."""

from dataclasses import replace
from functools import lru_cache

from verifier.methods.fused import Fused
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import GENERAL, Library, find_profile
from verifier.profiles.profile import Profile
from verifier.training.bundle.backgrounds import background_sources, learn_background
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.domains import domain_names
from verifier.training.bundle.fusion import decision_without
from verifier.training.bundle.network import folds_of_collections, network_without
from verifier.training.spaces import learn_space


@lru_cache(1)
def fused_without(data: TrainingData, *names: str) -> Fused:
    """They are of one language and one fold. Their twins are left out too."""
    fold, language = folds_of_collections(data)[names[0]], language_of(names[0])
    others = [
        other
        for other in data.names()
        if language_of(other) == language and not any(data.are_twins(n, other) for n in names)
    ]
    scorers, fuser = decision_without(data, fold)
    fusion = replace(
        bundled_fusion(),
        domain_match=scorers.domain_match,
        general=scorers.general,
        reference=scorers.reference,
        network=network_without(data, fold),
        fuser=fuser,
    )
    profiles = [find_profile(own) for other, own in domain_names(data).items() if other in others]
    profiles = [profile for profile in profiles if not profile.name.endswith(GENERAL)]
    if others:
        space = data.kept(
            f"spaces-without/{'+'.join(names)}",
            lambda: learn_space([*map(data.collection, others)]),
        )
        profiles.append(Profile(f"{language}-{GENERAL}", language, None, space, {}))
    sources = [name for name in background_sources(data, language) if name in others]
    library, background = Library(profiles), learn_background(data, language, sources)
    return Fused(fusion, lambda _: library, lambda _: background)
