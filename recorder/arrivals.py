"""How long one track's audio waits for its neighbours', without which it cannot be judged."""

from collections import deque

from talktree.models.speech.sound import FRAME, RATE

PATIENCE_S = 0.4
"""The wait for a neighbour who has stopped sending."""
LONG_PATIENCE_S = 2.0
"""The wait for one who is sending but behind, and for anyone after an outage of one's own."""


class Arrivals:
    """When one track's audio came in, by the `now` of each call to `note`."""

    def __init__(self) -> None:
        self._marks: deque[tuple[float, int]] = deque([(-float("inf"), 0)])
        self._first_noted: float | None = None

    def note(self, now: float, heard: int) -> None:
        """Record that samples up to `heard` are in."""
        if self._first_noted is None:
            self._first_noted = now
        if heard > self._marks[-1][1]:
            self._marks.append((now, heard))
        while len(self._marks) > 1 and self._marks[1][0] < now - LONG_PATIENCE_S:
            self._marks.popleft()

    def quiet_for(self, now: float) -> float:
        """Seconds since audio last came, or since it was first expected."""
        return now - max(
            self._marks[-1][0], now if self._first_noted is None else self._first_noted
        )

    def overdue(self, now: float, neighbour: Arrivals) -> int:
        """The frame up to which this track has waited long enough for `neighbour`."""
        backlog = self._marks[0][1] / RATE < now - 2 * LONG_PATIENCE_S
        if backlog or neighbour.quiet_for(now) < PATIENCE_S:
            patience = LONG_PATIENCE_S
        else:
            # A muted neighbour or an empty seat must not slow the others for the whole lesson.
            patience = PATIENCE_S * (neighbour.quiet_for(now) < LONG_PATIENCE_S)
        return max(heard for at, heard in self._marks if at <= now - patience) // FRAME
