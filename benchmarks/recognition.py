"""Recognition's speed and errors, beside faster-whisper's `transcribe()` on the same clips.

    python -m benchmarks.recognition AUDIO [--whisper base] [--clips 75]
    python -m benchmarks.recognition AUDIO --calls | --noise | --idle

AUDIO holds a folder for each corpus, with a manifest.jsonl. Everything runs on one thread.
"""

import argparse
import json
import re
import time
import unicodedata
from collections import defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import jiwer
import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel
from threadpoolctl import threadpool_limits
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from talktree.models.speech import conversion
from talktree.models.speech.recogniser import Recogniser
from talktree.models.speech.sound import RATE, Floats
from talktree.recorder.decoding import decode
from talktree.recorder.recorder import Clip, Recorder

READ_SPEECH = ("librispeech-other", "speechocean762", "common-voice-ja")
CONVERSATIONS = ("harper-valley-calls", "ami-headset-pairs")
CLIPS = 75
ENGLISH = EnglishTextNormalizer({})


def manifest(folder: Path) -> list[dict[str, Any]]:
    lines = (folder / "manifest.jsonl").read_text("utf-8").splitlines()
    return [row | {"audio": str(folder / row["audio"])} for row in map(json.loads, lines)]


def decode_audio(file: str) -> Floats:
    return np.concatenate(list(decode(Path(file), 0)), axis=1).mean(axis=0)


def error_rate(said: list[str], heard: list[str], language: str) -> float:
    """By word, or by character for Japanese."""

    def units(text: str) -> str:
        if language == "en":
            return str(ENGLISH(text))
        return " ".join(re.findall(r"\w", unicodedata.normalize("NFKC", text)))

    return float(jiwer.wer([*map(units, said)], [*map(units, heard)]))


def record(tracks: dict[str, Floats]) -> list[Clip]:
    recorder = Recorder()
    recorder.seat({"group": list(tracks)})
    for name, samples in tracks.items():
        recorder.hear(name, 0, samples)
    return recorder.flush()


def batched_pipeline(model: WhisperModel, clips: list[Floats], language: str) -> list[str]:
    """faster-whisper's own batching at its fastest: greedy, and told where the clips are."""
    edges = np.cumsum([0, *map(len, clips)]) / RATE
    spans = [{"start": start, "end": end} for start, end in pairwise(edges)]
    parts, _ = BatchedInferencePipeline(model).transcribe(
        np.concatenate(clips), language, clip_timestamps=spans, beam_size=1
    )
    texts = [""] * len(clips)
    for part in parts:
        texts[np.abs(edges - part.start).argmin()] += part.text
    return texts


# As in the product. A second thread only spins, which would count as every method's work.
@threadpool_limits.wrap(1, "blas")
def read_speech(audio: Path, whisper: str, count: int = CLIPS) -> None:
    ours = Recogniser(whisper)
    folder = str(conversion.for_graphics_card(whisper))
    theirs = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=1)
    methods = {
        "transcribe()": lambda clips, language: [
            "".join(part.text for part in theirs.transcribe(clip, language)[0]) for clip in clips
        ],
        "its pipeline": partial(batched_pipeline, theirs),
        "one at a time": lambda clips, language: [ours.transcribe([c], language)[0] for c in clips],
        "batched": ours.transcribe,
    }
    for name in READ_SPEECH:
        # The odd rows are for tuning.
        rows = manifest(audio / name)[::2]
        rows = [rows[k] for k in np.random.default_rng(0).permutation(len(rows))[:count]]
        clips, language = [decode_audio(row["audio"]) for row in rows], rows[0]["language"]
        texts, spent = defaultdict(list), dict.fromkeys(methods, 0.0)
        # Taking turns gives every method the same share of whatever else the machine is doing.
        for first in range(0, len(clips), 18):
            for method, transcribe in methods.items():
                start = time.process_time()
                texts[method] += transcribe(clips[first : first + 18], language)
                spent[method] += time.process_time() - start
        for method, seconds in spent.items():
            speed, ratio = sum(map(len, clips)) / RATE / seconds, spent["transcribe()"] / seconds
            error = error_rate([row["text"] for row in rows], texts[method], language)
            figures = f"{speed:5.1f} s per CPU-second, {ratio:4.1f}x, error {error:.1%}"
            print(f"{whisper}, {name} ({len(clips)}), {method:14} {figures}", flush=True)


def calls(audio: Path, whisper: str) -> None:
    """Real conversations with a track for each speaker, scored speaker by speaker."""
    recogniser = Recogniser(whisper)
    for name in CONVERSATIONS:
        talks: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for row in sorted(manifest(audio / name), key=lambda row: row["start"]):
            talks[row["conversation"]][row["audio"]].append(
                re.sub(r"[\[<].*?[\]>]", "", row["text"])
            )
        said, heard = [], []
        for talk in talks.values():
            clips = record({file: decode_audio(file) for file in talk})
            for file, lines in talk.items():
                own = [clip.samples for clip in clips if clip.track == file]
                said.append(" ".join(lines))
                heard.append(" ".join(recogniser.transcribe(own, "en")))
        print(f"{name}: error {error_rate(said, heard, 'en'):.1%}")


def noise(audio: Path, whisper: str) -> None:
    recogniser, rows = Recogniser(whisper), manifest(audio / "noise")
    clips = [c.samples for row in rows for c in record({"a": decode_audio(row["audio"])})]
    for language in ("en", "ja"):
        texts = [text for text in recogniser.transcribe(clips, language) if text]
        print(f"{len(rows)} files, {len(clips)} clips cut, invented in {language}: {texts}")


def idle(microphones: int = 72, seconds: int = 30) -> None:
    """The recorder's share of a core, fed hiss ten times a second as it is live."""
    names = [f"pupil-{k}" for k in range(microphones)]
    hiss = np.random.default_rng(0).normal(0, 1e-3, 2 * seconds * RATE).astype(np.float32)
    recorder, size = Recorder(), RATE // 10
    recorder.seat({f"group-{k}": names[k : k + 3] for k in range(0, microphones, 3)})
    start = time.process_time()
    for position in range(0, seconds * RATE, size):
        for seat, name in enumerate(names):
            recorder.hear(name, position, hiss[position + seat * 4001 :][:size])
        recorder.advance((position + size) / RATE)
    print(
        f"{microphones} silent microphones: {(time.process_time() - start) / seconds:.1%} of a core"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--whisper", default="base")
    parser.add_argument("--clips", type=int, default=CLIPS, help="the most from each corpus")
    for flag in ("--calls", "--noise", "--idle"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    if options.calls:
        calls(options.audio, options.whisper)
    if options.noise:
        noise(options.audio, options.whisper)
    if options.idle:
        idle()
    if not (options.calls or options.noise or options.idle):
        read_speech(options.audio, options.whisper, options.clips)


if __name__ == "__main__":
    main()
