"""Simulated tables of three microphones, from which the ownership model learns.

Every draw is wider than a classroom should be, so that the model cannot lean on any one cue:
gains, noise floors, echoes and clocks all differ between microphones, and some gains move.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talktree.models.speech import sound
from talktree.models.speech.sound import FRAME, FRAME_S, HOP, RATE

Signal = NDArray[Any]
"""Samples, levels or a spectrum."""

SEATS = 3
FRAMES = 512
_SIZE = FRAMES * FRAME
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / RATE)
_SPEECH = 0.05
_CHOICES = 48


def _gain(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def _levels(samples: Signal) -> Signal:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return np.asarray(10 * np.log10(np.einsum("ij,ij->i", frames, frames) / FRAME + 1e-12))


def _spread(gains_db: Signal) -> Signal:
    """A gain for each sample, gliding between one for each frame."""
    fine = np.interp(np.arange(_SIZE // 32) * 32 / FRAME - 0.5, np.arange(FRAMES), gains_db)
    return (10 ** (fine / 20)).astype(np.float32).repeat(32)


class Rooms:
    def __init__(self, speech: Sequence[Signal], seed: int) -> None:
        self._random = random = np.random.default_rng(seed)
        self._voices = [
            self._voice(clip, pitch) for clip in speech for pitch in (0.7, 0.85, 1, 1.2, 1.45)
        ]
        self._echoes = [self._echo(decay) for decay in np.geomspace(0.02, 0.13, _CHOICES)]
        self._colours = [self._colour() for _ in range(_CHOICES)]
        self._hisses = [
            np.fft.rfft(random.standard_normal(_SIZE, np.float32)) * colour * self._colour()
            for colour in self._colours
        ]
        self._rumbles = [np.fft.irfft(hiss / (1 + _HERTZ / 1000)) for hiss in self._hisses[:8]]
        crowds = [sum(self._talk(1, crowded=True)[0][0] for _ in range(6)) for _ in range(12)]
        self._crowds = [np.fft.rfft(crowd / np.std(crowd)) for crowd in crowds]

    def table(self) -> tuple[Signal, Signal]:
        """Each microphone's features, and whether its owner speaks: 1, 0, or 0.5 if barely."""
        random, uniform = self._random, self._random.uniform
        apart = random.random() < 0.08
        outsider = random.random() < (0.15 if apart else 0.35)
        dry, speaking = self._talk(SEATS + outsider)
        sources = np.fft.rfft(dry)
        echoless = random.random() < 0.12
        room = random.integers(_CHOICES - 6)
        nearest = uniform(35, 80) if apart else random.choice([uniform(5, 9), uniform(5, 24)])
        farthest, outside = nearest + uniform(2, 12), uniform(0, 22)
        bleed_echo, own_echo = uniform(-8, 6), random.choice([-60, uniform(-30, -12)])
        hiss, crowd = uniform(-58, -24), random.choice([-90, -90, uniform(-36, -14)])
        uneven, volume = random.choice([3, 5, 12]), uniform(-24, 8)
        skew_s = random.choice([0, 0, 0, 0.015, 0.04, 0.07])
        automatic, gated = random.random(2) < (0.3, 0.15)
        telephone = (3600 if random.random() < 0.06 else RATE) > _HERTZ

        def path(loss: float, echo_db: float) -> Signal:
            echo = 0 if echoless else _gain(echo_db)
            response = 1 + echo * self._echoes[room + random.integers(6)]
            return np.asarray(response * (_gain(-loss) / np.float32(np.hypot(1, echo))))

        # Some voices sound distant even to their own microphone. Only the comparison may count.
        for source in sources:
            if random.random() < 0.6:
                echo = _gain(uniform(-12, 3))
                source *= (1 + echo * self._pick(self._echoes)) / np.hypot(1, echo)
            source *= self._pick(self._colours)
        spread = 1.5 if echoless else random.choice([2, 5])
        features = []
        for seat in range(SEATS):
            heard = sources[seat] * path(0, own_echo)
            for other, source in enumerate(sources):
                if other != seat:
                    teacher = outside - spread, outside + spread
                    loss = uniform(*((nearest, farthest) if other < SEATS else teacher))
                    colour = self._pick(self._colours) if random.random() < 0.4 else 1
                    heard += source * path(loss, bleed_echo + uniform(-2, 2)) * colour
            murmur = self._pick(self._crowds[:2] if echoless else self._crowds)
            heard += murmur * path(-crowd, 10) * _SPEECH
            if random.random() < 0.6:
                heard *= self._pick(self._colours)
            noise = self._pick(self._hisses) * (_SPEECH * _gain(hiss + uniform(-uneven, uneven)))
            samples = np.fft.irfft((heard + noise) * telephone) + self._handling()
            late = round(uniform(-skew_s, skew_s) * RATE)
            samples = np.roll(samples, late)
            speaking[seat] = np.roll(speaking[seat], round(late / FRAME))
            if gated and random.random() < 0.7:
                samples *= self._gate(samples)
            if automatic and random.random() < 0.7:
                samples *= self._automatic_gain(samples)
            hot = uniform(6, 20) * (random.random() < 0.15)
            samples = (samples * _gain(volume + uniform(-5, 5) + hot)).clip(-1, 1)
            features.append(sound.Ear().describe(np.pad(samples, (HOP, 0))))
        return np.stack(features), speaking[:SEATS]

    def _pick(self, choices: Sequence[Signal]) -> Signal:
        return choices[int(self._random.integers(len(choices)))]

    def _voice(self, clip: Signal, pitch: float) -> tuple[Signal, Signal]:
        samples = np.interp(np.arange(0, len(clip), pitch), np.arange(len(clip)), clip)
        levels = _levels(samples.astype(np.float32))
        levels -= (top := np.quantile(levels, 0.95))
        loud = levels > -20
        between = np.convolve(loud, np.ones(4))[:-3] * np.convolve(loud, np.ones(4))[3:] > 0
        near = np.convolve(loud, np.ones(5), "same") > 0
        speaking = np.where(between, 1, 0.5 * (near | (levels > -30)))
        first, last = np.flatnonzero(loud)[[0, -1]] + (-4, 6)
        first, last = max(0, first), min(len(levels), last)
        samples = samples[first * FRAME : last * FRAME] * _SPEECH * _gain(5 - float(top))
        return samples.astype(np.float32), speaking[first:last].astype(np.float32)

    def _talk(self, people: int, crowded: bool = False) -> tuple[Signal, Signal]:
        """Turns, interruptions and short acknowledgements, by loud and quiet people."""
        random = self._random
        dry = np.zeros((people, _SIZE), np.float32)
        speaking = np.zeros((people, FRAMES), np.float32)
        loudness = random.uniform(-3, 3, people) - random.uniform(0, 14, people) * (
            (random.random(people) < 0.3) & (np.arange(people) < SEATS)
        )
        free, now = np.zeros(people, int), random.integers(40)
        while now < FRAMES - 30:
            who = random.integers(people)
            samples, spoken = self._voices[random.integers(len(self._voices))]
            start = max(now, free[who])
            length = int(random.integers(*((8, 25) if random.random() < 0.3 else (30, 200))))
            if (length := min(length, len(spoken), FRAMES - 12 - int(start))) < 6:
                break
            skip = random.integers(len(spoken) - length + 1) * (random.random() < 0.5)
            piece = samples[skip * FRAME : (skip + length) * FRAME].copy()
            if random.random() < 0.4:
                rumble = self._pick(self._rumbles)[start * FRAME :][: len(piece)]
                piece += rumble * (_SPEECH * _gain(random.uniform(-32, -14)) / rumble.std())
            fade = np.linspace(0, 1, FRAME, dtype=np.float32)
            piece[:FRAME] *= fade
            piece[-FRAME:] *= fade[::-1]
            dry[who, start * FRAME :][: len(piece)] = piece * _gain(
                loudness[who] + random.uniform(-4, 4)
            )
            speaking[who, start : start + length] = spoken[skip : skip + length]
            free[who] = start + length
            overlap = crowded or random.random() < 0.3
            now = free[who] + (-random.integers(length) if overlap else int(random.exponential(22)))
        return dry, speaking

    def _echo(self, decay_s: float) -> Signal:
        times = np.arange(RATE // 2) / RATE
        echo = self._random.normal(size=len(times)) * np.exp(-times / decay_s) * (times > 0.002)
        return np.fft.rfft((echo / np.linalg.norm(echo)).astype(np.float32), _SIZE)

    def _colour(self) -> Signal:
        decibels = self._random.normal(0, 2, 6) + self._random.normal(-1, 3) * np.linspace(
            -0.5, 1.5, 6
        )
        curve = np.interp(_HERTZ, [100, 400, 1000, 2000, 4000, 8000], decibels)
        return np.asarray(10 ** (curve / 20), np.float32)

    def _handling(self) -> Signal:
        """Breaths, rubs and taps: a microphone's own sounds, which are not its owner's speech."""
        random = self._random
        samples = np.zeros(_SIZE, np.float32)
        for _ in range(random.poisson(1.2)):
            size = 2 ** random.integers(10, 15)
            corner = 10 ** random.uniform(2, 3.8)
            shape = 1 / (1 + (np.fft.rfftfreq(size, 1 / RATE) / corner) ** 2)
            noise = np.fft.irfft(np.fft.rfft(random.normal(size=size)) * shape)
            envelope = np.hanning(size) if random.random() < 0.5 else np.geomspace(3, 1e-3, size)
            level = _SPEECH * _gain(random.uniform(-30, 0)) / noise.std()
            samples[random.integers(_SIZE - size) :][:size] += noise * envelope * level
        return samples

    def _automatic_gain(self, samples: Signal) -> Signal:
        """Turns down at once and creeps back up, as phones and browsers do."""
        random = self._random
        wanted = np.minimum(-24 - _levels(samples), random.uniform(10, 30))
        creep = np.arange(FRAMES) * FRAME_S * 10 ** random.uniform(0.3, 1.6)
        return _spread(np.minimum.accumulate(wanted - creep) + creep)

    def _gate(self, samples: Signal) -> Signal:
        """Noise suppression, which may leave nothing at all between words."""
        levels = _levels(samples)
        threshold = np.quantile(levels, 0.05) + self._random.uniform(3, 10)
        passed = np.convolve(levels > threshold, np.ones(6))[1:-4] > 0
        return _spread(np.where(passed, 0, self._random.choice([-12, -25, -90])))
