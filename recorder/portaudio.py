"""The program that talks to PortAudio, in a process of its own for each device.

PortAudio lists devices only as it starts, and starting it again closes every stream. A fresh
process finds a microphone that was plugged back in while the others carry on, and a driver that
hangs or crashes takes nothing with it.

Given a `Request`, it writes a line of JSON, the `Answer`, and then blocks of audio.
"""

import os
import queue
import signal
import struct
import sys
from typing import Any

import msgspec
from msgspec import Struct

from talktree.clock import uptime
from talktree.core.wires import Device, find, named

# The `uptime()` of the first sample, and the bytes of interleaved float32 that follow.
BLOCK_HEADER = struct.Struct("<dI")
BLOCKS_PER_S = 10
STALLED_S = 4.0
# Through ALSA, sound servers offer this many channels or more, whatever is behind them.
_VIRTUAL_CHANNELS = 32
NO_PORTAUDIO = (
    "Wired microphones need PortAudio, which is not installed. On Debian or Ubuntu run "
    "`sudo apt install libportaudio2`, and on Fedora `sudo dnf install portaudio`. "
    "Microphones in a browser work without it."
)


class Request(Struct, frozen=True):
    """Opens at least the first `channels` of a device or, with no device, lists them."""

    device: Device | None = None
    channels: int = 0


class Answer(Struct, frozen=True):
    devices: list[Device] = []
    rate: int = 0
    channels: int = 0
    trouble: str | None = None


def main(request: Request) -> None:
    try:
        import sounddevice
    except OSError:
        return _tell(Answer(trouble=NO_PORTAUDIO))
    inputs = _inputs(sounddevice)
    devices = named([(each["name"], each["max_input_channels"]) for each in inputs])
    if request.device is None:
        return _tell(Answer(devices))
    if (index := find(request.device, devices)) is None:
        return _tell(Answer(trouble=f"{request.device.label} is not plugged in."))
    try:
        _capture(sounddevice, inputs[index], request.channels)
    except sounddevice.PortAudioError as error:
        _tell(Answer(trouble=f"{request.device.label} could not be opened: {error.args[0]}."))
    return None


def _inputs(sounddevice: Any) -> list[Any]:
    """Windows lists each device four times, and only WASAPI gives its full name and channels."""
    apis = [api["name"] for api in sounddevice.query_hostapis()]
    return [
        each
        for each in sounddevice.query_devices()
        if each["max_input_channels"]
        and ("Windows WASAPI" not in apis or apis[each["hostapi"]] == "Windows WASAPI")
    ]


def _capture(sounddevice: Any, device: Any, wanted: int) -> None:
    rate, channels = round(device["default_samplerate"]), device["max_input_channels"]
    # Asked for fewer channels than it has, a real device can refuse, or mix two speakers into one.
    is_alsa = sounddevice.query_hostapis()[device["hostapi"]]["name"] == "ALSA"
    channels = max(2, wanted) if is_alsa and channels >= _VIRTUAL_CHANNELS else channels
    blocks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def heard(data: Any, frames: int, *_: object) -> None:
        audio = bytes(data)
        blocks.put(BLOCK_HEADER.pack(uptime() - frames / rate, len(audio)) + audio)

    stream = sounddevice.RawInputStream(
        device=device["index"],
        channels=channels,
        samplerate=rate,
        dtype="float32",
        blocksize=rate // BLOCKS_PER_S,
        callback=heard,
    )
    stream.start()
    try:
        _tell(Answer(rate=rate, channels=channels))
        while True:
            _write(blocks.get(timeout=STALLED_S))
    finally:
        # Closing the stream of a device that is gone can hang.
        os._exit(0)


def _tell(answer: Answer) -> None:
    _write(msgspec.json.encode(answer) + b"\n")


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the parent ends this process itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    main(msgspec.json.decode(sys.argv[1], type=Request))
