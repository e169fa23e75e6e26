"""Joins this computer's wired microphones to seats on a server elsewhere."""

import asyncio
import unicodedata
from collections.abc import Callable, Sequence

from talktree.core.errors import DeviceError, InputError
from talktree.core.wires import Wire
from talktree.recorder.microphones import Microphones, list_devices
from talktree.recorder.sender import Sender, Server

REPORT_EVERY_S = 0.5
_DOING = {
    "ready": "waiting for the start",
    "running": "recording",
    "paused": "paused",
    "ended": "finishing",
    "unrecorded": "not recorded in this group",
}

Tell = Callable[[str], None]


async def list_choices(link: str | None, fingerprint: str | None, tell: Tell) -> None:
    devices = await list_devices()
    tell("Devices on this computer:" if devices else "This computer has no microphone plugged in.")
    for device in devices:
        tell(f"  {device.label}  (channels: {device.channels})")
    if link:
        seating = await (await Server.at(link, fingerprint)).seating()
        tell("Seats in the session:")
        for table in seating.tables:
            tell(f"  {table.name}: {', '.join(seat.name for seat in table.seats)}")


async def relay(
    link: str,
    fingerprint: str | None,
    choices: Sequence[tuple[str, str, int]],
    take: bool,
    tell: Tell,
) -> None:
    """Until the session is over. A choice is a seat's name, a device's, and a channel from 1."""
    server = await Server.at(link, fingerprint)
    seating = await server.seating()
    seats = [(seat.name, seat) for table in seating.tables for seat in table.seats]
    devices = [(device.label, device) for device in await list_devices()]
    wires: dict[str, Wire] = {}
    names: dict[str, str] = {}
    for name, label, channel in choices:
        seat, device = _chosen(name, seats, "seat"), _chosen(label, devices, "device")
        if channel > device.channels:
            raise InputError(f"{device.label} has no channel {channel}.")
        if seat.id in wires or Wire(device, channel - 1) in wires.values():
            raise InputError(f"{seat.name}: each seat and each channel may be given only once.")
        wires[seat.id], names[seat.id] = Wire(device, channel - 1), seat.name
    senders = {seat: Sender(server, seating.session, seat, take) for seat in wires}
    microphones = Microphones(lambda seat, samples, captured: senders[seat].hear(samples, captured))
    microphones.use(wires)
    try:
        await _send(senders, microphones, names, tell)
    finally:
        await microphones.close()
    tell("The session is over.")


async def _send(
    senders: dict[str, Sender], microphones: Microphones, names: dict[str, str], tell: Tell
) -> None:
    """One seat that is refused does not stop the others."""
    tasks = {seat: asyncio.create_task(sender.run()) for seat, sender in senders.items()}
    told: dict[str, str] = {}
    try:
        while running := [task for task in tasks.values() if not task.done()]:
            await asyncio.wait(running, timeout=REPORT_EVERY_S)
            for seat, task in tasks.items():
                status = senders[seat].status
                doing = _DOING[status.recording] if status else "offline, keeping the last minute"
                doing = microphones.troubles.get(seat, doing)
                doing = str(task.exception() or "finished") if task.done() else doing
                if doing != told.get(seat):
                    tell(f"{names[seat]}: {doing}")
                told[seat] = doing
    finally:
        for task in tasks.values():
            task.cancel()
    if all(task.exception() for task in tasks.values()):
        raise DeviceError("No seat is left to record.")


def _chosen[T](typed: str, options: Sequence[tuple[str, T]], kind: str) -> T:
    """By its whole name or else a part of it, in any letter case or width."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold().strip()

    found = [each for name, each in options if plain(name) == plain(typed)]
    found = found or [each for name, each in options if plain(typed) in plain(name)]
    if len(found) != 1:
        choices = ", ".join(name for name, _ in options) or "none"
        count = "More than one" if found else "No"
        raise InputError(f"{count} {kind} is called {typed!r}. There are: {choices}.")
    return found[0]
