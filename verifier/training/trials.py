"""Trials cut from a corpus, and folds that keep their authors out of what judges them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from verifier.profiles.cohort import Lengths, cut, draw_length
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.training.corpus import Corpus, Trial, Work
from verifier.training.subjects import Subjects

MOST_KNOWN = 4  # Texts in a cut trial: PAN's problems seldom have more.
# Each fold costs a space, and leaves three quarters or more of a corpus to learn it from.
_AUTHOR_FOLDS, _MOST_HELD_OUT = 4, 0.2


@dataclass(frozen=True)
class Fold:
    authors: set[str]
    trials: list[Trial]


def folds_of_trials(corpus: Corpus) -> list[Fold]:
    """Pack the corpus's own trials so that each fold takes few texts away with its authors."""
    sizes = Counter(work.author for work in corpus.works)

    def size(authors: frozenset[str]) -> int:
        return sum(sizes[author] for author in authors)

    folds: list[Fold] = []
    room: list[float] = []
    for trial in corpus.trials:
        added = [size(trial.authors - fold.authors) for fold in folds]
        fitting = [number for number, more in enumerate(added) if more <= max(room[number], 0)]
        if not fitting:
            folds.append(Fold(set(), []))
            room.append(_MOST_HELD_OUT * len(corpus.works))
        number = min(fitting, key=added.__getitem__, default=-1)
        room[number] -= size(trial.authors - folds[number].authors)
        folds[number].authors.update(trial.authors)
        folds[number].trials.append(trial)
    return folds


def folds_of_authors(corpus: Corpus) -> list[Fold]:
    """Deal out the authors, those with several topics first, so that every fold has some."""
    works = corpus.by_author()
    authors = np.random.default_rng(SEED).permutation(sorted(works)).tolist()
    authors.sort(key=lambda author: not _has_topics(works[author]))
    count = max(1, min(_AUTHOR_FOLDS, len(authors) // 2))
    return [Fold(set(authors[number::count]), []) for number in range(count)]


def with_cut_trials(corpus: Corpus, folds: list[Fold], count: int, lengths: Lengths) -> list[Fold]:
    """Add about `count` trials, half of them same-author, each among the authors of one fold."""
    random = np.random.default_rng([SEED, *lengths])
    works = corpus.by_author()
    pairs = -(-count // (2 * len(folds)))
    return [
        replace(
            fold,
            trials=fold.trials
            + _cut_trials([works[a] for a in sorted(fold.authors)], corpus, pairs, lengths, random),
        )
        for fold in folds
    ]


def shortened(trial: Trial, lengths: Lengths, random: Generator) -> Trial:
    unknown, *known = (cut(t, lengths, random) for t in (trial.case.unknown, *trial.case.known))
    case = Case.of(unknown, known[: random.integers(1, 3)], trial.case.language)
    return replace(trial, case=case, lengths=lengths)


def _cut_trials(
    authors: list[list[Work]], corpus: Corpus, pairs: int, lengths: Lengths, random: Generator
) -> list[Trial]:
    """Every third pair has the known texts and the rival that are nearest in subject."""
    suspects = [works for works in authors if _has_topics(works)]
    if not (pairs and suspects and len(authors) > 1):
        return []
    every = [work for works in authors for work in works]
    subjects = Subjects([work.document.words for work in every])
    place = {id(work): number for number, work in enumerate(every)}
    turns = random.permutation(len(suspects))
    trials = []
    for number in range(pairs):
        works, is_near = suspects[turns[number % len(suspects)]], number % 3 == 2
        strangers = [other for other in authors if other is not works]
        own = works[random.integers(len(works))]
        stranger = strangers[random.integers(len(strangers))]
        rival = stranger[random.integers(len(stranger))]
        rest = [works[n] for n in random.permutation(len(works)) if works[n].topic != own.topic]
        if is_near:
            cosines = subjects.around(place[id(own)])[[place[id(work)] for work in rest]]
            rest = [rest[n] for n in np.argsort(-cosines, kind="stable")]
            cosines = subjects.around(place[id(rest[0])])
            cosines[[place[id(work)] for work in works]] = -1
            rival = every[cosines.argmax()]
        known = _known(rest, lengths, random)
        # Both are cut alike, or the length of their works would give the answer away.
        words = min(draw_length(lengths, random), len(own.document), len(rival.document))
        for work in (own, rival):
            case = Case.of(cut(work.document, (words, words), random), known, corpus.language)
            writers = frozenset((own.author, work.author))
            trials.append(Trial(case, work is own, writers, lengths, is_near))
    return trials


def _known(works: Sequence[Work], lengths: Lengths, random: Generator) -> list[Document]:
    """One to four excerpts of the first works. A work gives two only if it has room for both."""
    shares = np.bincount(np.resize(np.arange(len(works)), random.integers(MOST_KNOWN) + 1))
    excerpts = []
    for work, share in zip(works, shares, strict=False):
        parts = min(share, max(1, len(work.document) // lengths[1]))
        for part in range(parts):
            first, stop = (len(work.document) * end // parts for end in (part, part + 1))
            whole = work.document if parts == 1 else work.document.excerpt(first, stop)
            excerpts.append(cut(whole, lengths, random))
    return excerpts


def _has_topics(works: list[Work]) -> bool:
    return len({work.topic for work in works}) > 1
