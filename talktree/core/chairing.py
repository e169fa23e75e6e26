"""What the keys and corrections of whoever runs a debate come to."""

from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.exchange import Side
from talktree.core.formats import MAX_SPEECHES
from talktree.core.preparation import preparation_of
from talktree.core.refusals import debate_named, require, require_live
from talktree.core.speeches import interjections_of, speeches_of
from talktree.core.state import State


def next_speech(
    state: State, talk_id: str, side: Side | None, speech: int | None, now: float
) -> list[ev.Event]:
    talk, debate = debate_named(state, talk_id)
    speeches = speeches_of(state, talk, debate)
    if speech is not None and speech < len(speeches):
        return []
    if len(speeches) < (len(debate.format.slots) or MAX_SPEECHES):
        return [ev.SpeechStarted(talk.id, len(speeches), now, side)]
    require(speeches[-1].end is None, "The last speech is over.")
    return [ev.SpeechEnded(talk.id, len(speeches) - 1, now)]


def interject(state: State, talk_id: str, now: float) -> ev.Interjected:
    talk, debate = debate_named(state, talk_id)
    require(debate.format.interjection_s, f"{debate.format.name} has no points of information.")
    speeches = speeches_of(state, talk, debate)
    running = state.capture == "running" and speeches and speeches[-1].end is None
    require(running, "No speech is running.")
    for each in interjections_of(state, talk):
        if speeches[-1].start <= each.start <= now < each.end:
            return replace(each, end=now)
    return ev.Interjected(talk.id, now, now + debate.format.interjection_s)


def prepare(state: State, talk_id: str, side: Side, now: float) -> list[ev.Event]:
    """A team confers in private, so nothing is captured while its clock runs."""
    require_live(state)
    talk, debate = debate_named(state, talk_id)
    require(debate.format.preparation_s, f"{debate.format.name} has no preparation time.")
    speeches = speeches_of(state, talk, debate)
    require(speeches, "The first speech has not begun.")
    for each in preparation_of(state, talk, debate, speeches):
        if each.side == side and each.since is not None:
            ended = ev.PreparationTaken(talk.id, side, each.since, now)
            return [ended, ev.CaptureResumed()] if state.capture == "paused" else [ended]
    events: list[ev.Event] = [ev.CapturePaused()] if state.capture == "running" else []
    if speeches[-1].end is None:
        events.append(ev.SpeechEnded(talk.id, len(speeches) - 1, now))
    return [*events, ev.PreparationTaken(talk.id, side, now)]


def check_debate_decision(state: State, decision: ev.DebateDecision, now: float) -> None:
    talk, debate = debate_named(state, decision.talk)
    speeches = speeches_of(state, talk, debate)
    match decision:
        case ev.SpeechStarted(speech=index, time=time):
            limit = len(debate.format.slots) or MAX_SPEECHES
            require(index <= len(speeches) and index < limit, "There is no such speech.")
            after = all(each.start < time for each in speeches[:index])
            before = all(time < each.start or each.followed for each in speeches[index + 1 :])
            require(after and before, "A speech must begin between its neighbours.")
            require(time <= now, "That moment has not come yet.")
        case ev.SpeechEnded() | ev.SpeechRemoved() | ev.ScoreCorrected() if decision.speech >= len(
            speeches
        ):
            raise InputError("That speech has not begun.")
        case ev.SpeechEnded(speech=index, time=time):
            require(time >= speeches[index].start, "A speech cannot end before it begins.")
            require(time <= now, "That moment has not come yet.")
        case ev.SpeechRemoved(speech=index, time=time):
            speech = speeches[index]
            require(speech.start == time, "The speeches have changed. Look again.")
            require(speech.lines or not speech.followed, "Nothing of that speech was heard.")
            # In a fixed order a mark is on a role, whichever words that turns out to hold.
            marked = (
                n for sheet in talk.sheets.values() for n, marks in sheet.marks.items() if marks
            )
            shifts = not debate.format.slots and max(marked, default=-1) >= index
            require(not shifts, "Judges have marked this speech or a later one, so it must stay.")
        case ev.PreparationTaken(start=start):
            require(start <= now, "That moment has not come yet.")
        case ev.Interjected(start=start, end=end):
            require(start <= end, "A point of information cannot end before it begins.")
