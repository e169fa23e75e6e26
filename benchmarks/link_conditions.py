"""Link accuracy on what the model is really given: recognised speech, and other sizes of group.

    python -m benchmarks.link_conditions MEETINGS.jsonl.gz WORK [--link-model FOLDER]

The meetings are English, labelled and timed. Their voices here are synthetic, and need
`pip install piper-tts`. WORK keeps the tracks.
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile
from msgspec import structs
from piper import SynthesisConfig
from scipy.signal import resample_poly

from talktree.core.exchange import Utterance
from talktree.core.linking import LinkAnswer, LinkQuestion
from talktree.models.link import baselines
from talktree.models.link.evaluation import Answerer, measure
from talktree.models.link.examples import Talk, as_talk
from talktree.models.link.linker import Linker
from talktree.models.link.noise import only
from talktree.models.speech.sound import RATE
from talktree.readers.jsonl import read_jsonl
from tools.make_demo import VOICES, load

VOICED_LINES = 100
LETTERS_A_SECOND = 15
BLEED = 0.1


def speak(said: Utterance, voice: str) -> np.ndarray:
    """At the pace of the real speaker, as far as the voice stays clear."""
    stretch = np.clip((said.end - said.start) * LETTERS_A_SECOND / len(said.text), 0.8, 1.5)
    chunks = list(load(voice).synthesize(said.text, SynthesisConfig(length_scale=stretch)))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return 0.3 * resample_poly(samples, RATE, chunks[0].sample_rate)


def record(talk: Talk, folder: Path) -> None:
    """A track for each speaker, on which the others are 20 dB down and a moment late."""
    speakers = sorted({said.speaker for said in talk.utterances})
    length = round((max(said.end for said in talk.utterances) + 30) * RATE)
    dry, free = np.zeros((len(speakers), length), np.float32), [0] * len(speakers)
    for said in talk.utterances:
        seat = speakers.index(said.speaker)
        samples = speak(said, list(VOICES)[seat % len(VOICES)])
        at = max(round(said.start * RATE), free[seat])
        free[seat] = at + len(samples)
        dry[seat, at : free[seat]] = samples
    folder.mkdir(parents=True)
    hiss = np.random.default_rng(0).normal
    for speaker, own in zip(speakers, dry, strict=True):
        heard = own + BLEED * np.roll(dry.sum(0) - own, 60) + hiss(0, 2e-4, length)
        soundfile.write(folder / f"{speaker}.flac", heard, RATE)


def answers_from(talk: Talk, heard: Talk) -> list[LinkAnswer]:
    """For each true line, the true line that the first linked piece of it was joined to."""

    def overlap(one: Utterance, other: Utterance) -> float:
        shared = min(one.end, other.end) - max(one.start, other.start)
        return shared if str(one.speaker) == str(other.speaker) else -1

    pieces = {piece.id: piece for piece in heard.utterances}
    answers = []
    for at, said in enumerate(talk.utterances):
        others = [u for u in talk.utterances[:at] if u.speaker != said.speaker][:-4:-1]
        piece = next((p for p in pieces.values() if p.parent and overlap(p, said) > 0), None)
        shared = [overlap(pieces[piece.parent], other) for other in others] if piece else []
        answers.append(
            LinkAnswer(int(np.argmax(shared)) if max(shared, default=0) > 0 else None, 1)
        )
    return answers


def recognised(talks: list[Talk], work: Path, model: Path | None) -> Answerer:
    """The answers of `talktree analyze` on the voiced talks, which must be asked for in order."""
    for talk in talks:
        if not (work / "tracks" / talk.id).exists():
            record(talk, work / "tracks" / talk.id)
    out = work / "heard.jsonl"
    out.unlink(missing_ok=True)
    options = ["--language", "en", "--whisper", "base", "--link-threshold", "strict"]
    options += ["--link-model", model] if model else []
    command = [sys.executable, "-m", "talktree", "analyze", work / "tracks", "--out", out]
    subprocess.run([*command, *options], check=True)
    heard = {talk.id: talk for talk in map(as_talk, read_jsonl(out))}
    answers = (answers_from(talk, heard[talk.id]) for talk in talks)

    def answer(questions: list[LinkQuestion]) -> list[LinkAnswer]:
        return next(answers)

    return answer


def pair(talk: Talk) -> Talk:
    """The two who say most, without the others."""
    speakers = [said.speaker for said in talk.utterances]
    kept = sorted(dict.fromkeys(speakers), key=speakers.count)[-2:]
    return Talk(talk.id, tuple(only(list(talk.utterances), [who in kept for who in speakers])))


def doubled(talk: Talk) -> Talk:
    """Each speaker as two, who may change places after five seconds of their silence."""
    rng, twins, ends, lines = random.Random(0), {}, {}, []
    for said in talk.utterances:
        if said.start - ends.get(said.speaker, -np.inf) > 5:
            twins[said.speaker] = f"{said.speaker}{rng.choice('12')}"
        ends[said.speaker] = said.end
        lines.append(structs.replace(said, speaker=twins[said.speaker]))
    return Talk(talk.id, tuple(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--link-model", type=Path)
    args = parser.parse_args()
    talks = [as_talk(transcript) for transcript in read_jsonl(args.meetings)]
    openings = [Talk(talk.id, talk.utterances[:VOICED_LINES]) for talk in talks[::2]]
    model = Linker(args.link_model, threshold="strict").answer
    cases = {
        "openings, as transcribed": (model, openings),
        "openings, recognised": (recognised(openings, args.work, args.link_model), openings),
        "two speakers": (model, list(map(pair, talks))),
        "eight speakers": (model, list(map(doubled, talks))),
    }
    for name, (answer, asked) in cases.items():
        found, trivial = measure(answer, asked), measure(baselines.always_none, asked)
        figures = f"accuracy {found.accuracy:.3f}, link F1 {found.link_f1:.3f}"
        print(
            f"{name} ({found.labelled}): {figures}; always none {trivial.accuracy:.3f}", flush=True
        )


if __name__ == "__main__":
    main()
