"""One microphone's recent past: its audio, and what each frame of it sounds like."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from talktree.models.speech import sound
from talktree.models.speech.ownership import LAG
from talktree.models.speech.sound import FRAME, FRAME_S, HOP, Floats
from talktree.models.speech.voice import CONTEXT, VoiceDetector
from talktree.recorder.segmenter import Segmenter
from talktree.recorder.tape import Tape

HISTORY = round(80 / FRAME_S)
"""Frames described: enough to judge a neighbour who returns with a minute of audio."""
AUDIO_HISTORY = round(21 / FRAME_S)
STRIDE = round(2 / FRAME_S)
"""The most frames that are described ahead of those judged."""
_BRIDGED = sound.RATE // 4
"""A gap of fewer samples is filled with silence, and ends no utterance."""
_LINGER = round(0.8 / FRAME_S)
_RUN_UP = 4
_VOICE = 0.4


class Track:
    """Each frame is `described`, then `judged` against the neighbours, then `segmented`."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.audio = Tape(AUDIO_HISTORY * FRAME)
        self.sound = Tape(HISTORY, sound.WIDTH)
        self.voice = Tape(HISTORY)
        """The probability of anyone's voice."""
        self.awake = Tape(HISTORY)
        """1 in and just after any sound. The models skip the other frames."""
        self.present = Tape(HISTORY)
        self.verdicts = Tape(HISTORY)
        """The probability of the owner's voice, LAG frames earlier."""
        self.segmenter = Segmenter()
        self.described = self.judged = self.segmented = 0
        self.heard = 0
        """The index after the last sample received."""
        self._blocks: deque[tuple[int, Floats]] = deque()
        self._ear = sound.Ear()
        self._detector: VoiceDetector | None = None
        self._last_audible = -_LINGER

    def hear(self, position: int, samples: Floats) -> None:
        """Queue whatever part of a block has not been heard before."""
        fresh = samples[max(0, self.heard - position) :]
        if len(fresh):
            self.heard = position + len(samples)
            self._blocks.append((self.heard - len(fresh), np.array(fresh, np.float32)))

    @property
    def queued(self) -> bool:
        return bool(self._blocks)

    @property
    def at_gap(self) -> bool:
        """Whether all audio before a gap has been judged, and more waits after it."""
        return self.judged == self.described and self.queued and not self._continues()

    def cross_gap(self) -> None:
        start = self._blocks[0][0]
        self.audio.write(start, np.zeros(0, np.float32))
        self.described = self.judged = self.segmented = -(-start // FRAME)
        self._detector = None

    def describe(self) -> None:
        """Move queued audio onto the tapes, as far as the next gap and at most a stride."""
        limit = (self.judged + STRIDE) * FRAME
        while self._blocks and self._continues() and self._blocks[0][0] < limit:
            start, samples = self._blocks.popleft()
            if start + len(samples) > limit:
                self._blocks.appendleft((limit, samples[limit - start :]))
                samples = samples[: limit - start]
            if not np.abs(samples).max() < 100:
                # One sample that is not a number would stay in the noise floor for good.
                samples = np.nan_to_num(samples).clip(-1, 1)
            self.audio.write(start, samples)
        first, last = self.described, self.audio.end // FRAME
        if last <= first:
            return
        rows = self._ear.describe(self.audio.read(first * FRAME - HOP, last * FRAME))
        self.sound.write(first, rows)
        self.present.write(first, np.ones(len(rows), np.float32))
        self.described = last

        audible = sound.audible(rows)
        if audible.any() or first - self._last_audible < _LINGER:
            frames = np.arange(first, last)
            latest = np.maximum.accumulate(np.where(audible, frames, self._last_audible))
            self._last_audible = int(latest[-1])
            awake = (frames - latest < _LINGER).astype(np.float32)
            edges = first + np.flatnonzero(np.diff(awake, prepend=0, append=0))
            for begins, ends in edges.reshape(-1, 2).tolist():
                self._detect_voice(begins, ends)
            self.awake.write(first, awake)

    def own(self, first: int, last: int) -> Floats:
        """The probability of the owner's voice. The latest verdict stands for frames after it."""
        own = self.verdicts.read(first + LAG, last + LAG)
        if last + LAG > self.judged:
            unjudged = slice(max(0, self.judged - LAG - first), max(0, self.judged - first))
            own[unjudged] = self.verdicts.read(self.judged - 1, self.judged)
        return own

    def voiced(self, first: int, last: int) -> NDArray[np.bool_]:
        """Which frames hold anyone's voice."""
        # The detector takes a moment to be sure, so the frames just before count too.
        voice = self.voice.read(first, last + LAG)
        heard = np.convolve(voice > _VOICE, np.ones(LAG + 1), "valid") > 0
        return heard & sound.audible(self.sound.read(first, last))

    def _continues(self) -> bool:
        return self._blocks[0][0] - self.audio.end < _BRIDGED

    def _detect_voice(self, first: int, last: int) -> None:
        start = first
        if self._detector is None or self.voice.end < first:
            self._detector = VoiceDetector()
            start -= _RUN_UP
        rows = self.sound.read(first, last)
        rows = np.concatenate([rows[:1].repeat(first - start, 0), rows])
        voice = self._detector.detect(self.audio.read(start * FRAME - CONTEXT, last * FRAME), rows)
        self.voice.write(first, voice[first - start :])
