"""WebVTT and SRT, with speakers in voice tags (Teams) or before a colon (Zoom)."""

import html
import re

import msgspec
import webvtt

from talktree.core.errors import InputError
from talktree.readers.rows import Row
from talktree.readers.source import lines_of, shortened
from talktree.readers.speakers import joined, split_speakers
from talktree.readers.times import Reading

_STAMP = r"(?:\d{1,6}:)?[0-5]?\d:[0-5]?\d[.,]\d{1,3}"
_TIMING = re.compile(rf"{_STAMP}\s*-->\s*{_STAMP}(?!\d)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]([^<>]*)>")
_VTT_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]*>")
# The parser turns fonts into `c` tags.
_SRT_MARKUP = re.compile(r"</?(?:[biu]|c(?:\.[^<>]*)?)>|\{\\[^{}]*\}")
# The parser would replace the character itself, which our own export can hold.
_NULL = "&#0;"


class _Label(msgspec.Struct):
    """The cue identifier of our own export. `made_up` times were not in the source."""

    group: str | None = None
    id: str | None = None
    made_up: tuple[str, ...] = ()


def is_subtitles(text: str) -> bool:
    return bool(re.match(rf"\s*(?:WEBVTT|\d+\s+{_TIMING.pattern})", text))


def read_subtitles(text: str) -> list[Row]:
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues = _cues([line.strip() for line in lines_of(text.replace("\xa0", " "))], is_vtt)
    rows = [row for number, cue in cues for row in _voices(f"line {number}", cue)]
    for row in rows:
        row.text = (_VTT_MARKUP if is_vtt else _SRT_MARKUP).sub("", row.text).strip()
    if not any(row.speaker for row in rows):
        for row, split in zip(rows, split_speakers([row.text for row in rows]), strict=True):
            row.speaker, row.text = split
    if is_vtt:
        for row in rows:
            row.text = _unescaped(row.text)
            row.speaker = row.speaker and _unescaped(row.speaker)
    return [row for row in rows if row.text]


def _cues(lines: list[str], is_vtt: bool) -> list[tuple[int, webvtt.Caption]]:
    """Each cue with its line's number. The parser alone would pass over a broken one."""
    numbers = []
    for number, line in enumerate(lines, 1):
        if _TIMING.match(line):
            numbers.append(number)
        elif re.match(r"-?\d+:\d[\d:.,\s]*-+>|[-\d:.,\s]*-->[-\d:.,\s]*$", line[:100]):
            raise InputError(f"line {number}: {shortened(line)} is not a cue's start and end.")
    if not numbers:
        if not is_vtt and any(lines):
            raise InputError("it has no subtitles: no line gives a start --> end.")
        return []
    try:
        if is_vtt:
            cues = webvtt.from_string("\n".join(lines).lstrip().replace("\0", _NULL)).captions
        else:
            numbers, cues = _srt_cues(lines, numbers)
    except webvtt.WebVTTError as error:
        raise InputError(f"a cue cannot be read ({error}).") from error
    if len(cues) != len(numbers):
        raise InputError(f"{len(numbers)} cues have times, but {len(cues)} could be read.")
    return list(zip(numbers, cues, strict=True))


def _srt_cues(lines: list[str], numbers: list[int]) -> tuple[list[int], list[webvtt.Caption]]:
    """Those of `numbers` whose cue has text, and the cues."""
    # The parser wants a numbered cue first, and escapes text as WebVTT does.
    parsed = webvtt.from_string("\n".join(["1", *lines[numbers[0] - 1 :]]), format="srt")
    for cue in parsed.captions:
        cue.lines = list(map(html.unescape, cue.lines))
    empty = {
        numbers[0] - 2 + skipped.line + at
        for skipped in parsed.parse_issues
        if skipped.message.startswith("Cue without text")
        for at in range(len(skipped.lines))
    }
    return [number for number in numbers if number not in empty], parsed.captions


def _voices(place: str, cue: webvtt.Caption) -> list[Row]:
    """A row for each voice in the cue."""
    try:
        label = msgspec.json.decode((cue.identifier or "")[:5000], type=_Label)
    except msgspec.DecodeError, RecursionError:
        label = _Label()
    start, end = (
        None if name in label.made_up else Reading("minutes", time.in_milliseconds() / 1000)
        for name, time in (("start", cue.start_time), ("end", cue.end_time))
    )
    parts = ["", *_VOICE.split(joined(cue.lines))]
    return [
        Row(
            place=place,
            text=text,
            speaker=voice.strip() or None,
            start=start,
            end=end,
            group=label.group,
            id=label.id,
        )
        for voice, text in zip(parts[::2], parts[1::2], strict=True)
        if text.strip()
    ]


def _unescaped(text: str) -> str:
    """Only whole references: "R&D" and "x&lt" are as they were said."""
    text = text.replace(_NULL, "\0")
    return re.sub(r"&#?\w{1,10};", lambda found: html.unescape(found[0]), text)
