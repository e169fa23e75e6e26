"""The viewer's websocket. Each viewer is sent frames at the pace that it reads them."""

import asyncio
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from talktree.clock import steady_time
from talktree.core.allowance import Allowance
from talktree.core.errors import InputError
from talktree.core.events import Entry, Seconds, Tagged
from talktree.core.replay import Replay
from talktree.core.view.board import Board
from talktree.core.view.frames import Frame, Frames, Moment, Progress
from talktree.core.view.overview import Pulse, SeatPulse
from talktree.web.access import require
from talktree.web.messages import decode, hides_names, session_of
from talktree.web.ports import Session

# A line's cut, text and link come within moments of each other, and none should wait.
FRAMES_AT_ONCE, FRAME_S = 5, 0.03
# Meters need no more than this, and there may be hundreds of viewers.
PULSE_S = 0.18
REPLAY_FRAME_S = 0.1
STALLED_S = 60.0
MAX_WATCHED = 200
POLICY_VIOLATION = 1008
SESSION_CLOSED = 4404


class Watch(Tagged, frozen=True):
    """The talks to send in full. Every talk's tile is always sent."""

    talks: Annotated[tuple[str, ...], Meta(max_length=MAX_WATCHED)]


class Seek(Tagged, frozen=True):
    """Replay from `time` at `speed`, where 0 is paused. With no time, go back to the end."""

    time: Seconds | None
    speed: Annotated[float, Meta(ge=0, le=1000)] = 0


class Viewer:
    def __init__(self, session: Session, hide_names: bool, judge: str | None) -> None:
        self._session, self._hide_names = session, hide_names
        self._frames = Frames(judge)
        self._watched: tuple[str, ...] = ()
        self._seek, self._sought_at = Seek(None), 0.0
        self._replay: tuple[Replay, list[Entry], int] | None = None
        self._replayed: Board | None = None
        self._sent: tuple[float, Moment, Pulse | None, Progress] | None = None

    def ask(self, request: Watch | Seek) -> None:
        if isinstance(request, Watch):
            self._watched = request.talks
        else:
            self._seek, self._sought_at = request, steady_time()
        self._sent = None

    @property
    def is_playing(self) -> bool:
        return self._seek.time is not None and self._seek.speed > 0

    def frame(self) -> Frame | None:
        """None when there is nothing new to say."""
        session, whole = self._session, self._session.board(self._hide_names)
        moment = self._moment()
        shown = self._board_at(moment.now) if moment.replaying else whole
        frame = self._frames.next(whole, shown, self._watched, moment)
        pulse = None if moment.replaying else session.pulse
        if self._sent and frame == Frame(moment=moment) and self._sent[3] == session.progress:
            sent_at, last, last_pulse, _ = self._sent
            ticking = pulse is not None and last_pulse is not None and last.speed == moment.speed
            if (last, last_pulse) == (moment, pulse) or (
                ticking and steady_time() - sent_at < PULSE_S
            ):
                return None
        self._sent = steady_time(), moment, pulse, session.progress
        frame.pulse = pulse and _worded(pulse, whole)
        frame.progress = session.progress
        return frame

    def _moment(self) -> Moment:
        session, seek = self._session, self._seek
        end = session.now()
        if seek.time is not None:
            now = seek.time + (steady_time() - self._sought_at) * seek.speed
            if now < end:
                return Moment(now, end, seek.speed, replaying=True)
            self._seek = Seek(None)
        return Moment(end, end, session.speed if session.clock else 0.0, replaying=False)

    def _board_at(self, time: float) -> Board:
        entries = self._session.entries
        # A live session's log grows several times a second, mostly with what is yet to come here.
        if (
            self._replay is None
            or self._replay[1] is not entries
            or any(entry.at <= time for entry in entries[self._replay[2] :])
        ):
            self._replay = Replay(entries), entries, len(entries)
        state = self._replay[0].state_at(time)
        if self._replayed is None or self._replayed.state is not state:
            self._replayed = Board(state, self._hide_names)
        return self._replayed


def _worded(pulse: Pulse, board: Board) -> Pulse:
    def draft(seat: SeatPulse) -> str:
        # The final text can come between one pulse and the next.
        is_replaced = seat.draft_of is not None and seat.draft_of not in board.state.waiting
        return "" if is_replaced else board.wording.text(seat.draft)

    drafts = {
        person: msgspec.structs.replace(seat, draft=draft(seat))
        for person, seat in pulse.seats.items()
        if seat.draft
    }
    return Pulse(pulse.seats | drafts, pulse.talks) if drafts else pulse


async def view(socket: WebSocket) -> None:
    grant = require(socket, "watcher", "judge")
    session = session_of(socket)
    judge = socket.query_params.get("judge", "" if grant.role == "judge" else None)
    viewer = Viewer(session, hides_names(socket), judge)
    stale = asyncio.Event()
    await socket.accept()
    ends = [
        asyncio.create_task(_listen(socket, viewer, stale)),
        asyncio.create_task(_push(socket, session, viewer, stale)),
    ]
    following = asyncio.create_task(_follow(session, stale))
    try:
        with suppress(WebSocketDisconnect, TimeoutError):
            await socket.close(await next(asyncio.as_completed(ends)))
    finally:
        for task in (*ends, following):
            task.cancel()


async def _follow(session: Session, stale: asyncio.Event) -> None:
    while True:
        stale.set()
        await session.change().wait()


async def _listen(socket: WebSocket, viewer: Viewer, stale: asyncio.Event) -> int:
    while (message := await socket.receive())["type"] == "websocket.receive":
        try:
            viewer.ask(decode(message.get("text") or b"", Watch | Seek))
        except InputError:
            return POLICY_VIOLATION
        stale.set()
        await asyncio.sleep(FRAME_S / 3)
    raise WebSocketDisconnect


async def _push(socket: WebSocket, session: Session, viewer: Viewer, stale: asyncio.Event) -> int:
    frames = Allowance(FRAMES_AT_ONCE, 1 / FRAME_S)
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(REPLAY_FRAME_S if viewer.is_playing else None):
                await stale.wait()
        stale.clear()
        was_closed = session.closed
        if frame := viewer.frame():
            async with asyncio.timeout(STALLED_S):
                await socket.send_text(msgspec.json.encode(frame).decode())
            frames.spend(1, now := steady_time())
            if not frames.has(1, now):
                await asyncio.sleep(FRAME_S)
        if was_closed:
            return SESSION_CLOSED


ROUTES = [WebSocketRoute("/api/sessions/{session}/view", view)]
