"""This computer's wired microphones, as 16 kHz audio for each speaker."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress

import av
import msgspec
import numpy as np

from talktree.clock import steady_time, uptime
from talktree.core.errors import DeviceError
from talktree.core.microphone_protocol import RATE
from talktree.core.timeline import Samples
from talktree.core.wires import Device, Wire
from talktree.recorder import portaudio
from talktree.recorder.portaudio import BLOCK_HEADER, Answer, Request

ANSWER_S = 30.0
RETRY_S = 2.0

# A person's id, their samples, and the `steady_time()` of the first.
Hear = Callable[[str, Samples, float], None]


async def list_devices() -> list[Device]:
    """Those plugged in at this moment. Raises DeviceError if PortAudio is missing."""
    async with _portaudio(Request()) as (answer, _):
        return answer.devices


class Microphones:
    """Keeps each wired device open, and opens it again when it comes back."""

    def __init__(self, hear: Hear) -> None:
        self._hear = hear
        self._wires: Mapping[str, Wire] = {}
        self._open: dict[Device, tuple[int, asyncio.Task[None]]] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._troubles: dict[Device, str] = {}

    @property
    def troubles(self) -> dict[str, str]:
        """Why a person is not being heard, for each who is not."""
        found = ((person, self._troubles.get(wire.device)) for person, wire in self._wires.items())
        return {person: trouble for person, trouble in found if trouble}

    def use(self, wires: Mapping[str, Wire], chosen: Device | None = None) -> None:
        """Open devices carry on undisturbed. One that was given up on needs to be `chosen`."""
        self._wires = dict(wires)
        needed: dict[Device, int] = {}
        for wire in wires.values():
            needed[wire.device] = max(needed.get(wire.device, 0), wire.channel + 1)
        for device, (channels, task) in list(self._open.items()):
            if not 0 < needed.get(device, 0) <= channels or (task.done() and device == chosen):
                del self._open[device]
                self._troubles.pop(device, None)
                task.cancel()
                self._closing.add(task)
                task.add_done_callback(self._closing.discard)
        for device in needed.keys() - self._open.keys():
            keeping = self._keep_open(device, needed[device])
            self._open[device] = needed[device], asyncio.create_task(keeping)

    async def close(self) -> None:
        self.use({})
        await self._all_closed()

    async def _all_closed(self) -> None:
        if others := self._closing - {asyncio.current_task()}:
            await asyncio.wait(others)

    async def _keep_open(self, device: Device, channels: int) -> None:
        await self._all_closed()
        while True:
            try:
                await self._listen(device, channels)
            except DeviceError as error:
                self._troubles[device] = str(error)
            except EOFError, TimeoutError:
                self._troubles[device] = f"{device.label} has stopped sending sound."
            if device.twin is not None:
                self._troubles[device] += " Others have the same name, so choose it again."
                return
            await asyncio.sleep(RETRY_S)

    async def _listen(self, device: Device, channels: int) -> None:
        async with _portaudio(Request(device, channels)) as (answer, pipe):
            self._open[device] = answer.channels, self._open[device][1]
            resamplers = [av.AudioResampler("flt", "mono", RATE) for _ in range(answer.channels)]
            while True:
                async with asyncio.timeout(ANSWER_S):
                    stamp, size = BLOCK_HEADER.unpack(await pipe.readexactly(BLOCK_HEADER.size))
                    block = np.frombuffer(await pipe.readexactly(size), np.float32)
                self._troubles.pop(device, None)
                captured = steady_time() - (uptime() - stamp)
                for person, wire in self._wires.items():
                    if wire.device == device and wire.channel < answer.channels:
                        own = block[wire.channel :: answer.channels]
                        for samples in _resampled(resamplers[wire.channel], own, answer.rate):
                            self._hear(person, samples, captured)


def _resampled(resampler: av.AudioResampler, samples: Samples, rate: int) -> list[Samples]:
    frame = av.AudioFrame.from_ndarray(samples[None].copy(), format="flt", layout="mono")
    frame.sample_rate = rate
    return [each.to_ndarray()[0] for each in resampler.resample(frame)]


@asynccontextmanager
async def _portaudio(request: Request) -> AsyncIterator[tuple[Answer, asyncio.StreamReader]]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", portaudio.__name__, msgspec.json.encode(request).decode()),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdout is not None
    try:
        try:
            async with asyncio.timeout(ANSWER_S):
                answer = msgspec.json.decode(await process.stdout.readline(), type=Answer)
        except (TimeoutError, msgspec.DecodeError) as error:
            raise DeviceError("This computer's sound system did not answer.") from error
        if answer.trouble:
            raise DeviceError(answer.trouble)
        yield answer, process.stdout
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
