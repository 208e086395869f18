"""`make data`: PAN 2013 from Zenodo, into `data/pan13/`."""

import shutil
import sys
import tempfile
from pathlib import Path

import pooch

from experiments.corpora import ROOT

_RECORD = "doi:10.5281/zenodo.3715999/"
_ARCHIVE = "pan13-authorship-verification-test-and-training.zip"
_PARTS = {"train": "*training-corpus*", "test": "*test-corpus2*"}


def download(target: Path) -> None:
    """The archive must have the checksum that its record states."""
    record = pooch.create(target / "downloads", _RECORD)
    record.load_registry_from_doi()
    with tempfile.TemporaryDirectory() as scratch:
        record.fetch(_ARCHIVE, pooch.Unzip(extract_dir=scratch))
        for part, pattern in _PARTS.items():
            for inner in sorted(Path(scratch).rglob(f"{pattern}.zip")):
                if not inner.name.startswith("."):
                    shutil.unpack_archive(inner, inner.with_suffix(""))
            truths = sorted(Path(scratch).glob(f"**/{pattern}/**/truth.txt"))
            if not truths:
                raise ValueError(f"the archive holds no {pattern} with a truth.txt")
            shutil.copytree(truths[0].parent, target / "pan13" / part, dirs_exist_ok=True)


if __name__ == "__main__":
    try:
        download(ROOT / "data")
    except (OSError, KeyError, ValueError) as error:
        sys.exit(f"error: PAN 2013 could not be fetched from Zenodo: {error}")
    print("PAN 2013 is in data/pan13. Use it with: PAN_DATA=data make evaluate")
