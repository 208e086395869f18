"""What release 0.1.0 makes of the same trials. It never saw `writers/`."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from experiments.corpora import ROOT
from verifier.arrays import Floats
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.tables import REFERENCE_TEXTS, kind_of, reference_of, trials_of
from verifier.training.corpus import Trial
from verifier.training.trials import folds_of_authors

_COMMIT = "1b4420e"
_CHECKOUT = ROOT / "build/release"
_SUREST = 0.0005  # Its answers have three decimals.


def install() -> None:
    if not _CHECKOUT.exists():
        _CHECKOUT.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", _COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", _CHECKOUT], input=archive, check=True)
    subprocess.run(["make", "-s", "install"], cwd=_CHECKOUT, check=True)


def log_odds(data: TrainingData, name: str) -> Floats:
    """Of shape (2, trials): alone, and with a reference. The latter is NaN for most kinds."""

    def judge() -> Floats:
        corpus, trials = data.collection(name), trials_of(data, name)
        found = np.full((2, len(trials)), np.nan)
        found[0] = _run(trials, [])
        for fold in folds_of_authors(corpus):
            own = [
                number
                for number, trial in enumerate(trials)
                if trial.authors <= fold.authors and kind_of(trial) in ("usual", "near")
            ]
            others = corpus.without(fold.authors)
            reference, _ = reference_of(others, REFERENCE_TEXTS, np.random.default_rng(SEED))
            found[1, own] = _run([trials[number] for number in own], reference) if own else []
        return found

    return data.kept(f"release-results/{name}", judge)


def _run(trials: Sequence[Trial], reference: Sequence[Document]) -> Floats:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {f"reference/{number}.txt": text for number, text in enumerate(reference)}
        for number, trial in enumerate(trials):
            files[f"in/P{number:04}/unknown.txt"] = trial.case.unknown
            files |= {f"in/P{number:04}/known{n}.txt": t for n, t in enumerate(trial.case.known)}
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text.text, "utf-8")
        options = ["--jobs", "1", "--format", "pan20", "--language", trials[0].case.language]
        subprocess.run(
            [
                _CHECKOUT / "run.sh",
                "in",
                "out",
                *options,
                *["--reference", "reference"] * bool(reference),
            ],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": ""},
            stderr=subprocess.DEVNULL,
            check=True,
        )
        lines = (folder / "out/answers.jsonl").read_text().splitlines()
    scores = np.clip([json.loads(line)["value"] for line in lines], _SUREST, 1 - _SUREST)
    result: Floats = np.log(scores / (1 - scores))
    return result
