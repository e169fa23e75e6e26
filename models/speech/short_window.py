"""Whisper on a processor, at the cost of the speech instead of a padded 30 s window.

Whisper misreads a window that is simply cut short: both its halves expect to attend to the
silence that follows. Silence is much the same everywhere, so it is encoded once and clustered.
Each cluster's mean stands in for it, weighted by how many of its positions come after the clip.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from talktree.models.speech.beam import Beam
from talktree.models.speech.compact_attention import HEARD
from talktree.models.speech.reading import Reading, token_limit
from talktree.models.speech.runtime import session
from talktree.models.speech.sound import Floats

_WINDOW = 1500
_SAMPLES_PER_STATE = 320
_REAL_SILENCE = 28
"""States encoded after each clip. Silence this close to speech is not like the rest."""
_STAND_INS = 32
_LOUDEST = 1.2
_SILENT = _LOUDEST - 2
"""Each clip's mel levels are shifted to this range, so that one silence suits them all."""
_NEVER = -1e4
_BATCH = 12
_BATCH_BYTES = 120e6


def _named(prefix: str, states: Sequence[Floats] | Floats) -> dict[str, Floats]:
    """Alternating keys and values, by their input names."""
    return {f"{prefix}{('key', 'value')[k % 2]}{k // 2}": state for k, state in enumerate(states)}


def _no_past(config: dict[str, Any], half: str, clips: int) -> list[Floats]:
    heads = config[f"{half}_attention_heads"]
    empty = np.zeros((clips, heads, 0, config["d_model"] // heads), np.float32)
    return [empty] * 2 * int(config[f"{half}_layers"])


def write_silence(folder: Path) -> None:
    """Encode a silent window; store its stand-ins, and which one each position resembles."""
    from sklearn.cluster import KMeans

    config = json.loads((folder / "config.json").read_text("utf-8"))
    inputs = _named("past_", _no_past(config, "encoder", 1))
    inputs["mel"] = np.full((1, config["num_mel_bins"], 2 * _WINDOW), _SILENT, np.float32)
    inputs["bias"] = np.zeros((1, 1, _WINDOW, _WINDOW), np.float32)
    split = 2 * config["decoder_layers"]
    inputs |= _named("silent_", np.zeros((split, 1, 0, config["d_model"]), np.float32))
    outputs = session(folder / "encoder.onnx", 1).run(None, inputs)[2 * split :]
    for half, states in (("decoder", outputs[:split]), ("encoder", outputs[split:])):
        keys = np.moveaxis(np.stack(states[::2]), -2, 0).reshape(_WINDOW, -1)
        kinds = KMeans(_STAND_INS, random_state=0).fit(keys[_REAL_SILENCE:])
        members = kinds.labels_ == np.arange(_STAND_INS)[:, None]
        means = members / members.sum(1, keepdims=True, dtype=np.float32)
        kept = means @ np.stack(states)[..., _REAL_SILENCE:, :]
        np.savez(folder / f"{half}-silence.npz", states=kept, nearest=kinds.predict(keys))


class _Silence:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.states: Floats = np.ascontiguousarray(stored["states"])
            self._nearest = stored["nearest"]

    def bias(self, encoded: int) -> Floats:
        """The log of each state's weight: the stand-ins, and then `encoded` real ones."""
        counts = np.bincount(self._nearest[encoded:], minlength=self.states.shape[-2])
        weights = np.where(counts, np.log(np.maximum(counts, 1)), _NEVER)
        return np.pad(weights, (0, encoded)).astype(np.float32)


class ShortWindow:
    def __init__(self, folder: Path, threads: int) -> None:
        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        self._features = FeatureExtractor(self._config["num_mel_bins"])
        self._encoder = session(folder / "encoder.onnx", threads)
        self._decoder = session(folder / "decoder.onnx", threads)
        self._encoder_silence = _Silence(folder / "encoder-silence.npz")
        self._decoder_silence = _Silence(folder / "decoder-silence.npz")
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy").astype(np.float32)
        layers = range(self._config["decoder_layers"])
        self._heard = [f"{name}{layer}" for layer in layers for name, _ in HEARD]
        self.multilingual = len(self._tokens) >= 51865

    def read(
        self, clips: Sequence[Floats], prompt: list[int], tokenizer: Tokenizer
    ) -> list[Reading]:
        """Decode each clip after `prompt`."""
        readings: dict[int, Reading] = {}
        for batch in self._batches(clips):
            found = self._decode([clips[k] for k in batch], prompt, tokenizer)
            readings.update(zip(batch, found, strict=True))
        return [readings[k] for k in range(len(clips))]

    def languages(self, clip: Floats, tokenizer: Tokenizer) -> dict[int, float]:
        """The probability of each language's token."""
        past = _no_past(self._config, "decoder", 1)
        logits, _ = self._step([[tokenizer.sot]], [1], [0], self._encode([clip]), past)
        tokens = range(tokenizer.sot + 1, tokenizer.translate)
        return dict(zip(tokens, _softmax(logits[0, 0, tokens]).tolist(), strict=True))

    def _batches(self, clips: Sequence[Floats]) -> Iterator[list[int]]:
        """Indices of clips of like length, few enough that their states stay small."""
        state_bytes = self._decoder_silence.states[..., 0, :].size
        waiting = sorted(range(len(clips)), key=lambda k: -len(clips[k]))
        while waiting:
            longest = _length(clips[waiting[0]]) + _STAND_INS
            size = min(_BATCH, max(1, int(_BATCH_BYTES / (longest * state_bytes))))
            batch = [k for k in waiting[:size] if _length(clips[k]) + _STAND_INS > 0.5 * longest]
            yield batch
            del waiting[: len(batch)]

    def _encode(self, clips: Sequence[Floats]) -> list[NDArray[Any]]:
        """What the decoder is given of each clip, then the bias that weights or hides states."""
        size = _STAND_INS + max(map(_length, clips))
        bias = np.full((len(clips), 1, 1, size), _NEVER, np.float32)
        wanted = [output.name for output in self._encoder.get_outputs()[: len(self._heard)]]
        inputs = _named("past_", self._encoder_silence.states)
        inputs |= _named("silent_", self._decoder_silence.states)
        heard: list[NDArray[Any]] = []
        for row, clip in enumerate(clips):
            length = _length(clip)
            inputs["mel"] = self._mel(clip, 2 * length)[None]
            inputs["bias"] = np.tile(self._encoder_silence.bias(length), (1, 1, length, 1))
            outputs = self._encoder.run(wanted, inputs)
            # The first clip is the longest.
            heard = heard or [np.zeros((len(clips), *o.shape[1:]), o.dtype) for o in outputs]
            for table, output in zip(heard, outputs, strict=True):
                table[row, :, : output.shape[2]] = output[0]
            bias[row, 0, 0, : _STAND_INS + length] = self._decoder_silence.bias(length)
        return [*heard, bias]

    def _mel(self, clip: Floats, frames: int) -> Floats:
        spoken = self._features(clip, padding=800)[:, :frames]
        mel = np.full((len(spoken), frames), _SILENT, np.float32)
        mel[:, : spoken.shape[1]] = spoken + (_LOUDEST - spoken.max())
        return mel

    def _step(
        self,
        tokens: list[list[int]],
        counts: list[int],
        wanted: list[int],
        heard: Sequence[NDArray[Any]],
        past: list[Floats],
        parents: Sequence[int] = (),
    ) -> tuple[Floats, list[Floats]]:
        """Each clip of `heard` has as many rows of `tokens` as `counts` says.

        `parents` says which row of `past` each carries on, by default the one in its place.
        """
        start = past[0].shape[2]
        used = np.arange(max(counts)) < np.array(counts)[:, None]
        inputs = {
            "embedded": self._tokens[tokens] + self._positions[start : start + len(tokens[0])],
            "rows": used.cumsum().reshape(used.shape) - 1,
            "places": np.flatnonzero(used),
            "parents": np.array(parents or range(len(tokens))),
            "wanted": np.array(wanted),
        }
        states = dict(zip([*self._heard, "bias"], heard, strict=True)) | _named("past_", past)
        logits, *past = self._decoder.run(None, inputs | states)
        return logits, past

    def _decode(
        self, clips: Sequence[Floats], prompt: list[int], tokenizer: Tokenizer
    ) -> list[Reading]:
        end, symbols = tokenizer.eot, list(tokenizer.non_speech_tokens)
        room = len(self._positions) - len(prompt)
        heard = self._encode(clips)
        past = _no_past(self._config, "decoder", len(clips))
        wanted = [prompt.index(tokenizer.sot), -1]
        logits, past = self._step([prompt] * len(clips), [1] * len(clips), wanted, heard, past)
        no_speech = _softmax(logits[:, 0])[:, tokenizer.no_speech].tolist()
        logits[:, -1, [*tokenizer.encode(" "), end]] = _NEVER

        beams = [Beam(end, min(room, token_limit(len(clip)))) for clip in clips]
        unfinished = list(beams)
        while True:
            logits[:, -1, symbols] = _NEVER
            firsts = [0, *accumulate(len(beam.open) for beam in unfinished)]
            for at, beam in reversed(list(enumerate(unfinished))):
                beam.extend(logits[firsts[at] :][: len(beam.open), -1, : end + 1])
                if not beam.open:
                    # The last clip fills the finished one's place, so that no other is copied.
                    tables: list[Any] = [*heard, firsts, unfinished]
                    for by_clip in tables:
                        by_clip[at] = by_clip[len(unfinished) - 1]
                    unfinished.pop()
            if not unfinished:
                break
            rows = [firsts[at] + g.parent for at, beam in enumerate(unfinished) for g in beam.open]
            heard = [state[: len(unfinished)] for state in heard]
            tokens = [guess.tokens[-1:] for beam in unfinished for guess in beam.open]
            counts = [len(beam.open) for beam in unfinished]
            logits, past = self._step(tokens, counts, [-1], heard, past, rows)
        return [
            Reading(best.tokens, best.mean_score, silent)
            for best, silent in zip(map(Beam.best, beams), no_speech, strict=True)
        ]


def _length(clip: Floats) -> int:
    return min(_WINDOW, len(clip) // _SAMPLES_PER_STATE + _REAL_SILENCE)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
