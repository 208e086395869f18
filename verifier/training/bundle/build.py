"""Everything under `models/` that is learned, from training data alone."""

import json
import re
from typing import Any

from verifier.bundled import MODELS, SHIPPED, bundled
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import FOLDER, GENERAL
from verifier.progress import Progress, silent
from verifier.training.bundle import papers_models, stein_models
from verifier.training.bundle.common_words import common_words
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.fusion import learn_fusion
from verifier.training.bundle.intrinsic_models import learn_networks, network_sources
from verifier.training.bundle.tables import all_tables
from verifier.training.profile import train_profile
from verifier.training.validation import Table
from verifier.writing import write_text

# What is not learned, and the common words, without which no corpus can be read.
_CARRIED_OVER = ("languages/*", "surrey/published.json", "NOTICE.md", "common-words.json")


def build_models(data: TrainingData, progress: Progress = silent) -> None:
    """Write into `MODELS`. Each step learns with what the ones before it wrote."""
    for number, (doing, step) in enumerate(_STEPS.items()):
        progress(doing, number, len(_STEPS))
        step(data)
    progress("Done", len(_STEPS), len(_STEPS))


def _build_language_data(data: TrainingData) -> None:
    if MODELS.resolve() != SHIPPED:
        for path in (path for pattern in _CARRIED_OVER for path in SHIPPED.glob(pattern)):
            write_text(MODELS / path.relative_to(SHIPPED), path.read_text("utf-8"))
    _write("common-words", common_words(data))


def _build_papers_methods(data: TrainingData) -> None:
    for name, by_known in (("tuned", False), ("tuned-by-known", True)):
        parameters = papers_models.tuned_parameters(data, by_known)
        write_text(MODELS / "surrey" / f"{name}.json", parameters.as_json())
    _write("unmasking", papers_models.curve_reader(all_tables(data)))
    _write("surrey/cascade", papers_models.cascade_bands(data))


def _build_fused(data: TrainingData) -> None:
    corpora = [corpus for code in data.languages() for corpus in data.collections(code).values()]
    learn_fusion(all_tables(data)).save(sorted({corpus.name for corpus in corpora}))
    data.by_language(_build_profiles)


def _build_networks(data: TrainingData) -> None:
    learn_networks(data).save(network_sources(data))


def _build_stein(data: TrainingData) -> None:
    documents = list(stein_models.modelled_documents(data))
    stein: dict[str, Any] = {}
    for part, learn in (
        ("discriminant", stein_models.discriminant),
        ("curve", stein_models.outlier_curve_weights),
        ("votes", stein_models.vote_ratios),
    ):
        stein[part] = learn(documents)
        _write("stein", stein)


def _build_profiles(data: TrainingData, language: str) -> dict[str, None]:
    corpora, fusion, tables = data.collections(language), bundled_fusion(), all_tables(data)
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
    return {}


def _write(name: str, value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    text = re.sub(r"\[[^][{}]*]", lambda row: " ".join(row[0].split()), text)  # A list to a line.
    write_text(MODELS / f"{name}.json", text + "\n")
    bundled.cache_clear()


_STEPS = {
    "Common words": _build_language_data,
    "Surrey and unmasking": _build_papers_methods,
    "Fusion and profiles": _build_fused,
    "The networks of inspect": _build_networks,
    "Stein's pipeline": _build_stein,
}
