"""When the recorder takes its next step: as soon as every microphone has brought another block."""

import asyncio
from collections.abc import Mapping

# A little under a device's 100 ms, since blocks are trimmed to correct drift.
BLOCK_S = 0.098
# Backlogs do not make it spin, and a microphone that is late does not hold up the rest.
SHORTEST_S, LONGEST_S = 0.05, 0.12


class Beat:
    def __init__(self) -> None:
        self._awaited: set[str] = set()
        self._enough = self._began = 0.0
        self._due = asyncio.Event()

    def begin(self, heard_until: Mapping[str, float]) -> None:
        """A step is beginning, with this much of each live microphone's audio."""
        self._began = asyncio.get_running_loop().time()
        self._enough = min(heard_until.values(), default=0.0) + BLOCK_S
        self._awaited = {person for person, time in heard_until.items() if time < self._enough}
        self._due.clear()

    def heard(self, person: str, until: float) -> None:
        if until >= self._enough and person in self._awaited:
            self._awaited.remove(person)
            if not self._awaited:
                self._due.set()

    async def next(self) -> None:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(self._began + SHORTEST_S - loop.time())
        timer = loop.call_at(self._began + LONGEST_S, self._due.set)
        try:
            await self._due.wait()
        finally:
            timer.cancel()
