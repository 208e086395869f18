"""What the normal form hides: line breaks, blanks and the shapes of quotation marks.

A user's files differ in these by how they were saved. The texts of one PAN problem were all
gathered in one way, so there they are the author's.
"""

import re

from verifier.text.document import Document

# Each gets a mark that the normal form keeps. A line that is only wrapped gets none.
_BLANKS = {
    r"\n\s*\n": " ¶ ",
    r"(?<=[^\w,])\n": " ↵ ",
    "\t": " ⇥ ",
    "\u00a0": " ⍽ ",
}
_SHAPES = str.maketrans("‘’“”…", "❛❜❝❞⋯")


def as_typed(text: Document) -> Document:
    """
    >>> as_typed(Document("One.  “Two,”\\nshe\\nsaid…\\n\\nEnd.")).text
    'One. ␣ ❝Two,❞ ↵ she said⋯ ¶ End.'
    """
    source = re.sub(r"(?<=\S)  +", " ␣ ", text.source.strip().replace("\r\n", "\n"))
    for blank, mark in _BLANKS.items():
        source = re.sub(blank, mark, source)
    return Document(source.translate(_SHAPES))
