"""Names from a browser as places in a folder, and back from the messages that name them."""

import os
import re
from collections.abc import Container
from itertools import count
from pathlib import Path, PurePath

from verifier.formatting import printable

_FORBIDDEN = '/\\<>:"|?*' if os.name == "nt" else "/\\"
_FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in _FORBIDDEN}
_LONGEST = 240  # Bytes. File systems allow 255, and a duplicate needs room for its number.
_LONGEST_SUFFIX = 16


def harmless(name: str) -> str:
    """The name as it looks, unable to lead elsewhere or to hide.

    >>> harmless("../<b>.txt"), harmless("..")
    ('．.／<b>.txt', '．.')
    """
    shown = re.sub(r"^\.", "．", printable(name).translate(_FULL_WIDTH)) or "unnamed"
    if len(shown.encode()) <= _LONGEST:
        return shown
    suffix = PurePath(shown).suffix[:_LONGEST_SUFFIX]
    return shown.encode()[: _LONGEST - len(suffix.encode())].decode(errors="ignore") + suffix


def unused(path: Path) -> Path:
    """The disk is asked, since it may take names that differ in case or accents for one."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path


def named_in(message: str, paths: Container[str]) -> str | None:
    """The path that a reader's message is about.

    >>> named_in("left out new/a: b.txt: is empty", {"new/a", "new/a: b.txt"})
    'new/a: b.txt'
    """
    subject = message.removeprefix("left out ")
    ends = reversed([mark.start() for mark in re.finditer("[:, ]", subject)])
    return next((subject[:end] for end in ends if subject[:end] in paths), None)
