"""The microphones at one table, and which stretches of their sound become utterances."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talktree.models.speech import sound
from talktree.models.speech.ownership import LAG
from talktree.models.speech.sound import FRAME, FRAME_S, Floats
from talktree.recorder.bleed import without_bleed
from talktree.recorder.elsewhere import local_part
from talktree.recorder.segmenter import Segmenter, Span
from talktree.recorder.track import STRIDE, Track

_SURE_VOICE = 0.7
_POSSIBLE_OWNER, _LIKELY_OWNER, _SURE_OWNER, _CERTAIN_OWNER = 0.12, 0.7, 0.9, 0.97
_SYLLABLE = round(0.25 / FRAME_S)
_WEAK_REACH = round(0.9 / FRAME_S)
"""How far a weak claim may stretch an utterance. Any further, and it is the teacher talking on."""
_PROOF = round(8 / FRAME_S)
"""Frames of owned speech which show that people have microphones of their own."""
_TRIAL = round(25 / FRAME_S)
"""Frames of nobody's speech which, without that, show that the microphones are shared."""


@dataclass(frozen=True, eq=False)
class Clip:
    """One utterance. Times are seconds on the session's clock; `offset` is that of samples[0]."""

    track: str
    start: float
    end: float
    samples: Floats
    offset: float


class Group:
    """Speech that no microphone can claim is normally the teacher's, and is left out.

    But microphones side by side on a table, or the two of a stereo recorder, can claim nothing. So
    until a group has shown which kind it is, unclaimed speech is held back. If nearly all speech is
    unclaimed, the microphones are `shared`, and each utterance goes once to the nearest of them.
    """

    def __init__(self, tracks: Sequence[Track]) -> None:
        self.tracks = list(tracks)
        self.others: list[list[Track]] = []
        self.dozes_until = -math.inf
        self._anyone = Segmenter()
        self._followed = max((track.described for track in tracks), default=0)
        self._claimed = self._unclaimed = 0
        self._held: deque[Clip] = deque(maxlen=40)
        self._shared = False
        self._proven = len(tracks) < 2

    def rivals(self, track: Track) -> list[Track]:
        return [other for other in self.tracks if other is not track]

    def could_have_news(self) -> bool:
        """Whether enough audio has come in for an open utterance to have paused or ended."""
        return any(
            segmenter.open
            and track.heard // FRAME - LAG - track.segmented >= segmenter.frames_to_news
            for track in self.tracks
            for segmenter in [self._anyone if self._shared else track.segmenter]
        )

    def cut(self, track: Track, *, closing: bool = False) -> list[Clip]:
        """The utterances that a track's newly judged frames end; if `closing`, the open one."""
        first, last = track.segmented, track.judged - (0 if closing else LAG)
        spans = []
        if last > first:
            track.segmented = last
            if track.segmenter.open or track.voice.end > first:
                speech = track.voiced(first, last) & self._owned(track, first, last)
                spans += track.segmenter.push(first, speech.tolist(), _levels(track, first, last))
        if closing:
            spans += track.segmenter.close()
        if self._shared:
            return []
        kept = [self._utterance(track, span) for span in spans]
        return [self._clip(track, span) for span in kept if span]

    def overhear(self, *, closing: bool = False, final: bool = False) -> list[Clip]:
        """Follow anyone's speech, after `cut`. With `final`, settle what is held back."""
        if self._proven:
            return []
        scout = max(self.tracks, key=lambda track: track.segmented)
        first, last = self._followed, scout.segmented
        spans = []
        if last - first > STRIDE + LAG:
            spans, first = self._anyone.close(), last - STRIDE - LAG
        if last > first:
            self._followed = last
            if self._anyone.open or scout.voice.end > first:
                speech = scout.voiced(first, last).tolist()
                spans += self._anyone.push(first, speech, _levels(scout, first, last))
        if closing:
            spans += self._anyone.close()
        clips = [clip for span in spans for clip in self._weigh(span)]

        mostly_unclaimed = self._unclaimed > 2.5 * self._claimed
        self._shared = mostly_unclaimed and self._unclaimed > _TRIAL
        self._proven = self._claimed > _PROOF and self._claimed > 2 * self._unclaimed
        if mostly_unclaimed and (self._shared or final):
            clips, self._held = [*self._held, *clips], deque(maxlen=self._held.maxlen)
        if self._proven:
            self._held.clear()
        return clips

    def open_span(self, track: Track) -> Span | None:
        if self._shared:
            span = self._anyone.open_span()
            return span if span and self._nearest(span) is track else None
        return track.segmenter.open_span()

    def open_clip(self, track: Track) -> Clip | None:
        span = self.open_span(track)
        return self._clip(track, span) if span and _has_voice(track, span) else None

    def pausing_since(self, track: Track) -> float | None:
        span = track.segmenter.open_span() if track.segmenter.pausing else None
        return span.end * FRAME_S if span and not self._shared else None

    def ending_clip(self, track: Track) -> Clip | None:
        """What `cut` will most likely give, if the track's pause goes on."""
        span = track.segmenter.open_span()
        span = span and self._utterance(track, span)
        return self._clip(track, span) if span else None

    def _owned(self, track: Track, first: int, last: int) -> NDArray[np.bool_]:
        """A weak claim that nobody contests is enough here. `_utterance` judges the whole."""
        own = track.own(first, last)
        weak = (own > _POSSIBLE_OWNER) & (own <= 0.5)
        if weak.any():
            for rival in self.rivals(track):
                weak &= own > 4 * rival.own(first, last)
        return (own > 0.5) | weak

    def _utterance(self, track: Track, span: Span) -> Span | None:
        """The part of a span that is its owner's speech, judged by its surer half."""
        claimed = span.start + np.flatnonzero(track.own(span.start, span.end) > 0.5)
        if not len(claimed):
            return None
        span = span.within(int(claimed[0]) - _WEAK_REACH, int(claimed[-1]) + _WEAK_REACH)
        own = np.sort(track.own(span.start, span.end)[track.voiced(span.start, span.end)])
        certainty = own[len(own) // 2 :].mean() if len(own) else 0
        needed = _LIKELY_OWNER if len(own) > _SYLLABLE else _SURE_OWNER
        if certainty < needed or not _has_voice(track, span):
            return None
        certain = len(self.tracks) > 1 and float(certainty) > _CERTAIN_OWNER
        return local_part(track, span, self.others, certain=certain)

    def _weigh(self, span: Span) -> list[Clip]:
        """Count a stretch of speech as claimed or not. Returns it if the microphones are shared."""
        track = self._nearest(span)
        if not _has_voice(track, span):
            return []
        voiced = track.voiced(span.start, span.end)
        owned = sum(other.own(span.start, span.end) > _SURE_OWNER for other in self.tracks) > 0
        claimed, unclaimed = int((voiced & owned).sum()), int((voiced & ~owned).sum())
        self._claimed += claimed
        if unclaimed > claimed and not local_part(track, span, self.others):
            return []
        self._unclaimed += unclaimed
        if self._shared:
            return [self._clip(track, span, clean=False)]
        if claimed < 0.2 * unclaimed:
            self._held.append(self._clip(track, span, clean=False))
        return []

    def _nearest(self, span: Span) -> Track:
        return max(self.tracks, key=lambda track: track.own(span.start, span.end).sum())

    def _clip(self, track: Track, span: Span, *, clean: bool = True) -> Clip:
        samples = without_bleed(track, self.rivals(track) if clean else (), span.first, span.last)
        start, end, offset = (round(k * FRAME_S, 3) for k in (span.start, span.end, span.first))
        return Clip(track.id, start, end, samples, offset)


def _levels(track: Track, first: int, last: int) -> list[float]:
    levels: list[float] = sound.level_db(track.sound.read(first, last)).tolist()
    return levels


def _has_voice(track: Track, span: Span) -> bool:
    """Whether the detector was ever sure. A crowd's murmur keeps it wavering."""
    sure = int((track.voice.read(span.start, span.last) > _SURE_VOICE).sum())
    return sure >= max(2, 0.1 * (span.end - span.start))
