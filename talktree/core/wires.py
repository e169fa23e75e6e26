"""Wired microphones: what they are called, and how one is known again after it was unplugged."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

# ALSA and Windows put a number in the name, which can change with the socket:
# "Headset (hw:2,0)" and "Microphone (2- Headset)".
_CARD = re.compile(r" \(hw:\d+,\d+\)$|(?<=\()\d+- ")


class Device(Struct, frozen=True):
    """`alike` counts the devices of its model. `twin` numbers those with the very same name."""

    name: Annotated[str, Meta(max_length=300)]
    channels: Annotated[int, Meta(ge=1, le=1024)]
    alike: int = 1
    twin: int | None = None

    @property
    def label(self) -> str:
        return self.name if self.twin is None else f"{self.name} #{self.twin}"


class Wire(Struct, frozen=True):
    """One speaker's input. Channels count from 0."""

    device: Device
    channel: Annotated[int, Meta(ge=0)]


class Wiring(Struct, frozen=True):
    """Each wired person's input and, for those who are not being heard, the reason."""

    wires: dict[str, Wire]
    troubles: dict[str, str]


def named(inputs: Sequence[tuple[str, int]]) -> list[Device]:
    """Devices from their names and channel counts, in the same order."""
    names = Counter(name for name, _ in inputs)
    models = Counter(_model(name) for name, _ in inputs)
    seen: Counter[str] = Counter()
    devices = []
    for name, channels in inputs:
        seen[name] += 1
        twin = seen[name] if names[name] > 1 else None
        devices.append(Device(name, channels, models[_model(name)], twin))
    return devices


def together(listed: Sequence[Device], in_use: Sequence[Device]) -> list[Device]:
    """Both kinds, once each. Those in use stay as they were chosen, and count among the alike."""
    devices = {each.label: each for each in [*listed, *in_use]}.values()
    models = Counter(_model(each.name) for each in devices)
    return [
        each if each in in_use else replace(each, alike=models[_model(each.name)])
        for each in devices
    ]


def find(wanted: Device, present: Sequence[Device]) -> int | None:
    """Its index among those present, unless it is missing or might be another."""
    for index, each in enumerate(present):
        if wanted.twin is None:
            alone = wanted.alike == each.alike == 1 and _model(each.name) == _model(wanted.name)
            if alone or each.label == wanted.label:
                return index
        elif each == wanted:
            return index
    return None


def _model(name: str) -> str:
    return _CARD.sub("", name)
