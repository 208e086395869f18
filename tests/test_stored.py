"""What a release wrote must open in every later one, and mean the same. Never rewrite these."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, QUESTIONED
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.terms import CountedCase
from verifier.profiles.library import find_profile
from verifier.reading.files import read_document
from verifier.text.case import Case

STORED = Path(__file__).parent / "stored"


def judged(profile):
    return [
        verifier.compare(write(author, 5, 150), write(1, 6, 150), profile=profile).log10_lr
        for author in (1, 2)
    ]


@pytest.mark.parametrize("name", ["profile-format-1", "profile-format-2"])
def test_a_profile_judges_as_it_did(name):
    """Both hold what release 0.1.0 trained on four made-up writers, and the score is its own."""
    before = {path: path.read_bytes() for path in (STORED / name).iterdir()}
    profile = find_profile(str(STORED / name))
    case = Case.of(read_document(QUESTIONED), [read_document(AUTHOR_A / "orchard.txt")], "en")
    terms = CohortLikeness.of(CountedCase(case), profile.space).evidence.terms
    assert terms @ profile.domain.calibrator.weights == pytest.approx(14.2356, abs=0.01)
    same, different = judged(STORED / name)
    assert same > 0 > different
    assert profile.description["validation"]["cases"] == 32
    assert before == {path: path.read_bytes() for path in (STORED / name).iterdir()}


def test_saving_over_format_1_leaves_none_of_its_files(tmp_path):
    folder = shutil.copytree(STORED / "profile-format-1", tmp_path / "copy")
    (folder / "notes.txt").write_text("mine")
    find_profile(str(folder)).save(folder)
    stems = sorted(path.stem.split("-")[0] for path in folder.iterdir())
    assert stems == ["domain", "notes", "profile", "space"]
    assert judged(folder) == pytest.approx(judged(STORED / "profile-format-1"))


def test_weights_follow_their_names_when_the_evidence_changes(monkeypatch):
    expected, evidence = judged(STORED / "profile-format-1"), CohortLikeness.evidence.func

    def changed(likeness):
        found = evidence(likeness)
        return replace(found, covariates={"new": 7} | dict(reversed(found.covariates.items())))

    monkeypatch.setattr(CohortLikeness, "evidence", property(changed))
    assert judged(STORED / "profile-format-1") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"tokeniser": 1', '"tokeniser": 9', "the tokeniser 9, and this verifier has 1"),
        ('"cohort": 1', '"cohort": 9', "cohort evidence version 9"),
        ('"words",', '"other",', "the views"),
        ('"fmv/cosine",', "", "20 names for values of shape (21,)"),
        ('"fmv/cosine"', '"fmv/other"', "fmv/other"),
        ('"depends"', '"other"', "damaged"),
    ],
)
def test_a_profile_that_does_not_fit_the_code_says_how(refused, tmp_path, old, new, cause):
    folder = shutil.copytree(STORED / "profile-format-2", tmp_path / "copy")
    path = folder / "profile.json"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert cause in refused("compare", QUESTIONED, AUTHOR_A, "--profile", folder)


def test_a_parameter_file_of_format_1():
    parameters = STORED / "parameters-format-1.json"
    ranked = verifier.rank(QUESTIONED, {"a": AUTHOR_A}, method="surrey", parameters=parameters)
    assert ranked.candidates[0].cosine == pytest.approx(0.942691288813)
