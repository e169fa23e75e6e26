from contextlib import closing

import pytest

from talktree.core import events as ev
from talktree.core.errors import StorageError
from talktree.recorder.recorder import Recorder
from talktree.wiring import listening as listeners
from talktree.wiring.listening import Listening
from talktree.wiring.session import Session
from tests.builders import Story
from tests.devices import question


async def test_on_a_full_disk_speech_waits_in_memory_and_any_overflow_is_a_gap(home, monkeypatch):
    def full(entries):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(listeners, "MAX_UNSAVED_CLIPS", 1)
    with closing(Session(Story.lesson(["Mika"]).store(home))) as session:
        listening = Listening(session, Recorder())
        with monkeypatch.context() as disk:
            disk.setattr(session.claim(), "append", full)
            for second in (0, 10):
                with pytest.raises(StorageError):
                    await listening.step([("p1", second * 16_000, question())], second + 4, True)
        assert not session.clips.lines()
        await listening.step([], 15)
    (cut,), (gap,) = session.state.waiting.values(), session.state.gaps
    assert (int(cut.start), session.clips.lines()) == (10, {cut.line})
    assert gap == ev.GapMarked("failed", gap.start, gap.end, None, "p1")
    assert gap.start < 1 < 3 < gap.end
