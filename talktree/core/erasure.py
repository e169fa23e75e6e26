"""The log as it would be had some words never been heard."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.speeches import speeches_of
from talktree.core.state import State
from talktree.core.talk import Line
from talktree.core.words import name_replacer

ERASED = "[…]"
# A clip holds a little audio on either side of its words.
CLIP_MARGIN_S = 1.0


class ErasePerson(ev.Tagged, frozen=True):
    """Their lines, their audio, and their name wherever it was said."""

    person: str


class EraseRecent(ev.Tagged, frozen=True):
    """The last `seconds` of one talk, or of all."""

    talk: str | None = None
    seconds: Annotated[float, Meta(gt=0, le=3600)] = 60


class Erased(Struct, frozen=True):
    """The whole new log, the lines whose audio must go, and the people to stop listening to."""

    entries: list[ev.Entry]
    clips: set[str]
    people: list[str]


def erase(
    state: State, entries: Sequence[ev.Entry], what: ErasePerson | EraseRecent, now: float
) -> Erased:
    if isinstance(what, ErasePerson):
        return _erase_person(state, entries, what.person, now)
    if what.talk is not None and what.talk not in state.talks:
        raise InputError("There is no such group.")
    talks = [state.talks[what.talk]] if what.talk else list(state.talks.values())
    start = max(0.0, now - what.seconds)
    lines = {
        line
        for line, said in _everything_said(state).items()
        if said.end > start and what.talk in (None, said.talk)
    }
    kept = list(_without(entries, lines))
    kept.append(ev.Entry(entries[-1].seq + 1, now, ev.GapMarked("erased", start, now, what.talk)))
    return Erased(kept, lines, [member for talk in talks for member in talk.members])


def _erase_person(state: State, entries: Sequence[ev.Entry], person: str, now: float) -> Erased:
    if person not in state.people:
        raise InputError("There is no such person.")
    said = _everything_said(state)
    lines = {line for line, each in said.items() if each.speaker == person}
    lines |= {line.id for line in state.lines.values() if line.speaker == person}
    lines |= _given_from_the_floor(state, said, person)
    names = [
        e.event.name
        for e in entries
        if isinstance(e.event, ev.PersonNamed) and e.event.person == person
    ]
    scrub = name_replacer({} if state.people[person].shared else dict.fromkeys(names, ERASED))
    kept = [
        replace(entry, event=_unnamed(entry.event, person, scrub))
        for entry in _without(entries, lines)
    ]
    kept.append(ev.Entry(entries[-1].seq + 1, now, ev.Seated(person, None)))
    # Neighbours' microphones heard them too, and a clip that says their name gives them away.
    naming = {line.id for line in state.originals.values() if scrub(line.text) != line.text}
    return Erased(kept, lines | naming | _overlapping(said, lines), [person])


def _given_from_the_floor(state: State, said: dict[str, Line], person: str) -> set[str]:
    """With one microphone in a debate, only the speaking order tells whose lines they are."""
    return {
        line.id
        for talk in state.talks.values()
        if talk.debate
        for speech in speeches_of(state, talk, talk.debate)
        if speech.speaker == person
        for line in said.values()
        if line.talk == talk.id
        and state.people[line.speaker].shared
        and speech.start <= (line.start + line.end) / 2 <= (speech.end or ev.MAX_SECONDS)
    }


def _everything_said(state: State) -> dict[str, Line]:
    waiting = {
        cut.line: Line(cut.line, 0, cut.talk, cut.speaker, "", cut.start, cut.end)
        for cut in state.waiting.values()
    }
    return state.originals | waiting


def _overlapping(said: dict[str, Line], lines: set[str]) -> set[str]:
    def seconds(line: Line, margin: float) -> Iterator[tuple[str, int]]:
        return ((line.talk, s) for s in range(int(line.start - margin), int(line.end + margin) + 1))

    recorded = {key: line for key, line in said.items() if line.offset is not None}
    spoken = {second for key in lines & recorded.keys() for second in seconds(said[key], 0)}
    return {
        k for k, line in recorded.items() if not spoken.isdisjoint(seconds(line, CLIP_MARGIN_S))
    }


def _without(entries: Sequence[ev.Entry], lines: set[str]) -> Iterator[ev.Entry]:
    """Drops the lines and all that rests on them. The models are then asked again."""
    for entry in entries:
        match event := entry.event:
            case ev.ParentCorrected(parent=parent) if parent in lines:
                continue
            case ev.Linked(parent=parent) if parent in lines and event.line not in lines:
                yield replace(entry, event=replace(event, parent=None, shown=""))
            case ev.Scored() if not lines.isdisjoint(event.lines):
                continue
            case _ if getattr(event, "line", None) not in lines:
                yield entry


def _unnamed(event: ev.Event, person: str, scrub: Callable[[str], str]) -> ev.Event:
    match event:
        case ev.PersonNamed() if event.person == person:
            return replace(event, name=ERASED, given=None)
        case ev.Transcribed() | ev.LineRead() | ev.TextCorrected():
            return replace(event, text=scrub(event.text))
        case ev.Bookmarked():
            return replace(event, note=scrub(event.note))
        case ev.PointRenamed():
            return replace(event, title=scrub(event.title))
        case ev.PhaseStarted():
            return replace(event, name=scrub(event.name))
        case ev.TalkOpened(name=name, debate=debate):
            name = scrub(name) if isinstance(name, str) else name
            debate = debate and replace(debate, motion=scrub(debate.motion))
            return replace(event, name=name, debate=debate)
        case ev.SessionOpened(settings=old) | ev.SettingsChanged(settings=old):
            words = tuple(word for word in old.words if scrub(word) == word)
            new = replace(old, title=scrub(old.title), question=scrub(old.question), words=words)
            return replace(event, settings=new)
    return event
