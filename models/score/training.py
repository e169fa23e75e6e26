"""One trainer for both recipes: the paper's, and fine-tuning the shipped model."""

import hashlib
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec

from talktree.core.errors import InputError
from talktree.core.scoring import OVERALL
from talktree.models.fitting import Schedule, fit
from talktree.models.score.folder import SHIPPED, Card, Model, load_model, save_model
from talktree.models.score.paper import PaperModel
from talktree.models.score.rounds import Round
from talktree.models.score.sway import Sway

# The paper gives no batch size. Its rate is so low that small batches are needed to get anywhere.
_BATCH = 4
_SCHEDULES = {
    "paper": Schedule(rate=1e-6, head_rate=1e-6, constant=True),
    "shipped": Schedule(rate=0.005, head_rate=0.02),
}
_VALIDATION_SHARE = 0.15


class Trainer:
    """Trains any number of models from one starting point. `rate` replaces the recipe's own."""

    def __init__(self, card: Card, epochs: int, rate: float | None = None) -> None:
        self.card = card
        self._epochs = epochs
        schedule = replace(_SCHEDULES[card.recipe], validations=epochs)
        if rate:
            head_rate = rate * schedule.head_rate / schedule.rate
            schedule = replace(schedule, rate=rate, head_rate=head_rate)
        self._schedule = schedule

    @cached_property
    def shipped(self) -> Model:
        return load_model(SHIPPED)[0]

    def trained(
        self, rounds: Sequence[Round], validation: Sequence[Round], checkpoint: Path, title: str
    ) -> Model:
        """The epoch with the lowest error on `validation` is kept."""
        model: Model
        if self.card.recipe == "shipped" and isinstance(self.shipped, Sway):
            model = self.shipped.fork()
        else:
            model = PaperModel(self.card.base, _has_points(rounds))
        self.fit(model, rounds, validation, checkpoint, title)
        return model

    def fit(
        self,
        model: Model,
        rounds: Sequence[Round],
        validation: Sequence[Round],
        checkpoint: Path,
        title: str,
    ) -> None:
        examples: list[Any] = [each for debate in rounds for each in model.examples(debate)]
        rng = random.Random(0)
        epochs = (rng.sample(examples, len(examples)) for _ in range(self._epochs))
        batches = [each[at : at + _BATCH] for each in epochs for at in range(0, len(each), _BATCH)]
        data = [(debate.question, list(debate.labels.items())) for debate in (*rounds, *validation)]
        fit(
            model,
            batches,
            model.loss,
            (lambda: -rmse(errors(model, validation))) if validation else None,
            self._schedule,
            checkpoint=checkpoint,
            identity=hashlib.sha256(msgspec.json.encode((self.card, data))).hexdigest(),
            title=title,
            # Fine-tuning is over in a moment.
            quiet=isinstance(model, Sway),
        )
        checkpoint.unlink()


def train(trainer: Trainer, rounds: Sequence[Round], folder: Path) -> tuple[Model, list[Round]]:
    """Saves a model in `folder`. Also gives the rounds that were set aside for validation."""
    if len(rounds) < 2:
        raise InputError("Training needs at least two scored debates: one is for validation.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot hold the model: {error.strerror}") from error
    rounds, validation = _split(rounds)
    model = trainer.trained(rounds, validation, folder / "score.checkpoint", "Training")
    save_model(model, msgspec.structs.replace(trainer.card, per_point=_has_points(rounds)), folder)
    return model, validation


def errors(model: Model, rounds: Sequence[Round]) -> list[float]:
    return [
        predicted - label
        for debate in rounds
        for predicted, label in zip(model.predict(debate), debate.measured.values(), strict=True)
    ]


def rmse(differences: Sequence[float]) -> float:
    return math.sqrt(fmean(each * each for each in differences))


def by_motion(rounds: Sequence[Round]) -> list[list[Round]]:
    """Motions are typed anew for each round, so case, spacing and punctuation are ignored."""
    groups: dict[str, list[Round]] = {}
    for debate in rounds:
        letters = "".join(filter(str.isalnum, debate.question.motion.casefold()))
        groups.setdefault(letters, []).append(debate)
    return list(groups.values())


def _split(rounds: Sequence[Round]) -> tuple[list[Round], list[Round]]:
    """Whole motions are set aside where there are enough, since the next round's will be new."""
    groups = by_motion(rounds)
    if len(groups) < 3:
        groups = [[debate] for debate in rounds]
    random.Random(0).shuffle(groups)
    groups.sort(key=len)
    aside = max(1, round(len(groups) * _VALIDATION_SHARE))
    return list(chain(*groups[aside:])), list(chain(*groups[:aside]))


def _has_points(rounds: Sequence[Round]) -> bool:
    return any(point != OVERALL for debate in rounds for _, point in debate.labels)
