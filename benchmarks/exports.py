"""CPU time of each export, and of reading it back, for a lesson and for ten times as much.

python -m benchmarks.exports
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from talktree.exports.formats import EXPORTS
from talktree.readers.transcript import read_transcript
from tests.builders import Story, whole_class

READABLE = ("xlsx", "csv", "jsonl", "vtt")
WORDS = ("metal", "heat", "conductor", "insulator", "temperature", "magnet")
# Groups and the lines of each: a 50-minute lesson, a longer one and a larger one.
SIZES = ((12, 667), (12, 6670), (120, 667))


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def measure(groups: int, lines: int, folder: Path) -> dict[str, float]:
    """Each export starts from a new board, so its time includes building the trees."""
    story, seconds = Story.read(*whole_class(groups, lines), words=WORDS), {}
    for kind, export in EXPORTS.items():
        if kind == "training":
            continue
        content, seconds[f"write {kind}"] = timed(partial(export.write, story.board()))
        if kind in READABLE:
            path = folder / f"export{export.suffix}"
            path.write_bytes(content)
            read, seconds[f"read {kind}"] = timed(partial(read_transcript, path))
            if sum(len(each.utterances or ()) for each in read) != groups * lines:
                raise SystemExit(f"{kind} lost utterances")
    hidden = story.board(hide_names=True)
    _, seconds["write html, pseudonyms"] = timed(partial(EXPORTS["html"].write, hidden))
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(1, 10, Path(folder))  # Imports are paid once, and would flatter the ratios.
        usual, *larger = (measure(groups, lines, Path(folder)) for groups, lines in SIZES)
    print(f"{'':24}{'8,004 lines':>12}{'10x lines':>12}{'10x groups':>12}")
    for job, seconds in usual.items():
        ratios = "".join(f"{each[job] / seconds:11.1f}x" for each in larger)
        print(f"{job:24}{seconds:10.2f} s{ratios}")


if __name__ == "__main__":
    main()
