"""The flow sheet as the model keeps it: one column of notes for each speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from talktree.core.scoring import Excerpt, HeardSpeech
from talktree.models.score.gist import Gist, Gists
from talktree.models.score.placement import place
from talktree.models.score.signposts import announced_title, opening_words, title_after_heading

# Fewer different terms than this, courtesies aside, is too little to score.
FEWEST_TERMS = 3
_CACHED_COLUMNS = 512
# Between these cosines, a passage goes from new to a mere rewording of an earlier one.
_REWORDING = (0.8, 0.95)


@dataclass(frozen=True, eq=False)
class Column:
    """`fresh` counts, for each passage, the terms that add something to the debate so far."""

    before: Column | None
    motion: Gist
    speech: HeardSpeech
    gists: tuple[Gist, ...]
    placed: tuple[str | None, ...]
    fresh: tuple[float, ...]
    titles: dict[str, Excerpt]

    @property
    def scored(self) -> bool:
        said = {term for gist in self.gists if not gist.signposts.courtesy for term in gist.terms}
        return len(said) >= FEWEST_TERMS

    @property
    def cells(self) -> list[str]:
        """The points that this speech touched, and on which its format scores it."""
        allowed = self.speech.cells
        touched = dict.fromkeys(filter(None, self.placed if self.scored else ()))
        return [point for point in touched if allowed is None or point in allowed]

    def text_on(self, point: str | None) -> str:
        """What was said on one point, or with None the whole speech."""
        pairs = zip(self.gists, self.placed, strict=True)
        return " ".join(gist.text.strip() for gist, on in pairs if point in (None, on))

    def earlier(self) -> list[Column]:
        columns, column = [], self.before
        while column:
            columns.append(column)
            column = column.before
        return columns[::-1]


class Flow:
    """A column depends only on the speeches up to its own, so a finished one is worked out once."""

    def __init__(self, threads: int = 1) -> None:
        self._gists = Gists(threads)
        self._columns = lru_cache(_CACHED_COLUMNS)(self._column)

    def columns(self, motion: str, speeches: Sequence[HeardSpeech]) -> list[Column]:
        columns: list[Column] = []
        for speech in speeches:
            # Held stances play no part in placing, and a dict cannot be part of a cache's key.
            key = replace(speech, held=())
            columns.append(self._columns(columns[-1] if columns else None, motion, key))
        return columns

    def _column(self, before: Column | None, motion: str, speech: HeardSpeech) -> Column:
        moved = self._gists.of(motion)
        said = tuple(self._gists.of(passage.text) for passage in speech.passages)
        earlier = [*before.earlier(), before] if before else []
        points: dict[str, list[Gist]] = {}
        for column in earlier:
            for gist, point in zip(column.gists, column.placed, strict=True):
                if point:
                    points.setdefault(point, []).append(gist)
        placed = place(moved, points, speech, said)
        opened = [point for point in dict.fromkeys(placed) if point and point not in points]
        titles = {point: title for point in opened if (title := _title(said, placed, point))}
        fresh = _fresh(moved, earlier, speech, said)
        return Column(before, moved, speech, said, placed, fresh, titles)


def _fresh(
    motion: Gist, earlier: list[Column], speech: HeardSpeech, said: Sequence[Gist]
) -> tuple[float, ...]:
    """Pairs of terms catch a repeat however it is cut up, and vectors catch it in other words."""
    heard = [motion, *(gist for column in earlier for gist in column.gists)]
    pairs = {pair for gist in heard for pair in pairwise(gist.terms)}
    own = [gist for each in earlier if each.speech.side == speech.side for gist in each.gists]
    vectors = np.stack([gist.vector for gist in (motion, *own, *said)])
    fresh = []
    for at, gist in enumerate(said, 1 + len(own)):
        new = set(pairwise(gist.terms)) - pairs
        pairs |= new
        nearest = (vectors[:at] @ gist.vector).max()
        fresh.append(len(new) * float(np.interp(nearest, _REWORDING, (1, 0))))
    return tuple(fresh)


def _title(said: Sequence[Gist], placed: Sequence[str | None], point: str) -> Excerpt | None:
    """The name that the speaker gave the point, or else its first words of substance."""
    on_point = [at for at, on in enumerate(placed) if on == point]
    full = [at for at in on_point if len(said[at].terms) >= FEWEST_TERMS] or on_point
    for at in [*(at for at in on_point if said[at].signposts.turns), full[0]]:
        if span := announced_title(said[at].text):
            return Excerpt(at, *span)
        heads_next = said[at].signposts.heading and at + 1 in on_point
        if heads_next and (span := title_after_heading(said[at + 1].text)):
            return Excerpt(at + 1, *span)
    span = opening_words(said[full[0]].text)
    return Excerpt(full[0], *span) if span else None
