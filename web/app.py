"""The web application: routes, static files, and how errors are told."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from talktree.core.errors import AmbiguousColumns, InputError, TalktreeError
from talktree.web import microphones, network_links, sessions, uploads, viewing, wires
from talktree.web.messages import reply
from talktree.web.network import Network
from talktree.web.ports import Host

STATIC = Path(__file__).parent / "static"
ROUTES = [
    route
    for module in (microphones, network_links, sessions, uploads, viewing, wires)
    for route in module.ROUTES
]
# Any program can change these in Windows' registry, and browsers are told not to guess.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # What is erased must not live on in the browser's cache.
    "Cache-Control": "no-store",
}


def create_app(host: Host, network: Network) -> Starlette:
    """Routes read the caller's grant from the scope, where a guard in front must put it."""
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Starlette(
        routes=[*ROUTES, Mount("/", _Static(directory=STATIC, html=True))],
        middleware=[Middleware(_WithHeaders)],
        exception_handlers=dict.fromkeys(
            (TalktreeError, HTTPException, ClientDisconnect), _explain
        ),
    )
    app.state.host, app.state.network = host, network
    return app


async def _explain(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return reply({"error": error.detail}, error.status_code)
        case AmbiguousColumns():
            columns = {"headers": error.headers, "roles": error.roles, "sample": error.sample}
            return reply({"error": str(error), "columns": columns}, 400)
        case _:
            return reply({"error": str(error)}, 400 if isinstance(error, InputError) else 503)


class _Static(StaticFiles):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            raise HTTPException(404, "There is no such socket.")
        await super().__call__(scope, receive, send)


class _WithHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)
