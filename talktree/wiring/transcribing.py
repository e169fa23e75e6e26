"""Turns the clips that wait on disk into lines."""

import asyncio
import math
from collections.abc import Sequence
from itertools import islice, zip_longest

from talktree.core import events as ev
from talktree.models.process import CallFailedError
from talktree.wiring.recognisers import Recogniser, load_all
from talktree.wiring.session import Session

BATCH_CLIPS = 8


class Transcribing:
    def __init__(self, session: Session, pool: Sequence[Recogniser]) -> None:
        self._session, self._pool = session, pool
        self._whisper = session.state.settings.models.whisper or "base"
        self._busy: set[str] = set()
        self._served: dict[str, int] = {}
        self._batches = 0

    async def load(self) -> None:
        await load_all(self._pool, self._whisper, self._session.state.settings.language)

    async def run(self) -> None:
        self._busy.clear()
        async with asyncio.TaskGroup() as workers:
            workers.create_task(self._collect())
            for recogniser in self._pool:
                workers.create_task(self._work(recogniser))

    async def _collect(self) -> None:
        """Store what was read ahead. A line whose reading failed waits like any other."""
        session = self._session
        while True:
            change = session.change()
            for line in [line for line, reading in session.read_ahead.items() if reading.done()]:
                reading, cut = session.read_ahead.pop(line), session.state.waiting.get(line)
                if cut and not reading.cancelled() and (heard := reading.result()):
                    self._store([cut], *heard)
                session.notify()
            await change.wait()

    async def _work(self, recogniser: Recogniser) -> None:
        while True:
            # Until this recogniser is back, waiting clips go to one that is free.
            async with recogniser.aside:
                change, batch = self._session.change(), self._next_batch()
            if batch:
                lines = {cut.line for cut in batch}
                self._busy |= lines
                await self._transcribe(recogniser, batch)
                self._busy -= lines
            else:
                await change.wait()

    def _next_batch(self) -> list[ev.SpeechCut]:
        """Each talk's oldest clip in turn, so that under overload no group starves another."""
        talks = [talk for talk in self._session.state.talks.values() if talk.waiting]
        talks.sort(key=lambda talk: self._served.get(talk.id, 0))
        taken = self._busy | self._session.read_ahead.keys()
        queues = ((c for c in talk.waiting.values() if c.line not in taken) for talk in talks)
        in_turn = (cut for row in zip_longest(*queues) for cut in row if cut)
        # Clips that are cut together are shared among the recognisers that are free.
        free = max(1, sum(recogniser.is_idle for recogniser in self._pool))
        share = math.ceil((len(self._session.state.waiting) - len(taken)) / free)
        batch = list(islice(in_turn, min(max(1, share), BATCH_CLIPS)))
        self._batches += 1
        self._served |= {cut.talk: self._batches for cut in batch}
        return batch

    async def _transcribe(
        self, recogniser: Recogniser, batch: list[ev.SpeechCut], retried: bool = False
    ) -> None:
        settings = self._session.state.settings
        clips = [self._session.clips.path(cut.line) for cut in batch]
        try:
            model, texts = await recogniser.transcribe(
                self._whisper, clips, settings.language, settings.words
            )
        except CallFailedError:
            await recogniser.load(self._whisper, settings.language)
            if retried:
                self._store(batch, "", None)
                return
            # One at a time, so that a bad clip fails alone.
            for cut in batch:
                await self._transcribe(recogniser, [cut], retried=True)
        else:
            self._store(batch, model, texts)

    def _store(self, batch: list[ev.SpeechCut], model: str, texts: list[str] | None) -> None:
        session = self._session
        events: list[tuple[float, ev.Event]] = []
        spent = []
        for cut, text in zip(batch, texts or [""] * len(batch), strict=True):
            # It may have been erased while Whisper had it.
            if cut.line not in session.state.waiting:
                continue
            events.append((cut.end, ev.Transcribed(cut.line, text.strip(), model)))
            if texts is None:
                gap = ev.GapMarked("failed", cut.start, cut.end, cut.talk, cut.speaker)
                events.append((cut.end, gap))
            if not (text.strip() and session.state.settings.keep_audio):
                spent.append(cut.line)
        session.record_due(events)
        session.clips.delete(spent)
