"""Takes in a transcript."""

from collections import deque
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path

from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.imports import ImportOptions
from talktree.core.transcribed import language_of, transcribed
from talktree.readers.transcript import read_transcript
from talktree.storage.formats import load_formats
from talktree.wiring.intake import Intake, reach, settings_for, start_clock
from talktree.wiring.session import Session

LINES_AT_ONCE = 256


def transcript_intake(path: Path, options: ImportOptions, home: Path) -> Intake:
    transcripts = [
        replace(
            each,
            language=options.language or each.language,
            motion=options.motion or each.motion,
            format=options.format or each.format,
        )
        for each in read_transcript(path, options.columns)
    ]
    opening, lines = transcribed(transcripts, load_formats(home))
    language = language_of(transcripts[0]) if transcripts else "en"
    settings = replace(settings_for(path, options, language), keep_audio=False)
    return Intake("transcript", settings, opening, partial(_feed, _when_due(lines)))


def _when_due(lines: list[ev.LineRead]) -> list[tuple[float, ev.LineRead]]:
    """Each line is due once it, and all that began before it in its talk, have ended."""
    timed = []
    for _, in_talk in groupby(lines, attrgetter("talk")):
        due = 0.0
        for line in sorted(in_talk, key=attrgetter("start")):
            due = max(due, line.end)
            timed.append((due, line))
    return sorted(timed, key=itemgetter(0))


async def _feed(
    timed: list[tuple[float, ev.LineRead]], session: Session, speed: float | None
) -> None:
    start_clock(session, speed)
    starts: dict[str, deque[float]] = {talk: deque() for talk in session.state.talks}
    for _, line in timed:
        starts[line.talk].append(line.start)
    seconds, size = timed[-1][0] if timed else 0.0, 1 if speed else LINES_AT_ONCE
    for first in range(0, len(timed), size):
        due = timed[first : first + size]
        await reach(session, due[-1][0], seconds)
        for _, line in due:
            starts[line.talk].popleft()
        session.heard_until = {talk: queue[0] for talk, queue in starts.items() if queue}
        session.record_due(due)
    session.record([ev.InputFinished()])
