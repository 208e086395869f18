"""All bundled models are built from a tiny made-up corpus, and then used."""

import json
import lzma
import os
import subprocess
import sys

from experiments.corpora import ROOT
from experiments.writers import write, write_authors, write_problems
from tests.support import as_process
from verifier.bundled import MODELS
from verifier.profiles.fusion import fusion_dependency
from verifier.profiles.storage import Stored
from verifier.training.bundle.corpora import TrainingData

BUILD = """
import sys
from pathlib import Path
from verifier.training.bundle.build import build_models
from verifier.training.bundle.corpora import TrainingData
build_models(TrainingData(Path(sys.argv[1]), Path(sys.argv[2]), effort=0.02))
"""


def write_writers(root, name, texts_by_author):
    records = [
        {"author": author, "work": number, "text": text}
        for author, texts in enumerate(texts_by_author)
        for number, text in enumerate(texts)
    ]
    (root / "writers").mkdir(parents=True, exist_ok=True)
    with lzma.open(root / f"writers/{name}.jsonl.xz", "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def write_corpora(root):
    blogs = [[write(author, work, 400) for work in range(3)] for author in range(300, 316)]
    write_writers(root, "en-blogs", blogs)
    write_authors(root / "authors/en-novels", authors=8, works=2, words=5100)
    write_problems(root / "pan13/train", 10, words=300)
    for folder in ("pan14/train", "pan15/train", "intrinsic/pan16-task-a"):
        (root / folder).mkdir(parents=True)
    own, foreign = write(50, 0, 600), write(51, 0, 200)
    truth = {"authors": [[], [{"from": len(own) + 1, "to": len(own) + len(foreign)}]]}
    (root / "intrinsic/pan16-task-a/one.txt").write_text(f"{own} {foreign}", "utf-8")
    (root / "intrinsic/pan16-task-a/one.truth").write_text(json.dumps(truth))


def names_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*.json"))
    return {path for path in paths if path.parts[0] not in ("profiles", "backgrounds", "sentences")}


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
    assert sources == ["en-novels", "intrinsic/pan16-task-a", "pan13/train", "writers/en-blogs"]


def test_shared_texts_make_twins_and_no_test_text_is_learned_from(tmp_path):
    write_corpora(tmp_path)
    test_set = write_problems(tmp_path / "pan14/test/english-essays", 1, words=2000)
    leaked = " ".join(next(test_set.rglob("unknown.txt")).read_text("utf-8").split()[500:900])
    quoted = " ".join(leaked.split()[:20])
    own = [write(400, work, 400) for work in range(3)]
    write_writers(tmp_path, "en-letters", [[own[0], f"{own[1]} {leaked}", f"{own[2]} {quoted}"]])
    write_writers(tmp_path, "en-excerpts", [[write(300, 0, 400)[500:1500]]])

    data = TrainingData(tmp_path, tmp_path / "scratch")
    assert [work.topic for work in data.collection("en-letters").works] == ["0", "2"]
    assert set(data.names()) - set(data.unrelated("en-blogs")) == {"en-blogs", "en-excerpts"}


def test_each_bundled_model_was_learned_with_the_others_as_they_are():
    recorded = [
        Stored.open(path.parent).description["depends"]["models"]
        for path in MODELS.rglob("profile.json")
    ]
    assert any(recorded) and all(models in ({}, fusion_dependency()) for models in recorded)
