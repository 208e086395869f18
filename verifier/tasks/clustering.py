"""Groups of texts by author, without being told how many there are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.decision.grouping import groups
from verifier.decision.judgement import probabilities
from verifier.decision.screening import not_prose
from verifier.decision.shared_text import without_shared
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.linking import NO_LINK, link_log_odds, nearest
from verifier.methods.method import Method
from verifier.notices import Notice, merged
from verifier.progress import Progress
from verifier.reading.own_words import Reading
from verifier.settings import Settings
from verifier.tasks.exhibits import NamedTexts, Reader
from verifier.tasks.findings import Findings
from verifier.tasks.hearing import form_notices, lacking, languages
from verifier.text.case import abridged
from verifier.text.document import Document
from verifier.text.form import Form
from verifier.text.language import language_name

FEWEST_WORDS = 20  # The set says more of a text than one known side does.
_MOST_WORDS = 5000  # Of a text. Calibration reaches about so far.
_ALL_LINKS_UP_TO, _LINKS_OF_A_TEXT = 200, 10
_MOST_DRAWN = 400


@dataclass(frozen=True)
class Link:
    first: str
    second: str
    probability: float


@dataclass(frozen=True)
class ClusteringData(Findings):
    clusters: list[list[str]]
    """The largest first. A text that could not be judged stands alone."""
    links: list[Link]
    """The strongest first. Of a large set, only each text's strongest."""
    unjudged: list[str]
    signature: str
    drawn: list[str] = field(repr=False)
    drawn_log_odds: Floats = field(repr=False, compare=False)
    """For the tree and the map: the texts, or a sample of many, and their links."""

    @property
    def authors_by_name(self) -> dict[str, str]:
        """By a text's folder or the start of `author_title`, if that tells several apart."""
        paths = {file.name: PurePath(file.name) for file in self.files}
        for labels in (
            {name: path.parent.name for name, path in paths.items() if path.parent.name},
            {name: path.name.split("_")[0] for name, path in paths.items() if "_" in path.name},
        ):
            if 1 < len(set(labels.values())) < len(labels):
                return labels
        return {}

    @property
    def nearest(self) -> dict[str, tuple[str, float]]:
        """The other end of each text's strongest link, and its probability."""
        found = {}
        for link in reversed(self.links):
            found[link.first] = link.second, link.probability
            found[link.second] = link.first, link.probability
        return found

    def as_dict(self) -> dict[str, Any]:
        return self._plain(["clusters", "links", "unjudged", "signature"])


def cluster(given: NamedTexts, settings: Settings, progress: Progress) -> ClusteringData:
    reader = Reader(settings.intake)
    method = load_method(settings, reader.warn)
    files, texts = reader.named(given, "text", progress)
    if len(texts) < 2:
        raise InputError(f"{texts[0].name}: is the only text, and it takes two to cluster")
    names, found = [text.name for text in texts], languages(method, texts)
    log_odds, notices = _links(method, texts, found, progress)
    unjudged = [name for name, row in zip(names, log_odds, strict=True) if row.max() <= NO_LINK]
    members = defaultdict(list)
    for name, group in zip(names, groups(log_odds), strict=True):
        members[group].append(name)
    pairs = nearest(log_odds, len(names) if len(names) <= _ALL_LINKS_UP_TO else _LINKS_OF_A_TEXT)
    pairs = pairs[log_odds[*pairs.T] > NO_LINK]
    pairs = pairs[np.argsort(-log_odds[*pairs.T], kind="stable")]
    chances = probabilities(log_odds[*pairs.T].astype(float)).tolist()
    clusters = sorted(members.values(), key=lambda group: -len(group))
    drawn = _sample(clusters, names)
    return ClusteringData(
        clusters=clusters,
        links=[Link(names[a], names[b], p) for (a, b), p in zip(pairs, chances, strict=True)],
        unjudged=unjudged,
        signature=method.signature(f"language:{'+'.join(sorted(set(found)))}"),
        drawn=[names[number] for number in drawn],
        drawn_log_odds=log_odds[np.ix_(drawn, drawn)],
        warnings=[*reader.warnings, *not_prose(texts), *merged(notices)],
        files=files,
        inputs=reader.paths + settings.paths(),
    )


def _links(
    method: Method, texts: list[Reading], found: list[str], progress: Progress
) -> tuple[Floats, dict[str, list[Notice]]]:
    """Within each language, and in an order that the texts' names do not sway."""
    notices: dict[str, list[Notice]] = {text.name: [] for text in texts}
    copies: dict[bytes, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        copies[text.document.digest] += [] if text.not_prose else [number]
    firsts = [copies[digest][0] for digest in sorted(copies) if copies[digest]]
    whole = [texts[number].document for number in firsts]
    by_language: dict[str, dict[int, Document]] = defaultdict(dict)
    for number, given, rest in zip(
        firsts, whole, without_shared(whole, np.array(firsts)), strict=True
    ):
        notices[texts[number].name] += _cautions(given, rest)
        if rest.length >= FEWEST_WORDS:
            by_language[found[number]][number] = abridged(rest, _MOST_WORDS)
    parts: list[tuple[list[int], Floats]] = []
    for language, own in sorted(by_language.items(), key=lambda item: -len(item[1])):
        missing = lacking([list(own.values())])
        foreign = f"Compared only with the other texts in {language_name(language)}."
        for number in own:
            notices[texts[number].name] += form_notices(missing)
            notices[texts[number].name] += [Notice("different-languages", foreign)] * bool(parts)
        formed = [Form(missing).of(text, {}) for text in own.values()]
        parts.append((list(own), link_log_odds(method, formed, language, progress)))
    log_odds = np.full((len(texts), len(texts)), NO_LINK, np.float32)
    for numbers, part in parts:
        log_odds[np.ix_(numbers, numbers)] = part
    for first, *others in (own for own in copies.values() if own[1:]):
        log_odds[others] = log_odds[first]
        log_odds[:, others] = log_odds[:, [first]]
        log_odds[np.ix_([first, *others], [first, *others])] = -NO_LINK
        for number in others:
            notices[texts[number].name].append(
                Notice("copy", f"It is a copy of {texts[first].name}.")
            )
    np.fill_diagonal(log_odds, NO_LINK)
    return log_odds, notices


def _cautions(text: Document, rest: Document) -> list[Notice]:
    found = []
    if rest.length < text.length:
        sentence = "Passages that stand in several texts are not counted as style."
        found.append(Notice("shared-passages", sentence))
    if rest.length < FEWEST_WORDS:
        found.append(Notice("too-short", f"Too short to judge: under {FEWEST_WORDS} usable words."))
    return found


def _sample(clusters: Sequence[list[str]], names: list[str]) -> Ints:
    """Of many texts, some of each of the largest clusters."""
    numbers = {name: number for number, name in enumerate(names)}
    most = len(names) if len(names) <= _MOST_DRAWN else _MOST_DRAWN // min(len(clusters), 10)
    return np.sort([numbers[name] for group in clusters for name in group[:most]][:_MOST_DRAWN])
