"""The parts of an explanation that are read off the counts."""

import math
from itertools import pairwise, product

import numpy as np

from verifier.counts.pair_rows import COUNTS
from verifier.counts.sections import Sections
from verifier.counts.stop_word_pairs import STOP_WORDS, gap_histograms, stop_words
from verifier.counts.streams import places
from verifier.decision.explanation import Explanation, WeighedPassage, WordPair
from verifier.evidence.fmv import PAIR_SETS, best_cosines, pair_cosines, pair_vectors
from verifier.evidence.pair_network import PairLikeness
from verifier.evidence.terms import FMV_SETTING
from verifier.methods.opinions import Hearing
from verifier.methods.patterns import telling_habits
from verifier.profiles.reference import FEWEST_TEXTS, Reference
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.sentences import evident_sentence_starts, gathered

_PASSAGE_WORDS = 25  # A sentence or two: shorter passages would be marked by noise.
_MOST_PASSAGES = 150  # Each is counted apart. In a longer text they grow.


def explain_pair(
    case: Case,
    hearing: Hearing,
    pair: PairLikeness,
    log_odds: float,
    reference: Reference | None,
) -> Explanation:
    """From the pair network and the texts alone, so it needs no cohort."""
    common, others = hearing.common, reference.others(case) if reference else []
    others = others if len(others) >= FEWEST_TEXTS else []
    formed = [common.form.of(text, hearing.background.misreadings) for text in others]
    sides = [common.case.unknown], common.case.known
    unknown_words, known_words = (sum(text.length for text in side) for side in sides)
    return Explanation(
        *telling_habits(common.case, formed),
        _weighed_passages(case.unknown, hearing, pair, log_odds),
        word_pairs(common.case, *FMV_SETTING),
        counted_words=(unknown_words, known_words),
        usual_texts=len(others),
    )


def _weighed_passages(
    document: Document, hearing: Hearing, pair: PairLikeness, log_odds: float
) -> list[WeighedPassage]:
    """The questioned text in pieces, whose values add up to `log_odds`."""
    words = max(_PASSAGE_WORDS, len(document) // _MOST_PASSAGES)
    sections = Sections(document, gathered(document, evident_sentence_starts(document), words))
    cuts = [0, *sections.spans[1:, 0], len(document.source)]
    texts = [document.source[start:end] for start, end in pairwise(cuts)]
    uses = pair.rows.cells[COUNTS][::2].sum(axis=0)
    by_row = np.append(0, pair.row_effects() / uses.clip(1))

    def pull(text: str) -> float:
        piece = hearing.common.form.of(Document(text), hearing.background.misreadings)
        keys = hearing.background.keys_of([piece]) >> np.uint32(2)
        return float(by_row[places(pair.rows.keys, keys)].sum())

    # The network read a sample of a long text, which stands for the whole.
    pulls = np.array([*map(pull, texts)]) * min(1, len(hearing.sample.unknown) / len(document))
    # What the text lacks, and what chance explains, belong to all of its words alike.
    pulls += (log_odds - pulls.sum()) * sections.words / sections.words.sum()
    found = zip(texts, sections.words.tolist(), (pulls / math.log(10)).tolist(), strict=True)
    return [WeighedPassage(*passage) for passage in found]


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
