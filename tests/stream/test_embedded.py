from talktree.core.events import ModelChoice
from talktree.stream.answerer import Answerer
from talktree.stream.embedded import EmbeddedStream
from tests import fakes


async def test_other_programs_settings_in_the_environment_are_ignored(monkeypatch):
    monkeypatch.setenv("APP_VERSION", "2.1.0")
    monkeypatch.setenv("TIMEZONE", "Tokyo Standard Time")
    stream = EmbeddedStream(Answerer({"link": fakes.link}))
    await stream.start()
    try:
        assert (await stream.ask("group", "link", ModelChoice(), [])).model == "fake"
    finally:
        await stream.stop()
