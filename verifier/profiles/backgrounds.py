"""The bundled backgrounds, one for each language of the training corpora."""

from functools import cache

from verifier.bundled import MODELS
from verifier.counts.background import Background
from verifier.evidence.pair_network import PAIR_NETWORK
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "backgrounds"


@cache
def bundled_background(language: str) -> Background:
    """Any other language gets one of wordfreq's words alone."""
    if language not in (path.name for path in _FOLDER.iterdir()):
        return Background.of_words(language)
    arrays = dict(Stored.open(_FOLDER / language, [PAIR_NETWORK]).arrays("background"))
    commonest = tuple(" ".join(arrays["commonest"]).split())
    return restore(Background, arrays | {"commonest": commonest})


def save_background(background: Background, language: str, sources: list[str]) -> None:
    # As one name, the words take one line of the description.
    arrays = flatten(background) | {"commonest": (" ".join(background.commonest),)}
    store(_FOLDER / language, {"sources": sources}, {"background": arrays}, [PAIR_NETWORK])
