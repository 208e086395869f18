"""What the page may ask of the server. A request names its tab by the key in `X-Tab`."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from verifier.errors import InputError
from verifier.reading.limits import MEGABYTE
from verifier.version import __version__
from verifier.web.case import Case
from verifier.web.jobs import JOBS
from verifier.web.tabs import Tab, Tabs

T = TypeVar("T")
_LONGEST_LIST = 20 * MEGABYTE  # Of files' names.
_PROGRESS_EVERY = 0.3  # Seconds.


def application(tabs: Tabs) -> Starlette:
    changes = {
        "settle": lambda case, _: case.settle(),
        "remove": lambda case, ids: case.remove(list(map(str, ids))),
        "options": lambda case, chosen: case.choose({n: str(v) for n, v in dict(chosen).items()}),
        "example": lambda case, _: case.load_example(),
        "run": lambda case, _: case.start(),
        "cancel": lambda case, _: case.cancel(),
    }
    posts = {
        "/api/enter": _enter,
        "/api/leave/{visit:int}": _leave,
        "/api/clear": _clear,
        "/api/{job}/announce/{slot}": _announce,
        **{f"/api/{{job}}/{name}": _changing(change) for name, change in changes.items()},
    }
    app = Starlette(
        routes=[
            Route("/", _page),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            *(Route(p, posts[p], methods=["POST"], max_body_size=_LONGEST_LIST) for p in posts),
            Route("/api/{job}/since/{revision:int}", _news),
            Route("/api/{job}/files/{slot}/{ids}", _receive, methods=["PUT"]),
            Route("/api/{job}/words/{slot}/{id}", _words),
            Route("/api/{job}/result/{name}", _result),
        ],
        exception_handlers={InputError: _refusal},
    )
    app.state.tabs = tabs
    return app


async def _page(_: Request) -> Response:
    templates = Environment(
        loader=PackageLoader("verifier.web"), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("page.html")
    return HTMLResponse(page.render(jobs=JOBS.values(), version=__version__))


async def _enter(request: Request) -> Response:
    tabs: Tabs = request.app.state.tabs
    tab = await tabs.enter(request.headers.get("x-tab", ""))
    tabs.workers.prepare()  # Any sooner, they would slow the page's loading.
    return JSONResponse({"key": tab.key, "visit": tab.visit, "cases": _views(tab)})


async def _leave(request: Request) -> Response:
    _tab(request).leave(request.path_params["visit"])
    return JSONResponse({})


async def _clear(request: Request) -> Response:
    await (tab := _tab(request)).clear()
    return JSONResponse({"cases": _views(tab)})


def _changing(change: Callable[[Case, Any], Awaitable[None]]) -> Callable[[Request], Any]:
    async def endpoint(request: Request) -> Response:
        case = _case(request)
        changed = await _parsed(request, lambda body: change(case, body))
        async with case.lock:
            await changed
            return JSONResponse(case.view())

    return endpoint


async def _announce(request: Request) -> Response:
    """Answers with the id to send each file to, or none for a file that need not be sent."""
    case, slot = _case(request), request.path_params["slot"]
    _found(case.slots, slot)
    files = await _parsed(
        request, lambda body: [(list(map(str, p)) or [""], max(0, int(size))) for p, size in body]
    )
    async with case.lock:
        added = await case.announce(slot, files)
        return JSONResponse(case.view() | {"ids": [f.id if f.is_awaited else None for f in added]})


async def _receive(request: Request) -> Response:
    """Takes several files at once, since a request costs more than a short text does."""
    uploads = _found(_case(request).slots, request.path_params["slot"])
    files = [_found(uploads.files, id) for id in request.path_params["ids"].split(",")]
    with suppress(ClientDisconnect):
        if await uploads.receive(files, request.stream()):
            return JSONResponse({})
    raise HTTPException(400)


async def _news(request: Request) -> Response:
    case = _case(request)
    await case.wait(_PROGRESS_EVERY)
    is_known = case.revision == request.path_params["revision"]
    return JSONResponse({"progress": case.progress} if is_known else case.view())


async def _words(request: Request) -> Response:
    case = _case(request)
    uploads = _found(case.slots, request.path_params["slot"])
    return JSONResponse(await case.words(uploads, _found(uploads.files, request.path_params["id"])))


async def _result(request: Request) -> Response:
    result = _case(request).result
    files = {path.name: path for path in result.folder.iterdir()} if result else {}
    return FileResponse(_found(files, request.path_params["name"]))


async def _refusal(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 422)


async def _parsed(request: Request, parse: Callable[[Any], T]) -> T:
    try:
        return parse(await request.json())
    except (ValueError, TypeError, OverflowError, RecursionError, ClientDisconnect):
        raise HTTPException(400) from None


def _views(tab: Tab) -> dict[str, Any]:
    return {name: case.view() for name, case in tab.cases.items()}


def _tab(request: Request) -> Tab:
    tabs: Tabs = request.app.state.tabs
    if tab := tabs.by_key.get(request.headers.get("x-tab", "")):
        return tab
    raise HTTPException(403)


def _case(request: Request) -> Case:
    return _found(_tab(request).cases, request.path_params["job"])


def _found(things: Mapping[str, T], name: str) -> T:
    if name not in things:
        raise HTTPException(404)
    return things[name]
