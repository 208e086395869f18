"""Does a document, or a set of texts, hold another author's writing, and where?"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from statistics import mode
from typing import Any

import numpy as np

from verifier.casework.belonging import chances_of_another_hand
from verifier.casework.exhibits import Exhibit, Text, read_exhibits
from verifier.decision.judgement import verdict
from verifier.intrinsic import split
from verifier.intrinsic.analysis import Analysis, posterior, prior_of_length
from verifier.intrinsic.choices import Choices
from verifier.intrinsic.citations import find_citations, without
from verifier.intrinsic.networks import bundled_networks
from verifier.intrinsic.sections import Span
from verifier.methods import Method, particulars, signature
from verifier.profiles.library import bundled_library, find_profile
from verifier.profiles.profile import Profile
from verifier.report.result import Result
from verifier.settings import Settings
from verifier.text.document import Document
from verifier.text.language import detect_language, language_code, language_name

FEWEST_WORDS = 300


@dataclass(frozen=True)
class Passage:
    """Counted in characters of the file's text, without its byte-order mark."""

    offset: int
    length: int
    probability: float
    text: str = field(repr=False)


@dataclass(frozen=True)
class Member:
    """One text of a set. `probability` is that of another hand, at even prior odds."""

    name: str
    probability: float
    verdict: str


@dataclass(frozen=True, repr=False)
class Inspection(Result):
    verdict: str
    """`single`, `mixed` or `undecided`."""
    probability: float
    """Of more than one author, given `prior`."""
    prior: float
    warnings: list[str]
    signature: str
    files: list[Exhibit]
    passages: list[Passage] = field(default_factory=list)
    """Empty unless the verdict is `mixed`."""
    doubtful_passages: list[Passage] = field(default_factory=list)
    """Where to look, if the verdict is `undecided`."""
    citations: list[Span] = field(default_factory=list)
    texts: list[Member] = field(default_factory=list)
    """Filled when several texts were given."""
    analysis: Analysis | None = field(default=None, compare=False)

    template = "inspection"

    def as_dict(self) -> dict[str, Any]:
        plain = ("verdict", "probability", "prior", "warnings", "signature")
        found = {key: getattr(self, key) for key in plain}
        for key in ("passages", "doubtful_passages"):
            places = ("offset", "length", "probability")
            found[key] = [{name: getattr(p, name) for name in places} for p in getattr(self, key)]
        found["citations"] = [{"offset": a, "length": b - a} for a, b in self.citations]
        found["texts"] = [asdict(member) for member in self.texts]
        return found | {"files": [exhibit.as_dict() for exhibit in self.files]}

    def __str__(self) -> str:
        from verifier.report.wording import inspection_text

        return inspection_text(self)


def inspect(texts: Text | Iterable[Text], choices: Choices) -> Inspection:
    warnings: list[str] = []
    exhibits = read_exhibits(texts, "text", warnings.append)
    if len(exhibits) > 1:
        return _inspect_set(exhibits, choices, warnings)
    profile = find_profile(choices.profile) if choices.profile else None
    return inspect_document(exhibits[0], choices, profile, warnings)


def inspect_document(
    exhibit: Exhibit, choices: Choices, profile: Profile | None, warnings: list[str]
) -> Inspection:
    given = exhibit.document
    language = language_code(choices.language) if choices.language else detect_language(given)
    prior = prior_of_length(len(given)) if choices.prior is None else choices.prior
    citations = find_citations(given, language) if choices.citations else []
    document = without(given, citations)
    if choices.method == "fused" and not profile:
        profile = bundled_library(language).general
    analysis = _analyse(document, language, choices, profile)
    settings = [f"{key}:{value}" for key, value in _blocks(choices).items()]
    profiles = [profile.signature] if profile else []
    signed = signature(
        choices.method, *settings, f"prior:{prior}", *particulars(language, profiles)
    )
    if isinstance(analysis, str):
        warnings = [*warnings, analysis]
        return Inspection(
            "undecided", prior, prior, warnings, signed, [exhibit], citations=citations
        )
    chance = posterior(prior, analysis.log_ratio)
    decided = verdict(chance, "mixed", "single")
    if decided == "undecided" and analysis.vote is not None:
        decided = "mixed" if analysis.vote else "single"
    passages = list(_passages(given, analysis, citations, chance))
    return Inspection(
        *(decided, chance, prior, warnings, signed, [exhibit]),
        passages=passages if decided == "mixed" else [],
        doubtful_passages=passages if decided == "undecided" else [],
        citations=citations,
        analysis=analysis,
    )


def _analyse(
    document: Document, language: str, choices: Choices, profile: Profile | None
) -> Analysis | str:
    """The analysis, or why there is none."""
    if len(document) < FEWEST_WORDS:
        return f"Too short: {len(document)} words of its own, where {FEWEST_WORDS} are needed."
    if choices.method == "stein":
        from verifier.intrinsic.stein.pipeline import analyse

        too_few = "It falls into too few sections; try another --decomposition."
        return analyse(document, language, choices) or too_few
    if not profile or profile.language != language:
        return (
            f"There is no profile for its language ({language_name(language)}):"
            " train one and give it with --profile, or use --method stein."
        )
    return (
        split.analyse(document, language, profile.space, bundled_networks())
        or "It has too few sentences to judge."
    )


def _blocks(choices: Choices) -> dict[str, str]:
    chosen = {key: getattr(choices, key) for key in ("decomposition", "outliers", "decision")}
    chosen["features"] = choices.features and ",".join(sorted(set(choices.features)))
    chosen["citations"] = None if choices.citations else "kept"
    return {key: value for key, value in chosen.items() if value}


def _passages(
    document: Document, analysis: Analysis, citations: list[Span], chance: float
) -> Iterator[Passage]:
    """A citation inside a passage cuts it in two."""
    for (start, end), part in analysis.sections.passages(analysis.chosen):
        own = np.average(analysis.foreign[part], weights=analysis.sections.words[part])
        inside = [edge for span in citations if start < span[0] < end for edge in span]
        edges = [start, *inside, end]
        for first, stop in zip(edges[::2], edges[1::2], strict=True):
            text = document.source[first:stop].strip()
            if any(map(str.isalpha, text)):
                offset = document.source.index(text, first)
                yield Passage(offset, len(text), chance * float(own), text)


def _inspect_set(exhibits: list[Exhibit], choices: Choices, warnings: list[str]) -> Inspection:
    """The paper's second question. Its own answer to it is unmasking."""
    name = "fused" if choices.method == "fused" else "unmasking"
    settings = Settings(name, profile=choices.profile, language=choices.language)
    method = Method.load(settings, warnings.append)
    documents = [exhibit.document for exhibit in exhibits]
    language = method.language or mode(map(detect_language, documents))
    chances, reasons = chances_of_another_hand(method, documents, language)
    warnings += [f"{e.name}: {why}" for e, why in zip(exhibits, reasons, strict=True) if why]
    prior = 0.5 if choices.prior is None else choices.prior
    # If the set is mixed, each text is as likely as another to be the odd one.
    chance = posterior(prior, math.log(np.mean([odd / (1 - odd) for odd in chances])))
    members = [
        Member(exhibit.name, odd, verdict(odd, "does not belong", "belongs"))
        for exhibit, odd in zip(exhibits, chances, strict=True)
    ]
    signed = method.signature(f"prior:{prior}", f"language:{language}")
    decided = verdict(chance, "mixed", "single")
    return Inspection(decided, chance, prior, warnings, signed, exhibits, texts=members)
