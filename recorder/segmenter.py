"""Where utterances begin and end, given which frames hold the speaker's voice."""

from collections.abc import Sequence
from dataclasses import dataclass

from talktree.models.speech.sound import FRAME_S

PAUSE = round(0.6 / FRAME_S)
"""Frames of silence that end an utterance."""
LONG = round(9 / FRAME_S)
BREATH = round(0.3 / FRAME_S)
"""Once an utterance is LONG, a breath is enough to end it."""
LONGEST = round(14.5 / FRAME_S)
LEAD = round(0.25 / FRAME_S)
TRAIL = round(0.22 / FRAME_S)
"""Frames kept before and after the speech, for its faint first and last sounds."""
SHORTEST = 3


@dataclass(frozen=True)
class Span:
    """Speech in frames `start` up to `end`, to be recognised from frames `first` up to `last`."""

    start: int
    end: int
    first: int
    last: int

    def within(self, start: int, end: int) -> Span:
        """The part whose speech lies between these frames."""
        start, end = max(self.start, start), min(self.end, end)
        return Span(start, end, max(self.first, start - LEAD), min(self.last, end + TRAIL))


class Segmenter:
    """Cuts one speaker's frames into spans, whose padded extents never overlap."""

    def __init__(self) -> None:
        self._start = 0
        self._speech: list[bool] = []
        self._levels: list[float] = []
        self._silence = 0
        self._cut = 0

    @property
    def open(self) -> bool:
        return bool(self._speech)

    @property
    def _frames_to_cut(self) -> int:
        """How many more frames, if all are silent, would end the open span."""
        spoken = len(self._speech) - self._silence
        return (BREATH if spoken >= LONG else PAUSE) - self._silence

    @property
    def pausing(self) -> bool:
        """Whether the open span has all the frames that it will have, unless speech goes on."""
        return self.open and self._silence >= TRAIL

    @property
    def frames_to_news(self) -> int:
        """How many more frames, if all are silent, would make it pause, or else end the span."""
        return self._frames_to_cut if self.pausing else TRAIL - self._silence

    def push(self, start: int, speech: Sequence[bool], levels: Sequence[float]) -> list[Span]:
        """Take the next frames, the first being number `start`; return the spans that they end."""
        spans: list[Span] = []
        for frame, (speaking, level) in enumerate(zip(speech, levels, strict=True), start):
            if not self._speech:
                if not speaking:
                    continue
                self._start = frame
            self._speech.append(speaking)
            self._levels.append(level)
            self._silence = 0 if speaking else self._silence + 1
            if self._frames_to_cut <= 0:
                spans += self.close()
            elif len(self._speech) >= LONGEST:
                spans += self._force_cut()
        return spans

    def close(self) -> list[Span]:
        """End the open span, if there is one."""
        span = self.open_span()
        self._speech, self._levels = [], []
        if span is None:
            return []
        self._cut = span.last
        return [span]

    def open_span(self) -> Span | None:
        """The speech so far, once there is more of it than a click."""
        if sum(self._speech) < SHORTEST:
            return None
        end = self._start + len(self._speech) - self._silence
        first = max(self._start - LEAD, min(self._cut, self._start))
        return Span(self._start, end, first, end + TRAIL)

    def _force_cut(self) -> list[Span]:
        """Split unbroken speech in the quietest moment of its second half, between two words."""
        speech, levels, start = self._speech, self._levels, self._start
        loudness = [level + 20 * speaking for level, speaking in zip(levels, speech, strict=True)]
        # A shorter rest would be taken for a click, and dropped.
        places = [k for k in range(LONGEST // 2, LONGEST - 2) if not 0 < sum(speech[k:]) < SHORTEST]
        at = min(places, key=lambda k: sum(loudness[k - 2 : k + 2]))
        self._speech = speech[:at]
        self._silence = self._speech[::-1].index(True)
        cut = start + at
        spans = [Span(s.start, s.end, s.first, min(s.last, cut)) for s in self.close()]
        self._cut = min(self._cut, cut)
        return spans + self.push(cut, speech[at:], levels[at:])
