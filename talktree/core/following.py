"""Following a debate from one microphone to the next, to tell where its speeches begin.

The latest boundary may be provisional: it goes again if the last speaker carries on.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from talktree.core.events import Boundary, Debate
from talktree.core.exchange import Side
from talktree.core.floor import PREPARATION_S, FloorTurn, floor_turns
from talktree.core.formats import MAX_SPEECHES, Slot
from talktree.core.talk import Line

# Seconds of talk that make a turn a speech, from the most expected case to the least.
OPENING_S = 3.0
SHORTEST_SPEECH_S = 7.0
LONGER_THAN_A_QUESTION_S = 18.0
SURE_S = 35.0
OUT_OF_TURN_S = 60.0
# A question is put with hardly a gap, but a new speaker has to stand up first.
BREATH_S = 1.0
HANDOVER_S = 4.0


def follow_speakers(
    debate: Debate,
    lines: Sequence[Line],
    marked: Mapping[int, Boundary],
    refused: Container[float],
    finished: bool,
) -> list[Boundary]:
    """Boundaries in `marked` stand as given, and none is found at a `refused` time.

    A speech that was never heard is left empty.
    """
    turns = floor_turns(lines)
    sides = {debate.seats.get(slot.seat): slot.side for slot in debate.format.slots}
    floor = _Floor(debate, turns, marked, finished, sides)
    marks = sorted(marked.items(), reverse=True)
    for at, turn in enumerate(turns):
        while marks and marks[-1][1].time <= turn.start:
            floor.mark(*marks.pop(), at)
        if turn.start not in refused:
            floor.hear(at)
        while marks and marks[-1][1].time < turn.end:
            floor.mark(*marks.pop(), at)
    while marks:
        floor.mark(*marks.pop(), len(turns))
    return floor.found


@dataclass
class _Floor:
    """`holders` are the speaker of the latest speech, or all who have spoken in a crossfire."""

    debate: Debate
    turns: Sequence[FloorTurn]
    marked: Mapping[int, Boundary]
    finished: bool
    sides: dict[str | None, Side | None]
    found: list[Boundary] = field(default_factory=list)
    holders: set[str | None] = field(default_factory=set)

    def mark(self, speech: int, mark: Boundary, at: int) -> None:
        """The speech is its seat's, unless someone else plainly gives it."""
        talk: Counter[str | None] = Counter()
        until = min(
            mark.time + OUT_OF_TURN_S, self.marked.get(speech + 1, Boundary(float("inf"))).time
        )
        expected = self._expected(speech)
        for turn in self.turns[at:]:
            if turn.start >= until:
                break
            if turn.speaker not in self.holders or self._is_crossfire(len(self.found) - 1):
                talk[turn.speaker] += round(min(turn.end, until) - max(turn.start, mark.time))
        spoke = (each for each, s in talk.items() if s >= SHORTEST_SPEECH_S or each == expected)
        speaker = next((each for each in spoke if self._is_on_side(each, speech)), expected)
        if expected and talk[expected] >= SHORTEST_SPEECH_S:
            speaker = expected
        self._begin(speech, Boundary(mark.time, speaker, mark.side), mark.time)

    def hear(self, at: int) -> None:
        turn, speech = self.turns[at], self._speech_opened(at)
        # A later mark says that this speech, or one after it, has not begun.
        if speech is not None and self.marked.keys().isdisjoint(range(len(self.found), speech + 1)):
            quiet_since = max([turn.start - turn.pause_s, *(b.time for b in self.found[-1:]), 0.0])
            if not self.found or self.found[-1].time < turn.start:
                self._begin(speech, Boundary(turn.start, turn.speaker), quiet_since)
        if self._is_crossfire(len(self.found) - 1):
            self.holders.add(turn.speaker)

    def _begin(self, speech: int, boundary: Boundary, skipped_at: float) -> None:
        self.found += [Boundary(skipped_at)] * (speech - len(self.found))
        if self._is_crossfire(speech):
            self.found.append(Boundary(boundary.time))
            self.holders = set()
            return
        self.found.append(boundary)
        self.holders = {boundary.speaker}
        if slot := self._slot(speech):
            self.sides.setdefault(boundary.speaker, slot.side)

    def _speech_opened(self, at: int) -> int | None:
        turn, speech = self.turns[at], len(self.found)
        limit = len(self.debate.format.slots) or MAX_SPEECHES
        in_crossfire, holds = self._is_crossfire(speech - 1), turn.speaker in self.holders
        if speech >= limit or (holds and not in_crossfire and not self._speaks_again(turn)):
            return None
        lead, unbroken = self._claim(at)
        if lead >= OUT_OF_TURN_S:
            # A newcomer may be past a speech that went unheard, but a long answer skips nothing.
            reach = range(speech, speech + 1 if holds else limit)
            return next((each for each in reach if self._is_on_side(turn.speaker, each)), None)
        if self._is_crossfire(speech):
            return speech if self._opens_exchange(at) else None
        due = self._is_due(turn)
        if not self._is_on_side(turn.speaker, speech) or (holds and not due):
            return None
        if lead >= SURE_S:
            return speech
        expected = self._expected(speech)
        if expected not in (None, turn.speaker):
            return None
        enough = OPENING_S if expected and not in_crossfire else SHORTEST_SPEECH_S
        if unbroken and lead >= (enough if due or self.finished else LONGER_THAN_A_QUESTION_S):
            return speech
        return speech if not holds and self._is_short_speech(at) else None

    def _claim(self, at: int) -> tuple[float, bool]:
        """The lead in talk that a speaker builds from this turn, and whether it lasts until now."""
        first = self.turns[at]
        lead = best = first.talk_s
        # Broken into twice so soon, it is a conversation.
        for index in range(at + 1, at + 4):
            if index == len(self.turns):
                return best, True
            turn = self.turns[index]
            if turn.speaker != first.speaker:
                lead -= turn.talk_s
            elif best < LONGER_THAN_A_QUESTION_S and turn.pause_s >= min(
                first.pause_s, PREPARATION_S
            ):
                # The longer pause is the likelier start.
                break
            else:
                lead += turn.talk_s
            best = max(best, lead)
            if lead <= 0:
                break
        return best, False

    def _is_short_speech(self, at: int) -> bool:
        """The floor passes straight on, as it never does after a question or a whisper."""
        turn, *following = self.turns[at : at + 3]
        speech = len(self.found)
        if turn.talk_s < SHORTEST_SPEECH_S or not following or following[0].speaker == turn.speaker:
            return False
        if not self.debate.format.slots:
            return not self.found or turn.talk_s >= (turn.start - self.found[-1].time) / 2
        if self._is_crossfire(speech + 1):
            return self._are_opponents(turn.speaker, following[0].speaker)
        return (
            following[0].talk_s >= SHORTEST_SPEECH_S
            and self._is_on_side(following[0].speaker, speech + 1)
            and all(each.speaker not in self.holders for each in following)
        )

    def _opens_exchange(self, at: int) -> bool:
        turn, *following = self.turns[at : at + 3]
        if not all(self._are_opponents(turn.speaker, each) for each in self.holders):
            return False
        if self._is_due(turn):
            return True
        # Ahead of time it takes a question, an answer and a second question.
        if len(following) < 2 or following[1].start - turn.end >= SURE_S:
            return False
        return min(turn.talk_s, following[1].talk_s) >= OPENING_S

    def _is_due(self, turn: FloorTurn) -> bool:
        """Whether the last speech looks over: the less time it has left, the shorter the pause."""
        slot = self._slot(len(self.found) - 1)
        if not slot or not slot.minutes:
            return turn.pause_s >= HANDOVER_S
        left = slot.minutes * 60 - (turn.start - self.found[-1].time)
        if left <= 0 and slot.side:
            return True
        if left <= self.debate.format.grace_s:
            return turn.pause_s >= BREATH_S
        return turn.pause_s >= HANDOVER_S and left <= slot.minutes * 30

    def _speaks_again(self, turn: FloorTurn) -> bool:
        """One person gives two speeches running, with preparation between them."""
        return turn.speaker == self._expected(len(self.found)) and self._is_due(turn)

    def _slot(self, speech: int) -> Slot | None:
        slots = self.debate.format.slots
        return slots[speech] if 0 <= speech < len(slots) else None

    def _expected(self, speech: int) -> str | None:
        slot = self._slot(speech)
        return self.debate.seats.get(slot.seat) if slot else None

    def _is_crossfire(self, speech: int) -> bool:
        slot = self._slot(speech)
        return slot is not None and slot.side is None

    def _is_on_side(self, speaker: str | None, speech: int) -> bool:
        """Whether they could give that speech, as far as is known."""
        slot = self._slot(speech)
        return not slot or (slot.side is not None and self.sides.get(speaker) in (None, slot.side))

    def _are_opponents(self, one: str | None, other: str | None) -> bool:
        return self.sides.get(one) is None or self.sides.get(one) != self.sides.get(other)
