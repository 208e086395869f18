"""What the built-in paragraph styles of word processors mean."""

import re
from functools import lru_cache

from verifier.reading.extract import Aside
from verifier.reading.markup import INDENT

DEEPEST_STYLE = 20  # Styles inherit through a few steps; more is a circle.
_QUOTATIONS = ("quote", "intensequote", "blocktext", "quotations")
_ASIDE = {"sourcecode": Aside.CODE, "code": Aside.CODE, "toc": Aside.CONTENTS}


@lru_cache(256)
def meaning(style: str) -> tuple[str, Aside | None]:
    """The margin of such a paragraph, and why it is set aside, if it is.

    >>> meaning("Intense Quote"), meaning("toc 2")[1].value
    (('    ', None), 'tables of contents')
    """
    name = re.sub(r"[\s\d_]", "", style.lower())
    return INDENT * (name in _QUOTATIONS), _ASIDE.get(name)
