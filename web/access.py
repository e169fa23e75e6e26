"""Who is asking, and what they may do."""

from typing import Literal

from msgspec import Struct
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

Role = Literal["teacher", "watcher", "judge", "seat"]
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")


class Grant(Struct, frozen=True):
    """A role in one session or, for the teacher, in all."""

    role: Role
    session: str | None = None


class LoopbackGuard:
    """Whoever is at this computer is the teacher, but another site's page in their browser is not.

    Checking Host stops DNS rebinding, and checking Origin stops requests across sites.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        # Browsers leave out the usual port.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in LOOPBACK_NAMES}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host in self._hosts and is_same_site(headers, f"http://{host}"):
            scope["grant"] = Grant("teacher")
            await self._app(scope, receive, send)
        else:
            await PlainTextResponse("This address is not talktree's.", 403)(scope, receive, send)


def is_same_site(headers: Headers, origin: str) -> bool:
    """Browsers send no Origin for media or scripts, but they do say which site asked."""
    embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    followed_link = headers.get("sec-fetch-dest") == "document"
    return headers.get("origin", origin) == origin and (followed_link or not embedded)


def require(connection: HTTPConnection, *roles: Role) -> Grant:
    """The caller's grant, if it is the teacher's or has one of `roles` in the session asked for."""
    grant: Grant | None = connection.scope.get("grant")
    if grant is None:
        raise HTTPException(401, "This page needs its link from the teacher.")
    in_session = connection.path_params.get("session", grant.session) == grant.session
    if grant.role == "teacher" or (grant.role in roles and in_session):
        return grant
    raise HTTPException(403, "This link does not allow that.")
