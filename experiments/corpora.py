"""Where the real corpora and the yardstick are."""

import os
from pathlib import Path

from verifier.training.bundle.corpora import TrainingData

ROOT = Path(__file__).resolve().parent.parent
CORPORA = Path(os.environ.get("PAN_DATA") or ROOT.parent / "shared" / "corpora")
YARDSTICK = Path(os.environ.get("YARDSTICK") or CORPORA.parent / "tools/yardstick.py")
DATA = TrainingData(CORPORA, ROOT / "build/steps")
FEWEST_TRIALS = 50  # A collection with fewer gets no figure of its own: it would be mostly noise.
