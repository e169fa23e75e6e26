"""One laptop, abused."""

import asyncio

import numpy as np
import pytest

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.commands import Bookmark, Pause, Start
from talktree.core.errors import InputError, ModelError, StorageError
from talktree.core.opening import GroupPlan, LessonPlan
from talktree.models.process import CallFailedError
from talktree.storage.clips import Clips
from talktree.storage.log import read_entries
from talktree.wiring import engines, live
from talktree.wiring.host import Host
from tests import fakes
from tests.builders import Story

PLAN = LessonPlan(settings=ev.Settings(), groups=(GroupPlan(name="1", members=("Aki", "Ben")),))


class Whisper:
    """Fails on the clips named in `poison`, and on everything while `broken`."""

    is_idle = False

    def __init__(self):
        self.aside, self.poison, self.broken = asyncio.Lock(), set(), False

    async def load(self, whisper, language):
        if self.broken:
            raise ModelError("Whisper could not be run (crashed).")

    async def transcribe(self, whisper, clips, language, hints):
        if self.broken or any(clip.stem in self.poison for clip in clips):
            raise CallFailedError("crashed")
        return "fake", [f"Words of {clip.stem}." for clip in clips]

    def close(self):
        pass


@pytest.fixture
async def host(home, monkeypatch):
    monkeypatch.setattr(engines, "RETRY_S", 0.05)
    fake = fakes.engines()
    fake.recognisers = [Whisper()]
    async with Host(home, fake).running() as running:
        yield running


def interrupted(home, seconds_ago):
    """A lesson whose server died, with three clips still waiting."""
    story = Story.lesson()
    story.entries[-1] = ev.Entry(
        len(story.entries), 0, ev.CaptureStarted(steady_time() - seconds_ago)
    )
    lines = [story.cut(name, n, n + 1) for n, name in enumerate(["Aki", "Ben", "Cho"])]
    folder = story.store(home)
    for line in [*lines, "never-logged"]:
        Clips(folder).write(line, np.zeros(16_000, np.float32))
    return folder, lines


@pytest.mark.parametrize(("seconds_ago", "capture"), [(30, "running"), (86_400, "paused")])
async def test_waiting_speech_is_finished_and_only_a_recent_lesson_records_again(
    host, home, seconds_ago, capture
):
    folder, lines = interrupted(home, seconds_ago)
    await host.recover()
    session = host.room.session
    await session.until(lambda: len(session.state.answers) == 3)
    assert (session.id, session.state.capture) == (folder.name, capture)
    assert list(session.state.lines) == lines
    assert Clips(folder).lines() == set()


async def test_a_broken_recogniser_loses_no_speech(host, home):
    folder, lines = interrupted(home, 30)
    (whisper,) = host.engines.recognisers
    whisper.broken = True
    await host.recover()
    session = host.room.session
    await session.until(lambda: session.progress.trouble)
    assert Clips(folder).lines() == set(lines)
    whisper.broken = False
    await session.until(lambda: len(session.state.lines) == 3 and not session.progress.trouble)


async def test_a_clip_that_crashes_the_recogniser_becomes_a_gap_alone(host, home):
    _, lines = interrupted(home, 30)
    host.engines.recognisers[0].poison = {lines[1]}
    await host.recover()
    state = host.room.session.state
    await host.room.session.until(lambda: not state.waiting)
    assert list(state.lines) == [lines[0], lines[2]]
    assert ev.GapMarked("failed", 1, 2, "t1", "p2") in state.gaps


async def test_a_laptop_that_slept_wakes_up_paused(host, monkeypatch):
    session = await host.create(PLAN)
    await host.command(session.id, Start())
    await session.until(lambda: session.pulse)
    monkeypatch.setattr(live, "steady_time", lambda: steady_time() + 3600)
    await session.until(lambda: session.state.capture == "paused")
    assert session.state.captured[0][1] < 600


async def test_a_full_disk_is_explained_and_harms_nothing(host):
    session = await host.create(PLAN)
    database = session.claim()._db
    database.execute("PRAGMA max_page_count = 1")

    async def fill():
        for _ in range(1000):
            await host.command(session.id, Bookmark(note="x" * 200))

    with pytest.raises(StorageError, match="disk is full"):
        await fill()
    assert read_entries(session.folder) == session.entries
    database.execute("PRAGMA max_page_count = 100000")
    await host.command(session.id, Bookmark(note="after"))
    assert read_entries(session.folder)[-1].event.note == "after"


async def test_the_microphones_leave_a_session_only_once_it_is_paused(host):
    first = await host.create(PLAN)
    await host.command(first.id, Start())
    second = await host.create(PLAN)
    with pytest.raises(InputError, match="under way"):
        await host.command(second.id, Start())
    await host.command(first.id, Pause())
    await host.command(second.id, Start())
    assert (host.room.session, second.state.capture) == (second, "running")
