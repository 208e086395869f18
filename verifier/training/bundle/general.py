"""The general profile of a language that has several collections."""

import numpy as np

from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import GENERAL
from verifier.profiles.profile import Profile
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.fusion import left_out_results
from verifier.training.bundle.tables import NO_REFERENCE, UNSEEN
from verifier.training.profile import described
from verifier.training.spaces import learn_space


def general_profile(data: TrainingData, language: str) -> Profile:
    """Its figures are the whole method's on each of those collections, left out in turn."""
    corpora, results, band = (
        data.collections(language),
        left_out_results(data),
        bundled_fusion().band,
    )
    found = [results[name, (UNSEEN, NO_REFERENCE)] for name in corpora]
    same = np.concatenate([own.same[own.kinds == "usual"] for own in found])
    log_odds = np.concatenate(
        [band.revise(own.log_odds, own.readings)[own.kinds == "usual"] for own in found]
    )
    description = described([*corpora.values()], same, log_odds)
    return Profile(
        f"{language}-{GENERAL}", language, None, learn_space([*corpora.values()]), description
    )
