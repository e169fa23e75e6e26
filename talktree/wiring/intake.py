"""An input that a user brings, as a new session and the feed that fills it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.imports import ImportOptions
from talktree.wiring.session import Session


@dataclass
class Intake:
    """`feed` takes the new session and a speed, which is None for as fast as it goes."""

    origin: ev.Origin
    settings: ev.Settings
    opening: list[ev.Event]
    feed: Callable[[Session, float | None], Awaitable[None]]


def settings_for(path: Path, options: ImportOptions, language: str) -> ev.Settings:
    return ev.Settings(
        title=(options.title or options.motion or path.resolve().name)[:200],
        language=language,
        question=options.question,
        words=options.words[:200],
        keep_audio=options.keep_audio,
        models=options.models,
    )


def start_clock(session: Session, speed: float | None) -> None:
    if speed:
        began = steady_time()
        session.clock, session.speed = lambda: (steady_time() - began) * speed, speed


async def reach(session: Session, time: float, of: float) -> None:
    """Wait until a paced session's clock reads `time`, and report the progress."""
    await asyncio.sleep(max(0.0, time - session.clock()) / session.speed if session.clock else 0)
    session.progress = replace(session.progress, done=round(min(1.0, time / max(of, 1e-9)), 3))
