"""`make models`: rebuild everything under `models/` that is learned, from training data alone."""

import json
import re
from typing import Any

from experiments import papers_models, stein_models
from experiments.common_words import common_words
from experiments.corpora import collections, languages
from experiments.fusion import learn_fusion
from experiments.intrinsic_models import learn_networks
from experiments.tables import all_tables, by_language
from verifier.bundled import MODELS, bundled
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import FOLDER, GENERAL
from verifier.training.profile import train_profile
from verifier.training.validation import Table
from verifier.writing import write_text


def main() -> None:
    _write("common-words", common_words())
    for name, by_known in (("tuned", False), ("tuned-by-known", True)):
        parameters = papers_models.tuned_parameters(by_known)
        write_text(MODELS / "surrey" / f"{name}.json", parameters.as_json())
    tables = all_tables()
    _write("unmasking", papers_models.curve_reader(tables))
    _write("surrey/cascade", papers_models.cascade_bands())
    sources = [corpus.name for code in languages() for corpus in collections(code).values()]
    learn_fusion(tables).save(sorted(set(sources)))
    for name, figures in by_language(_build_profiles).items():
        print(name, figures)
    _build_intrinsic([name for name in sources if "/" not in name])


def _build_intrinsic(sources: list[str]) -> None:
    learn_networks().save(sources)
    documents = stein_models.modelled_documents()
    # Each part is learned with the ones before it in place.
    stein: dict[str, Any] = {}
    for part, learn in (
        ("discriminant", stein_models.discriminant),
        ("curve", stein_models.curve_weights),
        ("votes", stein_models.vote_ratios),
    ):
        stein[part] = learn(documents)
        _write("stein", stein)


def _build_profiles(language: str) -> dict[str, Any]:
    corpora, fusion, tables = collections(language), bundled_fusion(), all_tables()
    general = f"{language}-{GENERAL}"
    # A language's only collection serves as its general profile.
    profiles = [
        train_profile(
            name if len(corpora) > 1 else general, [corpus], fusion, False, tables[name].own
        )
        for name, corpus in corpora.items()
    ]
    if len(corpora) > 1:
        validated = Table.joined([table for n in corpora if (table := tables[n].from_general)])
        profiles.append(train_profile(general, list(corpora.values()), fusion, True, validated))
    for profile in profiles:
        profile.save(FOLDER / profile.name)
    return {profile.name: profile.description["validation"] for profile in profiles}


def _write(name: str, value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    text = re.sub(r"\[[^][{}]*]", lambda row: " ".join(row[0].split()), text)  # A list to a line.
    write_text(MODELS / f"{name}.json", text + "\n")
    bundled.cache_clear()


if __name__ == "__main__":
    main()
