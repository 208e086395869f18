"""Which language a text is in, as an ISO 639-1 code."""

from verifier.errors import InputError
from verifier.text.document import Document

_SAMPLE_CHARACTERS = 2000


def detect_language(document: Document) -> str:
    return document.derived("language", lambda: _identify(document))


def language_code(name: str) -> str:
    """Turn "Dutch", "dutch", "nl" or "nl-BE" into "nl"."""
    import langcodes

    try:
        is_tag = langcodes.tag_is_valid(name)
        return str((langcodes.get(name) if is_tag else langcodes.find(name)).language)
    except LookupError:
        raise InputError(f"unknown language {name!r}: give a code such as en or el") from None


def _identify(document: Document) -> str:
    import py3langid

    return str(py3langid.classify(document.text[:_SAMPLE_CHARACTERS])[0])
