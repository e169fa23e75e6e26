"""What a person may ask of a session, and the events that follow if it makes sense."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.chairing import check_debate_decision, interject, next_speech, prepare
from talktree.core.errors import InputError
from talktree.core.exchange import Side
from talktree.core.formats import MAX_SPEECHES
from talktree.core.opening import MAX_GROUPS, MAX_MEMBERS, Cast
from talktree.core.refusals import (
    debate_named,
    line_named,
    person_named,
    require,
    require_live,
    talk_named,
)
from talktree.core.state import State
from talktree.core.talk import Talk

MAX_JUDGES = 50
Members = Annotated[tuple[str, ...], Meta(max_length=MAX_MEMBERS)]


class Start(ev.Tagged, frozen=True):
    """Starts capture, or takes it up after a pause."""


class Pause(ev.Tagged, frozen=True):
    pass


class Stop(ev.Tagged, frozen=True):
    pass


class Bookmark(ev.Tagged, frozen=True):
    """With no `time`, marks this moment."""

    talk: str | None = None
    note: ev.Name = ""
    time: ev.Seconds | None = None


class Regrouped(Struct, frozen=True):
    name: ev.Name
    members: Members


class Regroup(ev.Tagged, frozen=True):
    """Opens a new phase. With no `groups`, they are those that `jigsaw` proposes."""

    name: ev.Name = ""
    groups: Annotated[tuple[Regrouped, ...], Meta(max_length=MAX_GROUPS)] = ()


class PlanGroups(ev.Tagged, frozen=True):
    """Settles beforehand what the next Regroup proposes."""

    groups: Annotated[tuple[Members, ...], Meta(max_length=MAX_GROUPS)]


class AddPerson(ev.Tagged, frozen=True):
    name: ev.Name
    talk: str


class Rename(ev.Tagged, frozen=True):
    person: str
    name: ev.Name


class SetExpiry(ev.Tagged, frozen=True):
    expires: date | None


class NextSpeech(ev.Tagged, frozen=True):
    """Starts the next speech now or, after the last one, ends that.

    `speech` is the one that was next when the key was pressed. If it has begun, nothing happens.
    """

    talk: str
    side: Side | None = None
    speech: int | None = None


class Interject(ev.Tagged, frozen=True):
    """Starts a point of information now, or ends the one that is running."""

    talk: str


class Prepare(ev.Tagged, frozen=True):
    """Starts a side's preparation clock now, ending any speech, or stops it if it is running."""

    talk: str
    side: Side


class Undo(ev.Tagged, frozen=True):
    pass


Command = (
    Start
    | Pause
    | Stop
    | Bookmark
    | Regroup
    | PlanGroups
    | AddPerson
    | Rename
    | SetExpiry
    | NextSpeech
    | Interject
    | Prepare
    | Undo
    | ev.Seated
    | ev.Decision
)


def decide(state: State, command: Command, now: float, unix_time: float) -> list[ev.Event]:
    """Raises InputError, with the reason, for a command that cannot be carried out."""
    match command:
        case Start() | Pause() | Stop():
            return _capture(state, command, unix_time)
        case Bookmark(talk, note, time):
            talk = talk and talk_named(state, talk).id
            return [ev.Bookmarked(now if time is None else time, talk, note)]
        case Regroup() | AddPerson() | ev.Seated():
            return _arrange(state, command)
        case PlanGroups(groups):
            require_live(state)
            _check_members(state, groups)
            return [ev.GroupsPlanned(groups)]
        case Rename(person, name):
            require(name.strip(), "A name cannot be empty.")
            return [replace(person_named(state, person), name=name.strip(), given=None)]
        case SetExpiry(expires):
            settings = replace(state.settings, expires=expires.isoformat() if expires else None)
            return [ev.SettingsChanged(settings)]
        case NextSpeech(talk, side, speech):
            return [
                *_capture(state, Start(), unix_time),
                *next_speech(state, talk, side, speech, now),
            ]
        case Prepare(talk, side):
            return prepare(state, talk, side, now)
        case Interject(talk):
            return [interject(state, talk, now)]
        case Undo():
            seq = state.decisions.latest()
            if seq is None:
                raise InputError("There is nothing to undo.")
            return [ev.Undone(seq)]
        case ev.PointCorrected(line, points):
            _check_line_decision(state, command)
            earlier = state.decisions.on(ev.PointCorrected, line)
            return [ev.PointCorrected(line, earlier.points | points if earlier else points)]
        case _ if isinstance(command, ev.LineDecision):
            _check_line_decision(state, command)
        case _:
            check_debate_decision(state, command, now)
    return [command]


def check_sheet(state: State, sheet: ev.SheetMarked) -> None:
    talk, debate = debate_named(state, sheet.talk)
    earlier = talk.sheets.get(sheet.judge)
    require(earlier or len(talk.sheets) < MAX_JUDGES, f"A round has at most {MAX_JUDGES} judges.")
    # Its judge has seen the model's line by now.
    require(not (earlier and earlier.handed_in), "This sheet has been handed in.")
    count = len(debate.format.slots) or MAX_SPEECHES
    require(all(speech < count for speech in sheet.marks), "There is no such speech.")
    if sheet.handed_in:
        require(
            sheet.winner and any(sheet.marks.values()), "Mark the sheet and name a winner first."
        )


def jigsaw(state: State) -> tuple[Regrouped, ...]:
    """As many groups as now: those planned, or else each drawing on different present ones.

    Whoever has come since the plan was made joins the smallest group.
    """
    talks = [talk for talk in state.current_talks() if _is_movable(state, talk)]
    dealt: list[list[str]] = [[] for _ in talks]
    present = {person for talk in talks for person in talk.members}
    for group, planned in zip(dealt, state.next_groups, strict=False):
        group += [person for person in planned if person in present]
    placed = {person for group in dealt for person in group}
    for index, talk in enumerate(talks):
        for seat, person in enumerate(talk.members):
            if not placed:
                dealt[(index + seat) % len(talks)].append(person)
            elif person not in placed:
                min(dealt, key=len).append(person)
    return tuple(
        Regrouped(str(talk.name), tuple(each)) for talk, each in zip(talks, dealt, strict=True)
    )


def _is_movable(state: State, talk: Talk) -> bool:
    """Pupils who go unrecorded stay so, and a table's device stays with its table."""
    return talk.recorded and not any(state.people[member].shared for member in talk.members)


def _capture(state: State, command: Start | Pause | Stop, unix_time: float) -> list[ev.Event]:
    require_live(state)
    match command, state.capture:
        case Stop(), _:
            return [ev.CaptureEnded()]
        case Start(), "ready":
            return [ev.CaptureStarted(unix_time)]
        case Start(), "paused":
            return [ev.CaptureResumed()]
        case Pause(), "running":
            return [ev.CapturePaused()]
    return []


def _arrange(state: State, command: Regroup | AddPerson | ev.Seated) -> list[ev.Event]:
    require_live(state)
    cast = Cast(state)
    if isinstance(command, Regroup):
        return _regroup(state, command, cast)
    if command.talk is not None:
        talk = talk_named(state, command.talk)
        require(talk.phase == len(state.phases) - 1, "That group's phase is over.")
        require(len(talk.members) < MAX_MEMBERS, f"A group has at most {MAX_MEMBERS} members.")
    if isinstance(command, AddPerson):
        require(command.name.strip(), "A name cannot be empty.")
        person = cast.person(command.name.strip())
        return [*cast.events, ev.Seated(person, command.talk)]
    person_named(state, command.person)
    return [command]


def _regroup(state: State, command: Regroup, cast: Cast) -> list[ev.Event]:
    current, language = state.current_talks(), state.settings.language
    require(not any(talk.debate for talk in current), "A debate has no groups to change.")
    groups = command.groups or jigsaw(state)
    moved = _check_members(state, [group.members for group in groups])
    unrecorded = {member for talk in current if not talk.recorded for member in talk.members}
    cast.events.append(ev.PhaseStarted(command.name))
    for group in groups:
        recorded = unrecorded.isdisjoint(group.members)
        cast.talk(group.name, language, group.members, recorded=recorded)
    for talk in current:
        staying = [member for member in talk.members if member not in moved]
        if staying and not _is_movable(state, talk):
            cast.talk(talk.name, language, staying, recorded=talk.recorded)
        else:
            cast.events += [ev.Seated(member, None) for member in staying]
    return cast.events


def _check_members(state: State, groups: Sequence[Members]) -> set[str]:
    members = [person_named(state, person).person for group in groups for person in group]
    require(len(members) == len(set(members)), "Somebody is in two groups.")
    return set(members)


def _check_line_decision(state: State, decision: ev.LineDecision) -> None:
    line = line_named(state, decision.line)
    talk = state.talks[line.talk]
    if isinstance(decision, ev.SpeakerCorrected):
        person_named(state, decision.speaker)
    elif isinstance(decision, ev.PointCorrected | ev.InterjectionCorrected | ev.NewMatterFlagged):
        debate_named(state, talk.id)
    elif isinstance(decision, ev.ParentCorrected) and decision.parent is not None:
        parent = line_named(state, decision.parent)
        earlier = parent.talk == talk.id and talk.position(parent) < talk.position(line)
        require(earlier, "A line can only answer an earlier line of the same group.")
