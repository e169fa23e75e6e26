"""Whisper, in as many processes as this machine can keep busy."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from talktree.core.errors import ModelError
from talktree.core.microphone_protocol import RATE
from talktree.models import loaded
from talktree.models.process import CallFailedError, ModelProcess
from talktree.storage.clips import read_clip

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_PROCESSES = 4
BATCH_LIMIT_S = 180.0


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Recogniser:
    """One process. Separate processes get through more speech than one with as many threads."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._process = ModelProcess()
        self._calls = 0
        # Held during work on speech that has not been cut yet.
        self.aside = asyncio.Lock()

    @property
    def is_idle(self) -> bool:
        return not self._calls

    async def load(self, whisper: str, language: str) -> None:
        """Also proves that it works, so that a later failure can be blamed on the clip."""
        try:
            # Loading may mean downloading, which has no time limit.
            arguments = whisper, self._threads, language
            await self._process.call(_load, *arguments, limit_s=None)
            await self._process.call(_try_out, *arguments, limit_s=BATCH_LIMIT_S)
        except CallFailedError as error:
            raise ModelError(f"Whisper ({whisper}) could not be run ({error}).") from error

    async def transcribe(
        self,
        whisper: str,
        clips: Sequence[Path | NDArray[np.float32]],
        language: str,
        hints: Sequence[str],
    ) -> tuple[str, list[str]]:
        """The model's name and a text for each clip. Raises CallFailedError."""
        arguments = whisper, self._threads, clips, language, hints
        self._calls += 1
        try:
            return await self._process.call(_transcribe, *arguments, limit_s=BATCH_LIMIT_S)
        finally:
            self._calls -= 1

    async def detect_language(self, whisper: str, clips: Sequence[NDArray[np.float32]]) -> str:
        try:
            return await self._process.call(_detect, whisper, self._threads, clips, limit_s=None)
        except CallFailedError as error:
            raise ModelError(
                f"The language could not be told ({error}). Please name it."
            ) from error

    def close(self) -> None:
        self._process.close()


def recognisers() -> list[Recogniser]:
    count = min(cores(), MAX_PROCESSES)
    return [Recogniser(threads=max(1, min(4, cores() // count))) for _ in range(count)]


async def load_all(pool: Sequence[Recogniser], whisper: str, language: str) -> None:
    # The first may have to fetch and convert the model, which the rest then share.
    await pool[0].load(whisper, language)
    await asyncio.gather(*(each.load(whisper, language) for each in pool[1:]))


def _load(whisper: str, threads: int, language: str) -> None:
    _transcribe(whisper, threads, [], language, ())


def _try_out(whisper: str, threads: int, language: str) -> None:
    import numpy as np

    _transcribe(whisper, threads, [np.sin(np.arange(RATE, dtype=np.float32))], language, ())


def _transcribe(
    whisper: str,
    threads: int,
    clips: Sequence[Path | NDArray[np.float32]],
    language: str,
    hints: Sequence[str],
) -> tuple[str, list[str]]:
    model = loaded.recogniser(whisper, threads)
    samples = [read_clip(clip) if isinstance(clip, Path) else clip for clip in clips]
    return model.name, model.transcribe(samples, language, hints)


def _detect(whisper: str, threads: int, clips: Sequence[NDArray[np.float32]]) -> str:
    return loaded.recogniser(whisper, threads).detect_language(clips)
