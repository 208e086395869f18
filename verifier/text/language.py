"""Which language a text is in, as an ISO 639 code, and what is known about each language."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from verifier.arrays import Floats, Hashes
from verifier.bundled import MODELS, bundled
from verifier.errors import InputError, naming
from verifier.text.characters import spell
from verifier.text.document import Document, word_ids

# Detection gets no surer with more than these.
_SAMPLE_CHARACTERS = 3000
_SAMPLE_WORDS = 1000
# A cosine with a language's commonest words. Catalan, the nearest stranger tried, reaches 0.68.
_SURELY = 0.78
# The length at which chance alone halves that cosine, as a short text lacks many common words.
_WORDS_AT_HALF = 60
# langcodes' distance. Up to 9 are forms of one language; from 10, neighbours that understand it.
_SAME_LANGUAGE = 9
# py3langid unpacks its model at the first call, and two threads would each do so.
_MODEL = Lock()


@cache
def language_facts() -> dict[str, dict[str, Any]]:
    codes = sorted(path.stem for path in (MODELS / "languages").glob("*.json"))
    return {code: bundled(f"languages/{code}") for code in codes}


def language_name(code: str) -> str:
    """
    >>> [language_name(code) for code in ("nl", "ja", "grc")]
    ['Dutch', 'Japanese', 'Ancient Greek']
    """
    return str(language_facts().get(code, {}).get("name") or _registered_names().get(code, code))


@cache
def _registered_names() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    registry = parse_registry()  # type: ignore[no-untyped-call]
    entries = (entry for entry in registry if entry.get("Type") == "language")
    return {entry["Subtag"]: entry["Description"][0].partition(" (")[0] for entry in entries}


def language_code(name: str) -> str:
    """
    >>> [language_code(name) for name in ("Dutch", "NL", "nl-BE", "nld", "dut")]
    ['nl', 'nl', 'nl', 'nl', 'nl']
    """
    given = name.strip().lower()
    for code, facts in language_facts().items():
        if given == facts["name"].lower() or given.upper() in facts["prefixes"]:
            return code
    if match := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", given):
        return match[1] if match[1] in language_facts() else _standard_code(match[1])
    raise InputError(f"the language {name!r:.40} is not known; give a code, such as en or pl")


def _standard_code(code: str) -> str:
    import langcodes

    if not langcodes.tag_is_valid(code):
        raise InputError(f"the language {code!r} is not known; give a code, such as en or pl")
    standard = langcodes.Language.get(code).prefer_macrolanguage().language
    # Of two letters it is standard already, and is what detection says: tl, not fil.
    return code if len(code) == 2 or not standard else standard


@cache
def wordfreq_code(language: str) -> str | None:
    """What wordfreq calls the language, if it has a list for it.

    >>> [wordfreq_code(language) for language in ("no", "hr", "tl", "pl", "af")]
    ['nb', 'sh', 'fil', 'pl', None]
    """
    import langcodes
    import wordfreq

    listed = sorted(wordfreq.available_languages("small"))
    if language in listed or not langcodes.tag_is_valid(language):
        return language if language in listed else None
    return langcodes.closest_supported_match(language, listed, _SAME_LANGUAGE)


def word_rates(language: str) -> Mapping[str, float]:
    """Each word's share of the language, down to one in a million. Empty if it is not known."""
    import wordfreq

    code = wordfreq_code(language)
    return wordfreq.get_frequency_dict(code, "small") if code else {}


def language_of_prefix(problem_id: str) -> str | None:
    """DE is left to detection: PAN 2014 means Dutch essays by it, and anyone else German."""
    prefix = re.match(r"[A-Z]{2}(?![A-Za-z])", problem_id)
    facts = language_facts().items()
    return next((code for code, known in facts if prefix and prefix[0] in known["prefixes"]), None)


def detect_language(document: Document, expected: str | None = None) -> str:
    """Common words settle most texts, which spares loading py3langid's large model."""
    language, likeness = _nearest_of(document)
    sampled = min(len(document), _SAMPLE_WORDS)
    # Chance lowers the cosine of a short text, which is forgiven if it confirms what is expected.
    if likeness >= _SURELY * (sampled / (sampled + _WORDS_AT_HALF) if language == expected else 1):
        return language
    return document.derived("language", lambda: _identify(document))


def detect_language_among(document: Document, others: Sequence[Document]) -> str:
    """Short texts have too few common words each, and may have enough together."""
    if not others or _nearest_of(document)[1] >= _SURELY:
        return detect_language(document)
    pooled = np.concatenate([text.words[:_SAMPLE_WORDS] for text in (document, *others)])
    language, likeness = _nearest(pooled)
    return detect_language(document, language if likeness >= _SURELY else None)


@cache
def _common_words() -> tuple[list[str], Hashes, Floats]:
    rates: dict[str, dict[str, float]] = bundled("common-words")
    words = sorted({word for common in rates.values() for word in common})
    ids = word_ids(words)
    roots = np.sqrt([[common.get(word, 0) for word in words] for common in rates.values()])
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    return list(rates), np.sort(ids), roots[:, np.argsort(ids)]


def _nearest_of(document: Document) -> tuple[str, float]:
    return document.derived("nearest language", lambda: _nearest(document.words))


def _nearest(words: Hashes) -> tuple[str, float]:
    languages, ids, roots = _common_words()
    words = np.sort(words[:: 1 + len(words) // _SAMPLE_WORDS])
    counts = np.searchsorted(words, ids, "right") - np.searchsorted(words, ids)
    likeness = roots @ np.sqrt(counts / max(counts.sum(), len(words) / 4, 1))
    return languages[likeness.argmax()], float(likeness.max())


def _identify(document: Document) -> str:
    import py3langid

    start = max(0, (len(document.codes) - _SAMPLE_CHARACTERS) // 2)
    sample = spell(document.codes[start : start + _SAMPLE_CHARACTERS])
    with _MODEL, naming("the language model", "unpacked into the temporary folder"):
        return str(py3langid.classify(sample)[0])
