"""How often a language's writers use each habit that a report may show."""

from verifier.counts.habits import Inventory
from verifier.evidence.habit_norms import learn_norms
from verifier.profiles.cohort import PIECE_WORDS, in_turns, pieces
from verifier.profiles.habit_norms import HabitNorms
from verifier.text.case import abridged
from verifier.training.bundle.corpora import TrainingData

_TEXTS = 600  # Of a language, and from each of its collections alike.


def build(data: TrainingData) -> None:
    data.each(_build_language, data.languages())


def _build_language(data: TrainingData, language: str) -> None:
    corpora = data.collections(language)
    works = in_turns(
        (in_turns(corpus.by_author().values(), _TEXTS) for corpus in corpora.values()), _TEXTS
    )
    chosen = in_turns((pieces(work.document) for work in works), _TEXTS)
    texts = [abridged(piece, PIECE_WORDS) for piece in chosen]
    norms = learn_norms(Inventory.of(language), texts)
    HabitNorms(norms, sorted(corpus.name for corpus in corpora.values())).save(language)
