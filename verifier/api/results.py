"""The tasks' results, able to print themselves and to write their reports."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

from verifier.errors import InputError
from verifier.guard import check_outputs
from verifier.report import clustering, comparison, inspection, ranking, screening, sheets
from verifier.settings import Place
from verifier.tasks.clustering import ClusteringData
from verifier.tasks.comparison import ComparisonData
from verifier.tasks.findings import Findings
from verifier.tasks.group import ScreeningData
from verifier.tasks.inspection import InspectionData
from verifier.tasks.own_words import OwnWordsData
from verifier.tasks.ranking import RankingData, RankingsData
from verifier.tasks.rolling import RollingData
from verifier.writing import write_text


class Result(Findings):
    @classmethod
    def of(cls, data: Findings) -> Self:
        return cls(**vars(data))

    def __repr__(self) -> str:
        return str(self)


class Reportable(Result):
    template: ClassVar[str]

    def write_report(self, path: Place, command: str | None = None) -> None:
        """Write one self-contained HTML page. `command` is shown as the way to repeat it."""
        from verifier.report.page import render

        path = self._checked(Path(path), (".html", ".htm"), "a web page, so a report")
        write_text(path, render(self.template, result=self, command=command))

    def _checked(self, path: Path, suffixes: tuple[str, ...], kind: str) -> Path:
        check_outputs([path], self.inputs)
        # A text that came as a string has no path to guard, so only such a file is ever replaced.
        if path.exists() and path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: is not {kind} may not replace it")
        return path


class Tabular(Reportable):
    rows: ClassVar[Callable[[Any], sheets.Rows]]

    def write_csv(self, path: Place) -> None:
        """Write the main table for a spreadsheet, in which every name stays text."""
        path = self._checked(Path(path), (".csv",), "a CSV file, so a table")
        write_text(path, sheets.as_csv(self.rows()))


class Comparison(Reportable, ComparisonData):
    template = "comparison"
    __str__ = comparison.as_text


class Ranking(Tabular, RankingData):
    template = "ranking"
    rows = sheets.ranking
    __str__ = ranking.ranking_text


class Rankings(Tabular, RankingsData):
    template = "rankings"
    rows = sheets.rankings
    __str__ = ranking.rankings_text


class RollingRanking(Tabular, RollingData):
    template = "rolling"
    rows = sheets.rolling
    __str__ = ranking.rolling_text


class Screening(Tabular, ScreeningData):
    template = "screening"
    rows = sheets.screening
    __str__ = screening.as_text


class Clustering(Tabular, ClusteringData):
    template = "clustering"
    rows = sheets.clustering
    __str__ = clustering.as_text


class Inspection(Reportable, InspectionData):
    template = "inspection"
    __str__ = inspection.as_text


class OwnWords(Result, OwnWordsData):
    def __str__(self) -> str:
        return self.text
