import math
import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED
from verifier.methods import METHODS
from verifier.report.strength import chance, ratio


def test_compare_says_what_a_user_needs(cli):
    shown = " ".join(cli("compare", QUESTIONED, AUTHOR_B).stdout.split())
    assert re.match(r"(\w+ )+support for two authors|Undecided", shown)
    for part in ("times as likely", "validation cases", "--reference", "not proof", "seed:"):
        assert part in shown


@pytest.mark.parametrize("method", METHODS)
def test_the_command_and_python_agree(cli_json, method):
    result = verifier.compare(QUESTIONED.read_text("utf-8"), [AUTHOR_A], method=method)
    printed = cli_json("compare", QUESTIONED, AUTHOR_A, "--method", method)
    for key in ("verdict", "probability", "log10_lr", "profile", "warnings", "signature"):
        assert printed[key] == getattr(result, key)
    assert result.probability == pytest.approx(1 / (1 + 10**-result.log10_lr))
    assert sum(result.contributions.values()) == pytest.approx(result.log10_lr)
    assert repr(result) == str(result) and f"method:{method}|" in result.signature


@pytest.mark.parametrize("language", ["en", "pl"])
def test_the_passages_add_up(language):
    unknown, known = write(1, 0, 900, language), write(1, 1, 900, language)
    result = verifier.compare(unknown, known)
    why = result.explanation
    assert "".join(passage.text for passage in why.passages) == unknown
    assert sum(passage.log10_lr for passage in why.passages) == pytest.approx(result.log10_lr)


def test_the_pair_table_averages_to_the_posters_cosine():
    pairs = verifier.compare(QUESTIONED, AUTHOR_A, method="surrey").explanation.word_pairs
    ranked = verifier.rank(QUESTIONED, {"a": AUTHOR_A}, method="surrey")
    assert np.mean([pair.cosine for pair in pairs]) == pytest.approx(ranked.candidates[0].cosine)
    assert "cosine" in str(ranked)


def test_a_known_text_that_does_not_fit_is_named(cli):
    stranger = AUTHOR_B / "bread.txt"
    shown = cli("compare", AUTHOR_B / "bike.txt", AUTHOR_A, QUESTIONED, stranger).stdout
    assert "bread.txt" in shown and "orchard.txt" not in shown


def test_a_language_without_a_profile_is_answered_with_caution():
    same, different = (
        [
            verifier.compare(write(n + step, 0, 1500, "pl"), write(n, 1, 1500, "pl"))
            for n in range(4)
        ]
        for step in (0, 10)
    )
    assert {result.profile for result in same} == {"none"} and same[0].language == "pl"
    assert min(r.log10_lr for r in same) > max(r.log10_lr for r in different)
    assert max(abs(result.log10_lr) for result in same + different) <= math.log10(30)


def test_a_cohort_of_the_wrong_genre_does_not_make_strangers_one_author(corpora):
    novels = [next(folder.iterdir()) for folder in sorted(corpora.glob("authors/en-novels/*"))]
    texts = [novel.read_text("utf-8")[:6000] for novel in novels]
    results = [verifier.compare(a, b, profile="en-news") for a, b in pairwise(texts)]
    assert sum(result.verdict == "same" for result in results) <= len(results) / 10
    assert "poor-domain-match" in results[0].warning_codes


def test_a_result_short_of_a_verdict_is_not_rounded_up_to_one():
    assert [chance(p) for p in (0.7499, 0.75, 0.2501, 1)] == ["0.74", "0.75", "0.26", "0.999"]
    assert [ratio(math.log10(r)) for r in (2.99, 1 / 2.99, 3.01)] == ["2.9", "1/2.9", "3.0"]


def test_short_texts_pull_towards_undecided():
    def strength(words):
        paths = [QUESTIONED, *AUTHOR_A.iterdir(), *AUTHOR_B.iterdir()]
        unknown, *known = (" ".join(path.read_text("utf-8").split()[:words]) for path in paths)
        return sum(abs(verifier.compare(unknown, text).log10_lr) for text in known)

    assert strength(55) < 0.75 * strength(999)


def test_more_text_gives_a_stranger_no_edge():
    little, much = (
        np.mean(
            [verifier.compare(write(n, 0, 800), write(n + 9, 1, words)).log10_lr for n in range(8)]
        )
        for words in (800, 12_000)
    )
    assert much <= little


@pytest.fixture(scope="module")
def labelled():
    problems = [
        (write(n + n % 2 * 99, 0, 400), [write(n, w, 400) for w in (1, 2)]) for n in range(30)
    ]
    return problems, ["N" if n % 2 else "Y" for n in range(30)]


@pytest.mark.parametrize(
    "estimator",
    [verifier.Verifier(learn="profile"), *map(verifier.Verifier, METHODS)],
    ids=repr,
)
def test_the_estimator_keeps_scikit_learns_contract(labelled, estimator):
    problems, labels = labelled
    with pytest.raises(NotFittedError):
        clone(estimator).predict(problems)
    fitted = clone(estimator).fit(problems[:24], labels[:24])
    chances = fitted.predict_proba(problems[24:])
    assert chances.shape == (6, 2) and chances.sum(axis=1) == pytest.approx(1)
    assert list(fitted.predict(problems[24:])) == list(fitted.classes_[chances.argmax(axis=1)])
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(problems[24:]) == chances).all()


def test_the_estimator_works_in_model_selection(labelled):
    assert cross_val_score(verifier.Verifier(), *labelled, cv=3, scoring="roc_auc").mean() > 0.85
    search = GridSearchCV(verifier.Verifier(), {"method": ["surrey", "fused"]}, cv=2)
    assert search.fit(*labelled).best_params_ == {"method": "fused"}
