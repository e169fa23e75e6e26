"""Kills a live server at random moments, and checks what is there each time it comes back.

python -m benchmarks.crashes [--kills 50] [--seed N]
"""

import argparse
import asyncio
import random
import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import httpx
import numpy as np
from websockets.exceptions import ConnectionClosed

from benchmarks.classroom import Viewer, microphones, plan, serving
from benchmarks.lessons import Lesson
from talktree.clock import steady_time
from talktree.core.state import fold
from talktree.recorder.files import open_recording
from talktree.storage.log import read_entries
from talktree.wiring.demo import DEMO

SECONDS = 80


def demo_lesson() -> Lesson:
    recording = open_recording(DEMO / "discussion")
    (tracks,) = recording.groups.values()
    samples = {track.id: np.zeros(SECONDS * 16_000, np.int16) for track in tracks}
    for blocks in recording.blocks(1):
        for track, position, block in blocks:
            room = samples[track][position : position + len(block)]
            room[:] = block[: len(room)].clip(-1, 1) * 32767
    by_seat = {("group", track.name): samples[track.id] for track in tracks}
    return Lesson("en", 1000 * SECONDS, by_seat, {"group": {}})


async def survive(home: Path, kills: int, seed: int) -> dict[str, int]:
    """Counts of lines: those that a viewer was shown, and those that went wrong."""
    rng, lesson, shown, waiting, port = random.Random(seed), demo_lesson(), {}, set(), 0

    async def speak(senders) -> None:
        async for captured, blocks in lesson.blocks(steady_time()):
            for key, samples in blocks.items():
                senders[key].hear(samples, captured)

    async def watch(viewer: Viewer) -> None:
        with suppress(ConnectionClosed):
            await viewer.run()

    async with asyncio.TaskGroup() as tasks:
        for life in range(kills + 1):
            async with (
                serving(str(home), port) as (server, address),
                httpx.AsyncClient(base_url=address, trust_env=False, timeout=120) as http,
            ):
                port = int(address.rsplit(":", 1)[1])
                if life == 0:
                    created = await http.post("/api/sessions", json=plan(lesson, "base"))
                    session = created.json()["id"]
                    commands = f"/api/sessions/{session}/commands"
                    senders, sending = await microphones(address, tasks)
                    await http.post(commands, json={"type": "Start"})
                    speaking = tasks.create_task(speak(senders))
                viewer = Viewer(address, session)
                watching = tasks.create_task(watch(viewer))
                await viewer.until(lambda senders=senders: all(s.status for s in senders.values()))
                if life == 0 or life == kills:
                    await viewer.until(lambda v=viewer, old=shown: len(v.linked_at) > len(old) + 1)
                if life < kills:
                    await asyncio.sleep(rng.uniform(0, 8))
                    server.kill()
                    await watching
                    waiting |= fold(read_entries(home / "sessions" / session)).waiting.keys()
                else:
                    await http.post(commands, json={"type": "Stop"})
                    await viewer.until(lambda v=viewer: v.header["finished"] and v.stage == "idle")
                    # A sender that is not told of the end would retry for ever.
                    await asyncio.wait(sending)
                    watching.cancel()
                shown |= {node["id"]: node for node in viewer.nodes.get("t1", [])}
        speaking.cancel()

    folder = home / "sessions" / session
    state = fold(read_entries(folder))
    lines = sorted(state.lines.values(), key=lambda line: (line.speaker, line.start))
    return {
        "sessions": len(list(folder.parent.iterdir())),
        "shown": len(shown),
        "shown_and_lost": sum(
            key not in state.lines or state.lines[key].text != "".join(node["pieces"])
            for key, node in shown.items()
        ),
        "repeated": sum(
            a.speaker == b.speaker and b.start < a.end - 0.5 for a, b in pairwise(lines)
        ),
        "waiting_at_a_kill": len(waiting),
        "left_waiting": len(state.waiting),
        "unlinked": len(state.lines.keys() - state.answers.keys()),
        "clips_left": len(list(folder.glob("audio/*"))),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        print(asyncio.run(survive(Path(home), args.kills, args.seed)))


if __name__ == "__main__":
    main()
