"""One lesson through `talktree serve`: in by the microphone socket, out by a viewer's."""

import asyncio
import json
import os
import re
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import httpx
import psutil
from websockets.asyncio.client import connect

from benchmarks.lessons import Lesson
from talktree.clock import steady_time
from talktree.recorder.sender import Sender, Server


@dataclass
class Run:
    """`heard` is in the exchange format, with `pushed` as the viewer saw it.

    `cores` is the use while people talked, and `cpu_s` includes catching up afterwards.
    """

    to_page_s: float = 0.0
    to_listening_s: float = 0.0
    cores: float = 0.0
    cpu_s: float = 0.0
    catch_up_s: float = 0.0
    shown_delay_s: float = 0.0
    drafts_while_behind: int = 0
    megabytes: list[float] = field(default_factory=list)
    heard: dict[str, dict] = field(default_factory=dict)


@asynccontextmanager
async def serving(home: str, port: int = 0):
    """Gives the server's process and address."""
    command = [sys.executable, "-m", "talktree", "serve", "--no-browser", "--port", str(port)]
    server = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, env=os.environ | {"TALKTREE_HOME": home}
    )
    try:
        yield server, re.search(r"http://[\d.:]+", (await server.stdout.readline()).decode())[0]
    finally:
        with suppress(ProcessLookupError):
            server.terminate()
        await server.wait()


class Viewer:
    """Follows every tree, and notes when each linked node first came."""

    def __init__(self, address: str, session: str) -> None:
        self._url = f"{address.replace('http', 'ws')}/api/sessions/{session}/view"
        self.header, self.stage, self.tiles = {}, "loading", {}
        self.nodes: dict[str, list[dict]] = {}
        self.linked_at: dict[str, float] = {}
        self.shown_delay_s = 0.0
        self.drafts_while_behind: set[str] = set()

    async def run(self) -> None:
        async with connect(self._url, proxy=None, max_size=None) as socket:
            async for message in socket:
                now, frame = steady_time(), json.loads(message)
                self.header = frame.get("header", self.header)
                self.stage = frame["progress"]["stage"]
                self.tiles |= frame.get("tiles", {})
                if frame.get("reset"):
                    await socket.send(json.dumps({"type": "Watch", "talks": list(self.tiles)}))
                if pulse := frame.get("pulse"):
                    self._note_pulse(**pulse)
                for talk, patch in frame.get("trees", {}).items():
                    self.nodes.setdefault(talk, [])[patch["keep"] :] = patch["nodes"]
                    for node in patch["nodes"]:
                        if node["kind"] != "waiting":
                            self.linked_at.setdefault(node["id"], now)

    def _note_pulse(self, seats: dict[str, dict], talks: dict[str, dict]) -> None:
        self.shown_delay_s = max([self.shown_delay_s, *(talk["delay"] for talk in talks.values())])
        if any(talk["behind"] for talk in talks.values()):
            drafts = (seat["draft"] for seat in seats.values() if not seat["draft_of"])
            self.drafts_while_behind.update(filter(None, drafts))

    async def until(self, condition) -> None:
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def heard(self, began: float) -> dict[str, dict]:
        """On the lesson's clock, which read zero at `began`."""
        return {
            tile["name"]: {
                "utterances": [
                    {
                        "speaker": self.header["people"][node["speaker"]]["name"].split()[-1],
                        "text": "".join(node["pieces"]),
                        "start": node["start"],
                        "end": node["end"],
                        "pushed": self.linked_at[node["id"]] - began,
                    }
                    for node in self.nodes.get(talk, [])
                ]
            }
            for talk, tile in self.tiles.items()
        }


def plan(lesson: Lesson, whisper: str) -> dict:
    groups = [
        {"name": name, "members": [" ".join(key) for key in lesson.tracks if key[0] == name]}
        for name in lesson.reference
    ]
    settings = {"language": lesson.language, "models": {"whisper": whisper}}
    return {"type": "LessonPlan", "settings": settings, "groups": groups}


async def microphones(address: str, tasks: asyncio.TaskGroup):
    """A sender for each seat, by group and speaker, and their tasks, which end with the session."""
    server = await Server.at(address)
    seating = await server.seating()
    senders = {
        tuple(seat.name.split()): Sender(server, seating.session, seat.id)
        for table in seating.tables
        for seat in table.seats
    }
    return senders, [tasks.create_task(sender.run()) for sender in senders.values()]


def cpu_seconds(pid: int) -> float:
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in family)


def megabytes(pid: int) -> float:
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return sum(each.memory_info().rss for each in family) / 1e6


async def teach(lesson: Lesson, whisper: str) -> Run:
    run, launched = Run(), steady_time()
    with tempfile.TemporaryDirectory() as home:
        async with (
            serving(home) as (server, address),
            httpx.AsyncClient(base_url=address, trust_env=False, timeout=60) as http,
            asyncio.TaskGroup() as tasks,
        ):
            (await http.get("/")).raise_for_status()
            run.to_page_s = steady_time() - launched
            session = (await http.post("/api/sessions", json=plan(lesson, whisper))).json()["id"]
            viewer = Viewer(address, session)
            watching = tasks.create_task(viewer.run())
            await viewer.until(lambda: viewer.stage == "working")
            run.to_listening_s = steady_time() - launched
            senders, _ = await microphones(address, tasks)
            await viewer.until(lambda: all(each.status for each in senders.values()))

            commands = f"/api/sessions/{session}/commands"
            await http.post(commands, json={"type": "Start"})
            began, cpu, sampled = steady_time(), cpu_seconds(server.pid), 0.0
            async for captured, blocks in lesson.blocks(began):
                for key, samples in blocks.items():
                    senders[key].hear(samples, captured)
                if captured - sampled >= 30:
                    sampled = captured
                    run.megabytes.append(round(megabytes(server.pid)))
            run.cores = (cpu_seconds(server.pid) - cpu) / (steady_time() - began)
            stopped = steady_time()
            await http.post(commands, json={"type": "Stop"})
            await viewer.until(lambda: viewer.header["finished"] and viewer.stage == "idle")
            run.catch_up_s, run.cpu_s = steady_time() - stopped, cpu_seconds(server.pid) - cpu
            watching.cancel()
    run.shown_delay_s = viewer.shown_delay_s
    run.drafts_while_behind = len(viewer.drafts_while_behind)
    run.heard = viewer.heard(began)
    return run
