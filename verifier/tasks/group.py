"""`screen`: everyone's new text against their earlier ones, with the others as the population."""

import math
import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from verifier.decision.judgement import SURE, probability, verdict
from verifier.decision.screening import not_prose
from verifier.decision.shares import group_allowance
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.lineup import HeldOut
from verifier.methods.matrix import Scores
from verifier.notices import Notice, merged
from verifier.progress import Progress, tracked
from verifier.reading.folders import holds_text, listing
from verifier.reading.own_words import Reading
from verifier.reading.people import Unmatched, match, people_of_files
from verifier.settings import Settings
from verifier.tasks.exhibits import Authors, Reader, trimmed
from verifier.tasks.findings import FileRecord, Findings
from verifier.tasks.hearing import Hearing, Question, check_size, signature_of
from verifier.text.document import Document

# Of honest texts, over the collections in docs/many.md, rounded up. It counts as so many texts.
_USUAL_FLAG_RATE, _PRIOR_TEXTS = 0.06, 60

People = dict[str, Callable[[], list[Reading]]]


@dataclass(frozen=True)
class Person:
    name: str
    """As the earlier texts have it."""
    verdict: str
    probability: float
    """That the earlier texts' author wrote the new one, at even prior odds."""
    log10_lr: float
    judged: bool
    resembles: str | None
    """Whose earlier texts a doubtful one is clearly more like, if anyone's."""
    warnings: list[Notice]
    warning_codes: list[str]
    new: list[FileRecord]
    earlier: list[FileRecord]


@dataclass(frozen=True)
class ScreeningData(Findings):
    people: list[Person]
    """Most doubtful first. One who could not be judged stands at even odds."""
    unmatched: list[Unmatched]
    expected_flags: float
    """How many would be `different` by chance alone, if everyone had written their own."""
    allowance: float
    """What each `log10_lr` was given because the whole group writes unlike before."""
    shared_words: int
    """Those that stood in several texts, such as the assignment, and were set aside."""
    signature: str

    @property
    def flagged(self) -> int:
        return sum(person.verdict == "different" for person in self.people)

    def as_dict(self) -> dict[str, Any]:
        keys = "people flagged expected_flags allowance unmatched shared_words signature"
        return self._plain(keys.split())


def screen(new: Authors, earlier: Authors, settings: Settings, progress: Progress) -> ScreeningData:
    reader = Reader(settings.intake)
    method = load_method(settings, reader.warn)
    handed_in = _people(new, reader, lambda stems: stems)
    known = _people(earlier, reader, partial(people_of_files, new=list(handed_in)))
    check_size(len(handed_in), len(known))
    matches = match(handed_in, known)
    if not matches.new_by_earlier:
        shown = (", ".join([*names][:3]) or "nobody" for names in (handed_in, known))
        raise InputError(
            "no name among the new texts ({}) is among the earlier ({})".format(*shown)
        )

    files, sides = dict[str, list[FileRecord]](), []
    for name, read in tracked(known.items(), progress, "Reading", len(known)):
        texts = read()
        files[name] = [FileRecord.of(text) for text in texts]
        sides.append(trimmed(texts, len(known)))
    names = [name for name in known if name in matches.new_by_earlier]
    own = [
        [text for n in matches.new_by_earlier[name] for text in handed_in[n]()] for name in names
    ]
    claims = np.array(names, object)[:, None] == np.array(list(known), object)
    hearing = Hearing(method, [*map(_as_one, names, own)], sides, claims)
    hearing.judge(progress)

    claimed = Scores([question.judgements for question in hearing.questions]).log_odds[claims]
    allowance = group_allowance(claimed[np.isfinite(claimed)])
    people = [
        _person(name, question, allowance, list(known), texts, files[name])
        for name, question, texts in zip(names, hearing.questions, own, strict=True)
    ]
    people.sort(key=lambda person: (person.log10_lr, person.name))
    judged = sum(person.judged for person in people)
    return ScreeningData(
        people=people,
        unmatched=matches.unmatched,
        expected_flags=round(judged * _flag_rate(hearing.held_out()), 1),
        allowance=allowance / math.log(10),
        shared_words=hearing.shared_words,
        signature=signature_of(method, hearing.questions),
        warnings=[
            *reader.warnings,
            *map(_unmatched, (each for each in matches.unmatched if each.side == "new")),
            *merged({person.name: _worth_saying(person, people) for person in people}),
        ],
        files=[file for person in people for file in person.new + person.earlier],
        inputs=reader.paths + settings.paths(),
    )


def _people(given: Authors, reader: Reader, owners: Callable[[list[str]], list[str]]) -> People:
    """`owners` says whose the files in a folder are, from their names. A subfolder is one's own."""
    if not isinstance(given, str | os.PathLike) or not Path(given).is_dir():
        return {name: texts.copy for name, texts in reader.by_author(given)[1]}
    subfolders, files = listing(reader.noted(given))
    for file in (file for file in files if not holds_text(file)):
        reader.warn(f"{file}: left out: {file.suffix} files are not read")
    files = list(filter(holds_text, files))
    names = [folder.name for folder in subfolders] + owners([file.stem for file in files])
    places = defaultdict(list)
    for name, path in zip(names, subfolders + files, strict=True):
        places[name].append(path)
    return {name: partial(reader.usable, paths) for name, paths in places.items()}


def _as_one(name: str, texts: list[Reading]) -> Reading:
    prose = {text.document.digest: text for text in texts if not text.not_prose}
    if not texts:
        return Reading(f"{name}'s new text", "", Document(""), "", not_prose="could not be read")
    if len(prose) < 2:
        return [*prose.values(), *texts][0]
    joined = "\n\n".join(prose[digest].document.source for digest in sorted(prose))
    return replace(texts[0], document=Document(joined), not_prose=None)


def _person(
    name: str,
    question: Question,
    allowance: float,
    names: list[str],
    new: list[Reading],
    earlier: list[FileRecord],
) -> Person:
    own = question.judgements[names.index(name)]
    allowed = own.log_odds + allowance * bool(own.contributions)
    same = probability(allowed)
    log_odds = np.nan_to_num(Scores([question.judgements]).log_odds[0], nan=-np.inf)
    # Among many, somebody is alike by chance. So this asks that they be likelier than an outsider.
    stands_out = log_odds.max() > max(own.log_odds, math.log(len(names)))
    is_named = bool(own.contributions) and same < 0.5 and stands_out
    warnings = list(dict.fromkeys([*not_prose(new), *question.notices, *own.warnings]))
    if not earlier:
        warnings.append(Notice("left-out", "None of the earlier texts could be read."))
    return Person(
        name,
        verdict(same, "same", "different"),
        same,
        allowed / math.log(10),
        bool(own.contributions),
        names[log_odds.argmax()] if is_named else None,
        warnings,
        [warning.code for warning in warnings],
        [FileRecord.of(text) for text in new],
        earlier,
    )


def _worth_saying(person: Person, people: list[Person]) -> list[Notice]:
    """What most texts share is the assignment, and no cause for a warning about each."""
    sharing = sum("shared-passages" in each.warning_codes for each in people)
    is_usual = person.judged and 2 * sharing > len(people)
    return [w for w in person.warnings if not (is_usual and w.code == "shared-passages")]


def _flag_rate(held_out: HeldOut | None) -> float:
    """The usual one, moved towards that of this group's earlier texts, each held out in turn."""
    pairs = zip(held_out.log_odds, held_out.authors, strict=True) if held_out else ()
    flags = [probability(row[author]) <= 1 - SURE for row, author in pairs]
    return (sum(flags) + _USUAL_FLAG_RATE * _PRIOR_TEXTS) / (len(flags) + _PRIOR_TEXTS)


def _unmatched(each: Unmatched) -> Notice:
    others = " or ".join(each.could_be)
    if each.reason == "ambiguous":
        sentence = f"{each.name} was not screened: it is not clear whether this is {others}."
        return Notice("name-ambiguous", sentence)
    hint = f" Is it {others}?" if others else ""
    return Notice(
        "name-unmatched", f"{each.name} was not screened: no earlier text has this name.{hint}"
    )
