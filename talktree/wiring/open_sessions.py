"""The sessions that are open in this process, and the one task that may work on each."""

import asyncio
from collections import deque
from collections.abc import Coroutine
from datetime import date
from pathlib import Path
from weakref import WeakSet, WeakValueDictionary

from talktree.storage.library import Library, is_expired
from talktree.wiring.session import Session

MAX_IDLE_SESSIONS = 8
SWEEP_EVERY_S = 600.0


class OpenSessions:
    """A session stays open while it is watched, worked on, or among the last few opened.

    `active` are those that this process has made or has listened for.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self.active: WeakSet[Session] = WeakSet()
        self._open: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._recent: deque[Session] = deque(maxlen=MAX_IDLE_SESSIONS)
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def get(self, session_id: str) -> Session | None:
        """None if the library has no such session. No model is loaded."""
        if session := self._open.get(session_id):
            return session
        folder = self._library.folder(session_id)
        return self.at(folder) if folder else None

    def at(self, folder: Path) -> Session:
        return self._open.get(folder.name) or self.add(Session(folder))

    def add(self, session: Session) -> Session:
        self._open[session.id] = session
        self._recent.append(session)
        return session

    def is_busy(self, session: Session) -> bool:
        return session.id in self._tasks and not self._tasks[session.id].done()

    def start(self, session: Session, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks = {key: task for key, task in self._tasks.items() if not task.done()}
        task = self._tasks[session.id] = asyncio.create_task(work)
        return task

    async def cancel(self, session_id: str) -> None:
        if task := self._tasks.pop(session_id, None):
            task.cancel()
            await asyncio.wait([task])

    async def close(self, session_id: str) -> Session | None:
        await self.cancel(session_id)
        if session := self._open.pop(session_id, None):
            session.close()
        return session

    async def close_all(self) -> None:
        for session_id in list(self._open):
            await self.close(session_id)

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_EVERY_S)
            for session in list(self._open.values()):
                if is_expired(session.state.settings.expires, date.today()):
                    await self.close(session.id)
            # It reads every stored session, which would hold up a lesson.
            await asyncio.to_thread(self._library.sweep, date.today())
