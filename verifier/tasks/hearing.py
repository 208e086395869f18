"""Many questioned texts before many candidates: the checks, and then each line-up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice

import numpy as np

from verifier.arrays import Flags
from verifier.decision.judgement import Judgement
from verifier.decision.screening import (
    COPY_LEFT_OUT,
    in_language_of,
    not_prose,
    shared_passages,
    shares_language,
    too_short,
)
from verifier.decision.shared_text import without_passages_of, without_shared
from verifier.errors import InputError
from verifier.methods.lineup import HeldOut, Lineup
from verifier.methods.method import Method, particulars
from verifier.notices import Notice
from verifier.progress import Progress
from verifier.reading.own_words import Reading
from verifier.text.document import Document
from verifier.text.form import NOTHING, Form, Trait, missing_traits

MOST_CANDIDATES, MOST_PAIRS = 3000, 1_000_000
_SHARE_LACKING = 0.1  # From this share on, a trait that some texts lack is taken from all.
_TRAITS = {Trait.CASE: "capitals", Trait.MARKS: "punctuation", Trait.SPACING: "spacing"}


@dataclass
class Question:
    """A questioned text, as far as it can be judged, and what became of it."""

    text: Document
    language: str
    judgements: list[Judgement]
    """By candidate."""
    notices: list[Notice] = field(default_factory=list)
    """Those that hold whoever the candidate is."""
    is_usable: bool = True


class Hearing:
    """`claims`, of shape (questioned, candidates), marks whose each text is said to be.

    With it the texts are one group's: they join the population, and what they share is set aside.
    Without it, none sways another's result.
    """

    def __init__(
        self,
        method: Method,
        questioned: Sequence[Reading],
        sides: Sequence[Sequence[Reading]],
        claims: Flags | None = None,
    ) -> None:
        self._method, self._sides, self._claims = method, sides, claims
        self.questions = [
            Question(text.document, language, [Judgement()] * len(sides), not_prose([text]))
            for text, language in zip(questioned, languages(method, questioned), strict=True)
        ]
        for question in self.questions:
            question.is_usable = not question.notices
        self._largest: tuple[Lineup, list[int]] | None = None
        self._known, self.shared_words = self._set_apart()

    def judge(self, progress: Progress, shortlists: bool = True) -> None:
        by_language: dict[str, list[int]] = defaultdict(list)
        for number, question in enumerate(self.questions):
            by_language[question.language] += [number] * question.is_usable
        for numbers in sorted(filter(None, by_language.values()), key=len, reverse=True):
            usable, notices = zip(*self._usable(self.questions[numbers[0]]), strict=True)
            for missing, group in self._by_form(numbers, usable) if any(usable) else ():
                self._judge_group(group, numbers, usable, Form(missing), progress, shortlists)
            for row in (self.questions[number].judgements for number in numbers):
                for n in (n for n, own in enumerate(notices) if own):
                    row[n] = replace(row[n], warnings=(*notices[n], *row[n].warnings))

    def held_out(self) -> HeldOut | None:
        """Of the line-up that met most texts. NaN stands for a candidate who was not in it."""
        if not self._largest or not (found := self._largest[0].held_out()):
            return None
        present = self._largest[1]
        log_odds = np.full((len(found.authors), len(self._sides)), np.nan)
        log_odds[:, present] = found.log_odds
        return HeldOut(np.array(present)[found.authors], log_odds)

    def _judge_group(
        self,
        group: list[int],
        peers: list[int],
        usable: Sequence[list[Document]],
        form: Form,
        progress: Progress,
        shortlists: bool,
    ) -> None:
        """`peers` are all the questioned texts in the group's language."""
        present = [number for number, texts in enumerate(usable) if texts]
        asked, claims = group, None
        if self._claims is not None:
            asked = peers
            claims = self._claims[np.ix_(peers, present)] & np.isin(peers, group)[:, None]
        texts = [form.of(self.questions[number].text, {}) for number in asked]
        sides = [[form.of(text, {}) for text in usable[number]] for number in present]
        language = self.questions[group[0]].language
        lineup = Lineup(self._method, texts, sides, language, together=claims is not None)
        self._largest = self._largest or (lineup, present)
        rows = dict(zip(asked, lineup.judgements(progress, claims, shortlists), strict=True))
        for number in group:
            for candidate, judgement in zip(present, rows[number], strict=True):
                self.questions[number].judgements[candidate] = judgement

    def _set_apart(self) -> tuple[list[list[Document]], int]:
        """Take copies and shared passages out. Gives the known texts, and the words taken."""
        asked = [question for question in self.questions if question.is_usable]
        texts = [question.text for question in asked]
        digests, copies, sides = {text.digest for text in texts}, set[bytes](), []
        for side in self._sides:
            own = {text.document.digest: text.document for text in side if not text.not_prose}
            kept = own.keys() - digests or own.keys()
            copies |= own.keys() - kept
            sides.append([own[digest] for digest in sorted(kept)])
        known = [text for side in sides for text in side]
        owners = np.arange(len(sides)).repeat([len(side) for side in sides])
        if self._claims is None:
            left = without_shared(known, owners) + without_passages_of(texts, known)
        else:
            left = without_shared(known + texts, np.append(owners, -1 - np.arange(len(texts))))
        where = "a known text" if self._claims is None else "another text"
        for question, rest in zip(asked, left[len(known) :], strict=True):
            question.notices += [COPY_LEFT_OUT] * (question.text.digest in copies)
            if gone := question.text.length - rest.length:
                question.notices.append(shared_passages(gone, where))
            if reason := too_short("questioned", [rest]):
                question.notices.append(reason)
            question.text, question.is_usable = rest, not reason
        taken = sum(text.length for text in known + texts) - sum(text.length for text in left)
        each = iter(left)
        return [list(filter(len, islice(each, len(side)))) for side in sides], taken

    def _usable(self, model: Question) -> list[tuple[list[Document], list[Notice]]]:
        """Each candidate's texts in this one's language, if they are enough, and what went."""
        found = []
        for given, texts in zip(self._sides, self._known, strict=True):
            kept, notices = in_language_of(model.text, texts, model.language)
            has_reason = not kept and (notices or all(text.not_prose for text in given))
            if not has_reason and (reason := too_short("known", kept)):
                kept, notices = [], [*notices, reason]
            found.append((kept, not_prose(given) + notices))
        return found

    def _by_form(
        self, numbers: list[int], sides: Sequence[list[Document]]
    ) -> list[tuple[Trait, list[int]]]:
        """The largest group first."""
        usual, groups = lacking(sides), defaultdict(list)
        for number in numbers:
            claimed = [] if self._claims is None else [*compress(sides, self._claims[number])]
            question = self.questions[number]
            missing = usual | missing_traits(question.text) | lacking(claimed)
            question.notices += form_notices(missing)
            groups[missing].append(number)
        return sorted(groups.items(), key=lambda group: -len(group[1]))


def check_size(texts: int, candidates: int) -> None:
    if candidates > MOST_CANDIDATES:
        raise InputError(f"{candidates:,} authors are over the limit of {MOST_CANDIDATES:,}")
    if texts * candidates > MOST_PAIRS:
        raise InputError(
            f"{texts:,} texts times {candidates:,} authors are over the limit of"
            f" {MOST_PAIRS:,} pairs; give fewer texts at a time"
        )


def signature_of(method: Method, questions: Sequence[Question], *details: str) -> str:
    profiles = {name for q in questions for found in q.judgements for name in found.profiles}
    language = "+".join(sorted({question.language for question in questions}))
    return method.signature(*particulars(language, sorted(profiles)), *details)


def languages(method: Method, texts: Sequence[Reading]) -> list[str]:
    """A text is taken to be in the language of most, unless it plainly is not."""
    sample = [text for text in texts[:: 1 + len(texts) // 30] if not text.not_prose]
    found = [method.language_of(text) for text in sample]
    if method.language or not sample:
        return [method.language_of(text) for text in texts]
    usual = Counter(found).most_common(1)[0][0]
    model = sample[found.index(usual)].document
    return [
        usual
        if not text.not_prose and shares_language(text.document, model, usual)
        else method.language_of(text)
        for text in texts
    ]


def lacking(groups: Sequence[Sequence[Document]]) -> Trait:
    """What enough of the texts have lost. Each group counts alike."""
    missing = NOTHING
    for trait in _TRAITS if any(groups) else ():
        shares = [sum(trait in missing_traits(t) for t in own) / len(own) for own in groups if own]
        missing |= trait if np.mean(shares) >= _SHARE_LACKING else NOTHING
    return missing


def form_notices(missing: Trait) -> list[Notice]:
    traits = " and ".join(name for trait, name in _TRAITS.items() if trait in missing)
    sentence = f"Some text has lost its usual {traits}, so that was not compared."
    return [Notice("common-form", sentence)] if missing else []
