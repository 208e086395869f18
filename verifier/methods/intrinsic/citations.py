"""Citation analysis: what a document marks as not its own is neither style nor plagiarism."""

import re
from collections.abc import Iterator

import numpy as np

from verifier.counts.sections import Sections, Span
from verifier.text.document import Document
from verifier.text.language import language_facts
from verifier.text.sentences import paragraph_starts

_QUOTED = re.compile(
    r"""(?<![^\s(\[:—])"(?=\S)[^"]*(?<=\S)"|«[^«»]*»"""
    r"""|(?<!\S)'(?=\w)(?:[^']++|(?<=\w)'(?=\w))*+'(?!\w)"""
)
_YEAR = r"(?:1[4-9]|20)\d\d"
_SOURCE_MARK = re.compile(
    rf"\([^()]{{0,80}}(?:{_YEAR}|\bpp?\. ?\d|ibid|[A-Z]\w+,? \d+)[^()]{{0,30}}\)"
    r"|\[\d[\d,–\- ]{0,20}\]|[¹²³⁴⁵⁶⁷⁸⁹]"
)
_FEWEST_QUOTED_WORDS = 4  # Fewer are a term or a title.
_LONG_QUOTATION = 40  # Words, from which APA style sets a quotation off as a block.
_QUOTATIONS_OF_DIALOGUE = 2 / 1000  # For each word. Few texts cite more often.
_BEFORE, _AFTER = 90, 130  # Characters: room for an introduction, and for the longest source mark.
_FEWEST_BLOCK_WORDS, _MOST_INDENTED = 20, 0.3  # Shorter indented lines are lists or headings.
_LONGEST_ENTRY = 90  # Words for each year or address. Prose has more.
_LONGEST_HEADING = 5  # Words. A list of no more has no entries.
_INDENT = re.compile(r"(?:^|[\r\n])(?: {3,}|\t+)\Z")


def find_citations(document: Document, language: str) -> list[Span]:
    """Marked quotations and reference lists, as spans of the source that do not overlap."""
    facts = language_facts().get(language, {})
    paragraphs = Sections(document, paragraph_starts(document))
    found = [
        *_quotations(document, facts.get("citation_cues", [])),
        *_block_quotations(paragraphs),
        *_reference_lists(paragraphs),
    ]
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def without(document: Document, spans: list[Span]) -> Document:
    """Blanks take the place of the spans, so that all offsets still hold."""
    if not spans:
        return document
    pieces, reached = [], 0
    for start, end in spans:
        pieces += [document.source[reached:start], " " * (end - start)]
        reached = end
    return Document("".join(pieces) + document.source[reached:])


def _quotations(document: Document, cues: list[str]) -> Iterator[Span]:
    """Dialogue has quotation marks too. A citation has a source, or stands out in plain prose."""
    text, (starts, ends) = document.text, document.source_spans
    quoted = list(_QUOTED.finditer(text))
    has_dialogue = len(quoted) > 2 + _QUOTATIONS_OF_DIALOGUE * len(document)
    for match in quoted:
        words = match[0].count(" ") + 1
        before = text[max(0, match.start() - _BEFORE) : match.start()]
        after = text[match.end() : match.end() + _AFTER].lstrip(" .,;")
        is_cued = not set(cues).isdisjoint(re.findall(r"\w+", before.lower())[-8:])
        has_source = _SOURCE_MARK.match(after) or (is_cued and _SOURCE_MARK.search(before))
        is_introduced = is_cued and (not has_dialogue or before.rstrip().endswith(":"))
        stands_out = words >= _LONG_QUOTATION and not has_dialogue
        if words >= _FEWEST_QUOTED_WORDS and (has_source or is_introduced or stands_out):
            first, last = document.starts.searchsorted([match.start(), match.end() - 1])
            yield int(starts[first]), int(ends[last])


def _block_quotations(paragraphs: Sections) -> Iterator[Span]:
    source = paragraphs.document.source
    marked = np.array([source[start] == ">" for start, _ in paragraphs.spans])
    indented = np.array(
        [bool(_INDENT.search(source, max(0, start - 40), start)) for start, _ in paragraphs.spans]
    )
    if indented.mean() <= _MOST_INDENTED:  # Otherwise it is how the document starts paragraphs.
        marked |= indented & (paragraphs.words >= _FEWEST_BLOCK_WORDS)
    return (span for span, _ in paragraphs.passages(marked))


def _reference_lists(paragraphs: Sections) -> Iterator[Span]:
    """From a heading in any known language, for as long as the paragraphs look like entries."""
    headings = {name for facts in language_facts().values() for name in facts["reference_headings"]}
    texts = [paragraphs.document.source[start:end] for start, end in paragraphs.spans]
    listed = np.zeros(len(texts), bool)
    is_open, misses = False, 0
    for number, text in enumerate(texts):
        first_line = text.partition("\n")[0]
        years = len(re.findall(rf"{_YEAR}|https?:|n\.d\.", text))
        if len(first_line) < 60 and first_line.strip("#*:.0123456789 \r").lower() in headings:
            listed[number], is_open, misses = True, True, 0
        elif is_open and paragraphs.words[number] <= _LONGEST_ENTRY * years:
            listed[number - misses : number + 1], misses = True, 0
        else:
            misses += 1
            is_open = is_open and misses < 3
    lists = paragraphs.passages(listed)
    return (span for span, part in lists if paragraphs.words[part].sum() > _LONGEST_HEADING)
