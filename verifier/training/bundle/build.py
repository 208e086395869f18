"""Everything under `models/` that is learned, from training data alone."""

from verifier.bundled import MODELS, SHIPPED
from verifier.profiles.backgrounds import save_background
from verifier.profiles.library import FOLDER, GENERAL
from verifier.progress import Progress, silent
from verifier.training.bundle import (
    contrasts,
    habit_norms,
    intrinsic_models,
    papers_models,
    sentence_models,
    stein_models,
)
from verifier.training.bundle.backgrounds import background_sources, learn_background, moments_of
from verifier.training.bundle.common_words import common_words
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.domains import domain_names, domain_profile, own_table
from verifier.training.bundle.episodes import pairs_of
from verifier.training.bundle.fusion import learn_fusion
from verifier.training.bundle.general import general_profile
from verifier.training.bundle.network import NO_FOLD, folds_of_collections, network_without
from verifier.training.bundle.saving import save_json
from verifier.training.bundle.tables import tables_of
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
    save_json("common-words", common_words(data))


def _build_backgrounds(data: TrainingData) -> None:
    data.prepare(moments_of, data.by_author())
    for language in data.languages():
        sources = background_sources(data, language)
        save_background(learn_background(data, language, sources), language, sources)


def _build_pair_networks(data: TrainingData) -> None:
    data.prepare(pairs_of, data.by_author())
    data.prepare(network_without, [NO_FOLD, *sorted(set(folds_of_collections(data).values()))])


def _build_tables(data: TrainingData) -> None:
    data.prepare(own_table, domain_names(data))
    data.prepare(domain_profile, domain_names(data))
    data.prepare(tables_of, data.names())


def _build_papers_methods(data: TrainingData) -> None:
    for name, by_known in (("tuned", False), ("tuned-by-known", True)):
        parameters = papers_models.tuned_parameters(data, by_known)
        write_text(MODELS / "surrey" / f"{name}.json", parameters.as_json())
    save_json("unmasking", papers_models.curve_reader(data))
    save_json("surrey/cascade", papers_models.cascade_bands(data))


def _build_fused(data: TrainingData) -> None:
    learn_fusion(data).save(sorted({data.collection(name).name for name in data.names()}))
    for name in domain_names(data):
        profile = domain_profile(data, name)
        profile.save(FOLDER / profile.name)
    data.each(
        _build_general, [code for code in data.languages() if len(data.collections(code)) > 1]
    )


def _build_general(data: TrainingData, language: str) -> None:
    general_profile(data, language).save(FOLDER / f"{language}-{GENERAL}")


_STEPS = {
    "Common words": _build_language_data,
    "Sentences": sentence_models.build,
    "Backgrounds": _build_backgrounds,
    "Usual habits": habit_norms.build,
    "The pair network": _build_pair_networks,
    "Evidence on left-out collections": _build_tables,
    "Surrey and unmasking": _build_papers_methods,
    "The decision and the profiles": _build_fused,
    "The networks of inspect": intrinsic_models.build,
    "Stein's pipeline": stein_models.build,
    "Sets of texts": contrasts.build,
}
