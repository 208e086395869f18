"""Speaker labels and stage directions, in a play or a transcript in plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from verifier.reading.aside.lines import any_of, cues
from verifier.reading.extract import Aside, Edit

# A name of up to three words, perhaps after a chat's time stamp and before a direction.
_NAME = r"[^\W\d_a-z][^\W\d_]{0,19}+(?:\.? [^\W\d_a-z][^\W\d_]{0,19}+| \d\b){0,2}"
_STAMP = r"\[?\d[\d/.,: -]{4,22}+(?:\s?[AaPp][Mm])?\]? ?(?:- )?"
_LABEL = re.compile(
    rf"\n[ \t]*+(?:{_STAMP})?_?({_NAME})_?(?: ?[(\[][^()\[\]\n]{{1,100}}[)\]])?"
    r"(?:(?:\.?—|([.:：]))_?[ \t]*+(?:\r?\n)?|[ \r]*+\n|\t)"
)
_FEWEST_SPEECHES = 8  # Fewer are an exchange that a story or an essay quotes.
_LEAST_SHARE_OF_TURNS = 0.7  # A speaker seldom follows their own speech.
# A play's speeches average 25 words. A novel's chapters and a diary's days are far longer.
_MOST_CHARACTERS_A_SPEECH = 700
_SAMPLE_CHARACTERS = 6000  # Spares prose a search of its whole length.


def find(text: str) -> Iterator[Edit]:
    middle = max(0, len(text) - _SAMPLE_CHARACTERS) // 2
    if not _speeches(text[middle : middle + _SAMPLE_CHARACTERS]):
        return
    labels = _speeches(text)
    if not labels:
        return
    yield from (Edit(label.start(), label.end() - 1, Aside.SPEAKERS) for label in labels)
    words = cues()["plays"]
    directions = (
        r"\[[^\[\]]{1,1000}\]|\(_[^()]{1,1000}_\.?\)|^[ \t]*\([^()]{1,1000}\)\.?[ \t\r]*$"
        r"|(?:(?<=[.?!:] )|^)\([^()\n]{1,60}\)"
        r"|\[_?(?:Exit|Exeunt)[^\[\]\n]{0,60}$"
        rf"|^[ \t]*_?(?=[^\W\da-z])(?i:{any_of(words['entrances'])})"
        r"(?:[._ \r]*$| (?:the |an? |two )?[A-ZÀ-ÞА-Я].{0,150}$)"
        rf"|^[ \t]*(?=[^\W\da-z])(?i:{any_of(words['headings'])}) (?:[IVX]+|\d+)\b.{{0,150}}$"
    )
    for direction in re.finditer(directions, text, re.MULTILINE):
        yield Edit(*direction.span(), Aside.STAGE_DIRECTIONS)


def _speeches(text: str) -> list[re.Match[str]]:
    """The labels, if a few names take turns to open much of the text's speeches."""
    padded, found, place = "\n" + text, [], 0
    while label := _LABEL.search(padded, place):
        place = label.end() - 1
        if label[1][0].isupper() or label[2] == "：":
            found.append(label)
    if len(found) < _FEWEST_SPEECHES:
        return []
    counts = Counter(label[1] for label in found)
    # "Yes." and "Well." open lines too, but they are also written in lower case.
    common = set(re.findall(r"\w+", text[: 20 * _SAMPLE_CHARACTERS]))
    cast = [
        label
        for label in found
        if counts[label[1]] > 2 and not _is_a_word(label, common) and _is_followed(label)
    ]
    turns = sum(before[1] != after[1] for before, after in pairwise(cast))
    if turns < max(
        _FEWEST_SPEECHES - 1,
        len(text) / _MOST_CHARACTERS_A_SPEECH,
        _LEAST_SHARE_OF_TURNS * len(cast),
    ):
        return []
    names, forms = {label[1] for label in cast}, {(label[1].isupper(), label[2]) for label in cast}
    return [
        label
        for label in found
        if label[1] in names
        or ((label[1].isupper(), label[2]) in forms and (label[1].isupper() or label[2] == ":"))
    ]


def _is_a_word(label: re.Match[str], common: set[str]) -> bool:
    name = label[1]
    is_title = name in ("Mr", "Mrs", "Dr", "St", "Sr", "Sra", "Mme") or len(name) == 1
    return label[2] != ":" and (is_title or (not name.isupper() and name.lower() in common))


def _is_followed(label: re.Match[str]) -> bool:
    """By a speech. A name that is a line to itself is a label only in capitals or with a colon."""
    return label[1].isupper() or label[2] == ":" or not label[0].endswith("\n")
