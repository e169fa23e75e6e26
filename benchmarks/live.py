"""Delay from a turn's last word to its linked node, beside other servers, in one run.

    python -m benchmarks.live MATERIAL [CASE ...] [--seed N] [--plot FILE.svg]

MATERIAL holds tools/make_lesson.py, tools/score.py and data/audio.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.classroom import teach
from benchmarks.lessons import Lesson, scorer
from benchmarks.peers import PEERS, first_text
from benchmarks.plot import delay_plot
from benchmarks.recognition import read_speech


class Case(NamedTuple):
    groups: int
    seconds: int
    whisper: str = "base"
    language: str = "en"
    repeats: int = 1


CASES = {
    "WhisperLive": Case(1, 120),
    "WhisperLiveKit": Case(1, 60),
    "1": Case(1, 120),
    "12": Case(12, 90),
    "24": Case(24, 90),
    "japanese": Case(6, 90, "small", "ja"),
    "silent": Case(24, 30),
    "overload": Case(90, 40, "small"),
    "long": Case(12, 150, repeats=20),
}
BY_DEFAULT = [*(name for name in CASES if name != "long"), "recognition"]


def measure(name: str, material: Path, work: Path, seed: int) -> dict:
    case = CASES[name] if name in CASES else Case(int(name), 90)
    lesson = Lesson.make(material, work, case.groups, case.seconds, case.language, seed)
    if name in PEERS:
        return asyncio.run(first_text(name, lesson, case.whisper, work / f"{name}.log"))
    if name == "silent":
        hiss = np.random.default_rng(seed).normal
        lesson.tracks = {k: hiss(0, 10, len(v)).astype(np.int16) for k, v in lesson.tracks.items()}
    lesson = lesson.repeated(case.repeats)
    run = asyncio.run(teach(lesson, case.whisper))
    figures = {"cores": run.cores, "megabytes": max(run.megabytes)}
    figures |= {"to_page_s": run.to_page_s, "to_listening_s": run.to_listening_s}
    if name == "silent":
        return figures | {"nodes": sum(len(talk["utterances"]) for talk in run.heard.values())}
    if name == "overload":
        worst = [max(map(_delay, talk["utterances"])) for talk in run.heard.values()]
        figures |= {
            "load": run.cpu_s / lesson.seconds / run.cores,
            "worst_delay_s_by_group": np.quantile(worst, [0, 0.5, 1]).round(1).tolist(),
            "shown_delay_s": run.shown_delay_s,
            "drafts_while_behind": run.drafts_while_behind,
            "catch_up_s": run.catch_up_s,
        }
    if case.repeats > 1:
        fifths = np.array_split(run.megabytes, 5)
        figures["megabytes_by_fifth"] = [int(each.max()) for each in fifths]
        figures["delay_p95_s_by_fifth"] = _delay_by_fifth(run.heard, lesson.seconds)
    return scorer(material)(lesson.reference, run.heard) | figures


def _delay(utterance: dict) -> float:
    return utterance["pushed"] - utterance["end"]


def _delay_by_fifth(heard: dict[str, dict], seconds: int) -> list[float]:
    fifths = [[] for _ in range(5)]
    for talk in heard.values():
        for each in talk["utterances"]:
            fifths[min(4, int(5 * each["end"] / seconds))].append(_delay(each))
    return [round(float(np.quantile(delays, 0.95)), 2) for delays in fifths]


def help_seconds() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "talktree", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument(
        "cases", nargs="*", help=f"{', '.join(BY_DEFAULT)}, long, or a number of groups"
    )
    parser.add_argument("--seed", type=int, default=8001)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "talktree-bench"))
    parser.add_argument("--plot", type=Path, help="write delay against groups, as SVG")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    print(json.dumps({"case": "--help", "seconds": round(help_seconds(), 2)}))
    results = {}
    for name in args.cases or BY_DEFAULT:
        if name == "recognition":
            for whisper in ("base", "small"):
                read_speech(args.material / "data/audio", whisper)
            continue
        figures = results[name] = measure(name, args.material, args.work, args.seed)
        if "delay_p95_s" in results.get("WhisperLive", {}) and "delay_p95_s" in figures:
            figures["of_whisperlive"] = (
                figures["delay_p95_s"] / results["WhisperLive"]["delay_p95_s"]
            )
        rounded = {k: round(v, 3) if isinstance(v, float) else v for k, v in figures.items()}
        print(json.dumps({"case": name} | rounded), flush=True)
    if args.plot:
        args.plot.write_text(delay_plot(results), "utf-8")


if __name__ == "__main__":
    main()
