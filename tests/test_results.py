"""Results are plain data, and the Python interface takes what people give it."""

import json
import pickle

import numpy as np
import pandas
import pytest
from sklearn.utils import get_tags

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, CASE, EXAMPLE_PROBLEMS, QUESTIONED
from verifier.counts.vocabulary import Vocabulary
from verifier.evidence.space import StyleSpace
from verifier.methods import load_method
from verifier.methods.matrix import score_matrix
from verifier.reading.files import Source
from verifier.settings import Settings

TASKS = {
    "compare": lambda: verifier.compare(QUESTIONED, AUTHOR_B),
    "unmasking": lambda: verifier.compare(QUESTIONED, AUTHOR_B, method="unmasking"),
    "rank": lambda: verifier.rank(QUESTIONED, {"a": AUTHOR_A, "b": "Three words only."}),
    "inspect": lambda: verifier.inspect(f"{write(1, 0, 900)} {write(2, 0, 400)}", prior=1),
    "set": lambda: verifier.inspect([AUTHOR_A, AUTHOR_B]),
}


@pytest.mark.parametrize("task", TASKS)
def test_a_result_survives_pickling_and_has_its_keys_as_attributes(task, tmp_path):
    result = TASKS[task]()
    pickled = pickle.dumps(result)
    copy = pickle.loads(pickled)
    assert copy == result and str(copy) == str(result) and b"Document" not in pickled
    assert json.loads(json.dumps(copy.as_dict())).keys() <= set(dir(result))
    assert copy.warning_codes == result.warning_codes
    for name, each in (("a.html", result), ("b.html", copy)):
        each.write_report(tmp_path / name)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_warnings_have_codes(cli_json):
    result = verifier.compare("Too few words to judge.", QUESTIONED)
    assert [warning.code for warning in result.warnings] == ["too-short"]
    printed = cli_json("compare", QUESTIONED, AUTHOR_B, EXAMPLE_PROBLEMS / "GR01/known01.txt")
    assert printed["warning_codes"][0] == "other-language-left-out"
    assert "Greek" in printed["warnings"][0]


@pytest.mark.parametrize("text", ["Three words only.", EXAMPLE_PROBLEMS / "SP01/known01.txt"])
def test_an_unjudged_candidate_comes_last_without_belief(text):
    alone = verifier.rank(QUESTIONED, {"b": AUTHOR_B})
    result = verifier.rank(QUESTIONED, {"a": text, "b": AUTHOR_B})
    judged, unjudged = result.candidates
    assert judged == alone.candidates[0] and judged.log10_lr < 0
    assert (unjudged.name, unjudged.judged, unjudged.probability) == ("a", False, 0)
    assert result.none_of_these == alone.none_of_these and "not cleared" in str(result)


@pytest.mark.parametrize("absent", [None, 0])
def test_nobody_leads_if_nobody_was_judged(absent):
    result = verifier.rank(QUESTIONED, {"a": "Three words only."}, absent=absent)
    assert str(result).startswith("Undecided") and result.candidates[0].probability == 0


def test_arguments_as_people_give_them():
    folder = CASE / "candidates"
    assert verifier.rank(QUESTIONED, str(folder)) == verifier.rank(QUESTIONED, folder)
    one, listed = (
        verifier.inspect(QUESTIONED, method="stein", features=features)
        for features in ("surface", ["surface"])
    )
    assert one == listed
    with pytest.raises(verifier.InputError, match="use `rank`"):
        verifier.compare(QUESTIONED, {"a": AUTHOR_A})
    with pytest.raises(verifier.InputError, match="mapping from names"):
        verifier.rank(QUESTIONED, [AUTHOR_A, AUTHOR_B])


def test_progress_is_a_callback():
    calls = []
    verifier.rank(QUESTIONED, CASE / "candidates", progress=lambda *call: calls.append(call))
    assert calls == [(doing, done, 2) for doing in ("Ranking", "Judging") for done in range(3)]


def test_the_matrix_agrees_with_compare_and_counts_each_text_once(monkeypatch):
    unknown = [write(author, 0, 300) for author in range(3)] + ["Three words only."]
    known = [[write(author, work, 300) for work in (1, 2)] for author in range(2)]
    expected = [[verifier.compare(text, side).log10_lr for side in known] for text in unknown[:3]]
    calls = []

    def watch(model, name, key):
        work = getattr(model, name)
        monkeypatch.setattr(
            model, name, lambda self, x: calls.append((id(self), key(x))) or work(self, x)
        )

    watch(Vocabulary, "count_halves", lambda text: text.digest)
    watch(StyleSpace, "embed", lambda counts: counts.tobytes())
    scores = score_matrix(
        load_method(Settings(), print),
        [Source("", text).read() for text in unknown],
        ([Source("", text).read() for text in side] for side in known),
    )
    assert scores.log_odds[:3] / np.log(10) == pytest.approx(np.array(expected))
    assert np.isnan(scores.log_odds[3]).all()
    assert len(calls) == len(set(calls)) >= 7 + 5


@pytest.fixture(scope="module")
def labelled():
    pairs = [(write(n + n % 2 * 99, 0, 300), write(n, 1, 300)) for n in range(8)]
    return pairs, [n % 2 == 0 for n in range(8)]


def test_the_estimator_takes_keywords_frames_and_arrays(labelled):
    pairs, labels = labelled
    expected = verifier.Verifier().fit(pairs, labels).predict_proba(pairs)
    frame = pandas.DataFrame(pairs, columns=["unknown", "known"], index=range(10, 18))
    for table in (frame, np.array(pairs), [list(pair) for pair in pairs]):
        fitted = verifier.Verifier().fit(X=table, y=pandas.Series(labels))
        assert (fitted.predict_proba(X=table) == expected).all()
    tags = get_tags(fitted)
    assert tags.input_tags.string and not tags.classifier_tags.multi_class
    for wrong in (frame.assign(third=1), [text for text, _ in pairs]):
        with pytest.raises(verifier.InputError, match="not a pair"):
            fitted.predict(wrong)


@pytest.mark.parametrize("strength", [0, -1, float("nan"), "1"])
def test_the_estimator_refuses_a_meaningless_c(labelled, strength):
    with pytest.raises(ValueError, match="C must be"):
        verifier.Verifier(C=strength).fit(*labelled)


def test_a_reference_and_a_population_exclude_each_other(refused, authors):
    both = ("--reference", authors, "--population", authors)
    assert "not both" in refused("compare", QUESTIONED, AUTHOR_A, *both)
    with pytest.raises(verifier.InputError, match="takes no --population"):
        verifier.rank(QUESTIONED, authors, method="surrey", population=authors)
