"""The user's sessions, a folder each."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.errors import InputError, StorageError
from talktree.core.state import Capture, State, fold
from talktree.storage.disk import explained
from talktree.storage.log import LOG_NAME, SessionInUseError, claim, connect, decode_event

_SESSION_ID = re.compile(r"\w[\w.-]{0,99}")
_OUTLINE = """
    SELECT seq, at, event FROM events WHERE kind IN (
        'SessionOpened', 'SettingsChanged', 'TalkOpened', 'InputFinished',
        'CaptureStarted', 'CapturePaused', 'CaptureResumed', 'CaptureEnded'
    ) ORDER BY seq
"""
_CLIP_EVENTS = ("SpeechCut", "Transcribed")


class Summary(Struct, frozen=True, kw_only=True):
    """A session without its words. `waiting` counts clips; `problem` is why it is unreadable."""

    id: str
    title: str = ""
    created: str = ""
    origin: ev.Origin = "live"
    debate: bool = False
    talks: int = 0
    seconds: float = 0.0
    capture: Capture = "ended"
    finished: bool = True
    waiting: int = 0
    expires: str | None = None
    problem: str | None = None
    mirrored: bool = False


class Library:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._folder = home / "sessions"
        self._uploads = home / "uploads"

    def new_folder(self) -> Path:
        folder = self._folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        with explained(folder):
            folder.mkdir(mode=0o700, parents=True)
        return folder

    def new_upload(self) -> tuple[Path, Callable[[], None]]:
        """A folder for files that are being brought in, and the function that discards it."""
        holder = self._uploads / secrets.token_hex(8)
        with explained(holder):
            holder.mkdir(mode=0o700, parents=True)
            (holder / "Recording").mkdir()
        lock = claim(holder)

        def discard() -> None:
            lock.release()
            shutil.rmtree(holder, ignore_errors=True)

        return holder / "Recording", discard

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Only one server may take up a home's live session."""
        with explained(self.home):
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = claim(self.home)
        except SessionInUseError:
            raise StorageError(
                f"Another `talktree serve` is using {self.home}. Use its page, or quit it first."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def folder(self, session: str) -> Path | None:
        folder = self._folder / session
        return folder if _SESSION_ID.fullmatch(session) and stored_session(folder) else None

    def find(self, id_or_path: str | Path) -> Path:
        """The folder of a session given by its id, its folder or its log file."""
        found = stored_session(Path(id_or_path)) or self.folder(str(id_or_path))
        if found is None:
            raise InputError(f"There is no session {id_or_path}. `talktree sessions` lists them.")
        return found

    def summaries(self) -> list[Summary]:
        """Newest first."""
        logs = sorted(self._folder.glob(f"*/{LOG_NAME}"), reverse=True)
        return [_summary(log.parent) for log in logs]

    def erase(self, folder: Path) -> None:
        claim(folder).release()
        with explained(folder):
            # The log goes last, so that an erasure cut short can be seen and repeated.
            if (folder / "audio").exists():
                shutil.rmtree(folder / "audio")
            if folder.parent == self._folder:
                shutil.rmtree(folder)
            else:
                # The user's own folder may hold other things.
                for path in [*folder.glob(f"{LOG_NAME}*"), folder / "writer.lock"]:
                    path.unlink(missing_ok=True)

    def sweep(self, today: date) -> None:
        """Erase sessions that have expired, and imports that a killed process left half made."""
        for each in self.summaries():
            if _is_spent(each, today):
                # One that is open elsewhere is that process's to erase.
                with suppress(StorageError):
                    claim(folder := self._folder / each.id).release()
                    # Its writer may have finished it and gone since it was listed.
                    if _is_spent(_summary(folder), today):
                        self.erase(folder)
        for holder in self._uploads.glob("*"):
            with suppress(StorageError):
                claim(holder).release()
                shutil.rmtree(holder, ignore_errors=True)


def _is_spent(session: Summary, today: date) -> bool:
    return is_expired(session.expires, today) or (session.origin != "live" and not session.finished)


def is_expired(expires: str | None, today: date) -> bool:
    return expires is not None and expires <= today.isoformat()


def stored_session(path: Path) -> Path | None:
    """The session's folder, if `path` is one or is its log."""
    folder = path.parent if path.name == LOG_NAME else path
    return folder if (folder / LOG_NAME).is_file() else None


def _summary(folder: Path) -> Summary:
    try:
        with explained(folder), closing(connect(folder)) as db:
            rows = db.execute(_OUTLINE)
            state = fold(ev.Entry(seq, at, decode_event(event)) for seq, at, event in rows)
            count = "SELECT count(*) FROM events WHERE kind = ?"
            cut, transcribed = (db.execute(count, [kind]).fetchone()[0] for kind in _CLIP_EVENTS)
    except StorageError as error:
        return Summary(id=folder.name, problem=str(error))
    return replace(summary_of(folder.name, state), waiting=cut - transcribed)


def summary_of(session: str, state: State) -> Summary:
    return Summary(
        id=session,
        title=state.settings.title,
        created=state.created,
        origin=state.origin,
        debate=bool(state.talks) and all(talk.debate for talk in state.talks.values()),
        talks=len(state.talks),
        seconds=state.seconds,
        capture=state.capture,
        finished=state.finished,
        expires=state.settings.expires,
    )
