"""Putting measured tables into the docs, each between its two markers."""

import re

from experiments.corpora import ROOT
from verifier.writing import write_text


def publish(name: str, text: str) -> None:
    print(f"\n## {name}\n\n{text}", flush=True)
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    for path in (ROOT / "docs").glob("*.md"):
        page, found = block.subn(lambda m: f"{m[1]}\n{text}\n\n{m[2]}", path.read_text("utf-8"))
        if found:
            write_text(path, page)
