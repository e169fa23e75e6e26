"""Runs the recorder off the event loop, and spools the speech that it cuts."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from talktree.core import events as ev
from talktree.core.erasure import ERASED
from talktree.core.errors import StorageError
from talktree.core.view.overview import Pulse, SeatPulse, talk_pulse
from talktree.recorder.recorder import Clip, Recorder
from talktree.wiring.restart import Restart
from talktree.wiring.session import Session

# A person's id, where the samples begin on the session's clock, and the samples.
Block = tuple[str, int, NDArray[np.float32]]
# What is kept in memory while the disk is full: about five minutes of a class, in 250 MB.
MAX_UNSAVED_CLIPS = 1000


class Listening:
    """One session's recorder, which follows the session's seating.

    `on_cut` is told of each clip and its line as they are stored.
    """

    def __init__(
        self,
        session: Session,
        recorder: Recorder,
        on_cut: Callable[[Clip, str], None] = lambda *_: None,
    ) -> None:
        # The recorder's matrices are small, and a second BLAS thread would spin on Whisper's core.
        threadpool_limits(1, "blas")
        self._session, self._recorder, self._on_cut = session, recorder, on_cut
        self._restart = Restart(session.state)
        self._turn = asyncio.Lock()
        self._groups: dict[str, list[str]] = {}
        self._unsaved: deque[Clip] = deque()
        self._lost: list[ev.GapMarked] = []
        self.speaking: set[str] = set()
        self.pausing: dict[str, float] = {}

    async def step(self, blocks: Iterable[Block], now: float, flush: bool = False) -> None:
        """Hear `blocks`, and store what can be cut by `now`. `flush` closes all open speech.

        After a StorageError, a later step stores what this one could not.
        """
        session, recorder = self._session, self._recorder
        async with self._turn:
            groups = {t.id: list(t.members) for t in session.state.current_talks() if t.recorded}
            self._unsaved += await asyncio.to_thread(self._advance, groups, blocks, now, flush)
            open_since = {talk: recorder.open_since(talk) for talk in groups}
            session.heard_until = {talk: now if t is None else t for talk, t in open_since.items()}
            talking = (groups[talk] for talk, since in open_since.items() if since is not None)
            self.speaking = {p for group in talking for p in group if recorder.is_speaking(p)}
            self.pausing = recorder.pausing()
            self._spool()

    async def forget(self, people: Iterable[str]) -> None:
        async with self._turn:
            self._recorder.forget(people)

    async def open_clip(self, person: str) -> Clip | None:
        async with self._turn:
            return self._recorder.open_clip(person)

    async def ending_clip(self, person: str) -> Clip | None:
        async with self._turn:
            return self._recorder.ending_clip(person)

    def _advance(
        self, groups: dict[str, list[str]], blocks: Iterable[Block], now: float, flush: bool
    ) -> list[Clip]:
        clips = []
        if groups != self._groups:
            # A track that is dropped, or a group that is broken up, would lose its open speech.
            clips = self._recorder.flush()
            self._recorder.seat(groups)
            self._groups = groups
        for block in blocks:
            self._recorder.hear(*block)
        clips += self._recorder.advance(now)
        return clips + self._recorder.flush() if flush else clips

    def _spool(self) -> None:
        while len(self._unsaved) > MAX_UNSAVED_CLIPS:
            clip = self._unsaved.popleft()
            self._lost.append(ev.GapMarked("failed", clip.start, clip.end, None, clip.track))
        while self._unsaved:
            self._save(self._unsaved[0])
            self._unsaved.popleft()
        self._session.record(self._lost)
        self._lost = []

    def _save(self, heard: Clip) -> None:
        session, talk = self._session, self._session.state.talk_of(heard.track, heard.start)
        clip = self._restart.new_part(heard, talk.id) if talk and talk.recorded else None
        if talk is None or clip is None or self._was_erased(clip, talk.id):
            return
        times = (round(float(t), 3) for t in (clip.start, clip.end, clip.offset))
        cut = ev.SpeechCut(f"u{session.next_seq}", talk.id, clip.track, *times)
        try:
            session.clips.write(cut.line, clip.samples)
            session.record_due([(cut.end, cut)])
        except StorageError:
            # No erasure could find audio that the log does not name.
            session.clips.delete([cut.line])
            raise
        self._on_cut(clip, cut.line)

    def _was_erased(self, clip: Clip, talk: str) -> bool:
        """Words can still be on their way, from a device or the recorder, when they are erased."""
        state = self._session.state
        return state.people[clip.track].name == ERASED or any(
            gap.reason == "erased"
            and gap.talk in (None, talk)
            and gap.start < clip.end
            and clip.start < gap.end
            for gap in state.gaps
        )


def publish_pulse(session: Session, seats: dict[str, SeatPulse]) -> None:
    now = session.now()
    talks = {talk.id: talk_pulse(talk, now) for talk in session.state.current_talks()}
    session.pulse = Pulse(seats, talks)
    session.notify()
