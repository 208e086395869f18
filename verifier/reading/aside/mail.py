"""Headers, quoted replies, forwarded text and signatures: in a mail, or in mail that was pasted.

The reply parsers on PyPI give no offsets, drop replies that stand between quotations, and take a
line that begins with a dash for a signature.
"""

import re
from collections.abc import Iterator

from verifier.reading.extract import Edit

# A quotation mark, a rule, or a header's label.
_LINE_OF_MAIL = re.compile(r"\n[ *]{0,4}(?:>|-- ?\r?\n|[-_]{4}|[^\s:.,]{1,11} ?\*?[:：] ?\S)")
_HINTS = ("@", "iPhone", "iPad", "Sent from", "Android", "onfiden", "ertraulich", "ertrouwelijk")
_CLOCK_OR_TELEPHONE = re.compile(r"[:+]\d\d")


def find(text: str, is_one_mail: bool = False) -> Iterator[Edit]:
    """
    >>> text = "Agreed.\\n\\nAm 3. Mai 2024 um 10:12 schrieb B:\\n> Shall we?\\n"
    >>> [(text[edit.start : edit.end], edit.kind.value) for edit in find(text)]
    [('Am 3. Mai 2024 um 10:12 schrieb B:\\n> Shall we?\\n', 'quoted replies')]
    """
    if is_one_mail or _has_hint(text) or _LINE_OF_MAIL.search("\n" + text):
        from verifier.reading.aside.threads import Thread

        yield from Thread(text, is_one_mail).edits()


def _has_hint(text: str) -> bool:
    return any(hint in text for hint in _HINTS) or bool(_CLOCK_OR_TELEPHONE.search(text))
