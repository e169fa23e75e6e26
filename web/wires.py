"""The teacher's routes for wired microphones."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from talktree.core.wires import Wire
from talktree.web.access import require
from talktree.web.messages import body_of, reply, room_of
from talktree.web.ports import Wired


def _wired(request: Request) -> Wired:
    return room_of(request, request.path_params["session"]).wired


async def devices(request: Request) -> Response:
    require(request)
    return reply(await _wired(request).devices())


async def wiring(request: Request) -> Response:
    require(request)
    return reply(_wired(request).wiring())


async def wire(request: Request) -> Response:
    """The body is the person's input, or null to unplug them."""
    require(request)
    chosen = await body_of(request, Wire | None)
    _wired(request).connect(request.path_params["person"], chosen)
    return await wiring(request)


ROUTES = [
    Route("/api/sessions/{session}/devices", devices),
    Route("/api/sessions/{session}/wires", wiring),
    Route("/api/sessions/{session}/wires/{person}", wire, methods=["POST"]),
]
