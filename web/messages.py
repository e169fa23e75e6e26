"""Reading requests and writing replies, as typed JSON."""

from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from talktree.core.errors import InputError
from talktree.web.ports import Host, Room, Session

MAX_BODY_BYTES = 256_000


def reply(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, media_type="application/json")


def decode(data: bytes | str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The request is malformed: {error}") from error


async def body_of(request: Request, kind: Any) -> Any:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY_BYTES:
            raise HTTPException(413, f"A request may hold at most {MAX_BODY_BYTES:,} bytes.")
    return decode(bytes(data), kind)


def host_of(connection: HTTPConnection) -> Host:
    host: Host = connection.app.state.host
    return host


def session_of(connection: HTTPConnection) -> Session:
    session = host_of(connection).session(connection.path_params["session"])
    # An import that failed is closed, and stays only to tell its viewer's socket why.
    if session is None or (session.closed and connection.scope["type"] == "http"):
        raise HTTPException(404, "There is no such session. It may have been erased.")
    return session


def room_of(connection: HTTPConnection, session: str | None) -> Room:
    """With no `session`, whichever is live."""
    room = host_of(connection).room
    if room is None or session not in (None, room.session.id):
        raise HTTPException(404, "This session is not taking microphones.")
    return room


def hides_names(connection: HTTPConnection) -> bool:
    return connection.query_params.get("names") == "hidden"
