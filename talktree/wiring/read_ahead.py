"""Recognises an utterance during the pause that may end it, with capacity that is spare.

The text is used only if the clip that is then cut is the same, sample for sample.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from talktree.core.errors import TalktreeError
from talktree.models.process import CallFailedError
from talktree.recorder.recorder import Clip
from talktree.wiring.listening import Listening
from talktree.wiring.recognisers import Recogniser
from talktree.wiring.session import Reading, Session


class _Begun(NamedTuple):
    clip: Clip
    reading: Reading


class ReadAhead:
    def __init__(self, session: Session, pool: Sequence[Recogniser]) -> None:
        self._session, self._pool = session, pool
        self._tried: dict[str, float] = {}
        self._begun: dict[str, _Begun] = {}

    def note_cut(self, clip: Clip, line: str) -> None:
        begun = self._begun.pop(clip.track, None)
        if begun and np.array_equal(begun.clip.samples, clip.samples):
            self._session.read_ahead[line] = begun.reading

    async def run(self, listening: Listening) -> None:
        async with asyncio.TaskGroup() as readings:
            while True:
                await self._session.change().wait()
                pausing = listening.pausing
                # Whoever spoke on, or was erased, leaves nothing here.
                self._begun = {
                    p: b for p, b in self._begun.items() if pausing.get(p) == self._tried[p]
                }
                free = [recogniser for recogniser in self._pool if recogniser.is_idle]
                for person in sorted(pausing, key=pausing.__getitem__):
                    if free and self._is_spare() and self._tried.get(person) != pausing[person]:
                        self._tried[person] = pausing[person]
                        if clip := await listening.ending_clip(person):
                            reading = readings.create_task(self._read(free.pop(0), clip))
                            reading.add_done_callback(lambda _: self._session.notify())
                            self._begun[person] = _Begun(clip, reading)

    def _is_spare(self) -> bool:
        session = self._session
        waiting = session.state.waiting
        return session.progress.stage == "working" and waiting.keys() <= session.read_ahead.keys()

    async def _read(self, recogniser: Recogniser, clip: Clip) -> tuple[str, list[str]] | None:
        settings = self._session.state.settings
        whisper = settings.models.whisper or "base"
        # The clip is then transcribed as any other, which meets the same fault and reports it.
        with suppress(CallFailedError, TalktreeError):
            async with recogniser.aside:
                return await recogniser.transcribe(
                    whisper, [clip.samples], settings.language, settings.words
                )
        return None
