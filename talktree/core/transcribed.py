"""The events of a session that begins as a transcript."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.errors import InputError
from talktree.core.exchange import Id, Side, Speech, Transcript, Utterance
from talktree.core.formats import MAX_SPEECHES, Format, Slot
from talktree.core.opening import Cast, find_format
from talktree.core.passages import split_passages

# Paces a transcript that has no times.
CHARACTERS_PER_S = 14.0


def language_of(transcript: Transcript) -> str:
    """A bare code, such as "ja" for "ja-JP"."""
    if code := (transcript.language or "").strip().lower().replace("_", "-").partition("-")[0]:
        return code
    opening = "".join(each.text for each in _said(transcript)[:50])
    return "ja" if any("ぁ" <= letter <= "ヶ" for letter in opening) else "en"


def _said(transcript: Transcript) -> Sequence[Utterance | Speech]:
    return transcript.speeches or transcript.utterances or ()


def transcribed(
    transcripts: Sequence[Transcript], formats: Mapping[str, Format]
) -> tuple[list[ev.Event], list[ev.LineRead]]:
    """The opening events and then the lines. An input's own parents and scores are left behind."""
    cast = Cast()
    lines: list[ev.LineRead] = []
    for number, transcript in enumerate(transcripts, 1):
        name = f"group-{number}" if transcript.id is None else transcript.id
        voices = dict.fromkeys(each.speaker for each in _said(transcript))
        people = {v: cast.person("" if v is None else v, shared=v is None) for v in voices}
        debate = _debate(transcript, formats, name)
        talk = cast.talk(name, language_of(transcript), list(people.values()), debate)
        if transcript.speeches:
            read, boundaries = _read_speeches(transcript.speeches, talk, people)
            cast.events.append(ev.SpeechesPlaced(talk, boundaries))
        else:
            read = list(_read_utterances(transcript.utterances or (), talk, people))
        lines += read
    return cast.events, lines


def _debate(transcript: Transcript, formats: Mapping[str, Format], name: Id) -> ev.Debate | None:
    if not transcript.speeches and not transcript.motion:
        return None
    if not transcript.motion:
        raise InputError(f"{name}: a debate needs its motion.")
    debate_format = find_format(formats, transcript.format or None)
    if transcript.speeches:
        debate_format = replace(
            debate_format, slots=_slots(transcript.speeches, debate_format, name)
        )
    return ev.Debate(motion=transcript.motion, format=debate_format)


def slot_of(speech: Speech, debate_format: Format) -> Slot | None:
    """The slot whose role or title the speech gives as its role."""
    by_role = {
        key.casefold(): slot
        for slot in debate_format.slots
        for key in (slot.role, slot.title)
        if key
    }
    return by_role.get((speech.role or "").strip().casefold())


def _slots(speeches: Sequence[Speech], debate_format: Format, name: Id) -> tuple[Slot, ...]:
    """The format's slots, matched by role or else by order. A speech's own side stands."""
    limit = len(debate_format.slots) or MAX_SPEECHES
    matched = [slot_of(speech, debate_format) for speech in speeches]
    if len(speeches) > (MAX_SPEECHES if all(matched) else limit):
        raise InputError(
            f"{name}: {len(speeches)} speeches, where {debate_format.name} has {limit}."
        )
    if not debate_format.slots and not any(speech.side for speech in speeches):
        raise InputError(f'{name}: give each speech its side ("gov" or "opp"), or name a format.')
    slots = []
    for index, speech in enumerate(speeches):
        role = (speech.role or str(index + 1))[:80]
        slot = matched[index] or (
            debate_format.slots[index] if debate_format.slots else Slot(role=role)
        )
        side: Side | None = speech.side or slot.side
        if side != slot.side:
            slot = replace(slot, side=side, presents=None, cells=None)
        slots.append(replace(slot, role=role) if speech.role else slot)
    return tuple(slots)


def _spoken_s(text: str) -> float:
    return 1 + len(text) / CHARACTERS_PER_S


def _read_utterances(
    utterances: Sequence[Utterance], talk: str, people: Mapping[Id | None, str]
) -> Iterator[ev.LineRead]:
    timed = any(each.start is not None for each in utterances)
    start = end = 0.0
    for number, each in enumerate(utterances, 1):
        # Among timed lines, one without a time keeps its place by sharing the last one's.
        start = each.start if each.start is not None else start if timed else end
        end = each.end if each.end is not None else start + _spoken_s(each.text)
        yield ev.LineRead(
            f"{talk}u{number}",
            talk,
            people[each.speaker],
            each.text,
            start,
            max(start, end),
            start_given=each.start is not None,
            end_given=each.end is not None,
            given=each.id,
        )


def _read_speeches(
    speeches: Sequence[Speech], talk: str, people: Mapping[Id | None, str]
) -> tuple[list[ev.LineRead], tuple[ev.Boundary, ...]]:
    lines: list[ev.LineRead] = []
    boundaries = []
    now = 0.0
    for speech in speeches:
        speaker = people[speech.speaker]
        boundaries.append(ev.Boundary(now, speaker))
        for text in filter(str.strip, split_passages(speech.text)):
            start, now = now, now + _spoken_s(text)
            line = f"{talk}u{len(lines) + 1}"
            lines.append(ev.LineRead(line, talk, speaker, text, start, now, False, False))
        now += 1
    return lines, tuple(boundaries)
