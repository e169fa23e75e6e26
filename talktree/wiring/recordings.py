"""Takes in recordings, block by block as microphones would give them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.boundaries import propose_boundaries
from talktree.core.errors import InputError
from talktree.core.formats import Format
from talktree.core.imports import ImportOptions
from talktree.core.microphone_protocol import RATE
from talktree.core.opening import Cast, find_format
from talktree.core.view.overview import SeatPulse
from talktree.recorder.files import Recording, open_recording
from talktree.recorder.recorder import Clip, Recorder
from talktree.storage.formats import load_formats
from talktree.wiring.capacity import default_whisper
from talktree.wiring.intake import Intake, reach, settings_for, start_clock
from talktree.wiring.listening import Listening, publish_pulse
from talktree.wiring.recognisers import Recogniser
from talktree.wiring.session import Session

PACED_BLOCK_S = 0.1
FAST_BLOCK_S = 2.0
# Reading further ahead of Whisper than this would only fill the disk.
MAX_WAITING_CLIPS = 64
LANGUAGE_CLIPS = 8
OPENING_S = 900


@dataclass
class Source:
    """A recording, and the person that each of its tracks is."""

    recording: Recording
    people: dict[str, str]


async def recording_intake(
    path: Path, options: ImportOptions, home: Path, recogniser: Recogniser
) -> Intake:
    if options.format and not options.motion:
        raise InputError("A debate needs its motion as well as its format.")
    recording = await asyncio.to_thread(open_recording, path)
    debate_format = find_format(load_formats(home), options.format)

    def whisper(language: str) -> str:
        groups = len(recording.groups)
        return options.models.whisper or default_whisper(home, language, groups, live=False)

    language = options.language and options.language.strip().lower()
    if not language:
        opening = await asyncio.to_thread(first_clips, recording, LANGUAGE_CLIPS)
        clips = [clip.samples for clip in opening]
        language = await recogniser.detect_language(whisper("en"), clips) if clips else "en"
    cast = Cast()
    debate = ev.Debate(motion=options.motion, format=debate_format) if options.motion else None
    source = add_recording(cast, recording, language, debate, options.table)
    models = replace(options.models, whisper=whisper(language))
    settings = replace(settings_for(path, options, language), models=models)
    return Intake("recording", settings, cast.events, partial(feed_recordings, [source]))


def add_recording(
    cast: Cast, recording: Recording, language: str, debate: ev.Debate | None, table: bool = False
) -> Source:
    source = Source(recording, {})
    for group, tracks in recording.groups.items():
        shared = table or (debate is not None and len(tracks) == 1)
        members = {track.id: cast.person(track.name, shared) for track in tracks}
        source.people |= members
        by_name = {track.name.casefold(): members[track.id] for track in tracks}
        seated = debate and replace(debate, seats=_seats(debate.format, by_name))
        cast.talk(group, language, list(members.values()), seated)
    return source


def _seats(debate_format: Format, by_name: Mapping[str, str]) -> dict[str, str]:
    """Tracks named after the format's seats, such as `PM.wav`, are seated there."""
    seats = (slot.seat for slot in debate_format.slots)
    return {seat: by_name[seat.casefold()] for seat in seats if seat.casefold() in by_name}


def first_clips(recording: Recording, count: int) -> list[Clip]:
    recorder, clips = Recorder(), []
    recorder.seat({name: [each.id for each in tracks] for name, tracks in recording.groups.items()})
    for number, blocks in enumerate(recording.blocks(FAST_BLOCK_S), 1):
        for block in blocks:
            recorder.hear(*block)
        clips += recorder.advance(number * FAST_BLOCK_S)
        if len(clips) >= count or (clips and number * FAST_BLOCK_S > OPENING_S):
            break
    return (clips + recorder.flush())[:count]


async def feed_recordings(sources: Sequence[Source], session: Session, speed: float | None) -> None:
    listening = Listening(session, await asyncio.to_thread(Recorder))
    block_s = min(PACED_BLOCK_S * max(speed, 1), FAST_BLOCK_S) if speed else FAST_BLOCK_S
    rounds = zip_longest(*(each.recording.blocks(block_s) for each in sources), fillvalue=[])
    seconds, heard = max(each.recording.seconds for each in sources), 0.0
    start_clock(session, speed)
    while (decoded := await asyncio.to_thread(next, rounds, None)) is not None:
        blocks = [
            (source.people[track], position, samples)
            for source, own in zip(sources, decoded, strict=True)
            for track, position, samples in own
        ]
        heard = max([heard, *((position + len(samples)) / RATE for _, position, samples in blocks)])
        await reach(session, heard, seconds)
        await listening.step(blocks, heard)
        people = session.state.people if speed else ()
        publish_pulse(session, {p: SeatPulse("live", 0, p in listening.speaking) for p in people})
        await session.until(lambda: speed or len(session.state.waiting) <= MAX_WAITING_CLIPS)
    await listening.step([], heard, flush=True)
    session.heard_until, session.pulse = {}, None
    await session.until(lambda: not session.state.waiting)
    _propose_speeches(session)
    session.record([ev.InputFinished()], max(heard, session.now()))


def _propose_speeches(session: Session) -> None:
    state = session.state
    for talk in state.talks.values():
        if talk.debate and any(state.people[member].shared for member in talk.members):
            boundaries = propose_boundaries(talk.lines, talk.debate.format.slots)
            session.record([ev.SpeechesPlaced(talk.id, tuple(boundaries))], at=0.0)
