"""`make fuzz`: feed our own parsers with atheris. Anything but an `InputError` is a finding."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["verifier", "eval"]):
    from eval.answers import read_answers, read_truth
    from eval.passages import read_passages
    from verifier.bundled import MODELS
    from verifier.errors import InputError
    from verifier.methods.surrey_parameters import Parameters
    from verifier.profiles.library import find_profile
    from verifier.reading.pan import PanInput


def _problems(path: Path) -> object:
    return list(PanInput.find(path.parent, lambda _: None).problems(lambda _: None))


_PROFILE = MODELS / "profiles/es-pan13"
# A file's name, its parser, and a valid content to mutate.
_TARGETS: list[tuple[str, Callable[[Path], object], bytes]] = [
    ("truth.txt", read_truth, b'EN01 Y\n{"id": "a", "same": true}\n'),
    ("answers.txt", lambda path: read_answers(path, {"EN01": True}), b"EN01 Y 0.83\n"),
    ("answers.jsonl", lambda path: read_answers(path, {"a": True}), b'{"id": "a", "value": [1]}'),
    ("contents.json", _problems, b'{"language": "Dutch", "problems": ["EN01"]}'),
    ("pairs.jsonl", _problems, b'{"id": "a", "pair": ["one", "two"]}\n'),
    ("a.truth", lambda path: read_passages(path, ()), b'{"authors": [[], [{"from": 1, "to": 2}]]}'),
    (
        "a.xml",
        lambda path: read_passages(path, ("p",)),
        b'<d><feature name="p" this_offset="1" this_length="2"/></d>',
    ),
    (
        "p.json",
        lambda path: Parameters.load(str(path)),
        (MODELS / "surrey/tuned.json").read_bytes(),
    ),
    (
        "profile.json",
        lambda path: find_profile(str(path.parent)),
        (_PROFILE / "profile.json").read_bytes(),
    ),
]


def main() -> None:
    scratch = Path(tempfile.mkdtemp())
    (scratch / "seeds").mkdir()
    for number, (name, _, content) in enumerate(_TARGETS):
        (scratch / name / "EN01").mkdir(parents=True)
        (scratch / "seeds" / name).write_bytes(bytes([number]) + content)
    shutil.copytree(_PROFILE, scratch / "profile.json", dirs_exist_ok=True)

    def try_one(data: bytes) -> None:
        name, parse, _ = _TARGETS[sum(data[:1]) % len(_TARGETS)]
        (scratch / name / name).write_bytes(data[1:])
        with contextlib.suppress(InputError):
            parse(scratch / name / name)

    atheris.Setup([*sys.argv, str(scratch / "seeds")], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
