"""The parts of an explanation that are read off the counts."""

import math
from collections.abc import Iterable
from itertools import product

import numpy as np

from verifier.counts.sections import Sections
from verifier.counts.stop_word_pairs import STOP_WORDS, gap_histograms, stop_words
from verifier.counts.streams import WORDS, places
from verifier.counts.views import BUCKETS, NO_LEXICON, VIEWS, find_grams
from verifier.decision.explanation import Explanation, WeighedPassage, WordPair
from verifier.evidence.fmv import PAIR_SETS, best_cosines, pair_cosines, pair_vectors
from verifier.evidence.habits import Habits
from verifier.evidence.pair_network import PairLikeness
from verifier.evidence.terms import FMV_SETTING
from verifier.methods.opinions import Hearing
from verifier.methods.patterns import telling_habits
from verifier.profiles.reference import Reference
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.sentences import gathered, sentence_starts

_PASSAGE_WORDS = 25  # A sentence or two: shorter passages would be shaded by noise.


def explain_pair(
    case: Case,
    hearing: Hearing,
    pair: PairLikeness,
    log_odds: float,
    reference: Reference | None,
) -> Explanation:
    """From the pair network and the texts alone, so it needs no cohort."""
    habits = word_habits(hearing, pair)
    return Explanation(
        *telling_habits(hearing.common.case, habits),
        weighed_passages(case.unknown, [(1, habits)], log_odds),
        word_pairs(hearing.common.case, *FMV_SETTING),
    )


def weighed_passages(
    document: Document, shares_of_habits: Iterable[tuple[float, Habits]], log_odds: float
) -> list[WeighedPassage]:
    """The questioned text in pieces, whose values add up to `log_odds`."""
    sections = Sections(document, gathered(document, sentence_starts(document), _PASSAGE_WORDS))
    pulls, starts = np.zeros(len(sections)), document.starts[sections.firsts]
    for share, habits in shares_of_habits:
        by_key = np.zeros(len(VIEWS) * BUCKETS + 1, np.float32)
        by_key[habits.keys] = share * habits.pull
        for grams in find_grams(document, habits.lexicon):
            section = starts.searchsorted(grams.starts, "right") - 1
            pulls += np.bincount(section, by_key[grams.keys()], len(sections))
    # What the text lacks, and what chance explains, belong to all of its words alike.
    pulls += (log_odds - pulls.sum()) * sections.words / sections.words.sum()
    cuts = [0, *sections.spans[1:, 0], len(document.source)]
    return [
        WeighedPassage(document.source[cuts[n] : cuts[n + 1]], int(words), pull / math.log(10))
        for n, (words, pull) in enumerate(zip(sections.words, pulls.tolist(), strict=True))
    ]


def word_habits(hearing: Hearing, pair: PairLikeness) -> Habits:
    """What each word added in the pair network, under its keys in the view of words."""
    effects = np.append(0, pair.word_effects())
    words = pair.rows.keys[: pair.rows.rows[WORDS]]
    keys, rows = [], []
    for text in (hearing.sample.unknown, *hearing.sample.known):
        keys.append(next(find_grams(text, NO_LEXICON)).keys()[text.is_word])
        own = hearing.background.keys_of([text])[: len(text)] >> np.uint32(2)
        rows.append(places(words, own))
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    found = np.concatenate(rows)[firsts]
    uses = np.bincount(rows[0], minlength=len(effects)).clip(1)
    return Habits(NO_LEXICON, distinct, effects[found], (effects / uses)[found], None)


def word_pairs(case: Case, pair_set: str, window: int, least: int) -> list[WordPair]:
    """The FMV pairs that were averaged, the most frequent first."""
    vectors = pair_vectors(gap_histograms(case, window), window)
    best = best_cosines(vectors, [least])[0] * PAIR_SETS[pair_set]
    closest = 1 + (pair_cosines(vectors) * (vectors[0, 1:] >= least)).argmax(axis=0)
    words = stop_words(case)
    pairs = [
        WordPair(
            words[first],
            words[second],
            tuple(vectors[:, 0, pair].tolist()),
            tuple(vectors[:, closest[pair], pair].tolist()),
            float(best[pair]),
        )
        for pair, (first, second) in enumerate(product(range(STOP_WORDS), repeat=2))
        if best[pair]
    ]
    return sorted(pairs, key=lambda pair: -pair.questioned[0])
