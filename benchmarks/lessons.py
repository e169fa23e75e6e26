"""Simulated lessons, fed at the speed at which they were spoken."""

import asyncio
import json
import runpy
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from talktree.clock import steady_time

RATE = 16_000
BLOCK = RATE // 10
VOICES = {"en": ["speechocean762", "librispeech-other"], "ja": ["common-voice-ja"]}


@dataclass
class Lesson:
    """`tracks` are 16-bit, by group and speaker. `reference` is what was said, by group."""

    language: str
    seconds: int
    tracks: dict[tuple[str, str], np.ndarray]
    reference: dict[str, dict]

    @classmethod
    def make(cls, material: Path, work: Path, groups: int, seconds: int, language: str, seed: int):
        folder = work / f"{language}-{groups}-{seconds}-{seed}"
        reference = Path(f"{folder}.reference.jsonl")
        if not reference.exists():
            voices = [
                material / "data/audio" / name / "manifest.jsonl" for name in VOICES[language]
            ]
            options = ["--groups", groups, "--seconds", seconds, "--seed", seed]
            command = [sys.executable, material / "tools/make_lesson.py", folder, *voices, *options]
            subprocess.run(list(map(str, command)), check=True)
        tracks = {
            (path.parent.name, path.stem): soundfile.read(path, dtype="int16")[0]
            for path in sorted(folder.glob("*/*.flac"))
        }
        talks = map(json.loads, reference.read_text("utf-8").splitlines())
        return cls(language, seconds, tracks, {talk["id"]: talk for talk in talks})

    def repeated(self, times: int) -> Lesson:
        """The same talk over and over, for a long lesson that fits in memory."""
        reference = {
            name: talk
            | {
                "utterances": [
                    turn | {"start": turn["start"] + shift, "end": turn["end"] + shift}
                    for shift in range(0, times * self.seconds, self.seconds)
                    for turn in talk["utterances"]
                ]
            }
            for name, talk in self.reference.items()
        }
        return Lesson(self.language, self.seconds * times, self.tracks, reference)

    async def blocks(self, began: float):
        """Each tenth of a second once it has passed: its start, and every track's samples.

        Quiet follows the end, as it would in a room.
        """
        for position in range(0, (self.seconds + 3) * RATE, BLOCK):
            await asyncio.sleep(began + (position + BLOCK) / RATE - steady_time())
            start = position if position < self.seconds * RATE else 0
            yield (
                began + position / RATE,
                {
                    key: track[start % len(track) :][:BLOCK].astype(np.float32) / 32768
                    for key, track in self.tracks.items()
                },
            )


def scorer(material: Path):
    """The `speech(reference, output)` function of the material's own scoring tool."""
    return runpy.run_path(str(material / "tools/score.py"))["speech"]
