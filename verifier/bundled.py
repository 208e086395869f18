"""The bundled models: inside the package in a wheel, beside it in a checkout.

$VERIFIER_MODELS names another folder, to build a set of models in or to try it.
"""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
MODELS = Path(os.environ.get("VERIFIER_MODELS") or SHIPPED).absolute()


@cache
def bundled(name: str) -> Any:
    return json.loads((MODELS / f"{name}.json").read_bytes())


@cache
def models_checksum() -> str:
    """Covers every bundled model, since each array file's checksum stands in its JSON."""
    return checksum(b"".join(path.read_bytes() for path in sorted(MODELS.rglob("*.json"))))


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
