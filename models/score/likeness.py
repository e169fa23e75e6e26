"""How much each passage of a speech is about each point already on the flow sheet."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from talktree.models.encoder import Floats
from talktree.models.score.gist import Gist, unit

# Log odds for each cue, from a logistic fit to the training split of pda_rebuttals. "They said ..."
# names its target, where the reply that follows may wander.
_QUOTING = np.array([7.4, 3.1, 11.4, 4.2], np.float32)
_REPLYING = np.array([6.0, 0.0, 1.0, 2.5], np.float32)
# What a reply scores when it is as likely to be new matter.
UNRELATED = 1.5
_ENOUGH_TERMS = 6


def likeness(motion: Gist, points: Mapping[str, Sequence[Gist]], said: Sequence[Gist]) -> Floats:
    """Passages by points: the log odds of being about that point and not about something new."""
    found = _cues(motion, points, said)
    odds: Floats = found @ _REPLYING - UNRELATED
    for row, gist in enumerate(said):
        if gist.signposts.quotes:
            odds[row] = found[row] @ _QUOTING
        odds[row] *= min(1, len(gist.terms) / _ENOUGH_TERMS)
    return odds


def _cues(motion: Gist, points: Mapping[str, Sequence[Gist]], said: Sequence[Gist]) -> Floats:
    """Passages by points by cues: shared terms, then meaning beside the point's whole and beside
    its nearest passage. All points are about the motion, so the motion counts for nothing."""
    found = np.zeros((len(said), len(points), 4), np.float32)
    if not found.size:
        return found
    rarity = _rarity(motion, [*(each for point in points.values() for each in point), *said])
    ours = [_weighted(gist.terms, rarity) for gist in said]
    directions = _apart_from(motion, said)
    for column, point in enumerate(points.values()):
        theirs = _weighted([term for gist in point for term in gist.terms], rarity)
        found[:, column, 0] = [sum(v * theirs.get(k, 0) for k, v in row.items()) for row in ours]
        found[:, column, 1] = [sum(v * v for k, v in row.items() if k in theirs) for row in ours]
        earlier = _apart_from(motion, point)
        lengths = np.sqrt([len(gist.terms) for gist in point], dtype=np.float32)
        found[:, column, 2] = directions @ unit(lengths @ earlier)
        found[:, column, 3] = (directions @ earlier.T).max(1)
    return found


def _rarity(motion: Gist, passages: Sequence[Gist]) -> dict[str, float]:
    counts = Counter(term for gist in passages for term in dict.fromkeys(gist.terms))
    return {
        term: 0.0 if term in motion.terms else math.log(1 + len(passages) / count)
        for term, count in counts.items()
    }


def _weighted(terms: Sequence[str], rarity: dict[str, float]) -> dict[str, float]:
    weights = {term: (1 + math.log(n)) * rarity[term] for term, n in Counter(terms).items()}
    length = math.hypot(*weights.values()) or 1.0
    return {term: weight / length for term, weight in weights.items()}


def _apart_from(motion: Gist, passages: Sequence[Gist]) -> Floats:
    vectors = np.stack([gist.vector for gist in passages])
    vectors -= np.outer(vectors @ motion.vector, motion.vector)
    return unit(vectors)
