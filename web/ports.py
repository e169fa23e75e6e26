"""What the server needs from the rest of the program."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from talktree.core.commands import Command
from talktree.core.erasure import ErasePerson, EraseRecent
from talktree.core.events import Entry, SheetMarked
from talktree.core.imports import ImportOptions
from talktree.core.opening import Plan
from talktree.core.state import State
from talktree.core.view.board import Board
from talktree.core.view.frames import Progress
from talktree.core.view.overview import Pulse
from talktree.core.wires import Device, Wire, Wiring
from talktree.storage.library import Library, Summary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Session(Protocol):
    id: str
    state: State
    entries: list[Entry]
    clock: Callable[[], float] | None
    speed: float
    pulse: Pulse | None
    progress: Progress
    closed: bool

    def now(self) -> float: ...
    def board(self, hide_names: bool = False) -> Board: ...
    def change(self) -> asyncio.Event: ...


class Wired(Protocol):
    wires: dict[str, Wire]

    async def devices(self) -> list[Device]: ...
    def wiring(self) -> Wiring: ...
    def connect(self, person: str, wire: Wire | None) -> None: ...


class Room(Protocol):
    @property
    def wired(self) -> Wired: ...
    @property
    def session(self) -> Session: ...
    def hear(self, person: str, position: int, samples: NDArray[np.float32]) -> None: ...
    def mute(self, person: str) -> None: ...


class Host(Protocol):
    library: Library

    @property
    def room(self) -> Room | None: ...
    def session(self, session_id: str) -> Session | None: ...
    def clip(self, session_id: str, line: str) -> Path | None: ...
    async def summaries(self) -> list[Summary]: ...
    async def create(self, plan: Plan) -> Session: ...
    async def go_live(self, session_id: str) -> None: ...
    async def bring_in(
        self, path: Path, options: ImportOptions, done: Callable[[], None]
    ) -> str: ...
    async def command(self, session_id: str, command: Command | SheetMarked) -> None: ...
    async def erase(self, session_id: str, what: ErasePerson | EraseRecent) -> None: ...
    async def erase_session(self, session_id: str) -> None: ...
