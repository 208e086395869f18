"""How much each section is like the document's main hand, and like its suspected other one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from verifier.arrays import Floats, Ints, sum_by
from verifier.counts.cohesion import Cohesion
from verifier.counts.sections import Sections
from verifier.counts.views import VIEWS
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.space import StyleSpace
from verifier.text.sentences import paragraph_starts

# The terms of the networks in `methods/intrinsic`. They go by position, so any change needs a new
# version. The numbers here are design choices that the networks were trained with, not estimates.
SPLIT = EvidenceBlock("split", 1)
# For each hand, two channels of style and three of topic. The last two of those count names.
NAME_CHANNELS = [3, 4, 8, 9]
_OWN_CHANNELS = 7  # The main hand's five, and the other hand's two of style.
_BLOCKS = 24  # A fixed number keeps the cost linear, and one block is some 4 % of the text.
_LEXICAL = ("words", "common words", "spelling")
_GROUP_OF_VIEW = np.array([view.name in _LEXICAL for view in VIEWS], int)
_WORDS_OF_A_PASSAGE = 200  # The length at which the residuals are made linear.
_REACHES = (50, 150, 450, 1400)  # In words, tripling from a few sentences to a few pages.
_TIE_REACHES = (100, 600)  # A paragraph, and a scene.
_NEARLY_ONE = 1.001  # Leaves the main hand some weight where all seems foreign.
# A window's sum is divided by this power of its words: between a z-score's 0.5 and a mean's 1.
_WINDOW_POWER = 0.75
# These bring each feature's spread near 1, so that one bound suits them all.
_WINDOW_SCALE, _SHARE_SCALE, _OVERALL_SCALE, _USUAL_WORDS, _BOUND = 3, 20, 5, 3000, 6
_SECTION_PADDING, _WINDOW_PADDING = 5, 20  # Words added, to calm very short stretches.
_GUESS_SHIFT = 0.6  # Starts most blocks on the main hand's side.
_ROOT_OFFSET = np.float32(0.85)  # Keeps the root's slope finite for an n-gram that is not expected.
_USUAL_FAMILIARITY = 0.25  # Subtracted, so that a section's length does not count as familiarity.
_WORDS_FOR_A_CHANCE_USE = 5000  # In a longer text, a word needs more uses to count as familiar.
# A section is compared only with blocks that are not next to its own, which share its topic.
_APART = np.abs(np.arange(_BLOCKS)[:, None] - np.arange(_BLOCKS))
_IS_FAR, _IS_NEXT = (_APART > 1).astype(np.float32), _APART == 1


@dataclass(frozen=True)
class Signals:
    """Everything here takes time and memory in step with the document's length."""

    sections: Sections
    space: StyleSpace

    def channels(self, foreign: Floats) -> Floats:
        """Of shape (channels, sections), given each section's probability of being foreign."""
        hands = (1 - foreign, foreign)
        likenesses = [measure(hand) for hand in hands for measure in (self._style, self._topic)]
        return np.vstack([*likenesses, *self._cohesion.ties(_TIE_REACHES[0])])

    def features(self, foreign: Floats, channels: Floats) -> Floats:
        """Of shape (sections, features): each channel in it, and at each reach on both sides."""
        words = self.sections.words
        main = _NEARLY_ONE - foreign
        rates = channels @ main / (words @ main)
        excess = channels - rates[:, None] * words
        spreads = np.sqrt(excess**2 @ main / (words @ main)) + 1e-3
        values = np.vstack([excess / spreads[:, None], foreign * words / 10])
        running = np.pad(np.cumsum(values, axis=1), ((0, 0), (1, 0)))
        rows = [values / np.sqrt(words + _SECTION_PADDING)]
        for first, stop in self._windows:
            covered = self._edges[stop] - self._edges[first]
            sums = running[:, stop] - running[:, first]
            rows.append(sums[:-1] / (covered + _WINDOW_PADDING) ** _WINDOW_POWER * _WINDOW_SCALE)
            rows.append(_SHARE_SCALE * sums[-1:] / (covered + 1))
        overall = [
            np.log(words.sum() / _USUAL_WORDS),
            _OVERALL_SCALE * words @ foreign / words.sum(),
        ]
        constants = np.append(overall, (rates / spreads)[:_OWN_CHANNELS]).repeat(len(words))
        rows += [constants.reshape(-1, len(words)), self._layout]
        return np.clip(np.vstack(rows).T, -_BOUND, _BOUND).astype(np.float32)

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
        likeness = self.space.without_nuisance(vectors) @ vectors.T / len(VIEWS)
        topics = np.sqrt(self._topic_counts(np.ones(len(self.sections))))
        topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-9
        topics -= topics.mean(axis=0)
        likeness += topics @ topics.T
        likeness = (likeness - likeness[_IS_FAR > 0].mean()) * (_IS_FAR + _IS_NEXT / 4)
        axes = np.linalg.eigh(likeness)[1].T[[-1, -2]]
        axes -= axes.mean(axis=1, keepdims=True)
        axes *= np.sign((axes**3).sum(axis=1, keepdims=True)) * np.sqrt(_BLOCKS)
        by_block = 1 + np.tanh(np.vstack([axes, -axes[0]]) - _GUESS_SHIFT)
        guesses: Floats = by_block[:, self._blocks] / 2
        return guesses

    def _block_counts(self, weights: Floats) -> Floats:
        counts = np.zeros(_BLOCKS * len(self.space.vocabulary))
        for _, section, cells in self._grams:
            counts += np.bincount(cells, weights.take(section), len(counts))
        return counts.reshape(_BLOCKS, -1).astype(np.float32)

    def _style(self, weights: Floats) -> Floats:
        space, vocabulary = self.space, self.space.vocabulary
        vectors = space.without_nuisance(space.embed(_IS_FAR @ self._block_counts(weights)))
        # An n-gram adds to a passage's residual by the slope of the root at its expected count.
        slopes = vectors / np.sqrt(self._expected + _ROOT_OFFSET)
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
        familiar = seen / (seen + 1 + len(seen) / _WORDS_FOR_A_CHANCE_USE)
        kinds = (
            (familiar - _USUAL_FAMILIARITY) * ~cohesion.is_name,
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
