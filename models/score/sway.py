"""How far arguments move an audience: the part of the shipped model that a club can fine-tune."""

import copy
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from talktree.core.passages import width
from talktree.core.scoring import OVERALL, STANCE_LIMIT, ScoreQuestion
from talktree.models.score.flow import Column
from talktree.models.score.gist import CACHED_PASSAGES, DIMENSIONS
from talktree.models.score.ledger import KINDS, Ledger, ledger_of
from talktree.models.score.reader import Reader, Reading
from talktree.models.score.rounds import Round, Stances
from talktree.models.score.weighing import weigh

# An argument one standard deviation better is e to this power times as strong.
QUALITY_SLOPE = 1.4
# Past this a move grows only logarithmically, so a learner and a champion fit on one chart.
ORDINARY_STRENGTH = 0.09
# With no motion to read them against, words are taken at face value.
_UNREAD = Reading(quality=0.0, gov=0.5, opp=0.5)
_TASTE_PENALTY = 0.02


class Readings:
    """The readers, each loaded when a debate first needs it, and their recent readings."""

    def __init__(self, weights: Path) -> None:
        self.reader = cache(lambda kind: Reader.trained(kind, weights / f"{kind}.safetensors"))
        self._read = lru_cache(CACHED_PASSAGES)(self._reading)

    def ledger(self, question: ScoreQuestion, columns: Sequence[Column]) -> Ledger:
        motion = question.motion
        english = question.language.lower()[:2] == "en" and width(motion) == len(motion)
        kind = "english" if english else "multilingual"
        readings = [
            [
                self._read(kind, motion, gist.text) if fresh and motion.strip() else _UNREAD
                for gist, fresh in zip(column.gists, column.fresh, strict=True)
            ]
            for column in columns
        ]
        return ledger_of(question.speeches, columns, list(weigh(columns, readings)))

    def _reading(self, kind: str, motion: str, passage: str) -> Reading:
        return self.reader(kind).read(motion, passage)


class Sway(nn.Module):
    """`head_sizes` are logarithms, one for each kind of cell. `taste` is zero until a club's own
    sheets show which sorts of argument its judges favour."""

    def __init__(self, readings: Readings) -> None:
        super().__init__()
        self._readings = readings
        # In double precision, which mixed-precision training leaves alone.
        self.head_sizes = nn.Parameter(torch.full([len(KINDS)], -1.0, dtype=torch.float64))
        self.slope = nn.Parameter(torch.tensor(QUALITY_SLOPE, dtype=torch.float64))
        self.taste = nn.Parameter(torch.zeros(DIMENSIONS, dtype=torch.float64))

    def fork(self) -> Sway:
        return copy.deepcopy(self, {id(self._readings): self._readings})

    def forward(self, ledger: Ledger) -> tuple[Tensor, Tensor, Tensor]:
        """Each cell's level before it is squeezed and its own move, and each entry's credit."""
        kinds, carried, start, passage, cell, share, quality, vectors = (
            torch.as_tensor(each, device=self.slope.device) for each in ledger[1:]
        )
        merit = (self.slope * quality + vectors.double() @ self.taste).exp()
        credits = share * merit[passage]
        strengths = torch.zeros_like(start).index_add(0, cell, credits)
        moves = self.head_sizes.exp()[kinds] * (strengths / ORDINARY_STRENGTH).asinh()
        return start + carried.double() @ moves, moves, credits

    def examples(self, debate: Round) -> list[tuple[Ledger, Round]]:
        return [(self._readings.ledger(debate.question, debate.columns), debate)]

    def loss(self, batch: Sequence[tuple[Ledger, Round]]) -> Tensor:
        errors = []
        for ledger, debate in batch:
            stances = STANCE_LIMIT * self(ledger)[0].tanh()
            rows = [ledger.cells.index(cell) for cell in debate.labels]
            errors.append(stances[rows] - stances.new_tensor(list(debate.labels.values())))
        return torch.cat(errors).square().mean() + _TASTE_PENALTY * self.taste.square().sum()

    @torch.no_grad()
    def predict(self, debate: Round) -> list[float]:
        """The stance in each of the debate's measured cells."""
        ledger = self._readings.ledger(debate.question, debate.columns)
        levels = self(ledger)[0][[ledger.cells.index(cell) for cell in debate.measured]]
        return [STANCE_LIMIT * level for level in levels.tanh().tolist()]

    @torch.no_grad()
    def stances(self, question: ScoreQuestion, columns: Sequence[Column]) -> Stances:
        ledger = self._readings.ledger(question, columns)
        levels, moves, credits = (each.cpu().numpy() for each in self(ledger))
        pulls = np.zeros(len(ledger.quality))
        stances = {}
        # OVERALL comes first, so a passage keeps its overall pull only if its point is unscored.
        for row, (at, point) in enumerate(ledger.cells):
            if at == len(columns) - 1:
                inside = ledger.cell == row
                before, after = STANCE_LIMIT * np.tanh([levels[row] - moves[row], levels[row]])
                shares = credits[inside] / (credits[inside].sum() or 1)
                pulls[ledger.passage[inside]] = shares * (after - before)
                stances[point] = float(after)
        return Stances(stances.pop(OVERALL), stances, pulls[-len(columns[-1].gists) :].tolist())
