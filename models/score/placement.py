"""Placing a speech's passages on points: the likeliest path through the flow sheet's rows.

Speakers stay on a point for several sentences, signpost their moves, and cover the cells that the
format gives them. All amounts are log odds.
"""

import heapq
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from talktree.core.scoring import HeardSpeech
from talktree.models.score.gist import Gist
from talktree.models.score.likeness import likeness
from talktree.models.score.signposts import Signposts

MOST_POINTS_A_SIDE = 6
LETTERS = {"gov": "G", "opp": "O"}

MOVE = -1.5
SIGNPOSTED_MOVE = -0.2
# A reply belongs to the point that it quoted, whatever else it brings to mind.
LEAVING_A_REPLY = -2.0
BACK_TO_REBUTTAL = -1.5
EXPECTED_POINT = 3.0
UNEXPECTED_POINT = -0.75
SIDES_FIRST_POINT = 1.0
UNANNOUNCED_POINT = -2.5
NAMED = 6.0
OPENED = 5.0
COUNTED = 2.5
QUOTED_AS_NEW = -2.0
BEFORE_ITS_ANNOUNCEMENT = -1.5
_NEW_POINTS_A_SPEECH = 3
_BEAM = 32
_ROAD_MAP_TERMS = 12


class _Path(NamedTuple):
    odds: float
    placed: tuple[str, ...]
    visited: frozenset[str]


def place(
    motion: Gist, points: Mapping[str, Sequence[Gist]], speech: HeardSpeech, said: Sequence[Gist]
) -> tuple[str | None, ...]:
    """A point for each passage, given the passages of earlier speeches on each of `points`.

    None is for courtesies, for naming a point that a teammate will make, and for an empty sheet.
    """
    sheet = _Sheet(points, speech)
    steps: dict[int, dict[str, float]] = {}
    for at, (gist, row) in enumerate(zip(said, likeness(motion, points, said), strict=True)):
        if by_person := speech.passages[at].point:
            steps[at] = {by_person: 0.0}
        elif choices := sheet.choices(gist, dict(zip(points, row.tolist(), strict=True))):
            steps[at] = choices
    for at, choices in steps.items():
        if at and said[at - 1].signposts.heading and not said[at].signposts.named:
            (meant,) = sheet.named(said[at - 1])
            for point in choices.keys() & meant:
                choices[point] += NAMED
    # The end of a long rebuttal is like nothing said before, and would slip into the next point.
    for point in {point for choices in steps.values() for point in choices} - points.keys():
        announced = next((at for at in steps if steps[at].get(point, 0) >= OPENED), 0)
        for at in steps:
            if at < announced and point in steps[at]:
                steps[at][point] += BEFORE_ITS_ANNOUNCEMENT

    paths = [_Path(0.0, (), frozenset())]
    replying = False
    for at, choices in steps.items():
        marks = said[at].signposts
        best: dict[tuple[str, frozenset[str]], tuple[float, _Path]] = {}
        for path in paths:
            for point, odds in choices.items():
                odds += path.odds + sheet.step(path, point, marks, replying)
                state = point, path.visited | {point}
                if odds > best.get(state, (-math.inf,))[0]:
                    best[state] = odds, path
        kept = heapq.nlargest(_BEAM, best.items(), key=lambda item: item[1][0])
        paths = [_Path(odds, (*path.placed, to), seen) for (to, seen), (odds, path) in kept]
        replying = marks.quotes or (replying and not marks.opens and not marks.named)
    placed = dict(zip(steps, paths[0].placed, strict=True))
    return tuple(map(placed.get, range(len(said))))


class _Sheet:
    """The points open to one speech, and what it costs to move among them."""

    def __init__(self, points: Mapping[str, Sequence[Gist]], speech: HeardSpeech) -> None:
        self._old = points
        self._cells = speech.cells
        self._letter = LETTERS.get(speech.side or "", "")
        self._free = speech.presents is None
        own = [f"{self._letter}{n + 1}" for n in range(MOST_POINTS_A_SIDE) if self._letter]
        offered = own if speech.presents is None else speech.presents
        self._new = [point for point in offered if point not in points][:_NEW_POINTS_A_SPEECH]
        self._expected = {*(speech.cells or ()), *(speech.presents or ())}

    def choices(self, gist: Gist, likenesses: dict[str, float]) -> dict[str, float]:
        marks = gist.signposts
        if marks.courtesy:
            return {}
        as_new = QUOTED_AS_NEW if marks.quotes else 0.0
        odds = likenesses | dict.fromkeys(self._new, as_new)
        named = self.named(gist)
        found = [[point for point in meant if point in odds] for meant in named]
        if named and not any(found) and len(gist.terms) < _ROAD_MAP_TERMS and self._later(named):
            return {}
        for meant in found:
            for point in meant:
                odds[point] += NAMED / len(meant)
        for point in self._new:
            if marks.opens and not any(found):
                odds[point] += OPENED
            elif not marks.quotes and point == f"{self._letter}{marks.ordinal}":
                odds[point] += COUNTED
        return odds

    def named(self, gist: Gist) -> list[list[str]]:
        """For each point that a passage names, the rows that it may mean."""
        return [self._meant(owner, number, gist) for owner, number in gist.signposts.named]

    def step(self, path: _Path, point: str, marks: Signposts, replying: bool) -> float:
        last = path.placed[-1] if path.placed else None
        if point == last:
            # "My next point" leaves the present one.
            return -OPENED if marks.opens and not marks.named and self._free else 0.0
        odds = 0.0 if last is None else SIGNPOSTED_MOVE if marks.turns else MOVE
        if replying and not marks.turns and point in self._old and point not in self._expected:
            odds += LEAVING_A_REPLY
        if last in self._new and point in self._old and not marks.quotes:
            odds += BACK_TO_REBUTTAL
        return odds if point in path.visited else odds + self._first_visit(path, point)

    def _first_visit(self, path: _Path, point: str) -> float:
        if point in self._new and not path.visited.issuperset(self._new[: self._new.index(point)]):
            return -4 * NAMED
        if point in self._expected:
            return EXPECTED_POINT
        if point in self._new:
            return SIDES_FIRST_POINT if point[1:] == "1" else UNANNOUNCED_POINT
        return UNEXPECTED_POINT if self._cells else 0.0

    def _meant(self, owner: str | None, number: int, gist: Gist) -> list[str]:
        other = {"G": "O", "O": "G"}.get(self._letter, "")
        ours = f"{self._letter}{number}"
        if owner == "ours" or (not owner and ours not in self._old and not gist.signposts.quotes):
            return [ours]
        if owner == "theirs":
            return [f"{other}{number}"]
        return [f"{letter}{number}" for letter in owner or "GO"]

    def _later(self, named: list[list[str]]) -> bool:
        """Whether these are the side's own points, and left by the format to a later speaker."""
        own = all(point.startswith(self._letter) for meant in named for point in meant)
        return own and bool(self._new) and not self._free
