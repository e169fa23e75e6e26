"""What a microphone's sound is like, frame by frame: the input of the ownership model."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from talktree.core.microphone_protocol import RATE as RATE

Floats = NDArray[np.float32]

FRAME = 512
"""Samples in a frame, 32 ms: the step of the voice detector."""
HOP = FRAME // 2
FRAME_S = FRAME / RATE

BANDS = 24
BAND_FEATURES = 6
FRAME_FEATURES = 4
WIDTH = BANDS * BAND_FEATURES + FRAME_FEATURES
UNIT_DB = 20
"""Features are decibels over this."""

WINDOW = np.hanning(FRAME + 1)[:-1].astype(np.float32)
_EDGES = np.round((np.geomspace(700, 7600, BANDS + 1) - 600) * FRAME / RATE).astype(int)
_SILENCE = 1e-10
_FLOOR_RISE_DB = 3 * FRAME_S
_SYLLABLE_FALL_DB = 12 * FRAME_S
_PEAK_FALL_DB = 0.3 * FRAME_S
_MEMORY = 4


def _decibels(power: NDArray[np.floating]) -> Floats:
    return np.asarray(10 * np.log10(power), np.float32)


def _follow_peaks(levels: Floats, before: Floats, fall: float) -> Floats:
    """The running maximum of `levels`, sinking by `fall` at each frame."""
    slope = (fall * np.arange(1, len(levels) + 1, dtype=np.float32))[:, None]
    return np.asarray(np.maximum(np.maximum.accumulate(levels + slope), before) - slope)


class Ear:
    """Describes one track. It remembers the noise floor and how loud the track gets."""

    def __init__(self) -> None:
        # A recording may begin in mid-word, so the floor starts low instead of at its level.
        self._floor = np.full(BANDS, -65, np.float32)
        self._syllable = self._peak = np.full(1, -100, np.float32)
        self._recent: Floats | None = None

    def describe(self, samples: Floats) -> Floats:
        """One row of WIDTH features for each frame. `samples` begins HOP before the first."""
        spectrum = np.fft.rfft(sliding_window_view(samples, FRAME)[::HOP] * WINDOW)
        bins = (spectrum.real**2 + spectrum.imag**2) * np.float32(2 / FRAME / (WINDOW @ WINDOW))
        bands = np.add.reduceat(bins, _EDGES, axis=1, dtype=np.float32)[:, :-1]
        halves: Floats = np.asarray(bands.reshape(-1, 2, BANDS) + _SILENCE, np.float32)
        count = len(halves)
        if self._recent is None:
            self._recent = halves[:1].repeat(_MEMORY, 0)
        halves = np.concatenate([self._recent, halves])
        self._recent = halves[-_MEMORY:].copy()

        power: Floats = (halves[:, 0] + halves[:, 1]) / 2
        before = _decibels((power[1:-3] + power[2:-2] + power[3:-1]) / 3 + _SILENCE)
        earlier = _decibels(power[:count])
        levels = _decibels(halves[_MEMORY - 1 :])
        level = _decibels(power[_MEMORY:])
        total = _decibels(power[_MEMORY:].sum(1, keepdims=True))
        floor = -_follow_peaks(-np.maximum(before, earlier), -self._floor, _FLOOR_RISE_DB)
        syllable = _follow_peaks(total, self._syllable, _SYLLABLE_FALL_DB)
        peak = _follow_peaks(total, self._peak, _PEAK_FALL_DB)
        self._floor, self._syllable, self._peak = floor[-1], syllable[-1], peak[-1]

        columns = [
            level - floor,
            level - syllable,
            levels[1:, 0] - total,
            levels[1:, 1] - total,
            levels[1:, 0] - levels[:-1, 1],
            level - before,
            total,
            total - floor.mean(1, keepdims=True),
            total - syllable,
            total - peak,
        ]
        return np.concatenate(columns, axis=1) / np.float32(UNIT_DB)


def over_floor_db(rows: Floats) -> Floats:
    """How far each band of each frame stands above its noise floor."""
    return rows[..., :BANDS] * UNIT_DB


def level_db(rows: Floats) -> Floats:
    """The level of each frame, in decibels below full scale."""
    return rows[..., -FRAME_FEATURES] * UNIT_DB


def syllable_db(rows: Floats) -> Floats:
    """The level of the loudest recent frame, which bridges the dips between syllables."""
    return (rows[..., -FRAME_FEATURES] - rows[..., -2]) * UNIT_DB


def peak_db(rows: Floats) -> Floats:
    """The level of the loudest frame in the last minute or so."""
    return (rows[..., -FRAME_FEATURES] - rows[..., -1]) * UNIT_DB


def floor_db(rows: Floats) -> Floats:
    """The level of steady noise in an average band."""
    return (rows[..., -FRAME_FEATURES] - rows[..., -3]) * UNIT_DB


def audible(rows: Floats) -> NDArray[np.bool_]:
    """Which frames hold anything but steady noise."""
    return np.asarray(np.maximum(over_floor_db(rows) - 7, 0).sum(-1) > 0.7 * BANDS)
