"""Whisper as faster-whisper runs it, on whole 30 s windows: the choice for a graphics card."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from talktree.models.speech.beam import WIDTH
from talktree.models.speech.reading import Reading, token_limit
from talktree.models.speech.sound import RATE, Floats

_BATCH = 8
_MAX_TOKENS = 448
_FRAMES = 3000


class FullWindow:
    def __init__(self, folder: Path, threads: int, device: str) -> None:
        self._whisper = WhisperModel(str(folder), device, compute_type="auto", cpu_threads=threads)
        self.multilingual = bool(self._whisper.model.is_multilingual)
        if device == "cuda":
            # The card may be too old or too full, which only a run shows.
            self._encode([np.zeros(RATE, np.float32)])

    def read(
        self, clips: Sequence[Floats], prompt: list[int], tokenizer: Tokenizer
    ) -> list[Reading]:
        """Decode each clip after `prompt`."""
        readings = []
        for start in range(0, len(clips), _BATCH):
            batch = clips[start : start + _BATCH]
            # CTranslate2 generates at most half of `max_length`.
            limit = 2 * (len(prompt) + token_limit(max(map(len, batch))))
            for result in self._whisper.model.generate(
                self._encode(batch),
                [prompt] * len(batch),
                beam_size=WIDTH,
                max_length=min(_MAX_TOKENS, limit),
                suppress_tokens=[-1, *tokenizer.non_speech_tokens],
                return_scores=True,
                return_no_speech_prob=True,
            ):
                tokens = result.sequences_ids[0]
                mean = result.scores[0] * len(tokens) / (len(tokens) + 1)
                readings.append(Reading(tokens, mean, result.no_speech_prob))
        return readings

    def languages(self, clip: Floats, tokenizer: Tokenizer) -> dict[int, float]:
        """The probability of each language's token."""
        (found,) = self._whisper.model.detect_language(self._encode([clip]))
        return {tokenizer.tokenizer.token_to_id(name): chance for name, chance in found}

    def _encode(self, clips: Sequence[Floats]) -> Any:
        return self._whisper.encode(np.stack([self.mel(clip) for clip in clips]))

    def mel(self, clip: Floats) -> Floats:
        """Of the clip padded to 30 s. Every frame of silence is alike, so one is repeated."""
        spoken = self._whisper.feature_extractor(clip, padding=800)[:, :_FRAMES]
        return np.pad(spoken, ((0, 0), (0, _FRAMES - spoken.shape[1])), "edge")
