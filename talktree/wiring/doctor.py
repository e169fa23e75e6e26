"""Checks that this computer is ready, fetches the models, and measures what it carries."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from talktree.core.errors import TalktreeError
from talktree.models import card
from talktree.recorder.files import open_recording
from talktree.recorder.microphones import list_devices
from talktree.storage.library import Library
from talktree.stream.answerer import Answerer
from talktree.stream.messages import Kind
from talktree.wiring.capacity import groups_carried, save_capacity
from talktree.wiring.demo import DEMO
from talktree.wiring.recognisers import Recogniser, load_all, recognisers
from talktree.wiring.recordings import first_clips

# A lesson of twelve groups that keeps its audio takes about this much.
ENOUGH_DISK_BYTES = 10**9
MEASURED_CLIPS = 16
# Live, few clips are ever ready together.
CLIPS_AT_ONCE = 2


class Finding(NamedTuple):
    """One that is not `needed` leaves the rest of talktree working."""

    subject: str
    text: str
    ok: bool
    needed: bool = True


async def examine(
    home: Path, whispers: Sequence[str], languages: Sequence[str]
) -> AsyncIterator[Finding]:
    checks: dict[str, Callable[[], Awaitable[str]]] = {
        "Storage": partial(_storage, home),
        "Wired microphones": _microphones,
        "Graphics card": _card,
        "Link model": partial(_model, "link", languages[0]),
        **{f"Score model ({each})": partial(_model, "score", each) for each in languages},
        **{f"Whisper {each}": partial(_whisper, home, each) for each in whispers},
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, await check(), ok=True)
        except TalktreeError as error:
            yield Finding(subject, str(error), ok=False, needed=check not in (_microphones, _card))


async def _storage(home: Path) -> str:
    Library(home).new_upload()[1]()
    free = shutil.disk_usage(home).free
    if free < ENOUGH_DISK_BYTES:
        raise TalktreeError(f"Only {free / 1e6:.0f} MB are free in {home}. Make room for 1 GB.")
    return f"{home}, with {free / 1e9:.0f} GB free"


async def _microphones() -> str:
    return "; ".join(device.label for device in await list_devices()) or "none is plugged in"


async def _card() -> str:
    if card.is_present() and not card.is_ready():
        raise TalktreeError(
            "Recognition will not use it without NVIDIA's cuBLAS 12. To add that, run "
            'pip install ".[cuda]" in talktree\'s folder and environment.'
        )
    return "ready" if card.is_ready() else "none with CUDA, so the processor is used"


async def _model(kind: Kind, language: str) -> str:
    with closing(Answerer()) as answerer:
        return f"ready ({await answerer.load(kind, language)})"


async def _whisper(home: Path, whisper: str) -> str:
    clips = first_clips(open_recording(DEMO / "discussion"), MEASURED_CLIPS)

    async def hear_all(recogniser: Recogniser) -> None:
        for first in range(0, len(clips), CLIPS_AT_ONCE):
            batch = [clip.samples for clip in clips[first : first + CLIPS_AT_ONCE]]
            await recogniser.transcribe(whisper, batch, "en", ())

    pool = recognisers()
    try:
        await load_all(pool, whisper, "en")
        began = time.perf_counter()
        await asyncio.gather(*map(hear_all, pool))
        took = time.perf_counter() - began
    finally:
        for recogniser in pool:
            recogniser.close()
    groups = groups_carried(len(pool) * sum(clip.end - clip.start for clip in clips) / took)
    save_capacity(home, {whisper: groups})
    return f"carries about {groups} talking groups on this computer"
