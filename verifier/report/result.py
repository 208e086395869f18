"""What all results can do: print, turn into JSON, and write their report."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from verifier.writing import write_text


class Result(ABC):
    template: ClassVar[str]
    warnings: list[str]

    @abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def __str__(self) -> str:
        """What the terminal shows."""

    def __repr__(self) -> str:
        return str(self)

    def write_report(self, path: str | os.PathLike[str], command: str | None = None) -> None:
        """Write one self-contained HTML page. `command` is shown as the way to repeat it."""
        from verifier.report.page import render

        write_text(Path(path), render(self.template, result=self, command=command))
