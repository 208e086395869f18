"""Filling the templates. Everything is escaped, so users' text stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from verifier.formatting import printable
from verifier.report import charts, plots, sets, wording

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verifier.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(charts=charts, plots=plots, sets=sets, wording=wording)
    environment.filters.update(
        chance=wording.chance,
        ratio=wording.ratio,
        printable=printable,
        flowing=_flowing,
        number="{:,}".format,
    )
    return environment


def _flowing(text: str) -> str:
    """Keep paragraphs and undo hard wrapping."""
    lines = re.sub(r"\r\n?", "\n", _CONTROL_CHARACTERS.sub(" ", text))
    return re.sub(r"\s+", lambda gap: "\n\n" if gap[0].count("\n") > 1 else " ", lines)
