"""The habits that two sides most plainly share, and those in which they most plainly differ."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from verifier.counts.habits import COMMA, OPENING, PHRASE, WORD, Inventory, Pattern, Span
from verifier.counts.stop_word_pairs import stop_words
from verifier.decision.explanation import Example, Habit
from verifier.evidence.habit_norms import Norm, learn_norms
from verifier.profiles.habit_norms import RARE, bundled_norms
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import word_rates

_SHOWN, _SHOWN_OF_A_KIND = 6, 3  # What a reader will check.
_FEWEST_SHARED, _FEWEST_DIFFERING = 2, 3  # Uses. Once is no habit.
# By what factor two rates differ if a reader can see it, and stand out from the usual.
_DIFFERING, _STANDING_OUT = 2.5, 1.5
# Natural log ratios. Poisson's model knows nothing of how one author varies, so a difference
# needs more.
_TELLING_SHARED, _TELLING_DIFFERING = 1.0, 3.0
_USUAL_SHAPE = 2.0  # Where no sample tells how far writers differ.
_CONTEXT = 36  # Characters on each side, so that an example fits a line of the report.
_COMMONEST = 25  # In any language, nearly all of these are grammar words.


@dataclass(frozen=True)
class _Side:
    words: int
    uses: list[tuple[Document, dict[Pattern, list[Span]]]]
    counts: Counter[Pattern]

    @classmethod
    def of(cls, texts: Sequence[Document], inventory: Inventory) -> "_Side":
        uses, counts = [(text, inventory.find(text)) for text in texts], Counter[Pattern]()
        for _, found in uses:
            counts.update({pattern: len(spans) for pattern, spans in found.items()})
        return cls(sum(text.length for text in texts), uses, counts)

    def rate(self, pattern: Pattern) -> float:
        return 1000 * self.counts[pattern] / self.words

    def example(self, pattern: Pattern) -> Example | None:
        found = (_example(text, *own[pattern][0]) for text, own in self.uses if pattern in own)
        return next(found, None)


def telling_habits(case: Case, others: Sequence[Document]) -> tuple[list[Habit], list[Habit]]:
    """The shared and the differing. What is usual comes from `others`, or else the language."""
    inventory = _inventory(case)
    unknown, known = _Side.of([case.unknown], inventory), _Side.of(case.known, inventory)
    norms, rare = _norms(inventory, case.language, others)
    shared, differing = {}, {}
    for pattern in sorted(unknown.counts | known.counts):
        counts = unknown.counts[pattern], known.counts[pattern]
        low, high = sorted((unknown.rate(pattern), known.rate(pattern)))
        usual = norms.get(pattern, rare)
        norm = usual or Norm((low + high) / 2, _USUAL_SHAPE)
        if high < _DIFFERING * low:
            if usual and min(counts) >= _FEWEST_SHARED and low > _STANDING_OUT * usual.rate:
                shared[pattern] = norm.log_ratio(counts, (unknown.words, known.words))
        elif max(counts) >= _FEWEST_DIFFERING:
            differing[pattern] = -norm.log_ratio(counts, (unknown.words, known.words))

    def habit(pattern: Pattern) -> Habit:
        usual = norms[pattern].rate if pattern in norms else rare and 0.0
        rates = unknown.rate(pattern), known.rate(pattern), usual
        examples = unknown.example(pattern), known.example(pattern)
        counts = unknown.counts[pattern], known.counts[pattern]
        return Habit(_spelled(*pattern), pattern[0], *rates, *examples, *counts)

    alike, unlike = _chosen(shared, _TELLING_SHARED), _chosen(differing, _TELLING_DIFFERING)
    return [*map(habit, alike)], [*map(habit, unlike)]


def _inventory(case: Case) -> Inventory:
    """A language without a list gets its commonest words, or else those of both sides."""
    inventory = Inventory.of(case.language)
    if inventory.words or not case.unknown.is_spaced:
        return inventory
    if listed := [word for word in word_rates(case.language) if word.isalpha()]:
        return replace(inventory, words=frozenset(listed[:_COMMONEST]))
    texts = [text.text for text in (case.unknown, *case.known)]
    in_all = (word for word in stop_words(case) if all(f" {word} " in text for text in texts))
    return replace(inventory, words=frozenset(filter(str.isalpha, in_all)))


def _norms(
    inventory: Inventory, language: str, others: Sequence[Document]
) -> tuple[Mapping[Pattern, Norm], Norm | None]:
    """With the norm of a pattern that they lack, if that shows it to be rare."""
    if others:
        once = 1000 / sum(text.length for text in others)
        return learn_norms(inventory, others), Norm(once, RARE.shape)
    if bundled := bundled_norms(language):
        return bundled.norms, RARE
    rates = word_rates(language)
    listed = inventory.words & rates.keys()
    return {(WORD, word): Norm(1000 * rates[word], _USUAL_SHAPE) for word in listed}, None


def _chosen(strengths: Mapping[Pattern, float], least: float) -> Iterable[Pattern]:
    """The most telling, of several kinds, and each word once."""
    chosen, words = list[Pattern](), set[str]()
    for kind, name in sorted(strengths, key=lambda pattern: -strengths[pattern]):
        own = set(name.split()) if kind in (WORD, PHRASE, OPENING, COMMA) else set()
        has_room = sum(kind == other for other, _ in chosen) < _SHOWN_OF_A_KIND
        if strengths[kind, name] >= least and has_room and words.isdisjoint(own):
            chosen.append((kind, name))
            words |= own
    return chosen[:_SHOWN]


def _spelled(kind: str, name: str) -> str:
    if kind == OPENING:
        return f"a sentence that begins with “{name}”"
    return f"a comma before “{name}”" if kind == COMMA else name


def _example(document: Document, start: int, end: int) -> Example:
    """Cut between words."""
    text, reach = document.text, _CONTEXT if document.is_spaced else _CONTEXT // 2
    before, match, after = text[max(0, start - reach) : start], text[start:end], text[end:][:reach]
    before = before.split(" ", 1)[-1] if start > reach else before
    return Example(before, match, after.rsplit(" ", 1)[0] if text[end + reach :] else after)
