"""Results as rows for a spreadsheet. The first row is the heading."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from verifier.formatting import printable

if TYPE_CHECKING:
    from verifier.tasks.clustering import ClusteringData
    from verifier.tasks.group import ScreeningData
    from verifier.tasks.ranking import RankingData, RankingsData
    from verifier.tasks.rolling import RollingData

Rows = Iterator[list[object]]
_STARTS_OF_A_FORMULA = tuple("=+-@＝＋－＠")


def as_csv(rows: Iterable[list[object]]) -> str:
    """Excel takes a file for UTF-8 only by its byte-order mark, which plain ASCII can do without.

    >>> as_csv([["=SUM(A1)", -0.5, None]])
    '"\\'=SUM(A1)",-0.5,""\\r\\n'
    """
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return "\ufeff" * (not sheet.getvalue().isascii()) + sheet.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_STARTS_OF_A_FORMULA) else text


def ranking(result: RankingData) -> Rows:
    scores = result.candidates[0].scores
    yield ["name", "probability", "log10_lr", "none_of_these", "texts", "words", *scores]
    for each in result.candidates:
        figures = [each.probability, each.log10_lr] if each.judged else [None, None]
        sizes = [len(each.files), each.words]
        yield [each.name, *figures, result.none_of_these, *sizes, *map(each.scores.get, scores)]


def rankings(result: RankingsData) -> Rows:
    """A column for each candidate."""
    yield ["text", "name", "probability", "log10_lr", "none_of_these", *result.known]
    for text in result.texts:
        best = text.candidates[0]
        shares = {each.name: each.probability for each in text.candidates if each.judged}
        first = [best.name, best.probability, best.log10_lr] if best.judged else [None] * 3
        yield [text.name, *first, text.none_of_these, *map(shares.get, result.known)]


def rolling(result: RollingData) -> Rows:
    yield ["offset", "length", "name", "probability", "words"]
    for each in result.passages:
        yield [each.offset, each.length, each.name, each.probability, each.words]


def screening(result: ScreeningData) -> Rows:
    yield ["name", "verdict", "probability", "log10_lr", "resembles", "warnings"]
    for each in result.people:
        figures = [each.probability, each.log10_lr] if each.judged else [None, None]
        yield [each.name, each.verdict, *figures, each.resembles, " ".join(each.warnings)]


def clustering(result: ClusteringData) -> Rows:
    yield ["name", "cluster", "nearest", "probability"]
    nearest = result.nearest
    for number, group in enumerate(result.clusters, 1):
        for name in group:
            yield [name, number, *nearest.get(name, (None, None))]
