"""The Faust app inside this process, with no broker."""

import tempfile
from typing import Any

import faust

from talktree.stream.agent import APP_OPTIONS, add_agent
from talktree.stream.answerer import Answerer
from talktree.stream.client import Stream


class _WithoutKafka(faust.App):  # type: ignore[misc]
    class BootStrategy(faust.App.BootStrategy):  # type: ignore[misc]
        enable_kafka = False


class EmbeddedStream(Stream):
    def __init__(self, answerer: Answerer | None = None) -> None:
        super().__init__()
        self._answerer = answerer or Answerer()

    async def start(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="talktree-")
        self._app = _WithoutKafka("talktree", datadir=self._folder.name, **APP_OPTIONS)
        self._requests, responses = self._app.channel(), self._app.channel()
        add_agent(self._app, self._requests, responses, self._answerer)

        async def deliver(stream: Any) -> None:
            async for value in stream:
                self._deliver(value)

        self._app.agent(responses)(deliver)
        await self._app.start()
        # With no broker nothing else lifts Faust's initial pause, and sending would hang.
        self._app.flow_control.resume()

    async def stop(self) -> None:
        await self._app.stop()
        self._answerer.close()
        self._folder.cleanup()

    async def _send(self, key: bytes, value: bytes) -> None:
        await self._requests.send(key=key, value=value)
