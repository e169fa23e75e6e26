import asyncio

import pytest

from talktree.core import events as ev
from talktree.models.process import CallFailedError
from talktree.recorder.recorder import RATE, Recorder
from talktree.wiring.listening import Listening
from talktree.wiring.read_ahead import ReadAhead
from talktree.wiring.recognisers import Recogniser
from talktree.wiring.session import Session
from talktree.wiring.transcribing import Transcribing
from tests.builders import Story
from tests.devices import BLOCK, eventually, hiss, question
from tests.recorder.scenes import at


class Whisper:
    """In place of its process. The text says whether the clip had been stored."""

    def __init__(self):
        self.released, self.calls, self.crashes = asyncio.Event(), [], 0
        self.released.set()

    async def call(self, function, whisper, threads, clips, *_, limit_s):
        self.calls += ["stored" if hasattr(clip, "stem") else "ahead" for clip in clips]
        texts = self.calls[-len(clips) :]
        await self.released.wait()
        if self.crashes:
            self.crashes -= 1
            raise CallFailedError("crashed")
        return "fake", texts


class Scene:
    def __init__(self, home):
        self.session, self.whisper = Session(Story.lesson(["Mika"]).store(home)), Whisper()
        self.session.set_stage("working")
        pool = [Recogniser(threads=1), Recogniser(threads=1)]
        for recogniser in pool:
            recogniser._process = self.whisper
        self.ahead = ReadAhead(self.session, pool)
        self.listening = Listening(self.session, Recorder(), self.ahead.note_cut)
        work = self.ahead.run(self.listening), Transcribing(self.session, pool).run()
        self.tasks = list(map(asyncio.create_task, work))

    async def play(self, *turns):
        samples = at(9, *turns) + hiss(9)
        for position in range(0, len(samples), BLOCK):
            block = "p1", position, samples[position : position + BLOCK]
            await self.listening.step([block], (position + BLOCK) / RATE)
            self.session.notify()
            await asyncio.sleep(0.001)

    async def texts(self):
        await eventually(lambda: not self.session.state.waiting)
        return [line.text for line in self.session.state.lines.values()]


@pytest.fixture
async def scene(home):
    scene = Scene(home)
    yield scene
    for task in scene.tasks:
        task.cancel()
    scene.session.close()


async def test_an_utterance_is_recognised_once_and_during_its_closing_pause(scene):
    await scene.play((0, question()))
    assert await scene.texts() == scene.whisper.calls == ["ahead"]
    assert not scene.session.clips.lines()


async def test_a_reading_still_under_way_at_the_cut_is_awaited(scene):
    scene.whisper.released.clear()
    await scene.play((0, question()))
    assert scene.session.state.waiting
    scene.whisper.released.set()
    assert await scene.texts() == scene.whisper.calls == ["ahead"]


async def test_a_reading_of_only_the_start_is_not_used(scene, monkeypatch):
    ending_clip = scene.listening.ending_clip

    async def only_once(person):
        return None if scene.whisper.calls else await ending_clip(person)

    monkeypatch.setattr(scene.listening, "ending_clip", only_once)
    await scene.play((0, question()), (3.25, question()))
    assert await scene.texts() == ["stored"]
    assert scene.whisper.calls == ["ahead", "stored"]


async def test_a_failed_reading_loses_nothing(scene):
    scene.whisper.released.clear()
    await scene.play((0, question()))
    scene.whisper.crashes = 1
    scene.whisper.released.set()
    assert await scene.texts() == ["stored"]
    assert not scene.session.state.gaps


async def test_nothing_is_read_ahead_while_other_speech_waits(scene):
    scene.whisper.released.clear()
    scene.session.record([ev.SpeechCut("earlier", "t1", "p1", 0.0, 0.1, 0.0)])
    await scene.play((0, question()))
    assert scene.whisper.calls == ["stored", "stored"]
