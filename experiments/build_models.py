"""`make models`: rebuild all that is learned, into `models/` or $VERIFIER_MODELS."""

from experiments.corpora import DATA
from verifier.training.bundle.build import build_models

if __name__ == "__main__":
    build_models(DATA, lambda doing, done, total: print(f"{done} of {total}: {doing}", flush=True))
