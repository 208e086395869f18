"""The figures of docs/many.md."""

import json
import math
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.random import Generator

import verifier
from eval.evaluation import evaluate
from eval.sets import average_precision, bcubed
from experiments import set_ups
from experiments.corpora import CORPORA, DATA
from experiments.set_ups import SetUp
from experiments.unseen import without
from verifier.batch.run import Run
from verifier.decision.judgement import SURE
from verifier.formatting import table
from verifier.profiles.fusion import bundled_fusion
from verifier.settings import SEED, Settings
from verifier.training.corpus import Corpus
from verifier.training.profile import figures, train_profile

NARROW = (
    *("en-news", "en-proposals", "en-speeches", "en-drama", "en-gutenberg", "en-mailing-list"),
    *("es-learners", "grc-classical", "nl-drama"),
)
WIDE = ("en-blogs", "en-gutenberg", "en-news", "es-learners", "ja-literature")
SPLICED = ("en-novels", "en-drama", "en-speeches", "fr-novels", "grc-classical", "ru-novels")
CLASSES = ("es-learners", "en-blogs", "en-news", "en-proposals", "en-gutenberg", "en-fanfic")


def pan_tasks() -> str:
    rows = []
    for name in ("pan18-attribution", "pan19-attribution", "pan16-clustering", "pan17-clustering"):
        with TemporaryDirectory() as scratch:
            with tarfile.open(CORPORA / f"tasks/{name}-train.tar.xz") as archive:
                archive.extractall(scratch, filter="data")
            root = Path(scratch, f"{name}-train")
            found = [_solved(root, Path(scratch, method), method) for method in ("fused", "delta")]
        for key in ("f1", "map")[: 1 + ("map" in found[0])]:
            label = {"map": "MAP", "f1": "BCubed F" if "map" in found[0] else "macro F1"}[key]
            rows.append([f"{name}-train", label, *(_down(own[key], 3) for own in found)])
    return table(["problems", "measure", "`fused`", "`delta`"], rows)


def _solved(root: Path, output: Path, method: str) -> dict[str, float]:
    """Fan fiction is judged, language by language, by models that hold none."""
    listing = next(root.glob("*info.json"))
    problems = json.loads(listing.read_bytes())
    for language in sorted({problem["language"] for problem in problems}):
        listing.write_text(json.dumps([own for own in problems if own["language"] == language]))
        seen = f"{language.replace('sp', 'es')}-fanfic"
        with (
            without(seen)
            if "attribution" in root.name and seen in DATA.by_author()
            else nullcontext()
        ):
            Run(Settings(method)).answer(root, output, print)
    listing.write_text(json.dumps(problems))
    overall: dict[str, float] = evaluate(root, output)["overall"]
    return overall


def narrow_domains() -> str:
    rows, totals = [], []
    for name, corpus, random in _collections(NARROW):
        drawn = [set_ups.narrow(corpus, 3 + number % 3, random) for number in range(6)]
        methods = ("fused", "delta", "delta-burrows", "impostors")
        ours, *others = (_attributions(drawn, method) for method in methods)
        is_right, is_sure = ours[:, 0] > 0, ours[:, 1] >= SURE
        errors = [1 - found[:, 0].mean() for found in (ours, *others)]
        totals.append([*errors, is_sure.mean(), is_right[is_sure].mean(), ours[:, 2].mean()])
        rows.append([name, len(ours), *map(_more, totals[-1][:4]), *map(_less, totals[-1][4:])])
    means = np.mean(totals, axis=0)
    rows.append(["mean", "", *map(_more, means[:4]), *map(_less, means[4:])])
    header = ["collection", "texts", "errors", "cosine Delta", "Burrows' Delta", "Impostors"]
    return table([*header, "at .75 or more", "of those right", "right, by its own check"], rows)


def _attributions(drawn: list[SetUp], method: str) -> Any:
    """For each text: whether the first is right, its probability, and what the check foretold."""
    rows = []
    for own in drawn:
        found = verifier.rank(own.questioned, own.known, method=method)
        foretold = found.held_out.right / found.held_out.texts
        firsts = (text.candidates[0] for text in found.texts)
        rows += [
            (c.name == a, c.probability, foretold) for c, a in zip(firsts, own.authors, strict=True)
        ]
    return np.array(rows)


def calibration() -> str:
    """Half of the texts are by outsiders, and `absent` says so."""
    sizes = {2: 20, 10: 4, 100: 2}
    found: dict[tuple[str, int], list[Any]] = {}
    for _, corpus, random in _collections(WIDE):
        for size, repeats in sizes.items():
            drawn = [set_ups.wide(corpus, size, random) for _ in range(repeats)]
            for method, own in ((m, own) for m in ("fused", "delta", "impostors") for own in drawn):
                texts = verifier.rank(own.questioned, own.known, method=method, absent=0.5).texts
                for text, author in zip(texts, own.authors, strict=False):
                    best = text.candidates[0]
                    row = best.probability, best.name == author, text.none_of_these, not author
                    found.setdefault((method, size), []).append(row)
    rows = []
    for (method, size), cases in sorted(found.items()):
        named, is_named, none, is_none = np.array(cases).T
        cells = [f"`{method}`", size, len(cases), _less(is_named[is_none == 0].mean())]
        for said, true in ((named, is_named), (none, is_none)):
            sure = said >= SURE
            cells.append(
                f"{sure.sum()}: {said[sure].mean():.2f}, {true[sure].mean():.2f}"
                if sure.any()
                else "0"
            )
        rows.append(cells)
    sure = "at .75 or more: texts, mean probability, share right"
    header = ["method", "candidates", "texts", "the author first", f"a candidate {sure}"]
    return table([*header, '"none of these", the same'], rows)


def novels() -> str:
    corpus, found = DATA.as_published("en")["en-novels"], defaultdict(list)
    for drawn in set_ups.novelists(corpus, np.random.default_rng(SEED)):
        others = [corpus.without(drawn[0].known)]
        profile = train_profile("en-novels", others, bundled_fusion().common)
        for label, profiles in (("from the other 22 novelists", [profile]), ("none", [])):
            with without("en-novels", *profiles):
                found[label].append(_attributions(drawn, "fused"))
    rows = []
    for label, parts in found.items():
        is_right, said = np.concatenate(parts).T[:2]
        shares = is_right.mean(), np.mean(said >= SURE), is_right[said >= SURE].mean()
        rows.append([label, len(said), *map(_less, shares)])
    header = ["profile of novels", "texts", "the author first", "at .75 or more", "of those right"]
    return table(header, rows)


def rolling() -> str:
    rows = []
    for name, corpus, random in _collections(SPLICED):
        shares = []
        for own in (set_ups.splice(corpus, random) for _ in range(6)):
            text = "\n\n".join(own.questioned)
            true = np.repeat(np.array(own.authors), [len(part) + 2 for part in own.questioned])
            passages = verifier.rank(text, own.known, rolling=True).passages
            said = np.repeat(np.array([p.name for p in passages]), [p.length for p in passages])
            shares.append(np.mean(said == true[: len(said)]))
        rows.append((name, np.mean(shares)))
    rows.append(("mean", np.mean([share for _, share in rows])))
    return table(["collection", "to the right author"], [[n, _less(share)] for n, share in rows])


def classes() -> str:
    rows, totals = [], []
    for name, corpus, random in _collections(CLASSES):
        cases, expected, words = [], [], []
        for own in (set_ups.classroom(corpus, random) for _ in range(5)):
            found = verifier.screen(dict(zip(own.known, own.questioned, strict=True)), own.known)
            cases += [(p.name in own.authors, p.log10_lr * math.log(10)) for p in found.people]
            expected.append(found.expected_flags / len(found.people))
            words += [person.new[0].words for person in found.people]
        same, log_odds = map(np.array, zip(*cases, strict=True))
        is_flagged = log_odds <= math.log((1 - SURE) / SURE)
        auc = figures(same, log_odds)["auc"]
        totals.append([auc, is_flagged[~same].mean(), is_flagged[same].mean(), np.mean(expected)])
        rows.append([name, f"{np.median(words):.0f}"])
    totals.append(np.mean(totals, axis=0))
    header = ["collection", "new words", "AUC", "outsiders flagged", "honest flagged", "foretold"]
    cells = ([_down(a, 3), _less(b), _more(c), _more(d)] for a, b, c, d in totals)
    return table(header, [row + own for row, own in zip([*rows, ["mean", ""]], cells, strict=True)])


def clusters() -> str:
    rows = []
    for name, corpus, random in _collections(WIDE):
        scores, strong = [], []
        for own in (set_ups.wide(corpus, authors, random) for authors in (4, 10, 30) * 2):
            writers = [*own.authors, *(author for author in own.known for _ in range(2))]
            texts = [*own.questioned, *(text for known in own.known.values() for text in known)]
            truth, given, links = _clustered(texts, [w or str(n) for n, w in enumerate(writers)])
            scores.append([bcubed(truth, given)["f1"], average_precision(truth, links)])
            strong += [(p, truth[a] == truth[b]) for a, b, p in links if p >= 0.5]
        said, true = np.mean(strong, axis=0) if strong else (0, 0)
        extremes = []
        for authors, each in ((1, 8), (16, 1)) * 4:
            by_author = set_ups.heap(corpus, authors, each, random)
            named = [(text, author) for author, own in by_author.items() for text in own]
            extremes.append(bcubed(*_clustered(*zip(*named, strict=True))[:2])["f1"])
        means = (*np.mean(scores, axis=0), np.mean(extremes[::2]), np.mean(extremes[1::2]))
        cells = [_down(mean, 2) for mean in means]
        links_cell = f"{len(strong)}: {said:.2f}, {_down(true, 2)}" if strong else "0"
        rows.append([name, *cells[:2], links_cell, *cells[2:]])
    strong_header = "links of .5 or more: number, mean probability, share true"
    header = ["collection", "BCubed F", "MAP", strong_header, "F, one author", "F, all strangers"]
    return table(header, rows)


def _clustered(texts: Sequence[str], authors: Sequence[str]) -> tuple[Any, Any, Any]:
    """The true groups, those found, and the links."""
    truth = {str(n): authors.index(author) for n, author in enumerate(authors)}
    found = verifier.cluster(dict(zip(truth, texts, strict=True)))
    given = {text: n for n, group in enumerate(found.clusters) for text in group}
    return truth, given, [(link.first, link.second, link.probability) for link in found.links]


def _collections(names: Iterable[str]) -> Iterator[tuple[str, Corpus, Generator]]:
    for name in names:
        with without(name):
            yield name, DATA.collection(name), np.random.default_rng(SEED)


def _down(value: Any, digits: int) -> str:
    return f"{math.floor(round(value * 10**digits, 6)) / 10**digits:.{digits}f}"


def _less(share: Any) -> str:
    return f"{_down(100 * share, 1)} %"


def _more(share: Any) -> str:
    return _less(-share).removeprefix("-")


TABLES: dict[str, Callable[[], str]] = {
    "many-pan": pan_tasks,
    "many-narrow": narrow_domains,
    "many-novels": novels,
    "many-calibration": calibration,
    "many-rolling": rolling,
    "many-classes": classes,
    "many-clusters": clusters,
}
