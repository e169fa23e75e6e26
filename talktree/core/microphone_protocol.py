"""What a device and the server say to each other on the microphone socket.

The device sends `Hello`, waits for a `Status`, and then sends numbered frames of audio, from the
first that the server lacks. docs/microphones.md describes it for those who write a client.
"""

import math
import struct
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from talktree.core.errors import InputError
from talktree.core.state import State

RATE = 16_000
FULL_SCALE = 32767
MAX_FRAME_SAMPLES = RATE
# A device keeps this much, acknowledged or not: a server that crashed has lost its open speech.
KEPT_S = 60.0
# After a longer break, by a crash or a closed lid, the microphones stay off and the network closed.
RESUME_WITHIN_S = 600.0
_HEADER = struct.Struct("<Idd")

Token = Annotated[str, Meta(min_length=1, max_length=64)]
Recording = Literal["ready", "running", "paused", "ended", "unrecorded"]


class Closing(IntEnum):
    """Why the server closed a socket. After any other code, a device tries again."""

    MALFORMED = 1008
    TOO_BIG = 1009
    NOT_NOW = 1013
    NO_SEAT = 4404
    TAKEN = 4409
    OVER = 4410


class Hello(Struct, frozen=True, kw_only=True):
    """`device` outlasts a reload. `stream` names one run of frame numbers.

    `sent` is the device's clock, in seconds. `take` takes a seat from another device.
    """

    seat: Token
    device: Token
    stream: Token
    sent: float
    take: bool = False


class Status(Struct, frozen=True):
    """`received` is the number of the next frame that the server wants."""

    received: int
    recording: Recording
    name: str
    group: str


class Frame(NamedTuple):
    """`pcm` is 16-bit mono at `RATE`, and is empty while the device is muted.

    `captured` is when its first sample was heard; that and `sent` are on the device's clock.
    """

    number: int
    captured: float
    sent: float
    pcm: bytes

    def encode(self) -> bytes:
        return _HEADER.pack(self.number, self.captured, self.sent) + self.pcm

    @classmethod
    def decode(cls, data: bytes) -> Frame:
        size = len(data) - _HEADER.size
        if size % 2 or not 0 <= size <= 2 * MAX_FRAME_SAMPLES:
            raise InputError("A frame holds its header and at most a second of 16-bit samples.")
        number, captured, sent = _HEADER.unpack_from(data)
        if not math.isfinite(sent - captured):
            raise InputError("A frame's times must be numbers.")
        return cls(number, captured, sent, data[_HEADER.size :])


class Seat(Struct, frozen=True):
    """`source` is what brings its audio now, if anything does."""

    id: str
    name: str
    shared: bool
    source: Literal["device", "wired"] | None


class Table(Struct, frozen=True):
    name: str
    recorded: bool
    seats: list[Seat]


class Seating(Struct, frozen=True):
    """The live session's seats. `key` stands in for a typed join code from here on."""

    session: str
    title: str
    tables: list[Table]
    key: str | None


def status(state: State, person: str, received: int) -> Status:
    talk = state.talk_of(person)
    recorded = state.capture == "ended" or (talk is not None and talk.recorded)
    group = str(talk.name) if talk else ""
    name = state.people[person].name
    return Status(received, state.capture if recorded else "unrecorded", name, group)
