"""What a device uses: the page to join from, the list of seats, and the microphone socket."""

import asyncio
import math
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from talktree.clock import steady_time
from talktree.core import microphone_protocol as protocol
from talktree.core.allowance import Allowance
from talktree.core.errors import InputError
from talktree.core.microphone_protocol import Closing, Frame, Hello, Seat, Seating, Table
from talktree.core.timeline import DeviceClock, Timeline
from talktree.web.access import require
from talktree.web.messages import decode, host_of, reply, room_of
from talktree.web.ports import Room

JOIN_PAGE = Path(__file__).parent / "static" / "microphones" / "join.html"
STATUS_S = 0.4
SILENT_SOCKET_S = 30.0
VACANT_AFTER_S = 5.0
# In seconds of audio. A short or empty frame costs as much as one of SHORTEST_FRAME_S.
BURST_S, REFILL, SHORTEST_FRAME_S = 1.5 * protocol.KEPT_S, 2.0, 0.02
OLDEST_S = 2 * protocol.KEPT_S


class _Feed:
    """What one seat's device has sent. It outlasts the device's connections."""

    def __init__(self) -> None:
        self.socket: WebSocket | None = None
        self.device = self.stream = ""
        self.received = 0
        self.heard_at = -math.inf
        self.timeline = Timeline()
        self.allowance = Allowance(BURST_S, REFILL)

    @property
    def in_use(self) -> bool:
        return self.socket is not None and steady_time() - self.heard_at < VACANT_AFTER_S

    def hand_to(self, socket: WebSocket, hello: Hello) -> None:
        if (self.device, self.stream) != (hello.device, hello.stream):
            self.device, self.stream, self.received = hello.device, hello.stream, 0
            self.timeline = Timeline()
        self.socket, self.heard_at = socket, steady_time()


_feeds: WeakKeyDictionary[Room, dict[str, _Feed]] = WeakKeyDictionary()


async def microphone(socket: WebSocket) -> None:
    require(socket, "seat")
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            closing = await _converse(socket)
        except InputError:
            closing = Closing.MALFORMED
        except TimeoutError:
            closing = Closing.NOT_NOW
        await socket.close(closing)


async def _converse(socket: WebSocket) -> Closing:
    async with asyncio.timeout(SILENT_SOCKET_S):
        hello: Hello = decode(await _receive(socket, "text"), Hello)
    clock = DeviceClock()
    clock.observe(hello.sent, steady_time())
    room = host_of(socket).room
    if room is None or room.session.id != socket.path_params["session"]:
        return _why_not_live(socket)
    if room.session.state.talk_of(hello.seat) is None:
        return Closing.NO_SEAT
    feed = _feeds.setdefault(room, {}).setdefault(hello.seat, _Feed())
    if feed.in_use and feed.device != hello.device and not hello.take:
        return Closing.TAKEN
    feed.hand_to(socket, hello)
    try:
        return await _listen(socket, room, hello.seat, feed, clock)
    finally:
        if feed.socket is socket:
            feed.socket = None


async def _listen(
    socket: WebSocket, room: Room, person: str, feed: _Feed, clock: DeviceClock
) -> Closing:
    host, frame, told_at = host_of(socket), None, -math.inf
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(None) as silence:
        while True:
            now = steady_time()
            if host.room is not room:
                return _why_not_live(socket)
            if room.session.state.talk_of(person) is None:
                return Closing.NO_SEAT
            if feed.socket is not socket or person in room.wired.wires:
                return Closing.TAKEN
            if frame is not None:
                cost = max(SHORTEST_FRAME_S, len(frame.pcm) / 2 / protocol.RATE)
                if not feed.allowance.spend(cost, now):
                    return Closing.NOT_NOW
                clock.observe(frame.sent, now)
                _take_in(frame, clock.read(frame.captured), now, room, person, feed)
            if now - told_at >= STATUS_S:
                told_at = now
                silence.reschedule(loop.time() + SILENT_SOCKET_S)
                status = protocol.status(room.session.state, person, feed.received)
                await socket.send_text(msgspec.json.encode(status).decode())
            frame = Frame.decode(await _receive(socket, "bytes"))


def _take_in(frame: Frame, spoken: float, now: float, room: Room, person: str, feed: _Feed) -> None:
    feed.heard_at = now
    if frame.number < feed.received:
        return
    if frame.number > feed.received or not frame.pcm:
        feed.timeline.interrupt()
    feed.received = frame.number + 1
    if not frame.pcm:
        room.mute(person)
    elif spoken > now - OLDEST_S:
        samples = np.frombuffer(frame.pcm, "<i2") * np.float32(1 / protocol.FULL_SCALE)
        room.hear(person, *feed.timeline.place(min(spoken, now), samples))


async def _receive(socket: WebSocket, kind: str) -> bytes:
    message = await socket.receive()
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    if (data := message.get(kind)) is None:
        raise InputError(f"The message should be {kind}.")
    return data.encode() if isinstance(data, str) else bytes(data)


def _why_not_live(socket: WebSocket) -> Closing:
    session = host_of(socket).session(socket.path_params["session"])
    return Closing.OVER if session is None or session.state.finished else Closing.NOT_NOW


async def seats(request: Request) -> Response:
    room = room_of(request, require(request, "seat").session)
    state, feeds = room.session.state, _feeds.get(room, {})

    def seat(key: str) -> Seat:
        person = state.people[key]
        if key in room.wired.wires:
            return Seat(key, person.name, person.shared, "wired")
        in_use = key in feeds and feeds[key].in_use
        return Seat(key, person.name, person.shared, "device" if in_use else None)

    tables = [
        Table(str(talk.name), talk.recorded, [seat(member) for member in talk.members])
        for talk in state.current_talks()
    ]
    settings, key = state.settings, request.scope.get("lasting_key")
    return reply(Seating(room.session.id, settings.title, tables, key))


async def join_page(_: Request) -> Response:
    return FileResponse(JOIN_PAGE)


ROUTES = [
    Route("/join", join_page),
    Route("/api/seats", seats),
    WebSocketRoute("/api/sessions/{session}/microphone", microphone),
]
