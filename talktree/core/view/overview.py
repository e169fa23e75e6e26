"""The session as a whole, and a tile for each talk."""

from typing import Literal

from msgspec import Struct

from talktree.core import events as ev
from talktree.core.state import Capture, State
from talktree.core.talk import Talk
from talktree.core.view.tree import attachment
from talktree.core.view.wording import Wording
from talktree.core.words import is_acknowledgement

SHAPE_LINES = 28
BEHIND_S = 5.0

Microphone = Literal["absent", "live", "muted", "disconnected", "unrecorded"]


class PersonView(Struct, frozen=True):
    """A `shared` person is a device for several voices, whose turns are unnamed."""

    name: str
    shared: bool


class PhaseView(Struct, frozen=True):
    name: str
    start: float


class Header(Struct, frozen=True, kw_only=True):
    """`finished` says that no more speech will come."""

    title: str
    created: str
    origin: ev.Origin
    language: str
    question: str
    words: tuple[str, ...]
    keep_audio: bool
    expires: str | None
    capture: Capture
    finished: bool
    people: dict[str, PersonView]
    phases: list[PhaseView]
    bookmarks: list[ev.Bookmarked]
    gaps: list[ev.GapMarked]
    can_undo: bool


class Idea(Struct, frozen=True):
    line: str
    speaker: str
    pieces: list[str]


class Dot(Struct, frozen=True, array_like=True):
    """A node of a tile's small tree, drawn under the dot at index `above`."""

    speaker: str
    above: int | None


class Tile(Struct, frozen=True, kw_only=True):
    """A talk at a glance. `last_end` is when its last known words ended."""

    name: str
    phase: int
    members: list[str]
    recorded: bool
    motion: str | None
    lines: int
    last_end: float | None
    idea: Idea | None
    shape: list[Dot]


class SeatPulse(Struct, frozen=True):
    """`level` runs from 0 to 1. `draft` is provisional text, which is never stored.

    `draft_of` is the line that will replace the draft, once its speech has been cut.
    """

    microphone: Microphone
    level: float = 0.0
    speaking: bool = False
    draft: str = ""
    draft_of: str | None = None


class TalkPulse(Struct, frozen=True):
    """`waiting` counts the clips not yet transcribed, and `delay` is the age of the oldest.

    A talk is `behind` when that is long enough to tell the teacher of.
    """

    waiting: int
    delay: float
    behind: bool = False


class Pulse(Struct, frozen=True):
    """What is going on this instant, by person and by talk. None of it is stored."""

    seats: dict[str, SeatPulse]
    talks: dict[str, TalkPulse]


def header(state: State, wording: Wording) -> Header:
    settings = state.settings
    return Header(
        title=wording.text(settings.title),
        created=state.created,
        origin=state.origin,
        language=settings.language,
        question=wording.text(settings.question),
        words=tuple(map(wording.text, settings.words)),
        keep_audio=settings.keep_audio,
        expires=settings.expires,
        capture=state.capture,
        finished=state.finished,
        people={key: PersonView(wording.name(key), p.shared) for key, p in state.people.items()},
        phases=[PhaseView(wording.text(name), start) for start, name in state.phases],
        bookmarks=[ev.Bookmarked(b.time, b.talk, wording.text(b.note)) for b in state.bookmarks],
        gaps=list(state.gaps),
        can_undo=state.decisions.latest() is not None,
    )


def tile(state: State, talk: Talk, wording: Wording) -> Tile:
    recent = talk.lines[-SHAPE_LINES:]
    ideas = (line for line in reversed(recent) if not is_acknowledgement(line.text))
    idea = next(ideas, recent[-1] if recent else None)
    return Tile(
        name=wording.text(str(talk.name)),
        phase=talk.phase,
        members=list(talk.members),
        recorded=talk.recorded,
        motion=wording.text(talk.debate.motion) if talk.debate else None,
        lines=len(talk.lines),
        last_end=max((line.end for line in recent), default=None),
        idea=Idea(idea.id, idea.speaker, wording.pieces(idea.text)) if idea else None,
        shape=[] if talk.debate else _shape(state, talk),
    )


def _shape(state: State, talk: Talk) -> list[Dot]:
    dots: list[Dot] = []
    index: dict[str, int | None] = {}
    for position in range(max(0, len(talk.lines) - SHAPE_LINES), len(talk.lines)):
        line, hung = talk.lines[position], attachment(state, talk, position)
        above = index.get(hung.above.id) if hung.above else None
        if hung.kind == "waiting" or (hung.brief and hung.above):
            index[line.id] = above
        else:
            index[line.id] = len(dots)
            dots.append(Dot(line.speaker, above))
    return dots


def talk_pulse(talk: Talk, now: float) -> TalkPulse:
    oldest = next(iter(talk.waiting.values()), None)
    delay = round(max(0.0, now - oldest.end), 1) if oldest else 0.0
    return TalkPulse(len(talk.waiting), delay, delay >= BEHIND_S)
