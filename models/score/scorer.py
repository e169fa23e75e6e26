"""Answers where the audience stands after a speech, on each point and overall."""

from collections.abc import Sequence
from pathlib import Path

import torch

from talktree.core.scoring import ScoreAnswer, ScoreQuestion
from talktree.models.fitting import best_device
from talktree.models.score.flow import Flow
from talktree.models.score.folder import SHIPPED, load_model
from talktree.models.score.paper import PaperModel


class Scorer:
    """The shipped model, or a folder from `talktree train score`.

    Passages are sentences, as `split_passages` cuts them.
    An answer depends on its question alone. Recent passages are remembered, so asking again as a
    speech grows costs only its new words. A language's reader is loaded at its first question.
    """

    def __init__(self, folder: Path | None = None, *, threads: int = 1) -> None:
        self._threads = threads
        self._model, self.name = load_model(folder or SHIPPED)
        if isinstance(self._model, PaperModel):
            self._model.to(best_device())
        self._flow = Flow(threads)

    def answer(self, questions: Sequence[ScoreQuestion]) -> list[ScoreAnswer]:
        # The setting belongs to the whole process, which may be a researcher's own.
        before = torch.get_num_threads()
        torch.set_num_threads(self._threads)
        try:
            return [self._answer(question) for question in questions]
        finally:
            torch.set_num_threads(before)

    def _answer(self, question: ScoreQuestion) -> ScoreAnswer:
        columns = self._flow.columns(question.motion, question.speeches)
        last = columns[-1]
        stances = self._model.stances(question, columns) if last.scored else None
        return ScoreAnswer(
            score=_rounded(stances.overall) if stances else None,
            points={k: _rounded(v) for k, v in sorted(stances.points.items())} if stances else {},
            placed=last.placed,
            pulls=tuple(map(_rounded, stances.pulls)) if stances else (0.0,) * len(last.placed),
            titles=dict(last.titles),
        )


def _rounded(stance: float) -> float:
    # Adding zero turns -0.0 into 0.0.
    return round(stance, 3) + 0.0
