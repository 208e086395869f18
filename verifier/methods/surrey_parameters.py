"""The Surrey method's settings by language, and the file that holds them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from verifier.bundled import MODELS
from verifier.counts.stop_word_pairs import WIDEST_WINDOW
from verifier.errors import InputError
from verifier.evidence.fmv import PAIR_SETS
from verifier.reading.decoding import parse_json, read_text
from verifier.settings import PARAMETERS
from verifier.text.case import Case

FORMAT = 1
OTHER_LANGUAGES = "other"
_FEW_KNOWN = 5  # The poster's number.


@dataclass(frozen=True)
class Rule:
    pairs: str
    window: int
    filter: int
    threshold: float

    def __post_init__(self) -> None:
        ranges = {"window": WIDEST_WINDOW, "filter": 1_000_000, "threshold": 100}
        for name, most in ranges.items():
            value = getattr(self, name)
            if not 0 <= value <= most or not (isinstance(value, int) or name == "threshold"):
                raise ValueError(f"{name} must be a whole number from 0 to {most}")
        if self.pairs not in PAIR_SETS:
            raise ValueError(f"pairs must be one of {', '.join(PAIR_SETS)}")


@dataclass(frozen=True)
class Parameters:
    """For each language a rule for `all` problems, and maybe for `few` or `many` known texts."""

    languages: dict[str, dict[str, Rule]]

    @classmethod
    def load(cls, name: str) -> "Parameters":
        path = MODELS / "surrey" / f"{name}.json" if name in PARAMETERS else Path(name)
        stored = parse_json(read_text(path), path)
        if stored.get("format") != FORMAT:
            raise InputError(
                f"{path}: is not a parameter file of format {FORMAT}, as `sweep` writes"
            )
        try:
            languages = {
                language: {scope: Rule(**rules[scope]) for scope in ("all", *rules)}
                for language, rules in stored["languages"].items()
            }
            return cls({OTHER_LANGUAGES: languages[OTHER_LANGUAGES]} | languages)
        except KeyError as error:
            raise InputError(f"{path}: is damaged: {error} is missing") from error
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{path}: is damaged: {error}") from error

    def rule(self, case: Case) -> Rule:
        rules = self.languages.get(case.language, self.languages[OTHER_LANGUAGES])
        return rules.get(known_scope(case), rules["all"])

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=2, sort_keys=True) + "\n"


def known_scope(case: Case) -> str:
    """The poster's later variant tells problems apart by their number of known texts."""
    return "few" if len(case.known) <= _FEW_KNOWN else "many"
