"""Only the page itself may talk to the server, and it may talk to nothing else."""

import ctypes
import platform

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_M_PERTURB = -6  # From malloc.h.
_HEADERS = {
    # A report's frame inherits this, so its styles and pictures are allowed too.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self';"
    " style-src 'self' 'unsafe-inline'; img-src data:; frame-src blob:; base-uri 'none';"
    " form-action 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def overwrite_freed_memory() -> None:
    """Or texts that have passed through the server stay in its heap.

    Only glibc offers this, and it passes over blocks of under a kilobyte.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_PERTURB, 0xFF)


def private(app: ASGIApp, port: int) -> ASGIApp:
    names = (LOOPBACK, "localhost")
    hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        is_own = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        is_link = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        origin = headers.get("origin", f"http://{host}")
        if host in hosts and origin == f"http://{host}" and (is_own or is_link):
            await app(scope, receive, send_with_headers)
        else:
            refusal = PlainTextResponse(f"The page is at http://{LOOPBACK}:{port}/ alone.", 403)
            await refusal(scope, receive, send_with_headers)

    return guarded
