"""A session's audio: a WAV file for each line that waits to be transcribed, or is kept."""

import wave
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from talktree.core.microphone_protocol import FULL_SCALE, RATE
from talktree.storage.disk import explained

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Clips:
    def __init__(self, session_folder: Path) -> None:
        self._folder = session_folder / "audio"

    def path(self, line: str) -> Path:
        return self._folder / f"{line}.wav"

    def lines(self) -> set[str]:
        return {path.stem for path in self._folder.glob("*.wav")}

    def write(self, line: str, samples: NDArray[np.float32]) -> None:
        with explained(self._folder.parent):
            self._folder.mkdir(exist_ok=True)
            with self.path(line).open("wb") as file, wave.open(file, "wb") as clip:
                clip.setparams((1, 2, RATE, len(samples), "NONE", ""))
                clip.writeframes((samples.clip(-1, 1) * FULL_SCALE).astype("<i2").tobytes())

    def delete(self, lines: Iterable[str]) -> None:
        with explained(self._folder.parent):
            for line in lines:
                self.path(line).unlink(missing_ok=True)


def read_clip(path: Path) -> NDArray[np.float32]:
    import numpy as np

    with wave.open(str(path), "rb") as clip:
        pcm = np.frombuffer(clip.readframes(clip.getnframes()), "<i2")
    return pcm.astype(np.float32) / np.float32(FULL_SCALE)
