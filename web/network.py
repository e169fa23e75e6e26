"""The second listener, which opens talktree to the school network over HTTPS when asked to."""

import asyncio
import secrets
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from starlette.types import ASGIApp

from talktree.core.errors import InputError, StorageError
from talktree.core.microphone_protocol import RESUME_WITHIN_S
from talktree.storage.disk import write_private
from talktree.web.listener import bind, serving
from talktree.web.network_keys import Keys, NetworkGuard
from talktree.web.ports import Host

if TYPE_CHECKING:
    from talktree.web.network_identity import Certificate

DEFAULT_PORT = 8471
EVERY_ADDRESS = "0.0.0.0"
MAX_CONNECTIONS = 1000
NOTE_EVERY_S = 60.0


class NetworkOptions(Struct, frozen=True, kw_only=True):
    """`certificate` and `key` are the school's own PEM files."""

    address: str = EVERY_ADDRESS
    port: int | None = None
    certificate: str | None = None
    key: str | None = None


class _Note(Struct, frozen=True):
    """What a restart needs, so that devices rejoin by themselves. Quitting clears `is_open`."""

    options: NetworkOptions
    secret: str
    time: float
    is_open: bool


@dataclass
class Opening:
    """`reached_by` holds the addresses of devices that have tested their connection."""

    options: NetworkOptions
    secret: str
    certificate: Certificate
    reached_by: set[str] = field(default_factory=set)

    @property
    def keys(self) -> Keys:
        return Keys(self.secret)

    def origins(self) -> list[str]:
        """Looked up each time, because a laptop's address changes with the room."""
        names = self.certificate.names if self.options.certificate else []
        hosts = [*(name for name in names if "*" not in name), *_addresses(self.options)]
        return [f"https://{host}:{self.options.port}" for host in hosts]


class Network:
    _app: ASGIApp

    def __init__(self, host: Host, options: NetworkOptions) -> None:
        self._host, self._options = host, options
        self._file = host.library.home / "network.json"
        self._turn = asyncio.Lock()
        self._serving: asyncio.Task[None] | None = None
        self.opening: Opening | None = None

    @asynccontextmanager
    async def offering(self, app: ASGIApp) -> AsyncIterator[None]:
        """`app` is what other devices reach while the network is open."""
        self._app = app
        try:
            yield
        finally:
            if opening := self.opening:
                self.close()
                self._write_note(opening, is_open=False)
            await self._closed()

    async def open(self) -> Opening:
        """The links stay the same if a session under way was open a moment ago."""
        note = self._recent_note()
        port = note.options.port if note and not self._options.port else self._options.port
        options = msgspec.structs.replace(self._options, port=port)
        return await self._open(options, note.secret if note else secrets.token_hex(32))

    async def resume(self) -> Opening | None:
        """Open again only if the program was killed a moment ago, with a session live."""
        note = self._recent_note()
        return await self._open(note.options, note.secret) if note and note.is_open else None

    def close(self) -> None:
        """Withdraws every link. The request that asks for this may be one that it cuts off."""
        self._file.unlink(missing_ok=True)
        if self.opening and self._serving:
            self.opening = None
            self._serving.cancel()

    async def _closed(self) -> None:
        if self._serving:
            await asyncio.wait([self._serving])

    async def _open(self, options: NetworkOptions, secret: str) -> Opening:
        async with self._turn:
            if self.opening is None:
                await self._closed()
                certificate = await asyncio.to_thread(self._certificate, options)
                listener = bind(options.address, options.port, DEFAULT_PORT)
                options = msgspec.structs.replace(options, port=listener.getsockname()[1])
                self.opening = Opening(options, secret, certificate)
                self._write_note(self.opening, is_open=True)
                self._serving = asyncio.create_task(self._serve(self.opening, listener))
                self._serving.add_done_callback(lambda _: listener.close())
            return self.opening

    async def _serve(self, opening: Opening, listener: socket.socket) -> None:
        certificate = opening.certificate
        async with serving(
            NetworkGuard(self._app, opening.keys, certificate.names, self._live),
            listener,
            ssl_certfile=certificate.file,
            ssl_keyfile=certificate.key,
            limit_concurrency=MAX_CONNECTIONS,
        ):
            while True:
                await asyncio.sleep(NOTE_EVERY_S)
                self._write_note(opening, is_open=True)

    def _live(self) -> str | None:
        return self._host.room.session.id if self._host.room else None

    def _certificate(self, options: NetworkOptions) -> Certificate:
        from talktree.web.network_identity import own_certificate, read_certificate

        if options.certificate is None:
            return own_certificate(self._host.library.home, _addresses(options))
        given = read_certificate(
            Path(options.certificate), Path(options.key or options.certificate)
        )
        if given.expires < datetime.now(UTC):
            raise InputError(f"The certificate {given.file} expired on {given.expires:%Y-%m-%d}.")
        return given

    def _write_note(self, opening: Opening, is_open: bool) -> None:
        note = _Note(opening.options, opening.secret, time.time(), is_open)
        # A full disk is reported by the session, and is no reason to cut the class off.
        with suppress(StorageError):
            write_private(self._file, msgspec.json.encode(note))

    def _recent_note(self) -> _Note | None:
        with suppress(OSError, msgspec.DecodeError):
            note = msgspec.json.decode(self._file.read_bytes(), type=_Note)
            if self._host.room and abs(time.time() - note.time) < RESUME_WITHIN_S:
                return note
        return None


def _addresses(options: NetworkOptions) -> list[str]:
    from talktree.web.network_identity import own_addresses

    return own_addresses() if options.address == EVERY_ADDRESS else [options.address]
