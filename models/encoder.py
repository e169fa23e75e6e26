"""A fine-tuned BERT encoder in 8 bits, which runs without importing torch."""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from talktree.core.errors import ModelError
from talktree.models import card
from talktree.models.hub import cache_folder, fetch, taking_turns

Floats = NDArray[np.float32]

# Its number rises whenever `quantizing` would write something else.
_CONVERSIONS = "encoders-2"
_BATCH_TOKENS = 512
# A batch ends where the next text would pad the shortest one by more than this share.
_MOST_PADDING = 0.25


@cache
def load_tokenizer(base: str) -> Tokenizer:
    """Neither pads nor truncates. It is large, so models with one base share it: change nothing."""
    path = fetch(base) / "tokenizer.json"
    try:
        tokenizer: Tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(f"{path} could not be read: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def digest(*paths: Path) -> str:
    """A short id of these files' contents."""
    summed = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                summed.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise ModelError(f"{path} could not be read: {error.strerror}") from error
    return summed.hexdigest()[:16]


class Encoder:
    """`base` with any delta from `weights.save_delta`. The first use converts it, into a cache."""

    def __init__(self, base: str, delta: Path | None = None, *, threads: int = 1) -> None:
        version = digest(delta) if delta else "base"
        folder = cache_folder() / _CONVERSIONS / f"{Path(base).name}-{version}"
        if not folder.is_dir():
            _convert(base, delta, folder)
        load = partial(ctranslate2.Encoder, str(folder), compute_type="auto", intra_threads=threads)
        if card.is_ready():
            # The card may be too old or too full, which only a run shows.
            with suppress(RuntimeError):
                self._model = load(device="cuda")
                self.states([[0, 0]])
                return
        try:
            self._model = load(device="cpu")
        except RuntimeError as error:
            raise ModelError(f"{folder} is damaged. Delete it, and it is made again.") from error

    def states(
        self, ids: Sequence[Sequence[int]], types: Sequence[Sequence[int]] | None = None
    ) -> list[Floats]:
        """The last layer for each sequence, as tokens by width. `types` are BERT's segment ids.

        Each sequence includes its special tokens, and is within the base's length limit.
        """
        found: dict[int, Floats] = {}
        for batch in _like_lengths([len(sequence) for sequence in ids]):
            output = self._model.forward_batch(
                [list(ids[at]) for at in batch],
                token_type_ids=[list(types[at]) if types else [0] * len(ids[at]) for at in batch],
            ).last_hidden_state.to(ctranslate2.DataType.float32)
            on_host = output.to_device(ctranslate2.Device.cpu)
            for at, padded in zip(batch, np.asarray(on_host), strict=True):
                found[at] = padded[: len(ids[at])].copy()
        return [found[at] for at in range(len(ids))]


def _like_lengths(lengths: Sequence[int]) -> list[list[int]]:
    batches: list[list[int]] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if (
            batches
            and lengths[at] * (1 - _MOST_PADDING) <= lengths[batches[-1][0]]
            and lengths[at] * (len(batches[-1]) + 1) <= _BATCH_TOKENS
        ):
            batches[-1].append(at)
        else:
            batches.append([at])
    return batches


def _convert(base: str, delta: Path | None, folder: Path) -> None:
    """One at a time and in a process of its own, so that memory is borrowed once and given back."""
    source = fetch(base)
    with taking_turns(folder.parent), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if folder.is_dir():
            return
        converted = Path(scratch) / "model"
        command = [sys.executable, "-P", "-X", "utf8", "-m", "talktree.models.quantizing"]
        done = subprocess.run(
            [*command, source, delta or "", converted], capture_output=True, check=False
        )
        if done.returncode:
            said = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
            reason = said or "it was stopped, perhaps for want of memory."
            raise ModelError(f"{delta or base} could not be prepared for use: {reason}")
        converted.rename(folder)
