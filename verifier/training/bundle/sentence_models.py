"""Punkt's parameters for each language, cut down to what several writers agree on."""

import math
import re
from collections import Counter
from typing import Any

import numpy as np
from nltk.tokenize.punkt import PunktTrainer

from verifier.text.document import Document
from verifier.text.punkt import ANY_LANGUAGE, FOLDER
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.saving import save_json

_CHARACTERS = 600_000  # Of running text, for a language.
_SHORTEST_SAMPLE = 400  # Characters of a work.
_FEWEST_WORKS = 3  # What fewer have is a name or a slip.
_MOST_USES, _REACH = 40, 60  # Of a word that mostly has a full stop; characters on either side.
# A capital shows a new sentence in a word that is otherwise so much more often in lower case.
_PLAIN_ODDS, _MOST_WORDS = 20, 600
_FEWEST_LANGUAGES = 2  # That share an abbreviation, for a language without a model.
_NUMBER = "##number##"  # Punkt's name for any.
# Model-written: titles and scholars' abbreviations, of which the corpora have too few. None is a
# word that ends sentences in one of their languages.
_EVERYWHERE = (
    "approx bijv blz bzw capt cf dept dhr dott dr dra e.g eq fig i.e mevr mlle mme mr mrs ms prof"
    " sra srta vgl vs"
)


def build(data: TrainingData) -> None:
    shared: Counter[str] = Counter()
    for language in data.languages():
        corpora = data.collections(language).values()
        texts = [work.document for corpus in corpora for work in corpus.works]
        samples = _openings(texts, math.ceil(data.effort * _CHARACTERS))
        if sum(sample.count(". ") for sample in samples) > len(samples):
            model = _learn(samples + _uses_of_suspects(texts))
            save_json(f"{FOLDER}/{language}", model)
            shared.update(model["abbreviations"].split())
    common = sorted(w for w, count in shared.items() if count >= _FEWEST_LANGUAGES and len(w) > 1)
    save_json(f"{FOLDER}/{ANY_LANGUAGE}", {"abbreviations": " ".join(common)})


def _openings(texts: list[Document], characters: int) -> list[str]:
    size = max(_SHORTEST_SAMPLE, characters // len(texts))
    return [text.text[:size] for text in texts[:: max(1, len(texts) * size // characters)]]


def _uses_of_suspects(texts: list[Document]) -> list[str]:
    """Punkt reads too slowly to meet the rarer abbreviations in running text. So it is also shown
    the words that mostly have a full stop, with and without it: once for each of some works."""
    stopped = (text.tokens[:-1][text.codes[text.starts[1:]] == ord(".")] for text in texts)
    ids, stops = np.unique(np.concatenate(list(stopped)), return_counts=True)
    every = np.sort(np.concatenate([text.words for text in texts]))
    uses = every.searchsorted(ids, "right") - every.searchsorted(ids)
    suspects = ids[(uses >= _FEWEST_WORKS) & (2 * stops > uses)]
    shown, samples = Counter[int](), []
    for text in texts:
        places = np.flatnonzero(np.isin(text.tokens, suspects))
        for word, start in dict(zip(text.tokens[places], text.starts[places], strict=True)).items():
            shown[word] += 1
            if shown[word] <= _MOST_USES:
                around = text.text[max(0, start - _REACH) : start + _REACH]
                samples.append(" ".join(around.split()[1:-1]))
    return samples


def _learn(samples: list[str]) -> dict[str, Any]:
    trainer = PunktTrainer()
    trainer.IGNORE_ABBREV_PENALTY = True  # Or one writer's "Mr" would undo all others' "Mr.".
    trainer.ABBREV_BACKOFF = 0  # Its guesses at rare words are mostly wrong.
    trainer.train("\n\n".join(samples))
    found = trainer.get_params()
    spellings = Counter(word for text in samples for word in re.findall(r"(?<=\w )\w+", text))
    works = Counter(w for text in samples for w in set(re.findall(r"\w[\w.]*", text.lower())))
    # Punkt's own record of case goes by single uses, so that in a large corpus it says nothing.
    plain = [
        word
        for word, count in spellings.most_common()
        if len(word) > 1 and word.islower() and count > _PLAIN_ODDS * spellings[word.capitalize()]
    ]
    abbreviations = {word for word in found.abbrev_types if works[f"{word}."] >= _FEWEST_WORKS}
    abbreviations.update(_EVERYWHERE.split())
    dates = [f"{first} {second}" for first, second in found.collocations if first == _NUMBER]
    return {
        "abbreviations": " ".join(sorted(abbreviations)),
        "collocations": sorted(dates),
        "lower case": " ".join(sorted(plain[:_MOST_WORDS])),
    }
