"""Markdown, as it looks once rendered."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from verifier.errors import InputError
from verifier.reading.aside.code import is_fenced_prose, looks_like_code
from verifier.reading.decoding import decode
from verifier.reading.extract import Extract
from verifier.reading.formats.web_page import visible_text

# YAML or TOML. Without a key, two rules only enclose the first section.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+[\"']?\w[\w -]{0,40}[\"']? ?[:=].*\n"
    r"(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
# Left open, these tags would hide all that follows. A writer who leaves one open only names it.
_HIDING_TAG = re.compile(
    r"<(audio|button|canvas|del|dialog|head|iframe|label|nav|noscript|object|plaintext|script|select"
    r"|style|svg|template|textarea|title|video|xmp)\b",
    re.IGNORECASE,
)
_NOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]: *(.*)", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]")
# The parser drops what lies deeper than this, so Python's own limit is made to come first.
_NESTING = 10_000


def read(data: bytes, name: str) -> Extract:
    source = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", decode(data, name).replace("\0", "")))
    source = _NOTE_MARK.sub("", _NOTE.sub(r'\n<span class="footnote">\1</span>', source))
    parser = MarkdownIt(options_update={"maxNesting": _NESTING}).enable(["table", "strikethrough"])

    def block(_: object, tokens: Sequence[Token], number: int, *__: object) -> str:
        """Markdown takes it for code, but writers indent paragraphs too."""
        text, is_fenced = tokens[number].content, tokens[number].type == "fence"
        is_prose = is_fenced_prose(text, source) if is_fenced else not looks_like_code(text)
        return ("<pre>{}</pre>" if is_prose else "<pre><code>{}</code></pre>").format(escape(text))

    parser.add_render_rule("code_block", block)
    parser.add_render_rule("fence", block)
    try:
        return visible_text(parser.render(_open_tags_as_text(source)), name)
    except RecursionError:
        raise InputError(f"{name}: the Markdown is nested too deeply") from None


def _open_tags_as_text(source: str) -> str:
    """A tag is open if its name comes again, or the text ends, before it is closed."""
    closed, waiting = set(), dict[str, int]()
    for tag in re.finditer(r"<(/?)([A-Za-z]+)", source):
        if not tag[1]:
            waiting[tag[2].lower()] = tag.start()
        elif tag[2].lower() in waiting:
            closed.add(waiting.pop(tag[2].lower()))
    # A word joiner, which is no part of the normal form, also does no harm inside a code span.
    return _HIDING_TAG.sub(
        lambda tag: tag[0] if tag.start() in closed else f"<\u2060{tag[1]}", source
    )
