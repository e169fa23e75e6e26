"""Provisional text for whoever is speaking, made only with capacity that final text leaves."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from talktree.clock import steady_time
from talktree.core.errors import TalktreeError
from talktree.core.view.overview import SeatPulse
from talktree.models.process import CallFailedError
from talktree.wiring.listening import Listening
from talktree.wiring.recognisers import Recogniser
from talktree.wiring.session import Session

LOOK_EVERY_S = 0.2
# Nobody's draft is redone until they have said this much more.
NEW_SPEECH_S = 1.0
# Load is the share of recent ticks at which final text was waiting or being made.
LOAD_TICKS = 100
MAX_LOAD = 0.3


@dataclass
class _Draft:
    """Of the speech from `start` to `end`. `line` is its id once it has been cut."""

    start: float
    end: float = 0.0
    text: str = ""
    line: str | None = None


class Drafts:
    def __init__(self, session: Session, pool: Sequence[Recogniser]) -> None:
        self._session, self._pool = session, pool
        self._drafts: dict[str, _Draft] = {}
        self._speaking: list[str] = []
        self._load = 0.0

    def added_to(self, seats: dict[str, SeatPulse]) -> dict[str, SeatPulse]:
        """Call it straight after each step of listening, so that it sees every cut that is made."""
        waiting = self._session.state.waiting
        # Drafts are made by the last recogniser, and reading ahead prefers the first.
        busy = bool(waiting) or not all(recogniser.is_idle for recogniser in self._pool[:-1])
        self._load += (busy - self._load) / LOAD_TICKS
        self._speaking = [person for person, seat in seats.items() if seat.speaking]
        for person, draft in list(self._drafts.items()):
            cuts = (c for c in waiting.values() if c.speaker == person and c.end > draft.start)
            draft.line = draft.line or next((cut.line for cut in cuts), None)
            is_due = draft.line in waiting if draft.line else person in self._speaking
            if is_due and person in seats:
                seats[person] = replace(seats[person], draft=draft.text, draft_of=draft.line)
            else:
                del self._drafts[person]
        return seats

    def forget(self, people: Iterable[str]) -> None:
        for person in people:
            self._drafts.pop(person, None)

    async def run(self, listening: Listening) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            if self._has_capacity():
                began = steady_time()
                await self._redo(listening, min(self._speaking, key=self._drafted_until))
                # Resting as long again keeps drafts under half of one core.
                await asyncio.sleep(steady_time() - began)

    def _has_capacity(self) -> bool:
        """A final that falls due meanwhile finds another recogniser free, or is this speaker's."""
        return (
            bool(self._speaking and self._pool)
            and self._session.progress.stage == "working"
            and not self._session.state.waiting
            and self._load < MAX_LOAD
            and all(recogniser.is_idle for recogniser in self._pool)
            and (len(self._pool) > 1 or len(self._speaking) == 1)
        )

    def _drafted_until(self, person: str) -> float:
        return self._drafts[person].end if person in self._drafts else 0.0

    async def _redo(self, listening: Listening, person: str) -> None:
        clip = await listening.open_clip(person)
        if clip is None or not self._has_capacity():
            return
        draft = self._drafts.setdefault(person, _Draft(clip.start))
        if clip.end - max(draft.start, draft.end) < NEW_SPEECH_S:
            return
        draft.end, settings = clip.end, self._session.state.settings
        # The final text meets the same fault, and reports it.
        with suppress(CallFailedError, TalktreeError):
            whisper, recogniser = settings.models.whisper or "base", self._pool[-1]
            async with recogniser.aside:
                _, (text,) = await recogniser.transcribe(
                    whisper, [clip.samples], settings.language, settings.words
                )
            draft.text = text.strip()
