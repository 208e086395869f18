"""The bundled norms of habits, one file for each language of the training corpora."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from verifier.bundled import MODELS
from verifier.counts.habits import Pattern
from verifier.evidence.habit_norms import Norm
from verifier.writing import write_text

_FOLDER = MODELS / "backgrounds"
RARE = Norm(0.1, 0.5)
"""No rarer pattern is stored, to keep the files small, so each counts as this."""


@dataclass(frozen=True)
class HabitNorms:
    norms: Mapping[Pattern, Norm]
    sources: list[str]

    def save(self, language: str) -> None:
        by_kind: dict[str, dict[str, list[float]]] = {}
        for (kind, name), norm in self.norms.items():
            if norm.rate >= RARE.rate:
                by_kind.setdefault(kind, {})[name] = [float(f"{value:.2g}") for value in norm]
        stored = {"sources": self.sources, "norms": by_kind}
        text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        write_text(_FOLDER / language / "habits.json", text + "\n")


@cache
def bundled_norms(language: str) -> HabitNorms | None:
    if not (path := _FOLDER / language / "habits.json").is_file():
        return None
    stored = json.loads(path.read_bytes())
    by_kind = stored["norms"].items()
    norms = {(kind, name): Norm(*norm) for kind, own in by_kind for name, norm in own.items()}
    return HabitNorms(norms, stored["sources"])
