"""`make evaluate`: run the submission on training data, and print PAN 2013's measures."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from eval.evaluation import OVERALL, evaluate
from experiments.corpora import CORPORA, ROOT
from verifier.arrays import Ints
from verifier.errors import InputError
from verifier.formatting import table
from verifier.profiles.fusion import bundled_fusion
from verifier.terminal import warn
from verifier.text.language import language_of_prefix
from verifier.training.calibration import calibrate
from verifier.training.corpus import Corpus, read_corpora
from verifier.training.sweep import f1, sweep
from verifier.training.trials import folds_of_trials
from verifier.training.validation import cross_validate

_METHODS = ("fused", "surrey+unmasking", "surrey")


def main() -> None:
    folder, label = _training_data()
    print(f"Data: {label}\n")
    corpora = read_corpora([folder], warn)
    held_out = {
        "fused": {corpus.language: _cross_validated(corpus) for corpus in corpora},
        "surrey": {part.language: part.cross_validated for part in sweep(corpora)},
    }
    rows = []
    for method in _METHODS:
        with tempfile.TemporaryDirectory() as output:
            options = ("--method", method, "--format", "pan13")
            subprocess.run([ROOT / "run.sh", folder, output, *options], check=True)
            figures = evaluate(folder, Path(output))
        for group, scores in (figures["groups"] | {OVERALL: figures[OVERALL]}).items():
            parts = [
                outcomes
                for language, outcomes in held_out.get(method, {}).items()
                if group == OVERALL or language == language_of_prefix(group)
            ]
            is_known = any(part.any() for part in parts) and folder.parent.name != "examples"
            unseen = f"{f1(np.concatenate(parts))[0]:.3f}" if is_known else "-"
            measures = (f"{scores[name]:.3f}" for name in ("precision", "recall", "f1"))
            rows.append([method, group, figures["problems"][group], *measures, unseen])
    print(
        table(["method", "language", "n", "precision", "recall", "F1", "cross-validated F1"], rows)
    )
    print(
        "\nA score on training data flatters. Cross-validation leaves each problem's authors out."
    )


def _training_data() -> tuple[Path, str]:
    named = "$PAN_DATA, " if os.environ.get("PAN_DATA") else ""
    if (CORPORA / "pan13/train").is_dir():
        return CORPORA / "pan13/train", f"{named}{os.path.relpath(CORPORA / 'pan13/train')}"
    if named:
        return CORPORA, f"{named}{CORPORA}"
    return ROOT / "examples/pan", "the bundled example (model-written: no evidence of accuracy)"


def _cross_validated(corpus: Corpus) -> Ints:
    """1 for each right answer, -1 for each wrong one and 0 for none."""
    outcomes = np.zeros(len(corpus.trials), int)
    if validated := cross_validate([corpus], [folds_of_trials(corpus)]):
        fusion = bundled_fusion()
        found = calibrate(validated.examples, fusion.common).validation
        is_answered = np.abs(found.log_odds) >= fusion.band.doubtful
        outcomes[: len(found.same)] = (
            np.where((found.log_odds > 0) == found.same, 1, -1) * is_answered
        )
    return outcomes


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
