"""Serves an application on a socket, inside the caller's event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from talktree.core.errors import DeviceError

MAX_MESSAGE_BYTES = 64_000
FAREWELL_S = 1.0


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self.listener, self._address = listener, listener.getsockname()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is for the whole program, which has sessions to close."""
        yield

    async def on_tick(self, counter: int) -> bool:
        """On Windows, asyncio closes the listener when a device gives up while being accepted."""
        if self.listener.fileno() == -1:
            with suppress(OSError):
                self.listener = _listener(self._address)
                await self.startup([self.listener])
        return await super().on_tick(counter)


def bind(address: str, port: int | None, default: int) -> socket.socket:
    """With no `port`, the default or else any free one."""
    try:
        return _listener((address, default if port is None else port))
    except OSError as error:
        if port is None:
            return bind(address, 0, default)
        raise DeviceError(
            f"talktree cannot listen on {address}, port {port}: {error.strerror}. Choose another."
        ) from error


def _listener(address: tuple[str, int]) -> socket.socket:
    listener = socket.create_server(address, backlog=512)
    # Connections inherit this. asyncio sets it only on sockets that it made, and without it a
    # frame waits for the last one's acknowledgement, for up to 200 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@asynccontextmanager
async def serving(app: ASGIApp, listener: socket.socket, **options: Any) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        # Each socket has a limit of its own. After uvicorn's, sending raises RuntimeError.
        ws_ping_timeout=None,
        lifespan="off",
        # A request's address can hold a secret, or the words that were searched for.
        access_log=False,
        log_config=None,
        log_level="error",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        **options,
    )
    server = _Server(config, listener)
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await asyncio.wait([running], timeout=FAREWELL_S)
        # A phone that has left the room never answers.
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        await running
        server.listener.close()
