"""The time that each side of a debate has spent preparing between speeches."""

from msgspec import Struct

from talktree.core import events as ev
from talktree.core.exchange import Side
from talktree.core.speeches import Speech
from talktree.core.state import State
from talktree.core.talk import Talk

SIDES: tuple[Side, Side] = ("gov", "opp")


class Preparation(Struct, frozen=True):
    """One side's allowance. While its clock runs, `used_s` is what was spent before `since`."""

    side: Side
    allowed_s: float
    used_s: float
    since: float | None


def preparation_of(
    state: State, talk: Talk, debate: ev.Debate, speeches: list[Speech]
) -> list[Preparation]:
    """Empty where the format has no allowance."""
    if not debate.format.preparation_s:
        return []
    taken = state.decisions.in_talk(ev.PreparationTaken, talk.id)
    starts = [*(each.start for each in speeches), *(each.start for each in taken)]
    used = dict.fromkeys(SIDES, 0.0)
    since: dict[Side, float] = {}
    for each in taken:
        ends = [start for start in starts if start > each.start]
        if each.end is not None:
            ends.append(each.end)
        if state.finished:
            ends.append(state.seconds)
        if ends:
            used[each.side] += max(0.0, min(ends) - each.start)
        else:
            since[each.side] = each.start
    allowed_s = debate.format.preparation_s
    return [Preparation(side, allowed_s, used[side], since.get(side)) for side in SIDES]
