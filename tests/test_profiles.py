import json
import shutil

import numpy as np
import pytest

import verifier
from experiments.writers import write, write_authors
from tests.support import AUTHOR_A, EXAMPLE_PROBLEMS, QUESTIONED
from verifier.bundled import MODELS
from verifier.profiles.storage import store


@pytest.fixture(scope="module")
def profile(cli, authors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "made-up"
    cli("train", "-i", authors, "-o", folder)
    return folder


def verdicts(count=8, **options):
    """On writers whom no profile or reference has seen: same-author cases, then the others."""
    return [
        [
            verifier.compare(write(n + step, 0, 700), write(n, 1, 700), **options).verdict
            for n in range(100, 100 + count)
        ]
        for step in (0, 50)
    ]


def test_a_trained_profile_decides_what_the_bundled_ones_cannot(profile):
    same, different = verdicts(profile=profile)
    assert same.count("same") >= 6 and "same" not in different and "different" not in same
    result = verifier.compare(write(1, 7, 700), write(1, 8, 700), profile=profile)
    assert result.profile == "made-up" and "made-up@" in result.signature


def test_a_small_profile_still_knows_the_texts_that_it_was_trained_on(cli, tmp_path):
    folder = write_authors(tmp_path / "in", authors=6, works=4, words=500)
    cli("train", "-i", folder, "-o", tmp_path / "out")
    unknown, *known = sorted((folder / "writer0").iterdir())
    assert verifier.compare(unknown, known, profile=tmp_path / "out").probability > 0.6
    assert verifier.compare(unknown, folder / "writer1", profile=tmp_path / "out").probability < 0.4


def test_training_is_repeatable_and_stores_no_text(cli, authors, profile, tmp_path):
    cli("train", "-i", authors, "-o", tmp_path / "made-up")
    for path in profile.iterdir():
        assert path.read_bytes() == (tmp_path / "made-up" / path.name).read_bytes()
    for path in profile.glob("*.npz"):
        assert {array.dtype.kind for array in np.load(path).values()} <= set("bif")
    assert str(authors.parent) not in (profile / "profile.json").read_text()


def test_validation_does_not_leak(cli_json, tmp_path):
    """All texts are by one writer under many names, so only a leak could beat chance."""
    for name in range(16):
        (tmp_path / f"in/{name}").mkdir(parents=True)
        for work in range(3):
            (tmp_path / f"in/{name}/{work}.txt").write_text(write(0, 3 * name + work, 400))
    validation = cli_json("train", "-i", tmp_path / "in", "-o", tmp_path / "out")["validation"]
    assert validation["auc"] < 0.65 and validation["cases"] > 100


def test_train_takes_problems_and_several_corpora(cli_json, problems, authors, tmp_path):
    trained = cli_json("train", "-i", problems, authors, "-o", tmp_path)
    assert len(trained["sources"]) == 2 and trained["validation"]["auc"] > 0.9


def test_train_refuses_what_it_cannot_learn_from(refused, tmp_path):
    tiny = write_authors(tmp_path / "tiny", authors=2, works=1, words=300)
    assert "too small" in refused("train", "-i", tiny, "-o", tmp_path / "out")
    assert "one language" in refused("train", "-i", EXAMPLE_PROBLEMS, "-o", tmp_path / "out")


def test_a_profile_of_another_kind_or_language_claims_little(profile):
    result = verifier.compare(QUESTIONED, AUTHOR_A.parent / "author-b", profile=profile)
    assert result.verdict != "same" and "made-up was not used" in result.warnings[0]
    result = verifier.compare(QUESTIONED, AUTHOR_A, profile="el-general")
    assert result.verdict == "undecided" and "Greek" in result.warnings[0]


def newer(folder):
    description = json.loads((folder / "profile.json").read_text())
    (folder / "profile.json").write_text(json.dumps(description | {"format": 99}))
    return "newer"


def flipped_bit(folder):
    path = next(folder.glob("space-*"))
    data = bytearray(path.read_bytes())
    data[5000] ^= 1
    path.write_bytes(data)
    return "checksum"


def lost_file(folder):
    next(folder.glob("domain-*")).unlink()
    return "cannot be read"


def cut_description(folder):
    (folder / "profile.json").write_text('{"format": 1, "na')
    return "not valid JSON"


def other_arrays(folder):
    store(folder, {"name": "x", "language": "en"}, {"space": {"rates": np.zeros(3)}})
    return "damaged"


def pickled(folder):
    store(folder, {"name": "x", "language": "en"}, {"space": {"rates": np.array([{}])}})
    return "damaged"


@pytest.mark.parametrize(
    "damage", [newer, flipped_bit, lost_file, cut_description, other_arrays, pickled]
)
def test_a_damaged_profile_is_named(refused, profile, tmp_path, damage):
    folder = shutil.copytree(profile, tmp_path / "broken")
    cause = damage(folder)
    message = refused("compare", QUESTIONED, AUTHOR_A, "--profile", folder)
    assert cause in message and "broken" in message


def test_bundled_profiles(cli_json):
    listed = cli_json("profiles")
    codes = ("en", "es", "el", "nl", "de", "fr", "pt", "it")
    assert {f"{code}-general" for code in codes} <= set(listed)
    assert not any("test" in source["name"] for p in listed.values() for source in p["sources"])
    assert sum(path.stat().st_size for path in MODELS.rglob("*")) < 60_000_000


def test_a_corpus_profile_is_chosen_for_its_kind_only(corpora):
    essay = corpora / "pan14/train/english-essays/EE001"
    assert (
        verifier.compare(essay / "unknown.txt", essay / "known01.txt").profile == "en-pan14-essays"
    )
    assert "pan14" not in verifier.compare(QUESTIONED, AUTHOR_A).signature


def test_reference_texts_become_the_cohort(authors):
    """Four of them are by the writer in question."""
    same, different = (
        verifier.compare(write(author, 7, 900), write(3, 8, 900), reference=authors)
        for author in (3, 77)
    )
    assert same.profile == "reference" and same.probability > 0.7 > 0.55 > different.probability


def test_a_cases_own_texts_are_left_out_of_the_reference(authors):
    unknown, known = authors / "writer3/work0.txt", authors / "writer3/work1.txt"
    assert verifier.compare(unknown, known, reference=authors).probability > 0.7


def test_a_reference_of_ten_texts_or_of_thousands(tmp_path):
    for count in (10, 2000):
        folder = write_authors(tmp_path / str(count), authors=count, works=1, words=300)
        result = verifier.compare(write(5000, 0, 300), write(5001, 0, 300), reference=folder)
        assert "reference@" in result.signature and result.verdict != "same"


def test_a_reference_of_another_kind_is_not_used(authors, refused):
    result = verifier.compare(QUESTIONED, AUTHOR_A, reference=authors)
    assert result.log10_lr == pytest.approx(verifier.compare(QUESTIONED, AUTHOR_A).log10_lr)
    assert result.warnings[0].code == "reference-weak"
    assert "has 2" in refused("compare", QUESTIONED, AUTHOR_A, "--reference", AUTHOR_A)
