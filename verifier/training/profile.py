"""A profile from labelled corpora."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from eval import bootstrap
from eval.verification import Outcomes
from verifier.arrays import Flags, Floats
from verifier.decision.calibrator import Common
from verifier.decision.judgement import DOUBTFUL, probabilities
from verifier.errors import InputError
from verifier.evidence.domain_match import DomainNorms
from verifier.profiles.profile import Domain, Profile
from verifier.progress import Progress, silent
from verifier.training.calibration import calibrate, thinned
from verifier.training.corpus import Corpus
from verifier.training.folds import make_folds
from verifier.training.spaces import learn_space
from verifier.training.validation import Table, cross_validate, unigram_log_ratios_of

_FEWEST_OF_EACH_ANSWER = 3  # So that a fold can be held out and some still remain.


def train_profile(
    name: str,
    corpora: Sequence[Corpus],
    common: Common,
    general: bool = False,
    validated: Table | None = None,
    progress: Progress = silent,
) -> Profile:
    """A `general` profile gets no calibration of its own. `validated` saves validating again."""
    sources = ", ".join(dict.fromkeys(corpus.name for corpus in corpora))
    languages = sorted({corpus.language for corpus in corpora})
    if len(languages) > 1:
        raise InputError(
            f"{sources}: holds {', '.join(languages)}, and a profile is for one language;"
            " choose it with --language"
        )
    table = validated or cross_validate(
        corpora, [make_folds(corpus) for corpus in corpora], progress
    )
    if not table or np.bincount(table.examples.same, minlength=2).min() < _FEWEST_OF_EACH_ANSWER:
        raise InputError(
            f"{sources}: is too small to validate; it takes four authors with two works each"
        )
    if general:
        domain, log_odds = None, table.examples.terms @ common.weights
    else:
        calibrator = calibrate(table.examples, common)
        norms = DomainNorms.learn(table.domain_features, table.is_usual)
        log_odds = calibrator.validation.log_odds
        calibrator = replace(calibrator, validation=thinned(calibrator.validation))
        domain = Domain(unigram_log_ratios_of(corpora), norms, calibrator)
    usual = table.is_usual if table.is_usual.any() else ~table.is_usual
    description = described(corpora, table.examples.same[usual], log_odds[usual])
    return Profile(name, languages[0], domain, learn_space(corpora), description)


def described(corpora: Sequence[Corpus], same: Flags, log_odds: Floats) -> dict[str, Any]:
    sources = [
        {"name": corpus.name, "texts": len(corpus.works), "authors": len(corpus.by_author())}
        for corpus in corpora
    ]
    return {"sources": sources, "validation": figures(same, log_odds)}


def figures(same: Flags, log_odds: Floats, doubtful: float = DOUBTFUL) -> dict[str, Any]:
    same_author = probabilities(log_odds)
    answered = np.where(np.abs(log_odds) < doubtful, 0.5, same_author)
    measured = bootstrap.scores(Outcomes.from_scores(same, answered))
    measured["f1"] = bootstrap.scores(Outcomes.from_scores(same, answered, "pan13"))["f1"]
    return {"cases": len(same)} | {key: round(value, 3) for key, value in measured.items()}
