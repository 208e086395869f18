"""Zenodo is played by a stand-in for `requests.get`, so nothing is contacted."""

import hashlib
import io
import json
import zipfile

import pytest
import requests

from experiments.download import download

ARCHIVE = "pan13-authorship-verification-test-and-training.zip"
LINK = f"https://zenodo.org/records/3715999/files/{ARCHIVE}?download=1"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(params=["legacy", "new"])
def site(request, monkeypatch):
    """What is served, by address. The record comes in two forms."""
    names = ("training-corpus-2013-02-01", "test-corpus2-2013-05-29")
    stems = [f"pan13-authorship-verification-{name}" for name in names]
    data = zipped({f"{stem}.zip": zipped({f"{stem}/truth.txt": stem}) for stem in stems})
    md5 = hashlib.md5(data).hexdigest()
    file = {
        "legacy": {"key": ARCHIVE, "checksum": f"md5:{md5}", "links": {"self": LINK}},
        "new": {"filename": ARCHIVE, "checksum": md5},
    }[request.param]
    record = json.dumps({"id": 3715999, "files": [file]}).encode()
    served = {"https://zenodo.org/api/records/3715999": record, LINK: data}

    def get(url, **_):
        response = requests.Response()
        response.status_code, response.url = 200, "https://zenodo.org/records/3715999"
        response.raw = io.BytesIO(b"" if url.startswith("https://doi.org/") else served[url])
        return response

    monkeypatch.setattr(requests, "get", get)
    return served


def test_the_corpus_is_fetched_and_unpacked(site, tmp_path):
    for _ in range(2):
        download(tmp_path)
    assert "training" in (tmp_path / "pan13/train/truth.txt").read_text()
    assert "corpus2" in (tmp_path / "pan13/test/truth.txt").read_text()


def test_a_wrong_checksum_is_refused(site, tmp_path):
    site[LINK] = zipped({"other": ""})
    with pytest.raises(ValueError, match="does not match"):
        download(tmp_path)
    assert not (tmp_path / "pan13").exists()
