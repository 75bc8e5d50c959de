"""Serves the labelling page to this machine alone."""

import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import uvicorn
from pydantic import BaseModel, StringConstraints, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from panelaudit.errors import UsageError
from panelaudit.labelling.cards import UnfitLabel
from panelaudit.labelling.desk import Desk, View
from panelaudit.project import THEME

_HOST = "127.0.0.1"
_MOST_BYTES = 200_000
_PAGE = Path(__file__).with_name("page")
_FILES = {
    "": (_PAGE / "index.html", "text/html"),
    "label.css": (_PAGE / "label.css", "text/css"),
    "theme.css": (THEME, "text/css"),
    **{name: (_PAGE / name, "text/javascript") for name in ("label.js", "draw.js")},
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
    " img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Addresses(NamedTuple):
    page: str
    # This leads to the page once. A browser is started with it, since other users can see its arguments.
    one_time: str


class _Asked(BaseModel):
    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=r"^\P{Cc}*$")
    ]
    item: str = ""
    answer: str | None = None
    note: Annotated[str, StringConstraints(strip_whitespace=True)] = ""


class _Guard:
    """Turns away other users, who lack the secret, and other sites, which have another host or origin."""

    def __init__(self, app: ASGIApp, secret: str, ticket: str) -> None:
        self._app, self._secret = app, secret
        self._ticket: str | None = ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, key = Headers(scope=scope), scope["path"].removeprefix("/").partition("/")[0].encode()
        host = headers.get("host", "")
        # The port may be any, since an SSH tunnel can change it.
        is_local = host.partition(":")[0] in (_HOST, "localhost")
        is_own = headers.get("origin", f"http://{host}") == f"http://{host}"
        answer: ASGIApp = PlainTextResponse("Open the whole address that `panel-audit label` printed.", 403)
        if is_local and is_own and secrets.compare_digest(key, self._secret.encode()):
            answer = self._app
        elif is_local and self._ticket and secrets.compare_digest(key, self._ticket.encode()):
            answer, self._ticket = RedirectResponse(f"/{self._secret}/", 303, _HEADERS), None
        await answer(scope, receive, send)


@contextmanager
def serving(desk: Desk, title: str, port: int = 0) -> Iterator[Addresses]:
    secret, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise UsageError(
            f"the port {port} cannot be used: {error.strerror}; name another with --port"
        ) from None
    # Small answers would otherwise wait some 40 ms for the browser's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = _Guard(Starlette(routes=_routes(desk, title, secret)), secret, ticket)
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        port = listener.getsockname()[1]
        thread.start()
        try:
            yield Addresses(f"http://{_HOST}:{port}/{secret}/", f"http://{_HOST}:{port}/{ticket}")
        finally:
            server.should_exit = True
            thread.join()


def _routes(desk: Desk, title: str, secret: str) -> list[Route]:
    def file(name: str, path: Path, kind: str) -> Route:
        content = path.read_bytes()
        return Route(f"/{secret}/{name}", lambda _: Response(content, media_type=kind, headers=_HEADERS))

    def action(name: str, act: Callable[[_Asked], None]) -> Route:
        def answer(asked: _Asked) -> dict[str, Any]:
            act(asked)
            return _shown(desk.view(asked.name), title)

        async def endpoint(request: Request) -> Response:
            size = request.headers.get("content-length", "")
            if not size.isdecimal() or int(size) > _MOST_BYTES:
                return _refusal("The note or the answer is too long.", 413)
            try:
                asked = _Asked.model_validate_json(await request.body())
                return JSONResponse(await run_in_threadpool(answer, asked), headers=_HEADERS)
            except ValidationError as error:
                first = error.errors()[0]
                return _refusal(f"{''.join(map(str, first['loc'])).capitalize()}: {first['msg']}.", 400)
            except UnfitLabel as error:
                return _refusal(str(error), 409)
            except OSError as error:
                return _refusal(f"It could not be written to the disk: {error.strerror}.", 507)

        return Route(f"/{secret}/{name}", endpoint, methods=["POST"])

    def label(asked: _Asked) -> None:
        if "answer" not in asked.model_fields_set:
            raise UnfitLabel("The request has no answer.")
        desk.label(asked.name, asked.item, asked.answer, asked.note)

    return [
        *(file(name, path, kind) for name, (path, kind) in _FILES.items()),
        action("view", lambda _: None),
        action("label", label),
        action("undo", lambda asked: desk.undo(asked.name, asked.item)),
        action("finish", lambda _: desk.close()),
    ]


def _refusal(cause: str, status: int) -> Response:
    return JSONResponse({"error": cause}, status, _HEADERS)


def _shown(view: View, title: str) -> dict[str, Any]:
    card, last = view.card, view.last
    return {
        "title": title,
        # The texts are pairs, since a browser would sort an object's keys that look like numbers.
        "card": card
        and asdict(card) | {"before": [*card.before.items()], "outputs": [*card.outputs.items()]},
        "last": last
        and {"item": last.card.question_id, "text": last.text, "note": last.review.get("note", "")},
        "n_own": view.n_own,
        "n_all": view.n_all,
        "standings": list(map(asdict, view.batch.standings)),
        "may_stop": not view.batch.labels_needed,
        "n_changes_since": view.n_changes_since,
        "trouble": view.trouble,
    }
