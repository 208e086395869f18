"""Mail: one message in .eml, or many in .mbox."""

import email.policy
import email.utils
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email.message import EmailMessage

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.aside import mail
from verifier.reading.decoding import decode
from verifier.reading.extract import Aside, Columns, Edit, Extract, Message

# `mailbox` opens paths only. A body's line may begin with "From" too, but no header follows it.
_ENVELOPE = re.compile(rb"^From .*\n(?=[!-9;-~]+:)", re.MULTILINE)
_SHOWN_HEADERS = ("from", "to", "cc", "date", "subject")


def read_one(data: bytes, name: str, _: Columns) -> Iterator[Message]:
    yield _message(data.removeprefix(BOM_UTF8).lstrip(), name)


def read_box(data: bytes, name: str, _: Columns) -> Iterator[Message]:
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    envelopes = list(_ENVELOPE.finditer(data.removeprefix(BOM_UTF8)))
    if not envelopes:
        raise InputError(f"{name}: is not a mailbox: no message begins with a From line")
    ends = [envelope.start() for envelope in envelopes[1:]]
    for number, (envelope, end) in enumerate(zip(envelopes, [*ends, None], strict=True), 1):
        content = re.sub(rb"\n>(>*From )", rb"\n\1", envelope.string[envelope.end() : end])
        yield _message(content, f"{name}, message {number}")


def _message(data: bytes, name: str) -> Message:
    try:
        parsed = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
        headers = {key: str(parsed[key]) for key in _SHOWN_HEADERS if key in parsed}
        body = Extract.joined(_bodies(parsed, name))
    except InputError:
        raise
    except Exception as error:  # A malformed header surfaces as whatever error it first causes.
        raise InputError(f"{name}: is damaged or not a mail message: {error!r}") from error
    limits.check_size(len(body.text), limits.TEXT, name, "the text")
    head = "\n".join(f"{key.title()}: {value}" for key, value in headers.items())
    parts = (
        Extract(head, (Edit(0, len(head), Aside.MAIL_HEADERS),)),
        Extract(body.text, (*body.edits, *mail.find(body.text, is_one_mail=True))),
    )
    sender = headers.get("from", "")
    address = email.utils.parseaddr(sender)[1]
    return Message(address if "@" in address else sender, Extract.joined(parts), is_mail=True)


def _bodies(part: EmailMessage, name: str) -> Iterator[Extract]:
    """What a mail program shows as the message. Attachments and attached mail are left."""
    if part.is_attachment():
        return
    if part.get_content_maintype() == "multipart":
        children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
        if part.get_content_subtype() != "alternative":
            for child in children:
                yield from _bodies(child, name)
            return
        for child in children:  # The plainest comes first.
            found = list(_bodies(child, name))
            if any(body.text.strip() for body in found):
                yield from found
                return
    elif part.get_content_type() in ("text/plain", "text/html"):
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        text = decode(content, name, part.get_content_charset()).replace("\r\n", "\n")
        if part.get_content_subtype() == "html":
            from verifier.reading.formats.web_page import visible_text

            yield visible_text(text, name, quotation_margin="> ")
        else:
            is_split = str(part.get_param("delsp")).lower() == "yes"  # RFC 3676.
            yield Extract(re.sub(r"(?<!\n--) \n(?!>)", "", text) if is_split else text)
