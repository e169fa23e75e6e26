"""A live session's microphones: takes what they bring to the recorder, and marks their gaps."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.errors import StorageError
from talktree.core.microphone_protocol import RATE
from talktree.core.timeline import Samples
from talktree.core.view.overview import SeatPulse
from talktree.recorder.recorder import Recorder
from talktree.wiring.beat import Beat
from talktree.wiring.drafts import Drafts
from talktree.wiring.listening import Block, Listening, publish_pulse
from talktree.wiring.outages import Outages
from talktree.wiring.read_ahead import ReadAhead
from talktree.wiring.recognisers import Recogniser
from talktree.wiring.restart import Restart
from talktree.wiring.seat import DISCONNECTED_AFTER_S, Seat
from talktree.wiring.session import Session
from talktree.wiring.wired import Wired

SHORTEST_GAP_S = 1.0
# Words spoken just before Stop or Pause are still on their way, or in a device's backlog.
LAST_WORDS_S, LAST_BACKLOG_S = 0.5, 30.0


class Room:
    def __init__(self, session: Session, recognisers: Sequence[Recogniser] = ()) -> None:
        self.session = session
        self.wired = Wired(session, self.hear)
        self._drafts = Drafts(session, recognisers)
        self._ahead = ReadAhead(session, recognisers)
        self._seats: dict[str, Seat] = {}
        self._outages, self._beat = Outages(self._seats), Beat()
        self._blocks: list[Block] = []
        self._gaps: list[ev.GapMarked] = []
        self._listening: Listening | None = None
        self._opened_at, state = session.now(), session.state
        session.heard_until = {talk.id: state.seconds for talk in state.current_talks()}
        self._restart = Restart(state)
        if state.capture == "running":
            self._seats |= {person: Seat(self._opened_at) for person in self._restart.speakers}

    def hear(self, person: str, position: int, samples: Samples) -> None:
        """16 kHz mono. `position` is when it was spoken: `steady_time()` in samples."""
        state = self.session.state
        if not len(samples) or person not in state.people:
            return
        seat, now, spoken = self._seat(person), steady_time(), position / RATE
        is_backlog = now - spoken > DISCONNECTED_AFTER_S and seat.microphone(now) != "live"
        if is_backlog and (talk := state.talk_of(person)):
            self._outages.note_return(person, talk.members, now)
        seat.heard_at, seat.latest, seat.muted = now, samples, False
        seat.heard_until = spoken + len(samples) / RATE
        self._beat.heard(person, seat.heard_until)
        if state.epoch is None:
            return
        position -= round(state.epoch * RATE)
        self._note_gap(person, seat, position / RATE)
        seat.known_until = max(seat.known_until, (position + len(samples)) / RATE)
        talk = state.talk_of(person, max(0.0, position / RATE))
        if talk and talk.recorded:
            heard_from = self._restart.heard_from(talk.id)
            for since, until in state.captured:
                first = max(0, round(max(since, heard_from) * RATE) - position)
                if len(kept := samples[first : max(0, round(until * RATE) - position)]):
                    self._blocks.append((person, position + first, kept))

    def mute(self, person: str) -> None:
        """Until the person is next heard."""
        seat = self._seat(person)
        seat.heard_at, seat.muted, seat.gap_reason = steady_time(), True, "muted"

    async def forget(self, people: list[str]) -> None:
        self._blocks = [block for block in self._blocks if block[0] not in people]
        if self._listening:
            await self._listening.forget(people)
        self._drafts.forget(people)

    async def run(self) -> None:
        """Listen until the session is stopped, or this is cancelled, and cut the last words."""
        session = self.session
        recorder = await asyncio.to_thread(Recorder)
        listening = self._listening = Listening(session, recorder, self._ahead.note_cut)
        async with self.wired.listening(), asyncio.TaskGroup() as beside:
            spare = [
                beside.create_task(each.run(listening)) for each in (self._drafts, self._ahead)
            ]
            try:
                await self._listen(listening)
            except asyncio.CancelledError:
                # Nothing may take the cancellation's place, or listening would be started again.
                with suppress(Exception):
                    await self._step(listening, self._blocks[:], flush=True)
                raise
            for task in spare:
                task.cancel()
        for person, seat in self._seats.items():
            self._note_gap(person, seat, self._stopped_at)
        self._record_gaps()
        session.heard_until, session.pulse = {}, None
        session.record([ev.InputFinished()])

    async def _listen(self, listening: Listening) -> None:
        session, flushed_at = self.session, 0.0
        while True:
            now, stopped_at = steady_time(), self._stopped_at
            live = {key: s for key, s in self._seats.items() if s.microphone(now) == "live"}
            self._beat.begin({person: seat.heard_until for person, seat in live.items()})
            ended = session.state.capture == "ended"
            blocks = self._due_blocks(self._outages.limits(now, ended))
            settled = self._has_last_words(list(live.values()), stopped_at)
            flush = settled and (bool(blocks) or flushed_at != stopped_at)
            flushed_at = stopped_at if flush else flushed_at
            # The recorder's thread cannot be cancelled, and what it cuts must still be stored.
            saved = await asyncio.shield(self._step(listening, blocks, flush))
            if saved and settled and ended:
                return
            publish_pulse(session, self._drafts.added_to(self._pulses(listening)))
            await self._beat.next()

    async def _step(self, listening: Listening, blocks: list[Block], flush: bool) -> bool:
        """Whether all was saved. On a full disk, the next step tries again."""
        trouble = None
        try:
            await listening.step(blocks, self.session.now(), flush)
            self._record_gaps()
        except StorageError as error:
            trouble = str(error)
        self.session.report("saving", trouble)
        return trouble is None

    @property
    def _stopped_at(self) -> float:
        """When capture last stopped, which is far ahead while it runs."""
        captured = self.session.state.captured
        return captured[-1][1] if captured else -LAST_BACKLOG_S

    def _has_last_words(self, live: list[Seat], stopped_at: float) -> bool:
        waited = self.session.now() - stopped_at
        if waited < LAST_WORDS_S or self._blocks:
            return False
        return waited >= LAST_BACKLOG_S or all(seat.known_until >= stopped_at for seat in live)

    def _due_blocks(self, limits: dict[str, float]) -> list[Block]:
        due: list[Block] = []
        held: list[Block] = []
        epoch = self.session.state.epoch or 0.0
        for block in self._blocks:
            is_held = limits and epoch + block[1] / RATE >= limits.get(block[0], math.inf)
            (held if is_held else due).append(block)
        self._blocks = held
        return due

    def _seat(self, person: str) -> Seat:
        if person not in self._seats:
            self._seats[person] = Seat(self._opened_at)
        return self._seats[person]

    def _note_gap(self, person: str, seat: Seat, resumed: float) -> None:
        if resumed - seat.known_until >= SHORTEST_GAP_S:
            talks = (self.session.state.talk_of(person, t) for t in (seat.known_until, resumed))
            if any(talk and talk.recorded for talk in talks):
                gap = ev.GapMarked(seat.gap_reason, seat.known_until, resumed, None, person)
                self._gaps.append(gap)
        seat.gap_reason = "disconnected"

    def _record_gaps(self) -> None:
        self.session.record(self._gaps)
        self._gaps = []

    def _pulses(self, listening: Listening) -> dict[str, SeatPulse]:
        now, troubles = steady_time(), self.wired.wiring().troubles

        def pulse(person: str) -> SeatPulse:
            if (seat := self._seats.get(person)) is None:
                return SeatPulse("disconnected" if person in troubles else "absent")
            if (microphone := seat.microphone(now)) != "live":
                return SeatPulse(microphone)
            return SeatPulse(microphone, seat.level, person in listening.speaking)

        return {
            person: pulse(person) if talk.recorded else SeatPulse("unrecorded")
            for talk in self.session.state.current_talks()
            for person in talk.members
        }
