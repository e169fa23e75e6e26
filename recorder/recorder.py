"""Microphones in, utterances out: the right speaker, once. No clock, thread or file."""

from collections.abc import Iterable, Mapping, Sequence

from talktree.models.speech.sound import FRAME_S, RATE, Floats
from talktree.recorder.arrivals import LONG_PATIENCE_S, Arrivals
from talktree.recorder.attribution import Attribution, Hearing
from talktree.recorder.group import Clip, Group
from talktree.recorder.track import Track

__all__ = ["RATE", "Clip", "Recorder"]

_DOZE_S = 0.25
"""Short blocks cost far more, so a group waits this long unless an utterance could pause."""


class Recorder:
    """Times are seconds on the session's clock. Use from one thread at a time."""

    def __init__(self) -> None:
        self._attribution = Attribution()
        self._groups: dict[str, Group] = {}
        self._seats: dict[str, tuple[Track, Group]] = {}
        self._arrivals: dict[str, Arrivals] = {}
        self._now = 0.0

    def seat(self, groups: Mapping[str, Sequence[str]]) -> None:
        """Say which tracks are in each group. A dropped track's uncut speech is discarded."""
        known = {id: track for id, (track, _) in self._seats.items()}
        seated = {}
        for name, ids in groups.items():
            tracks, group = [known.get(id) or Track(id) for id in ids], self._groups.get(name)
            seated[name] = group if group and group.tracks == tracks else Group(tracks)
        for group in seated.values():
            group.others = [other.tracks for other in seated.values() if other is not group]
        self._groups = seated
        self._seats = {t.id: (t, group) for group in seated.values() for t in group.tracks}
        self._arrivals = {id: self._arrivals.get(id) or Arrivals() for id in self._seats}
        self._attribution.forget(known.keys() - self._seats.keys())

    def hear(self, track: str, position: int, samples: Floats) -> None:
        """Queue mono samples at RATE, the first being number `position` on the session's clock.

        A jump forward is a gap. Samples heard before, and unseated tracks, are ignored.
        """
        if track in self._seats:
            self._seats[track][0].hear(position, samples)

    def advance(self, now: float) -> list[Clip]:
        """Work through the audio heard so far, and return the utterances that it completes."""
        self._now = now
        for id, (track, _) in self._seats.items():
            self._arrivals[id].note(now, track.heard)
        groups = [g for g in self._groups.values() if now >= g.dozes_until or g.could_have_news()]
        for group in groups:
            group.dozes_until = now + _DOZE_S
        return self._work(groups, closing=False)

    def flush(self) -> list[Clip]:
        """Wait for nobody, and end every open utterance. Recording may go on afterwards."""
        return self._work(list(self._groups.values()), closing=True)

    def forget(self, tracks: Iterable[str]) -> None:
        """Drop all audio of these tracks, and of any speech held back in their groups."""
        erased = set(tracks) & self._seats.keys()
        seating = {name: [t.id for t in group.tracks] for name, group in self._groups.items()}
        for id in erased:
            del self._seats[id], self._arrivals[id]
        self._attribution.forget(erased)
        self.seat(seating)

    def is_speaking(self, track: str) -> bool:
        """Whether the microphone's owner is speaking, rather than a neighbour."""
        if track not in self._seats or self._stalled(track):
            return False
        heard, group = self._seats[track]
        return group.open_span(heard) is not None

    def open_since(self, group: str) -> float | None:
        """When the earliest speech began that the group has not yet returned as a clip."""
        if (found := self._groups.get(group)) is None:
            return None
        spans = filter(None, map(found.open_span, found.tracks))
        return min((round(span.start * FRAME_S, 3) for span in spans), default=None)

    def open_clip(self, track: str) -> Clip | None:
        """The utterance that a track is in the middle of, so far."""
        if track not in self._seats:
            return None
        heard, group = self._seats[track]
        return group.open_clip(heard)

    def pausing(self) -> dict[str, float]:
        """The tracks whose utterance may be over, and when each fell silent."""
        found = {id: group.pausing_since(track) for id, (track, group) in self._seats.items()}
        return {id: since for id, since in found.items() if since is not None}

    def ending_clip(self, track: str) -> Clip | None:
        """The clip that a pausing track will most likely give, unless it speaks on."""
        if track not in self._seats:
            return None
        heard, group = self._seats[track]
        return group.ending_clip(heard)

    def _work(self, groups: list[Group], closing: bool) -> list[Clip]:
        """Go in strides, so that a backlog of any length needs no longer tapes."""
        clips: list[Clip] = []
        seats = [(track, group) for group in groups for track in group.tracks]
        while True:
            for track, group in seats:
                if track.at_gap:
                    clips += group.cut(track, closing=True)
                    track.cross_gap()
                track.describe()
            hearings = [self._hearing(track, group, closing) for track, group in seats]
            hearings = [hearing for hearing in hearings if hearing.last > hearing.track.judged]
            self._attribution.judge(hearings)
            for hearing in hearings:
                clips += self._seats[hearing.track.id][1].cut(hearing.track)
            for group in groups:
                clips += group.overhear()
            if not any(track.at_gap or (hearings and track.queued) for track, _ in seats):
                break
        for group in groups:
            ended = [t for t in group.tracks if closing or self._stalled(t.id)]
            for track in ended:
                clips += group.cut(track, closing=True)
            if ended == group.tracks:
                clips += group.overhear(closing=True, final=closing)
        return sorted(clips, key=lambda clip: clip.start)

    def _hearing(self, track: Track, group: Group, closing: bool) -> Hearing:
        """As much of a track as its rivals have caught up with, or are too late for."""
        last, rivals = track.described, group.rivals(track)
        for rival in rivals:
            if rival.described >= last:
                continue
            if rival.queued:
                last = rival.described
            elif not closing:
                overdue = self._arrivals[track.id].overdue(self._now, self._arrivals[rival.id])
                last = min(last, max(rival.described, overdue))
        return Hearing(track, rivals, last)

    def _stalled(self, track: str) -> bool:
        return self._arrivals[track].quiet_for(self._now) > LONG_PATIENCE_S
