"""Lets one viewer watch every room, over Kafka.

A room names its sessions each second, and sends their events only while a hub
asks for them. The hub keeps them in memory, and asks again from wherever it finds a gap.
"""

import asyncio
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from talktree.clock import steady_time
from talktree.core.events import Entry
from talktree.core.view.frames import Progress
from talktree.core.view.overview import Pulse
from talktree.stream.broker import LOGS, WANTED, Broker
from talktree.stream.kafka import Connection
from talktree.wiring.watched import Watched

ANNOUNCE_S = 1.0
FORGET_AFTER_S = 30.0
ENTRIES_AT_ONCE = 2000
MAX_MIRRORS = 500


class Stretch(Struct, frozen=True):
    """Part of a log, or none of it. Erasing from a log gives it a new `edition`."""

    session: str
    edition: str
    first: int
    entries: list[Entry]
    now: float | None
    speed: float
    pulse: Pulse | None


class Wanted(Struct, frozen=True):
    session: str
    edition: str
    first: int


async def share(broker: Broker, sessions: Callable[[], Iterable[Watched]]) -> None:
    wanted: dict[str, Wanted] = {}
    editions: dict[str, tuple[object, str]] = {}

    def hear(value: bytes) -> None:
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            asked = msgspec.json.decode(value, type=Wanted)
            if asked.session in editions:
                wanted[asked.session] = min(
                    asked, wanted.get(asked.session, asked), key=lambda w: w.first
                )

    connection = Connection(broker, LOGS, WANTED, hear)
    try:
        while True:
            shared = list(sessions())
            editions = {each.id: _edition(each, editions.get(each.id)) for each in shared}
            for session in shared:
                stretch = _stretch(session, editions[session.id][1], wanted.pop(session.id, None))
                await connection.send(session.id.encode(), msgspec.json.encode(stretch))
            await asyncio.sleep(ANNOUNCE_S)
    finally:
        await connection.close()


def _edition(session: Watched, known: tuple[object, str] | None) -> tuple[object, str]:
    return known if known and known[0] is session.state else (session.state, secrets.token_hex(4))


def _stretch(session: Watched, edition: str, wanted: Wanted | None) -> Stretch:
    first = wanted.first if wanted and wanted.edition == edition else 0
    entries = session.entries[first : first + ENTRIES_AT_ONCE] if wanted else []
    pulse = session.pulse
    if pulse:
        pulse = Pulse(
            {key: replace(seat, draft="") for key, seat in pulse.seats.items()}, pulse.talks
        )
    now = session.clock() if session.clock else None
    return Stretch(session.id, edition, first, entries, now, session.speed, pulse)


class Mirror(Watched):
    """Another room's session, to be watched and not changed."""

    def __init__(self, session_id: str) -> None:
        super().__init__(session_id, [])
        self.edition, self.heard_at = "", 0.0
        self.progress = Progress("idle", mirrored=True)

    def follow(self, stretch: Stretch) -> None:
        self.heard_at = heard_at = steady_time()
        if stretch.edition != self.edition:
            self.edition = stretch.edition
            self._load([])
        if stretch.first <= len(self.entries):
            self._extend(stretch.entries[len(self.entries) - stretch.first :])
        now, self.speed, self.pulse = stretch.now, stretch.speed, stretch.pulse
        self.clock = None if now is None else lambda: now + (steady_time() - heard_at) * self.speed
        self.notify()


async def watch_rooms(broker: Broker, mirrors: dict[str, Mirror]) -> None:
    """Keeps `mirrors` up to date. One that its room has closed or erased is dropped."""

    def hear(value: bytes) -> None:
        with suppress(ValueError, KeyError, RecursionError, msgspec.DecodeError):
            stretch = msgspec.json.decode(value, type=Stretch)
            if stretch.session not in mirrors and len(mirrors) < MAX_MIRRORS:
                mirrors[stretch.session] = Mirror(stretch.session)
            mirrors[stretch.session].follow(stretch)

    connection = Connection(broker, WANTED, LOGS, hear)
    try:
        while True:
            for mirror in list(mirrors.values()):
                if steady_time() - mirror.heard_at > FORGET_AFTER_S:
                    mirrors.pop(mirror.id).close()
                else:
                    wanted = Wanted(mirror.id, mirror.edition, len(mirror.entries))
                    await connection.send(mirror.id.encode(), msgspec.json.encode(wanted))
            await asyncio.sleep(ANNOUNCE_S / 2)
    finally:
        await connection.close()
