import math

import pytest

from talktree.core.microphone_protocol import KEPT_S
from talktree.wiring.outages import BRIEF_WAIT_S, Outages
from talktree.wiring.seat import Seat

LOST, BACK = 100.0, 120.0


def lost_at(time, **more):
    return Seat(time, heard_at=time, heard_until=time, **more)


def aki_is_back(**neighbours):
    outages = Outages({"aki": lost_at(LOST), **neighbours})
    outages.note_return("aki", ["aki", "ben"], BACK)
    return outages


def test_the_group_keeps_pace_with_a_neighbour_who_was_lost_too():
    outages = aki_is_back(ben=(ben := lost_at(LOST + 1)))
    assert outages.limits(BACK + 30, stopped=False) == {"aki": LOST + 1, "ben": LOST + 1}
    ben.heard_at, ben.heard_until = BACK + 31, BACK
    assert outages.limits(BACK + 31, stopped=False)["aki"] == BACK
    ben.heard_until = BACK + 32
    assert outages.limits(BACK + 32, stopped=False) == {}


def test_nothing_waits_longer_than_a_device_keeps_its_audio():
    outages = aki_is_back(ben=lost_at(LOST))
    assert outages.limits(LOST + KEPT_S + 5, stopped=False)["aki"] == LOST + 5
    assert outages.limits(BACK + KEPT_S + 1, stopped=False) == {}


@pytest.mark.parametrize(
    "ben",
    [lost_at(BACK), lost_at(LOST, muted=True), lost_at(LOST - 30)],
    ids=["never lost", "muted", "left earlier"],
)
def test_a_neighbour_with_no_backlog_to_bring_is_not_waited_for(ben):
    assert aki_is_back(ben=ben).limits(BACK, stopped=False) == {}


@pytest.mark.parametrize(("seats", "stopped"), [({}, False), ({"ben": lost_at(LOST)}, True)])
def test_the_wait_is_brief_for_an_empty_seat_and_after_stop(seats, stopped):
    outages = aki_is_back(**seats)
    assert outages.limits(BACK + 1, stopped).get("aki", math.inf) <= LOST
    assert outages.limits(BACK + BRIEF_WAIT_S, stopped) == {}
