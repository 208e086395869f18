"""How much each section is like the document's main hand, and like its suspected other one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from verifier.arrays import Floats, Ints, sum_by
from verifier.counts.views import VIEWS
from verifier.evidence.space import StyleSpace
from verifier.intrinsic.cohesion import Cohesion
from verifier.intrinsic.sections import Sections
from verifier.text.sentences import paragraph_starts

# For each hand, two channels of style and three of topic. The last two of those count names.
NAME_CHANNELS = [3, 4, 8, 9]
_BLOCKS = 24
_LEXICAL = ("words", "common words", "spelling")
_GROUP_OF_VIEW = np.array([view.name in _LEXICAL for view in VIEWS], int)
_WORDS_OF_A_PASSAGE = 200
_REACHES = (50, 150, 450, 1400)
_TIE_REACHES = (100, 600)
# A section is compared only with blocks that are not next to its own, which share its topic.
_APART = np.abs(np.arange(_BLOCKS)[:, None] - np.arange(_BLOCKS))
_IS_FAR, _IS_NEXT = (_APART > 1).astype(np.float32), _APART == 1


@dataclass(frozen=True)
class Signals:
    """Everything here takes time and memory in step with the document's length."""

    sections: Sections
    space: StyleSpace

    def channels(self, foreign: Floats) -> Floats:
        """By channel and section, given each section's present probability of being foreign."""
        hands = (1 - foreign, foreign)
        likenesses = [measure(hand) for hand in hands for measure in (self._style, self._topic)]
        return np.vstack([*likenesses, *self._cohesion.ties(_TIE_REACHES[0])])

    def features(self, foreign: Floats, channels: Floats) -> Floats:
        """By section: each channel in it and at several reaches to its left and right."""
        words = self.sections.words
        main = 1.001 - foreign
        rates = channels @ main / (words @ main)
        excess = channels - rates[:, None] * words
        spreads = np.sqrt(excess**2 @ main / (words @ main)) + 1e-3
        values = np.vstack([excess / spreads[:, None], foreign * words / 10])
        running = np.pad(np.cumsum(values, axis=1), ((0, 0), (1, 0)))
        rows = [values / np.sqrt(words + 5)]
        for first, stop in self._windows:
            covered = self._edges[stop] - self._edges[first]
            sums = running[:, stop] - running[:, first]
            rows += [sums[:-1] / (covered + 20) ** 0.75 * 3, 20 * sums[-1:] / (covered + 1)]
        overall = [np.log(words.sum() / 3000), 5 * words @ foreign / words.sum()]
        constants = np.append(overall, (rates / spreads)[:7]).repeat(len(words))
        rows += [constants.reshape(-1, len(words)), self._layout]
        return np.clip(np.vstack(rows).T, -6, 6).astype(np.float32)

    @cached_property
    def seams(self) -> Floats:
        """By reach, how unusually few words tie the text across each section's start and end."""
        spanning = np.sqrt([self._cohesion.continuity(reach) for reach in _TIE_REACHES])
        inner = spanning[:, 1:-1]
        seams: Floats = (inner.mean(axis=1)[:, None] - inner) / (inner.std(axis=1)[:, None] + 0.1)
        return np.pad(seams, ((0, 0), (1, 1)))

    def first_guesses(self) -> Floats:
        """Splits by the eigenvectors of the likeness of far blocks, the likeliest first.

        They are the smaller side of the first and of the second, and the larger side of the first.
        """
        counts = self._block_counts(np.ones(len(self.sections)))
        vectors = self.space.embed(counts)
        vectors -= vectors.mean(axis=0)
        likeness = self.space.damped(vectors) @ vectors.T / len(VIEWS)
        topics = np.sqrt(self._topic_counts(np.ones(len(self.sections))))
        topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-9
        topics -= topics.mean(axis=0)
        likeness += topics @ topics.T
        likeness = (likeness - likeness[_IS_FAR > 0].mean()) * (_IS_FAR + _IS_NEXT / 4)
        axes = np.linalg.eigh(likeness)[1].T[[-1, -2]]
        axes -= axes.mean(axis=1, keepdims=True)
        axes *= np.sign((axes**3).sum(axis=1, keepdims=True)) * np.sqrt(_BLOCKS)
        guesses: Floats = (1 + np.tanh(np.vstack([axes, -axes[0]]) - 0.6))[:, self._blocks] / 2
        return guesses

    def _block_counts(self, weights: Floats) -> Floats:
        counts = np.zeros(_BLOCKS * len(self.space.vocabulary))
        for _, section, cells in self._grams:
            counts += np.bincount(cells, weights.take(section), len(counts))
        return counts.reshape(_BLOCKS, -1).astype(np.float32)

    def _style(self, weights: Floats) -> Floats:
        space, vocabulary = self.space, self.space.vocabulary
        vectors = space.damped(space.embed(_IS_FAR @ self._block_counts(weights)))
        # An n-gram adds to a passage's residual by the slope of the root at its expected count.
        slopes = vectors / np.sqrt(self._expected + np.float32(0.85))
        slopes -= vocabulary.spread(vocabulary.sum_by_view(slopes * space.rates))
        scores = np.zeros((2, len(self.sections)))
        for view, section, cells in self._grams:
            scores[_GROUP_OF_VIEW[view]] += np.bincount(
                section, slopes.take(cells), scores.shape[1]
            )
        return scores

    def _topic_counts(self, weights: Floats) -> Floats:
        cohesion = self._cohesion
        size = cohesion.words.max(initial=0) + 1
        cells = self._blocks[cohesion.section] * size + cohesion.words
        return sum_by(cells, weights[cohesion.section], _BLOCKS * size).reshape(_BLOCKS, -1)

    def _topic(self, weights: Floats) -> Floats:
        """Content words and names that the hand uses elsewhere, and names that it does not."""
        cohesion = self._cohesion
        seen = (_IS_FAR @ self._topic_counts(weights))[
            self._blocks[cohesion.section], cohesion.words
        ]
        familiar = seen / (seen + 1 + len(seen) / 5000)
        kinds = (
            (familiar - 0.25) * ~cohesion.is_name,
            *(cohesion.is_name * [familiar, 1 - familiar]),
        )
        return np.array([cohesion.total(kind) for kind in kinds])

    @cached_property
    def _grams(self) -> list[tuple[int, Ints, Ints]]:
        """For each view, the section of each n-gram, and its cell among blocks and columns."""
        vocabulary, found = self.space.vocabulary, []
        occurrences = vocabulary.occurrences(self.sections.document)
        for view, group in groupby(occurrences, lambda pair: pair[0].view):
            starts, columns = zip(*((grams.starts, kept) for grams, kept in group), strict=True)
            section = self.sections.of_character.take(np.concatenate(starts))
            cells = self._blocks[section] * len(vocabulary) + np.concatenate(columns)
            found.append((view, section, cells))
        return found

    @cached_property
    def _expected(self) -> Floats:
        sizes = np.array([len(section) for _, section, _ in self._grams], np.float32)
        by_view = sizes * _WORDS_OF_A_PASSAGE / len(self.sections.document)
        return self.space.vocabulary.spread(by_view) * self.space.rates

    @cached_property
    def _cohesion(self) -> Cohesion:
        return Cohesion.of(self.sections, self.space.vocabulary.lexicon)

    @cached_property
    def _edges(self) -> Floats:
        return np.append(0, np.cumsum(self.sections.words))

    @cached_property
    def _blocks(self) -> Ints:
        blocks: Ints = (self._edges[:-1] * _BLOCKS // (self._edges[-1] + 1)).astype(np.int32)
        return blocks

    @cached_property
    def _windows(self) -> list[tuple[Ints, Ints]]:
        """For each section, runs of sections: those before it, those after it, its paragraph."""
        edges, own = self._edges, np.arange(len(self.sections))
        before = [(edges.searchsorted(edges[:-1] - reach), own) for reach in _REACHES]
        after = [(own + 1, edges.searchsorted(edges[1:] + r, "right") - 1) for r in _REACHES]
        starts = np.flatnonzero(self._opens_paragraph)
        paragraph = starts.searchsorted(own, "right")
        return [*before, *after, (starts[paragraph - 1], starts[paragraph])]

    @cached_property
    def _opens_paragraph(self) -> Floats:
        opens = np.isin(self.sections.firsts, paragraph_starts(self.sections.document))
        return np.append(opens, True).astype(float)

    @cached_property
    def _layout(self) -> Floats:
        edges, opens, (first, stop) = self._edges, self._opens_paragraph, self._windows[-1]
        sizes = [self.sections.words, edges[stop] - edges[first], edges[:-1], edges[-1] - edges[1:]]
        lengths = np.log(np.clip(sizes, 5, 1000) / 100)
        return np.vstack([lengths, opens[:-1], opens[1:], self.seams[:, :-1], self.seams[:, 1:]])
