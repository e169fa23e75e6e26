"""Which session the microphones reach. There is at most one."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.microphone_protocol import RESUME_WITHIN_S
from talktree.wiring.engines import Engines, persist
from talktree.wiring.open_sessions import OpenSessions
from talktree.wiring.session import Session

if TYPE_CHECKING:
    from talktree.wiring.room import Room


class Live:
    def __init__(self, sessions: OpenSessions, engines: Engines) -> None:
        self._sessions, self._engines = sessions, engines
        self.room: Room | None = None
        self._switching = asyncio.Lock()

    @property
    def is_free(self) -> bool:
        """Whether the microphones can move without anyone asking for it."""
        if self.room is None or self.room.session.state.capture == "ready":
            return True
        session = self.room.session
        paused = session.state.capture == "paused"
        return paused and session.now() - session.state.captured[-1][1] > RESUME_WITHIN_S

    async def switch_to(self, session: Session) -> None:
        from talktree.wiring.room import Room

        async with self._switching:
            previous = self.room and self.room.session
            if previous is session:
                return
            if session.state.origin != "live" or session.state.finished:
                raise InputError("This session is over.")
            if previous and previous.state.capture in ("running", "ended"):
                raise InputError("Another session is under way. Pause or stop it first.")
            session.claim()
            await self._sessions.cancel(session.id)
            if previous:
                await self._sessions.cancel(previous.id)
                previous.heard_until = {}
                if previous.state.waiting:
                    self._sessions.start(previous, self._engines.process(previous, patient=True))
            _take_up(session)
            self._sessions.active.add(session)
            self.room = Room(session, self._engines.recognisers)
            self._sessions.start(session, self._listen(self.room))

    async def _listen(self, room: Room) -> None:
        session = room.session
        finished = partial(session.until, lambda: session.state.finished)
        try:
            # Apart, so that speech waits on disk while a model loads or cannot be had.
            async with asyncio.TaskGroup() as parts:
                parts.create_task(self._engines.process(session, finished, patient=True))
                parts.create_task(_pause_after_sleep(session))
                await persist(session, "listening", room.run)
                self.room = None
        finally:
            session.clock = session.pulse = None
            if self.room is room:
                self.room = None
            session.notify()


def follow_epoch(session: Session) -> None:
    if (epoch := session.state.epoch) is not None and not session.state.finished:
        session.clock = lambda: steady_time() - epoch


def _take_up(session: Session) -> None:
    """Mend a session that a crash or a shutdown left live."""
    last_known = session.state.seconds
    follow_epoch(session)
    _pause_if_long_since(session, last_known)
    if session.state.capture == "running":
        session.record([ev.GapMarked("disconnected", last_known, session.now())])


async def _pause_after_sleep(session: Session) -> None:
    # The room announces a change at every step, so a long wait means that the laptop slept.
    while not session.state.finished:
        awake_at = session.now()
        await session.change().wait()
        _pause_if_long_since(session, awake_at)


def _pause_if_long_since(session: Session, last_known: float) -> None:
    if session.state.capture == "running" and session.now() - last_known > RESUME_WITHIN_S:
        session.record([ev.CapturePaused()], last_known)
