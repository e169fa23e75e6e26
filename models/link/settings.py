"""What a link model's folder holds, and the rule that turns probabilities into links."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from talktree.core.errors import ModelError

SHIPPED = Path(__file__).parent / "weights"
SETTINGS_FILE = "link.json"
ENCODER_FILE = "encoder.safetensors"
HEAD_FILE = "head.safetensors"

Recipe = Literal["context", "paper"]
Share = Annotated[float, Meta(ge=0, le=1)]


class Settings(Struct, frozen=True, kw_only=True):
    """`prior` is how often a parent was the first, second and third candidate in training.

    `strict` is the threshold that was most accurate on the development data. The defaults of
    `threshold`, `alpha` and `floor` are those of Tokunaga et al.
    """

    version: Literal[1] = 1
    recipe: Recipe
    base: str
    prior: tuple[Share, Share, Share]
    alpha: Annotated[float, Meta(ge=0)] = 0.01
    floor: Share = 0.0001
    threshold: Share = 0.4
    strict: Share = 0.4
    temperature: Annotated[float, Meta(gt=0)] = 1.0


def read_settings(folder: Path) -> Settings:
    try:
        return msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Settings)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(
            f"{folder} is not a link model ({error}). Choose a folder that `talktree train link` "
            "has finished."
        ) from error


def write_settings(folder: Path, settings: Settings) -> None:
    (folder / SETTINGS_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def decide(probabilities: NDArray[np.float32], settings: Settings) -> NDArray[np.intp]:
    """For each row (none, then the candidates), the column with the best p * p(d) ** alpha.

    It is column 0, a new thread, where that score is under the threshold.
    """
    penalty = np.maximum(settings.prior, settings.floor) ** settings.alpha
    scores = probabilities[:, 1:] * penalty
    best, choices = scores.max(axis=1), scores.argmax(axis=1) + 1
    # An absent candidate scores 0, which must not pass a threshold of 0.
    return np.asarray(np.where((best >= settings.threshold) & (best > 0), choices, 0))
