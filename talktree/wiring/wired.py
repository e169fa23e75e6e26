"""A live session's wired microphones. Who has which is kept with the session, for a restart."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import msgspec

from talktree.core.errors import InputError
from talktree.core.timeline import Samples, Timeline
from talktree.core.wires import Device, Wire, Wiring, together
from talktree.recorder.microphones import Microphones, list_devices
from talktree.storage.disk import write_private
from talktree.wiring.session import Session


class Wired:
    def __init__(self, session: Session, hear: Callable[[str, int, Samples], None]) -> None:
        self._session, self._hear = session, hear
        self._file = session.folder / "wires.json"
        self._microphones = Microphones(self._heard)
        self._timelines: defaultdict[str, Timeline] = defaultdict(Timeline)
        self._listening = False
        self.wires: dict[str, Wire] = {}
        with suppress(OSError, msgspec.DecodeError):
            stored = msgspec.json.decode(self._file.read_bytes(), type=dict[str, Wire])
            # Devices of one name may have changed places since.
            self.wires = {key: wire for key, wire in stored.items() if wire.device.twin is None}

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        self._listening = True
        self._microphones.use(self.wires)
        try:
            yield
        finally:
            self._listening = False
            await self._microphones.close()

    async def devices(self) -> list[Device]:
        """ALSA leaves out a device that is in use, so those are added."""
        return together(await list_devices(), [wire.device for wire in self.wires.values()])

    def wiring(self) -> Wiring:
        return Wiring(self.wires, self._microphones.troubles)

    def connect(self, person: str, wire: Wire | None) -> None:
        """Give a person an input, which whoever had it loses. None takes theirs away."""
        if wire and self._session.state.talk_of(person) is None:
            raise InputError("The session has no such seat.")
        if wire and wire.channel >= wire.device.channels:
            raise InputError(f"{wire.device.label} has no channel {wire.channel + 1}.")
        wires = {key: each for key, each in self.wires.items() if key != person and each != wire}
        wires |= {person: wire} if wire else {}
        write_private(self._file, msgspec.json.encode(wires))
        self.wires = wires
        self._timelines.pop(person, None)
        if self._listening:
            self._microphones.use(wires, wire.device if wire else None)

    def _heard(self, person: str, samples: Samples, captured: float) -> None:
        self._hear(person, *self._timelines[person].place(captured, samples))
