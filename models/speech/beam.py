"""The search for one clip's words. It follows several readings only while Whisper is torn."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from talktree.models.speech.reading import loop_period
from talktree.models.speech.sound import Floats

WIDTH = 4
_REACH = 3.0
"""A reading is given up once its log probability is this far under the best one's."""
_REJOIN = 2
"""Readings whose last tokens agree for this long will go on alike, so only the better is kept."""
_NEGLIGIBLE = 12
"""Tokens this far under the best logit add next to nothing to the total probability."""


class Guess(NamedTuple):
    """`parent` is the place, among the guesses before, of the one that this carries on."""

    score: float
    tokens: list[int]
    parent: int

    @property
    def mean_score(self) -> float:
        return self.score / (len(self.tokens) + 1)


class Beam:
    """A reading stops at the token `end`, at `limit` tokens, or in a loop."""

    def __init__(self, end: int, limit: int) -> None:
        self._end, self._limit = end, limit
        self.open = [Guess(0.0, [], 0)]
        self._closed: list[Guess] = []

    def extend(self, logits: Floats) -> None:
        """Take a row of the next token's logits for each open guess."""
        options = sorted(
            (
                (guess.score + score, parent, token)
                for parent, guess in enumerate(self.open)
                for token, score in _likeliest(logits[parent])
            ),
            reverse=True,
        )
        floor = max([options[0][0], *(guess.score for guess in self._closed)]) - _REACH
        before, self.open = self.open, []
        for score, parent, token in options[:WIDTH]:
            if score < floor:
                break
            ended = token == self._end
            guess = Guess(score, before[parent].tokens + [token] * (not ended), parent)
            stops = ended or len(guess.tokens) >= self._limit or loop_period(guess.tokens)
            if stops:
                self._closed.append(guess)
            elif all(guess.tokens[-_REJOIN:] != better.tokens[-_REJOIN:] for better in self.open):
                self.open.append(guess)

    def best(self) -> Guess:
        """Once none is open."""
        return max(self._closed, key=lambda guess: guess.mean_score)


def _likeliest(logits: Floats) -> Iterable[tuple[int, float]]:
    """WIDTH tokens or fewer, each with its log probability."""
    tokens = np.flatnonzero(logits > (peak := logits.max()) - _NEGLIGIBLE)
    scores = logits[tokens] - peak
    scores -= np.log(np.exp(scores).sum())
    best = np.argpartition(-scores, min(WIDTH, len(tokens)) - 1)[:WIDTH]
    return zip(tokens[best].tolist(), scores[best].tolist(), strict=True)
