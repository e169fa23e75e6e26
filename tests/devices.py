"""What tests of microphones share: a lesson, a device, real speech, and a connection to cut."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from importlib.resources import files

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from talktree.clock import steady_time
from talktree.core.events import CaptureStarted
from talktree.core.microphone_protocol import RATE, Frame
from talktree.wiring.engines import Engines
from talktree.wiring.recognisers import Recogniser, _transcribe
from talktree.wiring.transcribing import Transcribing
from tests.recorder.scenes import track

BLOCK = RATE // 10
PATIENCE_S = 120
DEMO = files("talktree") / "assets" / "demo"


class HeldProcess:
    """In place of Whisper's process. It answers only while `released` is set."""

    def __init__(self):
        self.released, self.batches = asyncio.Event(), []
        self.released.set()

    async def call(self, function, whisper, threads, clips, *_, limit_s):
        if function is not _transcribe:
            return None
        self.batches.append(clips)
        await self.released.wait()
        return "fake", ["draft" if isinstance(clip, np.ndarray) else "final" for clip in clips]

    def close(self):
        pass


class OnlyRecognition(Engines):
    """No stream and no links. Recognition is held in the test's hand, unless it is `real`."""

    def __init__(self, real=False, count=1):
        super().__init__()
        self.recognisers = [Recogniser(threads=1) for _ in range(count)]
        self.held = [] if real else [HeldProcess() for _ in range(count)]
        for recogniser, held in zip(self.recognisers, self.held, strict=False):
            recogniser._process = held

    async def process(self, session, feed=None, patient=False):
        transcribing = Transcribing(session, self.recognisers)
        await transcribing.load()
        session.set_stage("working")
        working = asyncio.create_task(transcribing.run())
        try:
            await (feed() if feed else asyncio.sleep(0))
            await session.until(lambda: not session.state.waiting)
        finally:
            working.cancel()


def lesson_plan(*groups, **settings):
    """People are p1, p2, ... in order."""
    groups = [g if isinstance(g, dict) else {"members": g} for g in groups or [["Aki", "Ben"]]]
    named = [{"name": f"Group {n}", **group} for n, group in enumerate(groups, 1)]
    return {"type": "LessonPlan", "settings": settings, "groups": named}


def open_lesson(server, *groups, **settings):
    return server.post("/api/sessions", lesson_plan(*groups, **settings))["id"]


def start_long_ago(server, seconds=100):
    """So that a test can send, all at once, audio from the recent past."""
    session, epoch = server.host.room.session, steady_time() - seconds
    server.call(session.record, [CaptureStarted(epoch)])
    session.clock = lambda: steady_time() - epoch
    return epoch


def overhear(server):
    """A list that gains `(person, position, samples)` for all that reaches the room."""
    room, heard = server.host.room, []
    hear = room.hear

    def spy(*block):
        heard.append(block)
        hear(*block)

    room.hear = spy
    return heard


@cache
def speech(speaker, start, end):
    """The demo's synthetic voices."""
    return track("discussion", speaker)[round(start * RATE) : round(end * RATE)]


def hiss(seconds, level=0.0003):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.float32)


def question():
    """From 0.6 s to 3.4 s: where do you think the water on the cold glass comes from?"""
    return speech("Mika", 0, 3.5) + hiss(3.5)


def blocks(samples, start):
    return [(samples[at : at + BLOCK], start + at / RATE) for at in range(0, len(samples), BLOCK)]


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


async def eventually(condition):
    return await asyncio.to_thread(until, condition)


def server_errors(caplog):
    """For a fixture's teardown. The test's own client can log an error when it is refused."""
    errors = (record for record in caplog.get_records("call") if record.levelname == "ERROR")
    return [record for record in errors if record.name != "websockets.client"]


class Device:
    """Speaks the protocol by hand."""

    def __init__(self, socket):
        self.socket = socket

    def hello(self, seat="p1", device="d", stream="s", **more):
        hello = {"seat": seat, "device": device, "stream": stream, "sent": steady_time()}
        self.socket.send(json.dumps(hello | more))

    def send(self, number, captured=None, samples=BLOCK):
        """Every sample is the frame's number plus one."""
        pcm = np.full(samples, number % 30_000 + 1, "<i2").tobytes()
        now = steady_time()
        self.socket.send(Frame(number, now if captured is None else captured, now, pcm).encode())

    def status(self):
        return json.loads(self.socket.recv(PATIENCE_S))

    def closing(self):
        try:
            while True:
                self.status()
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code


@contextmanager
def device(server, session):
    url = server.socket_url(f"/api/sessions/{session}/microphone")
    with connect(url, proxy=None, open_timeout=PATIENCE_S) as socket:
        yield Device(socket)


class Wifi:
    """Forwards a port on loopback. While it is `down`, bytes vanish and nothing is closed."""

    def __init__(self, port):
        self._target, self._dead, self._writers = port, set(), set()
        self._down = False

    def down(self):
        self._down = True
        self._dead |= self._writers

    def up(self):
        self._down = False

    @asynccontextmanager
    async def running(self):
        server = await asyncio.start_server(self._forward, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        try:
            yield self
        finally:
            server.close()
            for writer in self._writers:
                writer.close()

    async def _forward(self, reader, writer):
        if self._down:
            return writer.close()
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers |= {writer, far_writer}
        await asyncio.gather(self._pour(reader, far_writer), self._pour(far_reader, writer))
        return None

    async def _pour(self, reader, writer):
        ours, theirs = (f"127.0.0.1:{port}".encode() for port in (self.port, self._target))
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                if writer not in self._dead:
                    writer.write(data.replace(ours, theirs) if data[:4] == b"GET " else data)
        if writer not in self._dead:
            writer.close()
