"""A debate's lines, divided among its speeches."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from talktree.core import events as ev
from talktree.core.exchange import Side
from talktree.core.floor import middle, talked_over
from talktree.core.following import follow_speakers
from talktree.core.formats import Slot
from talktree.core.passages import split_passages
from talktree.core.state import State
from talktree.core.talk import Line, Talk

OTHER_SIDE: dict[Side | None, Side] = {"gov": "opp", "opp": "gov", None: "gov"}
# How early a judge may press the key, and how long a speaker who is out of time may fall silent.
LAST_WORDS_S = 10.0


@dataclass
class Speech:
    """`end` is None while it may go on. `interjections` are the other side's lines within it.

    A `followed` speech was found from the microphones, so its start gives way to a person's.
    """

    slot: Slot
    speaker: str | None
    start: float
    end: float | None
    followed: bool
    lines: list[Line] = field(default_factory=list)
    interjections: list[Line] = field(default_factory=list)

    def overtime(self, debate: ev.Debate) -> float:
        """When its time and the grace after it run out."""
        allowed = self.slot.minutes * 60 if self.slot.minutes else ev.MAX_SECONDS
        return self.start + allowed + debate.format.grace_s


class Sentence(NamedTuple):
    """A passage of a speech. `point` is set where a person placed it."""

    line: Line
    number: int
    text: str
    point: str | None


def sentences_of(state: State, speech: Speech) -> list[Sentence]:
    """Speakers turn to a new point in mid-breath, so a line is too coarse to place."""
    sentences = []
    for line in speech.lines:
        moved = state.decisions.on(ev.PointCorrected, line.id)
        sentences += [
            Sentence(line, number, text, moved.points.get(number) if moved else None)
            for number, text in enumerate(_split(line.text))
        ]
    return sentences


# Every line of a round is looked at again whenever one is added.
_split = lru_cache(maxsize=8192)(split_passages)


def has_one_microphone(state: State, talk: Talk) -> bool:
    return any(state.people[each].shared for each in talk.members)


def interjections_of(state: State, talk: Talk) -> list[ev.Interjected]:
    """The points of information that a person has marked."""
    marked = state.decisions.in_talk(ev.Interjected, talk.id)
    return [each for each in marked if each.start < each.end and _is_reached(state, each.start)]


def speeches_of(state: State, talk: Talk, debate: ev.Debate) -> list[Speech]:
    """The speeches that have begun. A whisper, or talk between speeches, is in none."""
    speeches = _empty_speeches(state, talk, debate)
    starts = [speech.start for speech in speeches]
    heard: list[list[Line]] = [[] for _ in speeches]
    for line in talk.lines:
        index = _speech_of(line, speeches, bisect_right(starts, middle(line)) - 1, heard)
        if index is not None:
            heard[index].append(line)
    sides = {debate.seats.get(slot.seat): slot.side for slot in debate.format.slots}
    sides |= {speech.speaker: speech.slot.side for speech in speeches if speech.slot.side}
    marked, one_microphone = interjections_of(state, talk), has_one_microphone(state, talk)
    for index, (speech, lines) in enumerate(zip(speeches, heard, strict=True)):
        spans = [each for each in marked if each.start >= speech.start]
        asked = {line.id for line in lines if _is_interjected(state, line, spans)}
        if speech.slot.side is None:
            speech.lines = lines
        elif speech.speaker is None or one_microphone:
            speech.lines = [line for line in lines if line.id not in asked]
            speech.interjections = [line for line in lines if line.id in asked]
        else:
            opposed = [line for line in lines if sides.get(line.speaker) != speech.slot.side]
            _divide_by_voice(speech, debate, lines, opposed, asked)
        by_key = state.decisions.on(ev.SpeechEnded, talk.id, index) or (
            index + 1 < len(speeches) and state.decisions.on(ev.SpeechStarted, talk.id, index + 1)
        )
        if speech.end is not None and speech.lines and not by_key:
            speech.end = max(speech.start, min(speech.end, speech.lines[-1].end))
    return speeches


def _is_interjected(state: State, line: Line, spans: list[ev.Interjected]) -> bool:
    if corrected := state.decisions.on(ev.InterjectionCorrected, line.id):
        return corrected.interjected
    return any(each.start <= middle(line) < each.end for each in spans)


def _speech_of(
    line: Line, speeches: list[Speech], index: int, heard: list[list[Line]]
) -> int | None:
    """The speech at `index` holds the line's middle, but a neighbour keeps its speaker's words."""
    speech = speeches[index] if index >= 0 else None
    if not speech or line.speaker != speech.speaker:
        for after in speeches[index + 1 : index + 2]:
            if line.speaker == after.speaker and line.end > after.start:
                return index + 1
        if speech and index > 0 and line.speaker == (before := speeches[index - 1]).speaker:
            begun = any(each.speaker == speech.speaker for each in heard[index])
            runs_on = speech.slot.side and not begun and line.start < speech.start + LAST_WORDS_S
            if before.end == speech.start and (runs_on or line.start < speech.start):
                return index - 1
    return index if speech and (speech.end is None or middle(line) <= speech.end) else None


def _divide_by_voice(
    speech: Speech, debate: ev.Debate, lines: list[Line], opposed: list[Line], asked: set[str]
) -> None:
    for line in lines:
        if line.speaker != speech.speaker:
            continue
        silent_s = line.start - speech.lines[-1].end if speech.lines else 0.0
        if line.start_given and line.start > speech.overtime(debate) and silent_s > LAST_WORDS_S:
            speech.end = speech.lines[-1].end
            break
        speech.lines.append(line)
    over = speech.lines[-1].end if speech.lines and speech.end is not None else ev.MAX_SECONDS
    whispered = talked_over(lines)
    speech.interjections = [
        line
        for line in opposed
        if line.id in asked
        or (debate.format.interjection_s and line.id not in whispered and line.start < over)
    ]


def _empty_speeches(state: State, talk: Talk, debate: ev.Debate) -> list[Speech]:
    removed = state.decisions.in_talk(ev.SpeechRemoved, talk.id)
    marked = _marked(state, talk, removed)
    if talk.boundaries or has_one_microphone(state, talk):
        boundaries: list[ev.Boundary] = []
        while boundary := marked.get(len(boundaries)):
            boundaries.append(boundary)
    else:
        refused = {each.time for each in removed}
        boundaries = follow_speakers(debate, talk.lines, marked, refused, state.finished)
    speeches: list[Speech] = []
    for index, boundary in enumerate(boundaries):
        if debate.format.slots:
            slot = debate.format.slots[index]
        else:
            slot = Slot(role=str(index + 1), side=_free_side(boundary, speeches))
        ends = [each.time for each in boundaries[index + 1 : index + 2]]
        ended = state.decisions.on(ev.SpeechEnded, talk.id, index)
        if ended and boundary.time <= ended.time and _is_reached(state, ended.time):
            ends.append(ended.time)
        if state.finished:
            ends.append(max(boundary.time, state.seconds))
        speaker = boundary.speaker or debate.seats.get(slot.seat)
        end = min(ends, default=None)
        speeches.append(Speech(slot, speaker, boundary.time, end, index not in marked))
    return speeches


def _marked(state: State, talk: Talk, removed: list[ev.SpeechRemoved]) -> dict[int, ev.Boundary]:
    proposed = list(talk.boundaries)
    for each in removed:
        del proposed[each.speech : each.speech + 1]
    marked = dict(enumerate(proposed))
    for start in state.decisions.in_talk(ev.SpeechStarted, talk.id):
        placed = marked.get(start.speech, ev.Boundary(start.time))
        marked[start.speech] = ev.Boundary(start.time, placed.speaker, start.side or placed.side)
    return {index: each for index, each in marked.items() if _is_reached(state, each.time)}


def _is_reached(state: State, time: float) -> bool:
    """A replay holds later corrections from its start, before the times that they name."""
    return state.finished or time <= state.seconds


def _free_side(boundary: ev.Boundary, earlier: list[Speech]) -> Side:
    """Unless told, a speaker keeps their side, and a new one takes the other."""
    own = (each.slot.side for each in earlier if each.speaker and each.speaker == boundary.speaker)
    return (
        boundary.side or next(own, None) or OTHER_SIDE[earlier[-1].slot.side if earlier else None]
    )
