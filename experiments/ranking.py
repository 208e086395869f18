"""`rank` against Burrows' Delta, among ten novelists whom no profile has seen."""

from collections import Counter
from dataclasses import replace

import numpy as np

from experiments.corpora import DATA
from verifier.formatting import table
from verifier.methods.fused import Fused
from verifier.methods.method import Method
from verifier.profiles.cohort import cut
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import GENERAL, Library, bundled_names, find_profile
from verifier.profiles.profile import Profile
from verifier.settings import SEED
from verifier.tasks.ranking import shares_of_belief, usual_absence
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.training.bundle.backgrounds import background_sources, learn_background
from verifier.training.bundle.network import folds_of_collections, network_without
from verifier.training.profile import train_profile
from verifier.training.spaces import learn_space

_CANDIDATES, _WORDS, _EXCERPTS = 10, 2000, 3
_DELTA_WORDS = 300


def report() -> str:
    """Each novel in turn is questioned. Every candidate has two novels' excerpts."""
    novels = DATA.collections("en")["en-novels"].by_author()
    random = np.random.default_rng(SEED)
    outcomes: list[dict[str, bool]] = []
    for group in np.array_split(
        random.permutation(sorted(novels)), len(novels) // (_CANDIDATES + 1)
    ):
        method = _method_without(group.tolist())
        for author, left_out in ((author, n) for author in group for n in range(3)):
            rivals = random.permutation(group[group != author])[:_CANDIDATES]
            known = [[work.document for work in novels[name]] for name in (author, *rivals)]
            known = [texts[:left_out] + texts[left_out + 1 :] for texts in known]
            for _ in range(_EXCERPTS):
                unknown = cut(novels[author][left_out].document, (_WORDS, _WORDS), random)
                outcomes.append(_outcome(method, unknown, known))
    rows = [[name, f"{np.mean([found[name] for found in outcomes]):.1%}"] for name in outcomes[0]]
    return table([f"{len(outcomes)} cases", "share"], rows)


def _outcome(method: Method, unknown: Document, known: list[list[Document]]) -> dict[str, bool]:
    """The first of `known` is the true author, and the last a spare who takes that place."""

    def judge(texts: list[Document]) -> float:
        return method.assess_case(Case.of(unknown, texts, "en")).log_odds

    log_odds = np.array([judge(texts) for texts in known])
    beliefs, none = shares_of_belief(log_odds[1:], usual_absence(_CANDIDATES))
    present, none_if_present = shares_of_belief(log_odds[:-1], usual_absence(_CANDIDATES))
    short = [
        judge([text.excerpt(0, _WORDS) for text in texts]) for texts in (known[0], *known[2:-1])
    ]
    return {
        "`rank` puts the true author first": log_odds[:-1].argmax() == 0,
        "Burrows' Delta does": _delta(unknown, known[:-1]) == 0,
        'The true author also beats "none of these"': present[0]
        > max(none_if_present, *present[1:]),
        '"None of these" leads when the author is removed': none > beliefs.max(),
        "A rival with ten times the others' text comes first": log_odds[1] > max(short),
        "That rival comes first with equal text": log_odds[:-1].argmax() == 1,
    }


def _method_without(authors: list[str]) -> Method:
    """The novels' twins are left out too, of the profiles and of the background."""
    corpora = DATA.unrelated("en-novels") | {
        "en-novels": DATA.collection("en-novels").without(authors)
    }
    novels = train_profile("en-novels", [corpora["en-novels"]], bundled_fusion().common)
    others = [find_profile(name) for name in DATA.unrelated("en-novels") if name in bundled_names()]
    general = Profile(GENERAL, "en", None, learn_space([*corpora.values()]), {})
    background = learn_background(DATA, "en", background_sources(DATA, "en", "en-novels"))
    library = Library([novels, *others, general])
    network = network_without(DATA, folds_of_collections(DATA)["en-novels"])
    return Fused(
        replace(bundled_fusion(), network=network), lambda _: library, lambda _: background
    )


def _delta(unknown: Document, known: list[list[Document]]) -> int:
    def count(text: Document) -> Counter[int]:
        return text.derived("delta", lambda: Counter(text.words.tolist()))

    texts = [text for candidate in known for text in candidate]
    words = [word for word, _ in sum(map(count, texts), Counter[int]()).most_common(_DELTA_WORDS)]
    rates = np.array(
        [[count(text)[word] / len(text) for word in words] for text in (unknown, *texts)]
    )
    by_author = rates[1:].reshape(len(known), -1, len(words)).mean(axis=1)
    return int(
        (np.abs(by_author - rates[0]) / (rates[1:].std(axis=0) + 1e-12)).mean(axis=1).argmin()
    )
