import asyncio
from contextlib import closing

from talktree.wiring.session import Session
from talktree.wiring.transcribing import BATCH_CLIPS, Transcribing
from tests.builders import Story


class Echo:
    """Hears each clip's own name, once it is let go."""

    def __init__(self, held=False):
        self.aside, self.let_go, self.batches = asyncio.Lock(), asyncio.Event(), []
        self.is_idle = True
        if not held:
            self.let_go.set()

    async def transcribe(self, whisper, clips, language, hints):
        self.batches.append([clip.stem for clip in clips])
        self.is_idle = False
        await asyncio.sleep(0)
        await self.let_go.wait()
        self.is_idle = True
        return "fake", [clip.stem for clip in clips]


async def test_batches_that_finish_out_of_order_mix_no_words_and_stall_no_other(home):
    story = Story.lesson(["Aki"], ["Ben"])
    said = {story.cut(name, n, n + 1): name for n in range(12) for name in ("Aki", "Ben")}
    slow, quick = Echo(held=True), Echo()
    with closing(Session(story.store(home))) as session:
        running = asyncio.create_task(Transcribing(session, [slow, quick]).run())
        await session.until(lambda: len(session.state.waiting) == BATCH_CLIPS)
        slow.let_go.set()
        await session.until(lambda: not session.state.waiting)
        running.cancel()
    for talk, name in zip(session.state.talks.values(), ("Aki", "Ben"), strict=True):
        assert [line.text for line in talk.lines] == [key for key in said if said[key] == name]


async def test_a_group_with_a_long_backlog_starves_no_other(home):
    story = Story.lesson(*([f"Pupil {n}"] for n in range(12)))
    for n in range(50):
        story.cut("Pupil 0", n, n + 1)
    others = {story.cut(f"Pupil {n}", 60, 61) for n in range(1, 12)}
    echo = Echo()
    with closing(Session(story.store(home))) as session:
        running = asyncio.create_task(Transcribing(session, [echo]).run())
        await session.until(lambda: not session.state.waiting)
        running.cancel()
    assert others <= {*echo.batches[0], *echo.batches[1]}


async def test_clips_cut_together_are_shared_among_free_recognisers(home):
    story = Story.lesson(["Aki"], ["Ben"])
    for name in ("Aki", "Ben"):
        story.cut(name, 0, 1)
    pool = [Echo(), Echo()]
    with closing(Session(story.store(home))) as session:
        running = asyncio.create_task(Transcribing(session, pool).run())
        await session.until(lambda: not session.state.waiting)
        running.cancel()
    assert [len(batch) for echo in pool for batch in echo.batches] == [1, 1]
