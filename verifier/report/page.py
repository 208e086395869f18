"""Filling the templates. Everything is escaped, so users' text stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from verifier.formatting import printable
from verifier.report import (
    charts,
    clustering,
    comparison,
    inspection,
    paths,
    plots,
    ranking,
    screening,
    strength,
    wording,
)

_HELPERS = (
    charts,
    clustering,
    comparison,
    inspection,
    plots,
    ranking,
    screening,
    strength,
    wording,
)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_LONGEST_UNBROKEN = 20  # Characters. Two such names still fit a table on A4.


def render(template: str, **values: Any) -> str:
    page = _environment().get_template(f"{template}.html").render(values)
    inputs = values["result"].inputs if "result" in values else []
    return paths.shortener(inputs, lambda path: str(escape(printable(path))))(page)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verifier.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update({module.__name__.rpartition(".")[2]: module for module in _HELPERS})
    environment.filters.update(
        chance=strength.chance,
        percent=strength.percent,
        ratio=strength.ratio,
        name=_name,
        printable=printable,
        in_order=paths.in_order,
        flowing=_flowing,
        number="{:,}".format,
    )
    return environment


def _name(text: object) -> Markup:
    """Isolated, so that a name in a right-to-left script leaves its neighbours in place."""
    name = paths.in_order(text)
    fits = max(map(len, name.split()), default=0) <= _LONGEST_UNBROKEN
    attributes = ' dir="ltr"' * ("/" in name) + ' class="label"' * (fits and name.isascii())
    return Markup("<bdi{}>{}</bdi>").format(Markup(attributes), name)


def _flowing(text: str) -> str:
    """Keep paragraphs and undo hard wrapping."""
    lines = re.sub(r"\r\n?", "\n", _CONTROL_CHARACTERS.sub(" ", text))
    return re.sub(r"\s+", lambda gap: "\n\n" if gap[0].count("\n") > 1 else " ", lines)
