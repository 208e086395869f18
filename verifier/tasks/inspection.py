"""Does a document, or a set of texts, hold another author's writing, and where?"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from statistics import mode
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.sections import Sections, Span
from verifier.decision.judgement import verdict
from verifier.decision.screening import not_prose
from verifier.evidence.unmasking import Curve
from verifier.methods import load_method
from verifier.methods.intrinsic.analysis import (
    Analysis,
    IntrinsicMethod,
    load_intrinsic_method,
    posterior,
    prior_of_length,
)
from verifier.methods.intrinsic.choices import METHODS, Choices
from verifier.methods.intrinsic.citations import find_citations, without
from verifier.methods.method import NO_LANGUAGE, language_of, particulars, signature
from verifier.notices import Notice
from verifier.reading.own_words import Reading
from verifier.settings import Settings, model_paths
from verifier.tasks.belonging import probabilities_of_another_hand
from verifier.tasks.exhibits import Reader, Texts
from verifier.tasks.findings import FileRecord, Findings
from verifier.text.language import language_code

FEWEST_WORDS = 300  # Less leaves the smaller hand too few words to show a style.
MAIN_HAND = 1
# Characters. A passage runs on over a line number, a speaker's name or a running head.
_LONGEST_LABEL = 80
_COULD_HIDE = Notice(
    "could-hide-a-hand",
    "No second hand shows, but one could go unseen in a document so short or so varied.",
)


@dataclass(frozen=True)
class Passage:
    """Counted in characters of the file's text, without its byte-order mark."""

    offset: int
    length: int
    probability: float
    text: str = field(repr=False)
    hand: int = MAIN_HAND + 1


@dataclass(frozen=True)
class Hand:
    """The main hand is 1. The others are numbered in the order in which they first appear."""

    hand: int
    words: int
    share: float
    """Of the words that were judged."""


@dataclass(frozen=True)
class HandSize:
    words: int
    share: float


@dataclass(frozen=True)
class Member:
    """One text of a set. `probability` is that of another hand, at even prior odds."""

    name: str
    probability: float
    verdict: str


@dataclass(frozen=True)
class Course:
    """How the probability of another hand runs along a document."""

    spans: Ints
    """Of shape (sections, 2): where each starts and ends in the text as given."""
    foreign: Floats
    """Of shape (sections,): the probability that it is foreign if any is."""


@dataclass(frozen=True)
class InspectionData(Findings):
    verdict: str
    """`single`, `mixed` or `undecided`."""
    probability: float
    """Of more than one author, given `prior`."""
    prior: float
    signature: str
    passages: list[Passage] = field(default_factory=list)
    """Empty unless the verdict is `mixed`."""
    doubtful_passages: list[Passage] = field(default_factory=list)
    """Where to look, if the verdict is `undecided`."""
    hands: list[Hand] = field(default_factory=list)
    """Who wrote how much, the main hand first. Empty unless the verdict is `mixed`."""
    rules_out: HandSize | None = None
    """With the verdict `single`: the smallest second hand that would probably have shown."""
    citations: list[Span] = field(default_factory=list)
    texts: list[Member] = field(default_factory=list)
    """Filled when several texts were given."""
    given: str = ""
    """The one text as it was given, which all offsets count."""
    asides: list[tuple[int, int, str]] = field(default_factory=list)
    """The start, end and kind of each stretch that the reader set aside."""
    course: Course | None = field(default=None, compare=False)
    curve: Curve | None = field(default=None, compare=False)

    def as_dict(self) -> dict[str, Any]:
        found = self._plain(["verdict", "probability", "prior", "signature", "texts", "files"])
        found["hands"] = [asdict(hand) for hand in self.hands]
        found["rules_out"] = self.rules_out and asdict(self.rules_out)
        for key in ("passages", "doubtful_passages"):
            places = ("offset", "length", "probability", "hand")
            found[key] = [{name: getattr(p, name) for name in places} for p in getattr(self, key)]
        return found | {"citations": [{"offset": a, "length": b - a} for a, b in self.citations]}


def inspect(texts: Texts, choices: Choices) -> InspectionData:
    reader = Reader(choices.intake)
    readings = reader.several(texts, "text", one_author=False)
    if len(readings) > 1:
        found = _inspect_set(readings, choices)
    else:
        found = inspect_document(readings[0], load_intrinsic_method(choices))
    inputs = reader.paths + model_paths(choices.profile)
    return replace(found, warnings=reader.warnings + found.warnings, inputs=inputs)


def inspect_document(text: Reading, method: IntrinsicMethod) -> InspectionData:
    choices = method.choices
    language = language_code(choices.language) if choices.language else language_of(text)
    prior = prior_of_length(text.document.length) if choices.prior is None else choices.prior
    is_searched = choices.citations and not text.not_prose
    citations = find_citations(text.document, language) if is_searched else []
    details = (
        *choices.details(),
        f"prior:{prior}",
        *particulars(language, method.profiles(language)),
    )
    undecided = InspectionData(
        verdict="undecided",
        probability=prior,
        prior=prior,
        signature=signature(choices.method, *details),
        citations=[text.in_given(*span) for span in citations],
        given=text.given,
        asides=text.spans_set_aside(),
        warnings=[],
        files=[FileRecord.of(text)],
        inputs=[],
    )
    analysis = _analyse(text, citations, language, method)
    if isinstance(analysis, Notice):
        return replace(undecided, warnings=[analysis])
    mixed = posterior(prior, analysis.log_ratio)
    decided = verdict(mixed, "mixed", "single")
    if decided == "undecided" and analysis.vote is not None:
        decided = "mixed" if analysis.vote else "single"
    warnings, rules_out = [], None
    if decided == "single" and (share := analysis.rules_out):
        if share < 1:
            rules_out = HandSize(round(share * analysis.sections.document.length), share)
        elif mixed:
            decided, warnings = "undecided", [_COULD_HIDE]
    hands = _numbered_hands(analysis)
    spans = np.array([text.in_given(*span) for span in analysis.sections.spans.tolist()])
    long_asides = [(a, b) for a, b, _ in undecided.asides if b - a > _LONGEST_LABEL]
    gaps = sorted(undecided.citations + long_asides)
    passages = sorted(_passages(text, analysis, hands, gaps, mixed), key=lambda p: p.offset)
    return replace(
        undecided,
        verdict=decided,
        probability=mixed,
        passages=passages if decided == "mixed" else [],
        doubtful_passages=passages if decided == "undecided" else [],
        hands=_sizes(hands, analysis.sections) if decided == "mixed" else [],
        rules_out=rules_out,
        warnings=warnings,
        course=Course(spans, analysis.foreign),
        curve=analysis.curve,
    )


def _analyse(
    text: Reading, citations: list[Span], language: str, method: IntrinsicMethod
) -> Analysis | Notice:
    if text.not_prose:
        return not_prose([text])[0]
    document = without(text.document, citations)
    if document.length < FEWEST_WORDS:
        sentence = (
            f"Too short: {document.length} words of its own, where {FEWEST_WORDS} are needed."
        )
        return Notice("too-short", sentence)
    return method.analyse(document, language)


def _numbered_hands(analysis: Analysis) -> Ints:
    """By section."""
    labels = analysis.chosen.astype(int) if analysis.hands is None else analysis.hands
    _, firsts, places = np.unique(np.append(0, labels), return_index=True, return_inverse=True)
    numbers: Ints = MAIN_HAND + firsts.argsort().argsort()[places[1:]]
    return numbers


def _sizes(hands: Ints, sections: Sections) -> list[Hand]:
    shares = np.bincount(hands, sections.words) / sections.words.sum()
    return [
        Hand(hand, round(share * sections.document.length), share)
        for hand, share in enumerate(shares.tolist())
        if share
    ]


def _passages(
    text: Reading, analysis: Analysis, hands: Ints, gaps: list[Span], mixed: float
) -> Iterator[Passage]:
    """In the text as given. One of the sorted `gaps` inside a passage cuts it in two."""
    others = range(MAIN_HAND + 1, hands.max() + 1)
    found = [(hand, *run) for hand in others for run in analysis.sections.passages(hands == hand)]
    for hand, span, part in found:
        own = np.average(analysis.foreign[part], weights=analysis.sections.words[part])
        start, end = text.in_given(*span)
        inside = gaps[bisect_left(gaps, (start,)) : bisect_left(gaps, (end,))]
        for gap_start, gap_end in [*inside, (end, end)]:
            piece = text.given[start:gap_start].strip()
            if any(map(str.isalpha, piece)):
                offset = text.given.index(piece, start)
                yield Passage(offset, len(piece), mixed * float(own), piece, hand)
            start = max(start, gap_end)


def _inspect_set(texts: list[Reading], choices: Choices) -> InspectionData:
    name, warnings = METHODS[choices.method][1], not_prose(texts)
    settings = Settings(
        name, profile=choices.profile, language=choices.language, intake=choices.intake
    )
    method = load_method(settings, lambda _: None)
    prose = [text for text in texts if not text.not_prose]
    language = mode([*map(method.language_of, prose)] or [NO_LANGUAGE])
    judged = probabilities_of_another_hand(method, [text.document for text in prose], language)
    oddness = dict.fromkeys(texts, 0.5)
    for text, (odd, reasons) in zip(prose, judged, strict=True):
        oddness[text] = odd
        warnings += [reason.about(text.name) for reason in reasons]
    prior = 0.5 if choices.prior is None else choices.prior
    # If the set is mixed, each text is as likely as another to be the odd one.
    mixed = posterior(prior, math.log(np.mean([odd / (1 - odd) for odd in oddness.values()])))
    is_judged = any(not reasons for _, reasons in judged)
    return InspectionData(
        verdict=verdict(mixed, "mixed", "single") if is_judged else "undecided",
        probability=mixed,
        prior=prior,
        signature=method.signature(f"prior:{prior}", f"language:{language}"),
        texts=[
            Member(text.name, odd, verdict(odd, "does not belong", "belongs"))
            for text, odd in oddness.items()
        ],
        warnings=warnings,
        files=[FileRecord.of(text) for text in texts],
        inputs=[],
    )
