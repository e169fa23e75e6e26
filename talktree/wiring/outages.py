"""Holds a group's audio back while devices that were lost together return one by one.

A backlog heard without the neighbours' would take their voices for its own speaker's, and they
would be written down again when the neighbours' came. The recorder waits only for stragglers.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from talktree.core.microphone_protocol import KEPT_S
from talktree.wiring.seat import Seat

# A neighbour who was lost this much earlier has left, or has trouble of their own.
SHARED_WITHIN_S = 10.0
# The wait for someone who has never been heard, and for anyone once the session is stopped.
BRIEF_WAIT_S = 6.0
CAUGHT_UP_S = 1.0


@dataclass
class _Outage:
    """`lost` is on the session's clock, and `returned` is a `steady_time()`."""

    group: Sequence[str]
    lost: float
    returned: float


class Outages:
    def __init__(self, seats: Mapping[str, Seat]) -> None:
        self._seats = seats
        self._open: dict[str, _Outage] = {}

    def note_return(self, person: str, group: Sequence[str], now: float) -> None:
        """Call it before the person's seat takes in the first block of a backlog."""
        self._open[person] = _Outage(group, self._seats[person].known_until, now)

    def limits(self, now: float, stopped: bool) -> dict[str, float]:
        """For each person who must wait, the `steady_time()` from which their audio is held."""
        limits: dict[str, float] = {}
        for person, outage in list(self._open.items()):
            others = (self._seats.get(member) for member in outage.group if member != person)
            limit = min((_awaited(seat, outage, now, stopped) for seat in others), default=math.inf)
            # A device keeps only so much, so nothing older is worth waiting for.
            if limit == math.inf or now > outage.returned + KEPT_S:
                del self._open[person]
                continue
            for member in outage.group:
                limits[member] = min(max(limit, now - KEPT_S), limits.get(member, math.inf))
        return limits


def _awaited(seat: Seat | None, outage: _Outage, now: float, stopped: bool) -> float:
    """From when a neighbour's audio is still expected, which is infinity if it is not."""
    is_early = now < outage.returned + BRIEF_WAIT_S
    if seat is None:
        return -math.inf if is_early else math.inf
    if seat.muted or seat.heard_until > now - CAUGHT_UP_S:
        return math.inf
    shared = seat.known_until > outage.lost - SHARED_WITHIN_S and (is_early or not stopped)
    return seat.heard_until if shared or seat.microphone(now) == "live" else math.inf
