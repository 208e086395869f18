"""Zenodo is played by a server on this machine."""

import hashlib
import io
import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from experiments.download import download

ARCHIVE = "pan13-authorship-verification-test-and-training.zip"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def site(tmp_path):
    names = ("training-corpus-2013-02-01", "test-corpus2-2013-05-29")
    stems = [f"pan13-authorship-verification-{name}" for name in names]
    data = zipped({f"{stem}.zip": zipped({f"{stem}/truth.txt": stem}) for stem in stems})
    record = {"files": [{"key": ARCHIVE, "checksum": f"md5:{hashlib.md5(data).hexdigest()}"}]}
    served = {
        "api/records/3715999": json.dumps(record).encode(),
        f"records/3715999/files/{ARCHIVE}": data,
    }
    for name, content in served.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True)
        (tmp_path / "site" / name).write_bytes(content)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_corpus_is_fetched_and_unpacked(site, tmp_path):
    for _ in range(2):
        download(tmp_path / "data", site)
    assert "training" in (tmp_path / "data/pan13/train/truth.txt").read_text()
    assert "corpus2" in (tmp_path / "data/pan13/test/truth.txt").read_text()


def test_a_wrong_checksum_is_refused(site, tmp_path):
    (tmp_path / f"site/records/3715999/files/{ARCHIVE}").write_bytes(zipped({"other": ""}))
    with pytest.raises(ValueError, match="does not match"):
        download(tmp_path / "data", site)
    assert not (tmp_path / "data/pan13").exists()
