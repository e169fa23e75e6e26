"""The models that this process holds, loaded on first use. A ModelProcess calls these."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from talktree.core.events import ModelChoice
from talktree.core.linking import LinkAnswer, LinkQuestion
from talktree.core.scoring import ScoreAnswer, ScoreQuestion

if TYPE_CHECKING:
    from talktree.models.link.linker import Linker
    from talktree.models.score.scorer import Scorer
    from talktree.models.speech.recogniser import Recogniser


def link(choice: ModelChoice, questions: Sequence[LinkQuestion]) -> tuple[str, list[LinkAnswer]]:
    """The model's name and its answers. With no questions, this only loads it."""
    model = _linker(choice.link_folder, choice.link_threshold, choice.link_alpha, choice.link_floor)
    return model.name, model.answer(questions) if questions else []


def score(choice: ModelChoice, questions: Sequence[ScoreQuestion]) -> tuple[str, list[ScoreAnswer]]:
    """As `link`."""
    model = _scorer(choice.score_folder)
    return model.name, model.answer(questions) if questions else []


@lru_cache(maxsize=2)
def recogniser(whisper: str, threads: int) -> Recogniser:
    from talktree.models.speech.recogniser import Recogniser

    return Recogniser(whisper, threads=threads)


@lru_cache(maxsize=2)
def _linker(
    folder: str | None,
    threshold: float | Literal["strict"] | None,
    alpha: float | None,
    floor: float | None,
) -> Linker:
    from talktree.models.link.linker import Linker

    return Linker(Path(folder) if folder else None, threshold=threshold, alpha=alpha, floor=floor)


@lru_cache(maxsize=2)
def _scorer(folder: str | None) -> Scorer:
    from talktree.models.score.scorer import Scorer

    return Scorer(Path(folder) if folder else None)
