"""From readings of single passages to what each is worth in its speech.

The reader learnt from arguments that stand alone. A sentence from the middle of a speech often
names neither the subject nor a side, so the speaker has the benefit of the doubt on both.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoder import Floats
from talktree.models.score.flow import FEWEST_TERMS, Column
from talktree.models.score.gist import DIMENSIONS, Gist
from talktree.models.score.reader import Reading

Doubles = NDArray[np.float64]

# Each pair is a ramp: from not at all to fully.
_ON_TOPIC = (0.3, 0.8)
_NEAR = (0.28, 0.42)
_TIED = (0.35, 0.6)
_ANCHORED_TERMS = (2, 8)
_OWN_SIDE = (-0.7, -0.2)
# The nearest of many passages is this much nearer than one motion, with nothing in common.
_BY_CHANCE = 0.1
# Arguing the other side's case counts against the speaker, at this share of the usual size.
_OWN_GOAL = 0.4
# A passage that is on topic only by its ties is no better than this.
_TIED_QUALITY = -1.0


class Weighed(NamedTuple):
    """By passage: its fresh terms that are on topic, whom it helps (+1 is gov), and its quality."""

    terms: Doubles
    lean: Doubles
    quality: Doubles


def weigh(columns: Sequence[Column], readings: Sequence[list[Reading]]) -> Iterator[Weighed]:
    anchors = _Anchors()
    motion = columns[0].motion
    for column, read in zip(columns, readings, strict=True):
        quality, gov, opp = np.array(read).reshape(-1, 3).T
        fresh = np.array(column.fresh)
        vectors = np.array([gist.vector for gist in column.gists]).reshape(-1, DIMENSIONS)
        plain = np.interp(gov + opp, _ON_TOPIC, (0, 1))
        if motion.terms:
            # The reader takes some fluent arguments on other subjects for this one's, so
            # somewhere the speech must also come near the motion or the debate so far.
            near = np.maximum(vectors @ motion.vector, anchors.nearest(vectors) - _BY_CHANCE)
            plain *= np.interp(near[fresh > 0].max(initial=0), _NEAR, (0, 1))
        clear = (plain > 0.5) & (fresh >= FEWEST_TERMS - 1)
        anchors.extend([gist for gist, keep in zip(column.gists, clear, strict=True) if keep])
        # A speech that never touches the motion cannot be carried by chance resemblances.
        anchored = np.interp(plain @ fresh, _ANCHORED_TERMS, (0, 1))
        tied = (1 - plain) * anchored * anchors.ties(column.gists, vectors)
        terms = fresh * (plain + tied)
        excess = np.maximum(quality - _TIED_QUALITY, 0)
        yield Weighed(terms, _lean(gov - opp, terms, column), quality - (1 - plain) * excess)


def _lean(for_gov: Doubles, terms: Doubles, column: Column) -> Doubles:
    """Where both sides talk, the words alone say whom they help."""
    if not column.speech.side:
        return for_gov
    sign = 1 if column.speech.side == "gov" else -1
    # One concession in a speech is not a change of sides.
    usual = for_gov @ terms / max(terms.sum(), 1e-9)
    return np.asarray(sign * np.interp(sign * (for_gov + usual) / 2, _OWN_SIDE, (-_OWN_GOAL, 1)))


class _Anchors:
    """The passages so far that are plainly about the motion."""

    def __init__(self) -> None:
        self._vectors = np.zeros((0, DIMENSIONS), np.float32)
        self._terms: set[str] = set()

    def extend(self, gists: list[Gist]) -> None:
        self._vectors = np.vstack([self._vectors, *(gist.vector for gist in gists)])
        self._terms.update(term for gist in gists for term in gist.terms)

    def nearest(self, vectors: Floats) -> Floats:
        cosines: Floats = (vectors @ self._vectors.T).max(1, initial=0)
        return cosines

    def ties(self, gists: Sequence[Gist], vectors: Floats) -> Doubles:
        """How closely each passage follows these, in meaning and in words, from 0 to 1."""
        shared = [
            len(self._terms.intersection(gist.terms)) / max(1, len(set(gist.terms)))
            for gist in gists
        ]
        ties: Doubles = np.interp(self.nearest(vectors) + np.array(shared) / 2, _TIED, (0, 1))
        return ties
