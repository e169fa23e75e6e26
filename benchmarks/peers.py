"""Other live transcription servers on the same lesson, from their released packages."""

import asyncio
import json
import socket
import statistics
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.classroom import cpu_seconds
from benchmarks.lessons import Lesson
from talktree.clock import steady_time
from talktree.models.hub import cache_folder
from talktree.models.speech.conversion import for_graphics_card

# Text counts as covering a turn once it reaches this close to the turn's end.
COVERS_S = 0.5
GRACE_S = 20.0


class WhisperLive:
    # Its other dependencies serve its client and its other engines.
    install = (["fastapi"], ["--no-deps", "whisper-live==0.10.0"])
    path = ""

    def command(self, model: Path, port: int, language: str) -> list[str]:
        return [
            "-c",
            "from whisper_live.server import TranscriptionServer as S\n"
            f"S().run('127.0.0.1', {port}, 'faster_whisper', {str(model)!r}, single_model=True, "
            "max_clients=100, max_connection_time=9999, batch_enabled=True)",
        ]

    async def greet(self, client, name: str, language: str) -> None:
        hello = {"uid": name, "language": language, "task": "transcribe", "model": "base"}
        await client.send(json.dumps(hello | {"use_vad": True}))
        while json.loads(await client.recv()).get("message") != "SERVER_READY":
            pass

    def encode(self, samples) -> bytes:
        return samples.tobytes()

    def covered(self, message: dict, now: float) -> float:
        return max((float(each["end"]) for each in message.get("segments", [])), default=0.0)


class WhisperLiveKit:
    # It does not yet name this Python as supported.
    install = (["--ignore-requires-python", "whisperlivekit==0.2.26"],)
    path = "/asr"

    def command(self, model: Path, port: int, language: str) -> list[str]:
        options = f"--host 127.0.0.1 --port {port} --language {language} --pcm-input"
        policy = "--backend faster-whisper --backend-policy localagreement"
        # By default it transcribes again after every block, which two cores cannot sustain.
        policy += " --min-chunk-size 1 --asr-coalesce-min-s 2"
        server = ["-m", "whisperlivekit.basic_server", *f"{options} {policy}".split()]
        return [*server, "--model_dir", str(model), "--warmup-file", ""]

    async def greet(self, client, name: str, language: str) -> None:
        await client.recv()

    def encode(self, samples) -> bytes:
        return (samples * 32767).astype("<i2").tobytes()

    def covered(self, message: dict, now: float) -> float:
        """Provisional text has no times, so it is credited with all that has been processed."""
        ends = [_seconds(line["end"]) for line in message.get("lines", []) if line["text"]]
        if message.get("buffer_transcription"):
            ends.append(now - message["remaining_time_transcription_processing"])
        return max(ends, default=0.0)


PEERS = {"WhisperLive": WhisperLive(), "WhisperLiveKit": WhisperLiveKit()}


def _seconds(clock: str) -> float:
    return sum(float(part) * 60**n for n, part in enumerate(reversed(clock.split(":"))))


def environment(name: str) -> Path:
    """The peer's own Python. It borrows this one's torch, which is a 3 GB download."""
    folder = cache_folder() / "peers" / name
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        (packages,) = folder.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
        for arguments in PEERS[name].install:
            subprocess.run([python, "-m", "pip", "install", "-q", *arguments], check=True)
        (folder / "ready").touch()
    return python


async def first_text(name: str, lesson: Lesson, whisper: str, log: Path) -> dict[str, float]:
    """Seconds from the end of each turn to the first text, provisional too, that covers it."""
    peer = PEERS[name]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [environment(name), *peer.command(for_graphics_card(whisper), port, lesson.language)]
    with log.open("wb") as output:
        server = await asyncio.create_subprocess_exec(*command, stdout=output, stderr=output)
    try:
        clients = {}
        for key in lesson.tracks:
            clients[key] = await _connected(f"ws://127.0.0.1:{port}{peer.path}", server, log)
            await peer.greet(clients[key], "-".join(key), lesson.language)
        began, cpu = steady_time(), cpu_seconds(server.pid)
        progress = {key: [] for key in clients}

        async def listen(key) -> None:
            async for message in clients[key]:
                now = steady_time() - began
                progress[key].append((now, peer.covered(json.loads(message), now)))

        listeners = [asyncio.create_task(listen(key)) for key in clients]
        async for _, blocks in lesson.blocks(began):
            for key, samples in blocks.items():
                await clients[key].send(peer.encode(samples))
        cores = (cpu_seconds(server.pid) - cpu) / (steady_time() - began)
        await asyncio.wait(listeners, timeout=GRACE_S)
        for listener in listeners:
            listener.cancel()
    finally:
        with suppress(ProcessLookupError):
            server.kill()
        await server.wait()

    turns = [(group, t) for group, talk in lesson.reference.items() for t in talk["utterances"]]
    found = (
        next(
            (
                now - t["end"]
                for now, to in progress[group, t["speaker"]]
                if to >= t["end"] - COVERS_S
            ),
            None,
        )
        for group, t in turns
    )
    delays = [max(0.0, delay) for delay in found if delay is not None]
    figures = {"turns": len(turns), "lost_share": 1 - len(delays) / len(turns), "cores": cores}
    if len(delays) > 1:
        cuts = statistics.quantiles(delays, n=20, method="inclusive")
        figures |= {"delay_p50_s": cuts[9], "delay_p95_s": cuts[18]}
    return figures


async def _connected(url: str, server, log: Path):
    for _ in range(600):
        if server.returncode is not None:
            break
        with suppress(OSError, WebSocketException):
            return await connect(url, proxy=None, max_size=None, ping_interval=None)
        await asyncio.sleep(0.5)
    raise RuntimeError(f"The peer did not start. See {log}.")
