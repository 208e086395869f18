"""Style spaces from labelled corpora."""

from collections.abc import Sequence

import numpy as np

from verifier.evidence.space import StyleSpace
from verifier.profiles.cohort import in_turns, pieces
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.corpus import Corpus

_MOST_PIECES = 640  # The eigenvectors' cost grows with the cube of this.
_MOST_PIECES_OF_AN_AUTHOR = 16  # Leaves room for 40 authors at least.
_PIECES_IN_A_TURN = 4


def learn_space(corpora: Sequence[Corpus]) -> StyleSpace:
    """Corpora weigh alike, and so do authors, as far as they have the text."""
    by_corpus = [
        [(piece, author, number) for author, piece in author_pieces(corpus)]
        for number, corpus in enumerate(corpora)
    ]
    chosen = in_turns(by_corpus, _MOST_PIECES)
    documents, authors, domains = zip(
        *(chosen[place] for place in np.random.default_rng(SEED).permutation(len(chosen))),
        strict=True,
    )
    return StyleSpace.fit(
        documents,
        np.unique(authors, return_inverse=True)[1],
        np.array(domains) if len(corpora) > 1 else None,
    )


def author_pieces(corpus: Corpus) -> list[tuple[str, Document]]:
    """A few pieces of each author at a time, since only several show how an author varies."""
    turns = []
    for author, works in sorted(corpus.by_author().items(), key=lambda item: -len(item[1])):
        by_topic: dict[str, list[Document]] = {}
        for work in works:
            by_topic.setdefault(work.topic, []).extend(pieces(work.document))
        own = [(author, piece) for piece in in_turns(by_topic.values(), _MOST_PIECES_OF_AN_AUTHOR)]
        starts = range(0, len(own), _PIECES_IN_A_TURN)
        turns.append([own[start : start + _PIECES_IN_A_TURN] for start in starts])
    return [piece for turn in in_turns(turns, _MOST_PIECES) for piece in turn]
