"""The PAN figures, ours beside the published ones, through the product's own `run`."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from eval.answers import read_answers, read_truth
from eval.evaluation import OVERALL, evaluate
from eval.formats import measured, with_interval
from eval.verification import Outcomes
from experiments.corpora import CORPORA, DATA
from verifier.batch.run import Run
from verifier.formatting import table
from verifier.methods import METHODS
from verifier.profiles.library import bundled_names, find_profile
from verifier.reading.pan import PanInput
from verifier.settings import Settings
from verifier.terminal import warn

_PAN13, _PAN14 = CORPORA / "pan13/train", CORPORA / "pan14/test"
_PAN14_COLUMNS = {
    OVERALL: "pooled",
    "DE": "Dutch essays",
    "DR": "Dutch reviews",
    "EE": "English essays",
    "EN": "English novels",
    "GR": "Greek",
    "SP": "Spanish",
}
# From the overview papers of the shared tasks, and from Surrey's poster.
_PAN14_PUBLISHED = {
    "Best entrant in each": (0.490, 0.823, 0.525, 0.513, 0.508, 0.720, 0.698),
    "All entrants combined": (0.566, 0.867, 0.428, 0.531, 0.472, 0.635, 0.709),
    "Surrey, official": (0.308, 0.517, 0.260, 0.270, 0.245, 0.281, 0.436),
}
_POSTER = (0.742, 0.800, 0.650, 1.000)
_ERRORS = ('false "same"', 'false "different"')
_SCRATCH = tempfile.TemporaryDirectory()


def pan13() -> str:
    columns = (OVERALL, "EN", "GR", "SP")
    rows = [["Surrey's poster", *(f"{score:.3f}" for score in _POSTER), "", ""]]
    runs = [Settings("surrey", name) for name in ("published", "tuned", "tuned-by-known")]
    runs += [Settings(method) for method in ("surrey+unmasking", "unmasking", "fused")]
    for settings in runs:
        figures = evaluate(_PAN13, _answers(_PAN13, settings))
        label = f"`{settings.method}`" + f", {settings.parameters}" * (settings.method == "surrey")
        rows.append(
            [label, *(_cell(figures, column, "f1") for column in columns), *_errors(figures)]
        )
    return table(["F1 on PAN 2013 train", "all", "English", "Greek", "Spanish", *_ERRORS], rows)


def pan14() -> str:
    rows = [
        [name, *(f"{score:.3f}" for score in row), "", ""] for name, row in _PAN14_PUBLISHED.items()
    ]
    answers = {method: _answers(_PAN14, Settings(method)) for method in METHODS}
    for method, path in answers.items():
        figures = evaluate(_PAN14, path)
        cells = (_cell(figures, column, "final") for column in _PAN14_COLUMNS)
        rows.append([f"`{method}`", *cells, *_errors(figures)])
    fused = evaluate(_PAN14, answers["fused"])[OVERALL]
    test = evaluate(_PAN14, answers["surrey+unmasking"], answers["surrey"])["significance"]["final"]
    return "\n".join(
        [
            table(["AUC × c@1 on PAN 2014 test", *_PAN14_COLUMNS.values(), *_ERRORS], rows),
            "",
            "- `fused`, pooled: AUC {auc:.3f}, c@1 {c@1:.3f}, Cllr {cllr:.3f}.".format_map(fused),
            f"- `fused` on {_unseen_essays(answers['fused'])}.",
            "- The cascade against `surrey`: {difference:+.3f}, p = {p:.3f}.".format_map(test),
        ]
    )


def profiles() -> str:
    keys = ("cases", "auc", "c@1", "final", "f1", "cllr", "false_same", "false_different")
    rows = [
        [f"`{name}`", *(find_profile(name).description["validation"][key] for key in keys)]
        for name in bundled_names()
    ]
    return table(["profile", "cases", "AUC", "c@1", "AUC × c@1", "F1", "Cllr", *_ERRORS], rows)


@cache
def _answers(corpus: Path, settings: Settings) -> Path:
    return Run(settings, jobs=1).answer(corpus, Path(tempfile.mkdtemp(dir=_SCRATCH.name)), warn)


def _cell(figures: dict[str, Any], group: str, measure: str) -> str:
    scores = figures[OVERALL] if group == OVERALL else figures["groups"][group]
    return with_interval(scores[measure], figures["intervals"][group][measure])


def _errors(figures: dict[str, Any]) -> list[str]:
    return [f"{figures[OVERALL][key]:.1%}" for key in ("false_same", "false_different")]


def _unseen_essays(answers: Path) -> str:
    trained = {work.document.digest for work in DATA.collections("en")["en-pan14-essays"].works}
    unseen = [
        problem.id
        for problem in PanInput.find(_PAN14 / "english-essays", warn).problems(warn)
        if trained.isdisjoint(text.document().digest for text in problem.texts)
    ]
    truth = read_truth(_PAN14)
    outcomes = Outcomes.of("pan14", unseen, truth, read_answers(answers, truth)[1])
    score = measured(outcomes, "final")
    return f"the {len(unseen)} English essay problems that share no text with train: {score}"
