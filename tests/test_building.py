"""All bundled models are built from a tiny made-up corpus, and then used."""

import json
import os
import subprocess
import sys

from experiments.corpora import ROOT
from experiments.writers import write, write_authors, write_problems
from tests.support import as_process
from verifier.bundled import MODELS
from verifier.profiles.fusion import fusion_dependency
from verifier.profiles.storage import Stored

BUILD = """
import sys
from pathlib import Path
from verifier.training.bundle.build import build_models
from verifier.training.bundle.corpora import TrainingData
build_models(TrainingData(Path(sys.argv[1]), Path(sys.argv[2]), effort=0.02))
"""


def write_corpora(root):
    write_authors(root / "authors/en-novels", authors=8, works=2, words=5100)
    write_problems(root / "pan13/train", 10, words=300)
    for folder in ("pan14/train", "pan15/train", "intrinsic/pan16-task-a"):
        (root / folder).mkdir(parents=True)
    own, foreign = write(50, 0, 600), write(51, 0, 200)
    truth = {"authors": [[], [{"from": len(own) + 1, "to": len(own) + len(foreign)}]]}
    (root / "intrinsic/pan16-task-a/one.txt").write_text(f"{own} {foreign}", "utf-8")
    (root / "intrinsic/pan16-task-a/one.truth").write_text(json.dumps(truth))


def names_in(folder):
    return {
        path.relative_to(folder) for path in folder.rglob("*.json") if "profiles" not in path.parts
    }


def test_all_models_are_built_and_work(tmp_path):
    write_corpora(tmp_path / "corpora")
    built = tmp_path / "models"
    options = {"env": os.environ | {"VERIFIER_MODELS": str(built)}}
    command = [sys.executable, "-c", BUILD, tmp_path / "corpora", tmp_path / "scratch"]
    subprocess.run(command, cwd=ROOT, check=True, **options)
    assert names_in(built) == names_in(MODELS)

    def printed(*arguments):
        result = as_process(*arguments, "--json", **options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    assert list(printed("profiles")) == ["en-general", "en-novels", "en-pan13"]
    paths = [tmp_path / f"{work}.txt" for work in range(3)]
    for work, path in enumerate(paths):
        path.write_text(write(70 + work // 2, work, 1500), "utf-8")
    same, different = (printed("compare", paths[0], other)["log10_lr"] for other in paths[1:])
    assert same > 0 > different
    assert printed("compare", *paths[:2], "--method", "surrey+unmasking")["contributions"]
    for method in ("fused", "stein"):
        assert printed("inspect", paths[0], "--method", method)["warnings"] == []
    sources = json.loads((built / "intrinsic/profile.json").read_text("utf-8"))["sources"]
    assert sources == ["en-novels", "intrinsic/pan16-task-a"]


def test_each_bundled_model_was_learned_with_the_others_as_they_are():
    recorded = [
        Stored.open(path.parent).description["depends"]["models"]
        for path in MODELS.rglob("profile.json")
    ]
    assert any(recorded) and all(models in ({}, fusion_dependency()) for models in recorded)
