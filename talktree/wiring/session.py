"""A session on this computer's disk. Every event is stored before anyone can see it."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from talktree.core import events as ev
from talktree.core.erasure import Erased
from talktree.storage.clips import Clips
from talktree.storage.log import Log, read_entries
from talktree.wiring.watched import Watched

# It gives the model's name and the one text, or None if it failed.
Reading = asyncio.Task[tuple[str, list[str]] | None]


class Session(Watched):
    """`heard_until` gives, for each talk still being heard, when speech may be missing from.

    `read_ahead` holds the waiting lines whose recognition began before they were cut.
    """

    def __init__(self, folder: Path, log: Log | None = None) -> None:
        super().__init__(folder.name, read_entries(folder))
        self.folder, self.clips = folder, Clips(folder)
        self.heard_until: dict[str, float] = {}
        self.read_ahead: dict[str, Reading] = {}
        self._log = log

    @classmethod
    def create(
        cls, folder: Path, origin: ev.Origin, settings: ev.Settings, opening: Sequence[ev.Event]
    ) -> Session:
        session = cls(folder, Log(folder, create=True))
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        session.record([ev.SessionOpened(created, origin, settings), ev.PhaseStarted(""), *opening])
        return session

    @property
    def next_seq(self) -> int:
        return self.entries[-1].seq + 1 if self.entries else 1

    def claim(self) -> Log:
        """Become the session's one writer. Until then, another process may write it."""
        if self._log is None:
            self._log = Log(self.folder)
            if (entries := read_entries(self.folder)) != self.entries:
                self._load(entries)
            self._delete_spent_clips()
        return self._log

    def _delete_spent_clips(self) -> None:
        """A killed process can leave clips that were already transcribed, or never logged."""
        state = self.state
        kept = state.originals.keys() if state.settings.keep_audio else set()
        self.clips.delete(self.clips.lines() - state.waiting.keys() - kept)

    def record(self, events: Iterable[ev.Event], at: float | None = None) -> None:
        at = self.now() if at is None else at
        self._append((at, event) for event in events)

    def record_due(self, events: Iterable[tuple[float, ev.Event]]) -> None:
        """Events that a replay shows from when they were due, unless the clock says otherwise."""
        now = self.clock() if self.clock else 0.0
        self._append((max(due, now), event) for due, event in events)

    def rewrite(self, erased: Erased) -> None:
        log = self.claim()
        self.clips.delete(erased.clips)
        try:
            log.rewrite(erased.entries)
        finally:
            self._load(read_entries(self.folder))
            self.notify()

    def close(self) -> None:
        if self._log:
            self._log.close()
        super().close()

    def _append(self, timed: Iterable[tuple[float, ev.Event]]) -> None:
        log = self.claim()
        entries = [ev.Entry(seq, at, event) for seq, (at, event) in enumerate(timed, self.next_seq)]
        if entries:
            log.append(entries)
            self._extend(entries)
