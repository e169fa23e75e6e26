"""Finding what a command names, and refusing it with a reason when that cannot be done."""

from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.state import State
from talktree.core.talk import Line, Talk


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(otherwise)


def require_live(state: State) -> None:
    require(state.origin == "live" and state.capture != "ended", "This session is not live.")


def talk_named(state: State, talk: str) -> Talk:
    require(talk in state.talks, "There is no such group.")
    return state.talks[talk]


def debate_named(state: State, talk_id: str) -> tuple[Talk, ev.Debate]:
    talk = talk_named(state, talk_id)
    if talk.debate is None:
        raise InputError("That is not a debate.")
    return talk, talk.debate


def person_named(state: State, person: str) -> ev.PersonNamed:
    require(person in state.people, "There is no such person.")
    return state.people[person]


def line_named(state: State, line: str) -> Line:
    require(line in state.lines, "There is no such line.")
    return state.lines[line]
