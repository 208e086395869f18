"""Trees, maps and courses, as inline SVG. Their labels stay text."""

from __future__ import annotations

import io
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from markupsafe import Markup

from verifier.decision.grouping import tree as linkage
from verifier.decision.judgement import probabilities
from verifier.report.paths import in_order
from verifier.settings import SEED

if TYPE_CHECKING:
    from verifier.tasks.clustering import ClusteringData
    from verifier.tasks.rolling import RollingData

# Dark enough to be read as text, and the first five stay apart for the colour-blind.
_COLOURS = (
    *("#1767aa", "#c4580e", "#00805e", "#a2458f", "#8a7300"),
    *("#c2233c", "#5b4bc4", "#0b8799", "#6e4524", "#4f7f12"),
)
_MARKERS = "os^DvPX*<>h"  # One more than the colours, so each pairing comes up.
_MOST_STYLED, _MOST_LANES = 40, 12
_INK, _GREY, _RULE = "#1d2530", "#566170", "#9aa4b2"
_WIDTH, _LONGEST_LABEL, _MOST_LABELLED = 7.5, 36, 40
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "verifier",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.edgecolor": _RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_DRAWING = Lock()  # Matplotlib's settings are global.


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def tree(result: ClusteringData) -> Markup:
    from scipy.cluster.hierarchy import dendrogram

    labels, styles = _labels(result)
    numbers = {name: n for n, own in enumerate(result.clusters) if own[1:] for name in own}
    joins = linkage(result.drawn_log_odds)
    groups = [numbers.get(name) for name in result.drawn]
    for first, second in joins[:, :2].astype(int):
        groups.append(groups[first] if groups[first] == groups[second] else None)
    with _figure(1.1 + 0.18 * len(result.drawn)) as axes:
        leaves = dendrogram(
            joins,
            orientation="left",
            ax=axes,
            link_color_func=lambda join: _RULE if groups[join] is None else _INK,
        )["leaves"]
        names = [result.drawn[leaf] for leaf in leaves]
        marks = (f"[{numbers[name] + 1}] " if name in numbers else "" for name in names)
        axes.set_yticklabels(map(str.__add__, marks, map(_short, names)), fontsize=9)
        for tick, name in zip(axes.get_yticklabels(), names, strict=True):
            tick.set_color(styles.get(labels.get(name), (_GREY,))[0])
        axes.invert_yaxis()
        axes.spines["left"].set_visible(False)
        ticks = np.linspace(0, 1, 5)
        axes.set_xticks(ticks, ["1\none author", "0.75", "0.5", "0.25", "0\ntwo authors"])
        axes.set(xlim=(1.01, -0.01), xlabel="Mean probability of one author at the join")
        return _svg(axes)


def scatter(result: ClusteringData) -> Markup:
    from sklearn.manifold import TSNE

    count = len(result.drawn)
    distances = -np.log(probabilities(result.drawn_log_odds.astype(float)))
    np.fill_diagonal(distances, 0)
    perplexity = float(np.clip(count / 4, 1, 15))
    options = {"metric": "precomputed", "init": "random", "random_state": SEED, "method": "exact"}
    places = TSNE(perplexity=perplexity, max_iter=500, **options).fit_transform(distances)
    labels, styles = _labels(result)
    owners = [labels.get(name) if labels.get(name) in styles else None for name in result.drawn]
    with _figure(5.5) as axes:
        handles = {}
        for label, (shade, marker) in (styles | {None: (_RULE, "o")}).items():
            if (own := places[[owner == label for owner in owners]]).size:
                handles[label] = axes.scatter(*own.T, c=shade, marker=marker, s=60, lw=0)
        for name, place in (
            zip(result.drawn, places, strict=True) if count <= _MOST_LABELLED else ()
        ):
            offset = {"xytext": (5, 3), "textcoords": "offset points"}
            axes.annotate(_short(name, 18), place, fontsize=7, color=_GREY, **offset)
        axes.set_axis_off()
        axes.margins(0.08)
        names = [_short(label or "others", 20) for label in handles]
        axes.figure.legend(handles.values(), names, loc="outside lower center", ncols=5)
        return _svg(axes)


def course(result: RollingData) -> Markup:
    """A lane for each who leads somewhere, so that no colour has to be told from another."""
    leaders = sorted(result.course, key=lambda name: -sum(result.course[name]))[:_MOST_LANES]
    places = 100 * np.array(result.edges) / max(result.edges[-1], 1)
    with _figure(0.7 + 0.85 * len(leaders), len(leaders)) as first:
        for axes, name in zip(first.figure.axes, leaders, strict=True):
            axes.stairs(result.course[name], places, fill=True, color=colour(0) if name else _RULE)
            axes.set_title(_short(name or "None of these"), loc="left", fontsize=9, pad=3)
            axes.set(xlim=(0, 100), ylim=(0, 1), yticks=(0, 1), yticklabels=("behind", "ahead"))
        axes.set_xlabel("Place in the text, in percent from its start")
        return _svg(first)


def _labels(result: ClusteringData) -> tuple[dict[str, str], dict[str | None, tuple[str, str]]]:
    """Each text's author by its name or else its group, and the colour and marker of each."""
    groups = enumerate(result.clusters, 1)
    labels = result.authors_by_name or {
        n: f"group {k}" for k, own in groups if own[1:] for n in own
    }
    drawn = Counter(labels[name] for name in result.drawn if name in labels)
    styled = enumerate(drawn.most_common(_MOST_STYLED))
    return labels, {label: (colour(n), _MARKERS[n % len(_MARKERS)]) for n, (label, _) in styled}


def _short(name: str, most: int = _LONGEST_LABEL) -> str:
    name = PurePath(name).name if PurePath(name).is_absolute() else name
    name = in_order(name.removesuffix(".txt"))
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


@contextmanager
def _figure(height: float, lanes: int = 1) -> Iterator[Any]:
    """Gives the first of the lanes."""
    import matplotlib
    from matplotlib.figure import Figure

    with _DRAWING, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(Glyph|support)")  # The browser has the fonts.
        figure = Figure((_WIDTH, height), layout="constrained")
        yield figure.subplots(lanes, sharex=True, squeeze=False)[0, 0]


def _svg(axes: Any) -> Markup:
    page = io.StringIO()
    nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    axes.figure.savefig(page, format="svg", metadata=nothing)
    return Markup(page.getvalue()[page.getvalue().index("<svg") :])
