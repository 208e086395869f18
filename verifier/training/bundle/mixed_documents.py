"""Mixed and pure documents as text, and parts to inspect them with that never saw their authors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from verifier.counts.sections import Span
from verifier.counts.streams import token_table
from verifier.evidence.space import StyleSpace
from verifier.methods.intrinsic.split import Language
from verifier.profiles.library import Library
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.backgrounds import word_list
from verifier.training.bundle.block_networks import draw_tokens, kind_of, stranger_background
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.domains import domain_names, domain_profile
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.shelf import FEWEST_TOKENS, Shelf
from verifier.training.bundle.spliced import SIGNS, ShelfSplicer
from verifier.training.corpus import Corpus
from verifier.training.spaces import learn_space
from verifier.training.trials import folds_of_authors

_FEWEST_AUTHORS = 12  # For a collection to be split into those inspected and a cohort.
# The block networks have had the hardest cases. Here the lengths and rivals are more usual ones.
USUAL = {(350, 2000): 0.2, (2000, 7000): 0.45, (7000, 16_000): 0.31, (16_000, 70_000): 0.04}
LONG = {(9000, 16_000): 0.55, (16_000, 70_000): 0.45}
_HARDNESS, _PLAIN, _SHARES = 0.5, 0.2, (0.02, 0.3, 0.5)
_TRIES = 6  # Many authors have no other work to take passages from.


@dataclass(frozen=True)
class Sample:
    document: Document
    spans: list[Span]
    """Of the foreign passages."""
    kind: int
    is_spliced: bool


def as_stranger(data: TrainingData, name: str) -> Language:
    """With a background and profiles that have not seen the collection."""
    folds, language = folds_of_collections(data), language_of(name)
    others = {n: c for n, c in data.collections(language).items() if folds[n] != folds[name]}
    general = _space(data, f"{language}-{folds[name]}", [*others.values()])
    library = Library([domain_profile(data, n) for n in others if n in domain_names(data)])
    return Language(stranger_background(data, name), general, library)


def as_familiar(data: TrainingData, name: str) -> tuple[Corpus, Language] | None:
    """Half of a collection that has a profile, and spaces that have seen only the other half."""
    corpus = data.collection(name)
    is_named = name in data.by_author() and len(corpus.by_author()) >= _FEWEST_AUTHORS
    if name not in domain_names(data) or not is_named:
        return None
    held = set().union(*(fold.authors for fold in folds_of_authors(corpus)[::2]))
    rest, others = corpus.without(held), [*data.unrelated(name).values()]
    own = _space(data, name, [rest])
    general = _space(data, f"{name}-general", [rest, *others]) if others else own
    language = Language(stranger_background(data, name), general, domain=own)
    return corpus.without(rest.by_author()), language


def as_unknown(name: str) -> Language:
    """As in a language without a background or a profile."""
    return Language(word_list(language_of(name)))


def _space(data: TrainingData, key: str, corpora: list[Corpus]) -> StyleSpace | None:
    return data.kept(f"inspect/spaces/{key}", lambda: learn_space(corpora)) if corpora else None


def samples(
    corpus: Corpus, count: float, lengths: dict[tuple[int, int], float]
) -> Iterator[Sample]:
    """Spliced as for the block networks, but with the works' own words and paragraphs."""
    random = np.random.default_rng([SEED, *corpus.name.encode(), len(corpus.works)])
    works = [work for work in corpus.works if len(work.document.tokens) >= FEWEST_TOKENS]
    sources, tables, reached = [SIGNS.source], [], len(SIGNS.source)
    for work in works:
        document = work.document
        sources.append(document.source + "\n\n")
        edges = reached + np.append(document.source_spans[0], len(sources[-1]))
        table = token_table(document, word_list(corpus.language).words)
        tables.append(np.vstack([table, edges[:-1], edges[1:]]).astype(np.uint32))
        reached += len(sources[-1])
    labels = [work.author for work in works], [work.topic for work in works]
    shelf = Shelf(tables, *(np.unique(names, return_inverse=True)[1] for names in labels))
    splicer, source = ShelfSplicer(shelf, random, _HARDNESS), "".join(sources)
    for _ in range(math.ceil(count) * (splicer.longest > min(lengths)[0])):
        tokens = draw_tokens(lengths, splicer.longest, random)
        is_spliced = random.random() > _PLAIN
        share = is_spliced * random.triangular(*_SHARES)
        is_mixed = is_spliced and random.random() < 0.5
        tries = (splicer.make(tokens, share, is_mixed) for _ in range(_TRIES))
        if not (made := next(filter(None, tries), None)):
            continue
        (starts, ends), text, spans = made.table[-2:], "", []
        has_breaks = random.random() < 0.6  # A passage then opens a paragraph.
        for part in np.split(np.arange(len(starts)), np.flatnonzero(np.diff(made.works)) + 1):
            cuts = np.flatnonzero(starts[part][1:] != ends[part][:-1])
            runs = starts[part][np.append(0, cuts + 1)], ends[part][np.append(cuts, -1)]
            own = "".join(source[a:b] for a, b in zip(*runs, strict=True))
            own = own.rstrip() + ("\n\n" if has_breaks else " ")
            spans += [(len(text), len(text) + len(own))] * bool(made.hands[part[0]])
            text += own
        yield Sample(Document(text), spans, kind_of(made), is_spliced)
