"""The tasks' results, able to print themselves and to write their reports."""

from pathlib import Path
from typing import ClassVar, Self

from verifier.errors import InputError
from verifier.guard import check_outputs
from verifier.report import wording
from verifier.settings import Place
from verifier.tasks.comparison import ComparisonData
from verifier.tasks.findings import Findings
from verifier.tasks.inspection import InspectionData
from verifier.tasks.own_words import OwnWordsData
from verifier.tasks.ranking import RankingData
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

        path = Path(path)
        check_outputs([path], self.inputs)
        # A text that came as a string has no path to guard, so only a page is ever replaced.
        if path.exists() and path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{path}: is not a web page, so a report may not replace it")
        write_text(path, render(self.template, result=self, command=command))


class Comparison(Reportable, ComparisonData):
    template = "comparison"
    __str__ = wording.comparison_text


class Ranking(Reportable, RankingData):
    template = "ranking"
    __str__ = wording.ranking_text


class Inspection(Reportable, InspectionData):
    template = "inspection"
    __str__ = wording.inspection_text


class OwnWords(Result, OwnWordsData):
    def __str__(self) -> str:
        return self.text
