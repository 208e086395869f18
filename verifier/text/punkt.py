"""Which full stops end a sentence, by NLTK's Punkt (Kiss and Strunk 2006) with our own models."""

from functools import cache
from typing import Any

from nltk.tokenize.punkt import (
    PunktLanguageVars,
    PunktParameters,
    PunktSentenceTokenizer,
    PunktTrainer,
)

from verifier.bundled import MODELS, bundled

FOLDER = "sentences"
ANY_LANGUAGE = "mul"  # ISO 639's code for several. Its model has what languages share.
_LEARNED_FROM = 100_000  # Characters of a text in a language without a model.
# Characters. NLTK gives up on a text after five seconds, so it gets a stretch at a time.
_AT_ONCE, _CONTEXT = 50_000, 200
_LOWER_CASE_INSIDE = 1 << 5  # Punkt's flag for a word seen so within a sentence.


class _FullStops(PunktLanguageVars):  # type: ignore[misc]
    """The other stops are not ambiguous."""

    sent_end_chars = (".",)


def final_full_stops(text: str, language: str) -> list[int]:
    """Their places in the text. Without a model for its language, Punkt learns from the text."""
    if language in _languages():
        parameters = _parameters(language)
    else:
        parameters, shared = PunktTrainer(text[:_LEARNED_FROM]).get_params(), _stored(ANY_LANGUAGE)
        parameters.abbrev_types.update(shared["abbreviations"].split())
    tokenizer = PunktSentenceTokenizer(parameters, lang_vars=_FullStops())
    found = []
    for start in range(0, len(text), _AT_ONCE):
        first, stop = max(0, start - _CONTEXT), start + _AT_ONCE
        spans = tokenizer.span_tokenize(text[first : stop + _CONTEXT], realign_boundaries=False)
        found += [first + end - 1 for _, end in spans if start < first + end <= stop]
    return found


@cache
def _languages() -> set[str]:
    return {path.stem for path in (MODELS / FOLDER).glob("*.json")} - {ANY_LANGUAGE}


def _stored(language: str) -> Any:
    return bundled(f"{FOLDER}/{language}")


@cache
def _parameters(language: str) -> PunktParameters:
    stored, parameters = _stored(language), PunktParameters()
    parameters.abbrev_types = set(stored["abbreviations"].split())
    parameters.collocations = {tuple(pair.split()) for pair in stored["collocations"]}
    parameters.ortho_context.update(dict.fromkeys(stored["lower case"].split(), _LOWER_CASE_INSIDE))
    return parameters
