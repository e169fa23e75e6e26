"""How many talking groups this computer carries with each Whisper model."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from talktree.wiring.recognisers import cores

# What a slow laptop manages with `small`.
ASSUMED_GROUPS_PER_CORE = 1.5
# Live, `small` takes as long for a second of speech as this many operations in bare products.
SMALL_OPERATIONS = 75e9
# Past this rate, memory is what holds it back.
MOST_OPERATIONS_PER_S = 700e9
# A lively group speaks for this share of the time.
SPEAKING_SHARE = 0.7
# Queues grow quickly past this load, and the browser needs its share.
USABLE_SHARE = 0.6
# Voice detection, sockets and links, in cores for each group.
OTHER_WORK = 0.02


def groups_carried(speech_s_per_s: float) -> int:
    """From how fast all the recognisers together get through speech."""
    cores_per_group = SPEAKING_SHARE * cores() / speech_s_per_s + OTHER_WORK
    return int(USABLE_SHARE * cores() / cores_per_group)


def measured(home: Path) -> dict[str, int]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((home / "capacity.json").read_bytes(), type=dict[str, int])
    return {}


def save_capacity(home: Path, groups: dict[str, int]) -> None:
    (home / "capacity.json").write_text(json.dumps(measured(home) | groups), "utf-8")


def default_whisper(home: Path, language: str, groups: int, live: bool) -> str:
    """The most accurate model that keeps up with the talk.

    Outside English `base` makes twice the errors. That is worth waiting to avoid in a recording,
    and worth a quick estimate where `doctor` has not measured.
    """
    if language != "en" and not live:
        return "small"
    carried = measured(home).get("small")
    if carried is None:
        carried = int(ASSUMED_GROUPS_PER_CORE * cores())
        if language != "en" and groups > carried:
            carried = _estimated_for_small()
    return "small" if groups <= carried else "base"


def _estimated_for_small() -> int:
    from talktree.models.speech.runtime import operations_per_second

    # A core's two threads share the one unit that does these products.
    units = min(cores(), psutil.cpu_count(logical=False) or 1)
    rate = min(operations_per_second(), MOST_OPERATIONS_PER_S)
    return groups_carried(units * rate / SMALL_OPERATIONS)
