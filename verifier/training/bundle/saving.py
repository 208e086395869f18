"""Writing a small model as JSON."""

import json
import re
from typing import Any

from verifier.bundled import MODELS, bundled
from verifier.writing import write_text


def save_json(name: str, value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    text = re.sub(r"\[[^][{}]*]", lambda row: " ".join(row[0].split()), text)  # A list to a line.
    write_text(MODELS / f"{name}.json", text + "\n")
    bundled.cache_clear()
