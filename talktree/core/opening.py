"""The events that open a session from a teacher's or judge's plan."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.exchange import Id
from talktree.core.formats import FREE_ORDER, Format
from talktree.core.state import State

MAX_GROUPS = 100
MAX_MEMBERS = 12


class GroupPlan(Struct, frozen=True, kw_only=True):
    """A `shared` group has one device for the table, and its turns are unnamed."""

    name: ev.Name
    members: Annotated[tuple[ev.Name, ...], Meta(max_length=MAX_MEMBERS)] = ()
    recorded: bool = True
    shared: bool = False


class LessonPlan(ev.Tagged, frozen=True, kw_only=True):
    settings: ev.Settings
    groups: Annotated[tuple[GroupPlan, ...], Meta(min_length=1, max_length=MAX_GROUPS)]


class RoundPlan(ev.Tagged, frozen=True, kw_only=True):
    """`names` are by the format's seats or, in a free order, by any keys."""

    settings: ev.Settings
    motion: ev.Text
    format: str
    names: Annotated[dict[str, ev.Name], Meta(max_length=MAX_MEMBERS)] = {}
    microphone_each: bool = False


Plan = LessonPlan | RoundPlan


class Cast:
    """Gives out ids, and gathers the events that introduce people and talks."""

    def __init__(self, state: State | None = None) -> None:
        self.events: list[ev.Event] = []
        self._people = max((int(person[1:]) for person in state.people), default=0) if state else 0
        self._talks = len(state.talks) if state else 0

    def person(self, name: Id, shared: bool = False) -> str:
        self._people += 1
        given = name if isinstance(name, int) else None
        self.events.append(ev.PersonNamed(f"p{self._people}", str(name), shared, given))
        return f"p{self._people}"

    def talk(
        self,
        name: Id,
        language: str,
        members: Sequence[str],
        debate: ev.Debate | None = None,
        recorded: bool = True,
    ) -> str:
        self._talks += 1
        talk = f"t{self._talks}"
        self.events.append(ev.TalkOpened(talk, name, language, recorded, debate))
        self.events += [ev.Seated(member, talk) for member in members]
        return talk


def find_format(formats: Mapping[str, Format], name: str | None) -> Format:
    wanted = (name or FREE_ORDER.id).strip().casefold()
    for each in formats.values():
        if wanted in (each.id, each.name.casefold()):
            return each
    raise InputError(f"There is no debate format {name!r}. Choose from: {', '.join(formats)}.")


def planned(plan: Plan, formats: Mapping[str, Format]) -> list[ev.Event]:
    cast, language = Cast(), plan.settings.language
    if isinstance(plan, RoundPlan):
        _plan_round(cast, plan, find_format(formats, plan.format))
        return cast.events
    seen: Counter[str] = Counter()
    for group in plan.groups:
        if group.shared:
            members = [cast.person(group.name, shared=True)]
        else:
            names = [name.strip() for name in group.members if name.strip()]
            members = [cast.person(_distinct(name, seen)) for name in names]
        if not members:
            raise InputError(f"{group.name} has no members. Add some, or give it a table device.")
        cast.talk(group.name, language, members, recorded=group.recorded)
    return cast.events


def _distinct(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} ({seen[name]})"


def _plan_round(cast: Cast, plan: RoundPlan, debate_format: Format) -> None:
    if not plan.motion.strip():
        raise InputError("A debate needs its motion.")
    keys = [slot.seat for slot in debate_format.slots if slot.seat] or list(plan.names)
    names = {seat: plan.names.get(seat, "").strip() or seat for seat in keys}
    # One person may hold two seats, as when a first speaker also gives the reply.
    # Namesakes on opposite sides are two people.
    sides = {slot.seat: slot.side for slot in debate_format.slots}
    holders = {seat: (name, sides.get(seat)) for seat, name in names.items()}
    seen: Counter[str] = Counter()
    people = {who: cast.person(_distinct(who[0], seen)) for who in dict.fromkeys(holders.values())}
    seats = {seat: people[who] for seat, who in holders.items()}
    if plan.microphone_each and not people:
        raise InputError("Name the speakers, or use one microphone.")
    floor = "会場マイク" if plan.settings.language == "ja" else "Floor microphone"
    members = list(people.values()) if plan.microphone_each else [cast.person(floor, shared=True)]
    debate = ev.Debate(motion=plan.motion.strip(), format=debate_format, seats=seats)
    cast.talk(plan.settings.title or debate_format.name, plan.settings.language, members, debate)


def plan_of(state: State) -> Plan:
    """A past session's first arrangement, to start another from."""
    talks = [talk for talk in state.talks.values() if talk.phase == 0]
    settings, people = replace(state.settings, expires=None), state.people
    if talks and (debate := talks[0].debate):
        return RoundPlan(
            settings=settings,
            motion=debate.motion,
            format=debate.format.id,
            names={seat: people[person].name for seat, person in debate.seats.items()},
            microphone_each=not any(people[member].shared for member in talks[0].members),
        )
    groups = [
        GroupPlan(
            name=str(talk.name),
            members=tuple(people[each].name for each in talk.members if not people[each].shared),
            recorded=talk.recorded,
            shared=any(people[each].shared for each in talk.members),
        )
        for talk in talks
    ]
    return LessonPlan(settings=settings, groups=tuple(groups))
