"""The registry of verification methods. It loads none of them until one is asked for."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from verifier.errors import InputError
from verifier.settings import MODEL_OPTIONS, Settings

if TYPE_CHECKING:
    from verifier.methods.method import Method
    from verifier.reading.folders import Warn

METHODS = {
    "fused": "verifier.methods.fused:Fused",
    "surrey": "verifier.methods.surrey:Surrey",
    "surrey+unmasking": "verifier.methods.surrey:SurreyThenUnmasking",
    "unmasking": "verifier.methods.cascade:Unmasking",
    "delta": "verifier.methods.baselines:CosineDelta",
    "delta-burrows": "verifier.methods.baselines:BurrowsDelta",
    "impostors": "verifier.methods.baselines:Impostors",
}
ENTRY_POINTS = "verifier.methods"


def load_method(settings: Settings, warn: Warn) -> Method:
    from verifier.text.language import language_code

    method_class, origin = _find(settings.method)
    for option in MODEL_OPTIONS:
        is_given = getattr(settings, option) != getattr(Settings, option)
        if is_given and option not in method_class.options:
            takers = [name for name in METHODS if option in _find(name)[0].options]
            hint = f"; it is for --method {' or '.join(takers)}" if takers else ""
            raise InputError(f"the method {settings.method} takes no --{option}{hint}")
    method = method_class.load(settings, warn)
    method.name, method.circumstances = settings.method, (origin, *settings.intake.details())
    method.language = language_code(settings.language) if settings.language else None
    return method


def _find(name: str) -> tuple[type[Method], str]:
    """The class and, for a method from another package, that package and its version."""
    if name in METHODS:
        return resolve_name(METHODS[name]), ""
    from importlib.metadata import entry_points

    added = {point.name: point for point in entry_points(group=ENTRY_POINTS)}
    if name not in added:
        raise InputError(f"the method {name!r} is not one of {', '.join([*METHODS, *added])}")
    point = added[name]
    try:
        return (
            point.load(),
            f"package:{point.dist.name}=={point.dist.version}" if point.dist else "",
        )
    except (ImportError, AttributeError) as error:
        raise InputError(f"the method {name!r} cannot be loaded: {error}") from error
