"""What is true now: the fold of a session's log."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.decisions import Decisions
from talktree.core.linking import Turn
from talktree.core.talk import Line, Talk

Capture = Literal["ready", "running", "paused", "ended"]
# A line's id for its link, or a talk's id and a speech's index for its score.
Subject = str | tuple[str, int]


class Answer(Struct, frozen=True, gc=False):
    """The latest answer on a subject, and when the first one was shown."""

    seq: int
    first_at: float
    event: ev.Linked | ev.Scored | ev.JobFailed


@dataclass
class State:
    """`lines` are as corrected, and `originals` as first heard.

    `revision` counts changes to the session as a whole; each talk counts its own.
    """

    created: str = ""
    origin: ev.Origin = "live"
    settings: ev.Settings = field(default_factory=ev.Settings)
    people: dict[str, ev.PersonNamed] = field(default_factory=dict)
    phases: list[tuple[float, str]] = field(default_factory=list)
    talks: dict[str, Talk] = field(default_factory=dict)
    seating: dict[str, list[tuple[float, str | None]]] = field(default_factory=dict)
    next_groups: tuple[tuple[str, ...], ...] = ()
    capture: Capture = "ready"
    epoch: float | None = None
    captured: list[tuple[float, float]] = field(default_factory=list)
    finished: bool = False
    gaps: list[ev.GapMarked] = field(default_factory=list)
    bookmarks: list[ev.Bookmarked] = field(default_factory=list)
    waiting: dict[str, ev.SpeechCut] = field(default_factory=dict)
    originals: dict[str, Line] = field(default_factory=dict)
    lines: dict[str, Line] = field(default_factory=dict)
    answers: dict[Subject, Answer] = field(default_factory=dict)
    decisions: Decisions = field(default_factory=Decisions)
    seconds: float = 0.0
    revision: int = 0

    def talk_of(self, person: str, time: float = ev.MAX_SECONDS) -> Talk | None:
        """Where a person sat at that time, so that late audio is filed by when it was spoken."""
        for since, talk in reversed(self.seating.get(person, ())):
            if since <= time:
                return self.talks[talk] if talk else None
        return None

    def current_talks(self) -> list[Talk]:
        return [talk for talk in self.talks.values() if talk.phase == len(self.phases) - 1]


def fold(entries: Iterable[ev.Entry]) -> State:
    state = State()
    for entry in entries:
        apply(state, entry)
    return state


def apply(state: State, entry: ev.Entry) -> None:
    """Bring `state` up to date, in place: copying it would make each event cost the whole."""
    event = entry.event
    if entry.at > state.seconds:
        state.seconds = entry.at
    match event:
        case ev.Linked():
            _answer(state, entry, event.line, event)
        case ev.SpeechCut():
            state.waiting[event.line] = state.talks[event.talk].waiting[event.line] = event
        case ev.Transcribed():
            _transcribed(state, entry.seq, event)
        case ev.LineRead():
            _read(state, entry.seq, event)
        case ev.Scored():
            _answer(state, entry, (event.talk, event.speech), event)
        case ev.JobFailed(subject=subject):
            key = subject if isinstance(subject, str) else (event.talk, subject)
            _answer(state, entry, key, event)
        case ev.SpeechesPlaced():
            state.talks[event.talk].boundaries = event.boundaries
            state.talks[event.talk].touch()
        case ev.SheetMarked():
            state.talks[event.talk].sheets[event.judge] = event
            state.talks[event.talk].touch()
        case ev.Undone():
            _decided(state, state.decisions.undo(event.seq))
        case _ if isinstance(event, ev.Decision):
            state.decisions.add(entry.seq, event)
            _decided(state, event)
        case _:
            _arranged(state, entry)


def _arranged(state: State, entry: ev.Entry) -> None:
    state.revision += 1
    match event := entry.event:
        case ev.SessionOpened():
            state.created, state.origin = event.created, event.origin
            state.settings = event.settings
        case ev.SettingsChanged():
            state.settings = event.settings
        case ev.PersonNamed():
            state.people[event.person] = event
        case ev.PhaseStarted():
            state.phases.append((entry.at, event.name))
            state.next_groups = ()
        case ev.GroupsPlanned():
            state.next_groups = event.groups
        case ev.TalkOpened():
            phase = len(state.phases) - 1
            state.talks[event.talk] = Talk(
                event.talk, event.name, event.language, phase, event.recorded, event.debate
            )
        case ev.Seated():
            _seat(state, entry.at, event)
        case ev.CaptureStarted() | ev.CaptureResumed():
            if isinstance(event, ev.CaptureStarted):
                state.epoch = event.epoch
            elif state.captured:
                state.gaps.append(ev.GapMarked("paused", state.captured[-1][1], entry.at))
            state.capture = "running"
            state.captured.append((entry.at, ev.MAX_SECONDS))
        case ev.CapturePaused() | ev.CaptureEnded():
            if state.capture == "running":
                state.captured[-1] = (state.captured[-1][0], entry.at)
            state.capture = "paused" if isinstance(event, ev.CapturePaused) else "ended"
        case ev.InputFinished():
            state.capture, state.finished = "ended", True
            for talk in state.talks.values():
                talk.touch()
        case ev.GapMarked():
            state.gaps.append(event)
        case ev.Bookmarked():
            bare = replace(event, note="")
            state.bookmarks = [*(each for each in state.bookmarks if each != bare), event]


def _seat(state: State, at: float, event: ev.Seated) -> None:
    before = state.talk_of(event.person)
    talk = state.talks[event.talk] if event.talk else None
    # A past phase's talk keeps the members that it had.
    if before and before.phase == len(state.phases) - 1 and state.origin == "live":
        before.members.remove(event.person)
        before.touch()
    if talk:
        talk.members.append(event.person)
        talk.touch()
    state.seating.setdefault(event.person, []).append((at, event.talk))


def _transcribed(state: State, seq: int, event: ev.Transcribed) -> None:
    cut = state.waiting.pop(event.line)
    talk = state.talks[cut.talk]
    del talk.waiting[cut.line]
    if event.text:
        line = Line(
            cut.line, seq, cut.talk, cut.speaker, event.text, cut.start, cut.end, offset=cut.offset
        )
        _place(state, line)
    else:
        talk.touch()


def _read(state: State, seq: int, read: ev.LineRead) -> None:
    times = read.start, read.end, read.start_given, read.end_given
    _place(state, Line(read.line, seq, read.talk, read.speaker, read.text, *times, read.given))


def _place(state: State, line: Line) -> None:
    """Put an original line into its talk, as corrected so far."""
    state.originals[line.id] = line
    talk = state.talks[line.talk]
    if earlier := state.lines.pop(line.id, None):
        talk.remove(earlier)
    if text := state.decisions.on(ev.TextCorrected, line.id):
        line = replace(line, text=text.text)
        if not line.text:
            return
    if speaker := state.decisions.on(ev.SpeakerCorrected, line.id):
        line = replace(line, speaker=speaker.speaker)
    state.lines[line.id] = line
    voice = None if state.people[line.speaker].shared else line.speaker
    talk.insert(line, Turn(voice, line.text, *line.times))


def _answer(
    state: State, entry: ev.Entry, subject: Subject, event: ev.Linked | ev.Scored | ev.JobFailed
) -> None:
    known = state.answers.get(subject)
    if known is None or known.seq < entry.seq:
        state.answers[subject] = Answer(entry.seq, known.first_at if known else entry.at, event)
    if isinstance(subject, tuple):
        state.talks[subject[0]].touch()
    elif line := state.lines.get(subject):
        state.talks[line.talk].touch(line)


def _decided(state: State, decision: ev.Decision | None) -> None:
    state.revision += 1
    if isinstance(decision, ev.LineDecision):
        if original := state.originals.get(decision.line):
            _place(state, original)
    elif decision and decision.talk in state.talks:
        state.talks[decision.talk].touch()
