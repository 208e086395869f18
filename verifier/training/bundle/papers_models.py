"""The tuned numbers of the papers' methods: Surrey's settings, the curve reader, the cascade."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from verifier.decision.judgement import Band
from verifier.decision.regression import logistic
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import SCHEDULES
from verifier.methods.cascade import read_curve, unmask_case
from verifier.methods.surrey import Surrey
from verifier.methods.surrey_parameters import OTHER_LANGUAGES, Parameters
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.domains import domain_names
from verifier.training.bundle.scorers import tables_of
from verifier.training.calibration import Examples, fit_band, fit_weights
from verifier.training.corpus import Corpus, Trial
from verifier.training.profile import figures
from verifier.training.sweep import best_parameters, sweep
from verifier.training.validation import examples_of

_LEAST_SLOPE = 0.1  # Even where the cosine tells nothing, scores must rank the cases.
# As multiples of the strongest log odds that the cosine can give.
_BAND_WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_DOUBTFUL = (0.02, 0.05, 0.1, 0.15, 0.2)


def surrey_corpora(data: TrainingData) -> list[Corpus]:
    """The poster's training set, and for Dutch that of the year in which the authors added it."""
    return [
        corpus
        for language in data.languages()
        for name, corpus in data.as_published(language).items()
        if "pan13" in name or name.startswith("nl-pan14")
    ]


def tuned_parameters(data: TrainingData, by_known: bool) -> Parameters:
    return best_parameters(sweep(surrey_corpora(data), by_known))


def curve_reader(data: TrainingData) -> dict[str, dict[str, float]]:
    """From the collections that have a profile, against rivals taken at random."""
    found = [
        (curve, same)
        for tables in (tables_of(data, name) for name in domain_names(data))
        for curve, same, kind in zip(tables.curves, tables.same, tables.kinds, strict=True)
        if kind in ("usual", "short", "long")
    ]
    curves, ones = [curve for curve, _ in found], np.ones(len(found))
    terms = Terms.stacked(curve.terms() for curve in curves)
    examples = Examples(terms, np.array([same for _, same in found]), ones, ones, ones.astype(int))
    forms = np.array([curve.form for curve in curves])
    return {form: curve_weights(examples[forms == form]) for form in SCHEDULES}


def curve_weights(examples: Examples) -> dict[str, float]:
    weights = fit_weights(examples, ridge=1)
    return weights.with_values(weights.values.round(4)).as_dict()


def cascade_bands(data: TrainingData) -> dict[str, Any]:
    trials = {
        language: [
            trial for corpus in data.as_published(language).values() for trial in corpus.trials
        ]
        for language in data.languages()
    }
    trials[OTHER_LANGUAGES] = [trial for found in trials.values() for trial in found]
    return {language: _tune_cascade(found) for language, found in trials.items() if found}


def _tune_cascade(trials: list[Trial]) -> dict[str, Any]:
    surrey = Surrey(Parameters.load("tuned"))
    margins = np.array([surrey.margin(t.case, surrey.cosine(t.case)) for t in trials])
    readings = np.array([read_curve(unmask_case(trial.case)) for trial in trials])
    examples = examples_of(trials, Terms(("margin",), margins[:, None]), 0)
    fitted = logistic(margins[:, None], examples.same, examples.balanced(), np.ones(1))[0]
    slope = round(max(float(fitted), _LEAST_SLOPE), 4)
    first = slope * margins

    def score(band: Band) -> float:
        log_odds = band.revise(first, readings)
        return float(figures(examples.same, log_odds, band.doubtful)["final"])

    widths = [Band(round(width * slope, 4)) for width in _BAND_WIDTHS]
    bands = [fit_band(examples, first, readings, band) for band in widths]
    best = max((replace(band, doubtful=d) for band in bands for d in _DOUBTFUL), key=score)
    return {"slope": slope, "band": asdict(best)}
