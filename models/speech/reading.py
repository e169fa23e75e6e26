"""What Whisper read in a clip, and how much of that to believe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from talktree.models.speech.sound import RATE, Floats

_SENTENCE_TOKENS = 6
"""Whisper hears a word or two in a sneeze, but not so many different ones."""
_LONGEST_PHRASE = 40
_LOOP_TOKENS = 24
"""A phrase said three times or more, over this many tokens, is a loop. "No, no, no" is not."""


@dataclass(frozen=True)
class Reading:
    tokens: list[int]
    log_probability: float
    """The mean over the tokens and their end mark."""
    no_speech: float
    """Whisper's own probability that nobody spoke."""


def believed(reading: Reading, clip: Floats) -> list[int]:
    """The tokens that were probably said: none of a cough, and one saying of a loop.

    Judged by Whisper's doubt and by the sound, never by the words: people do say "thank you".
    """
    tokens = without_loop(reading.tokens)
    seconds = len(clip) / RATE
    brief = seconds < 2
    unsure = reading.log_probability < -0.5 or tokens != reading.tokens
    # Whisper doubts a hummed "mm" or a strong accent as much as a sneeze, but they have a pitch.
    if reading.no_speech < 0.3:
        return tokens
    if brief and len(set(tokens)) >= _SENTENCE_TOKENS:
        needed = 0.6
    elif reading.no_speech > 0.66 or len(tokens) < seconds - 2:
        needed = 0.9 if brief else 0.7
    elif unsure and reading.no_speech > 0.45:
        needed = 0.88 if brief else 0.5
    elif unsure and brief:
        needed = 0.77
    else:
        return tokens
    return tokens if periodicity(clip) > needed else []


def periodicity(clip: Floats) -> float:
    """The share of a clip's energy that repeats at the pitch of a voice, 70 to 500 Hz."""
    window = np.hanning(RATE // 25)
    frames = sliding_window_view(clip, len(window))[:: RATE // 100]
    frames = np.vstack([window, (frames - frames.mean(1, keepdims=True)) * window])
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * len(window))) ** 2)
    lags = slice(RATE // 500, RATE // 70)
    # The window alone makes a sound less like itself at longer lags.
    repeating = (likeness[1:, lags] / likeness[0, lags] * likeness[0, 0]).max(1)
    return float(repeating.sum() / (likeness[1:, 0].sum() + 1e-12))


def token_limit(samples: int) -> int:
    """More tokens than anyone can say in a clip, in any language."""
    return 16 + 22 * samples // RATE


def loop_period(tokens: Sequence[int]) -> int:
    """The length of the phrase that `tokens` has got stuck repeating, or 0."""
    for period in range(1, min(_LONGEST_PHRASE, len(tokens) // 3) + 1):
        length = max(_LOOP_TOKENS, 3 * period)
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            return period
    return 0


def without_loop(tokens: list[int]) -> list[int]:
    """Everything up to the end of the first saying of a phrase that then loops."""
    for end in range(_LOOP_TOKENS, len(tokens) + 1):
        if period := loop_period(tokens[:end]):
            return tokens[: end - max(_LOOP_TOKENS, 3 * period) + period]
    return tokens
