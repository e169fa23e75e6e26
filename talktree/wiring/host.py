"""All that one process does with sessions: opens them, runs them, changes and erases them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.commands import Command, Undo, check_sheet, decide
from talktree.core.erasure import ErasePerson, EraseRecent, erase
from talktree.core.errors import InputError, TalktreeError
from talktree.core.imports import ImportOptions
from talktree.core.opening import LessonPlan, Plan, planned
from talktree.readers.transcript import is_transcript
from talktree.storage.formats import load_formats
from talktree.storage.library import Library, Summary, is_expired, summary_of
from talktree.wiring.capacity import default_whisper
from talktree.wiring.engines import Engines, explain
from talktree.wiring.intake import Intake
from talktree.wiring.live import Live, follow_epoch
from talktree.wiring.open_sessions import OpenSessions
from talktree.wiring.session import Session
from talktree.wiring.transcripts import transcript_intake

if TYPE_CHECKING:
    from talktree.wiring.room import Room
    from talktree.wiring.sharing import Mirror

_NOT_OURS = "Only the room that holds this session can change it."
_NEEDS_THE_ROOM = (ev.CaptureStarted, ev.CaptureResumed, ev.CaptureEnded)


class Host:
    def __init__(
        self, home: Path, engines: Engines | None = None, models: ev.ModelChoice | None = None
    ) -> None:
        """`models` fill in whatever a new session's plan leaves open."""
        self._models = models or ev.ModelChoice()
        self.library = Library(home)
        self.engines = engines or Engines()
        self.sessions = OpenSessions(self.library)
        self.mirrors: dict[str, Mirror] = {}
        self._live = Live(self.sessions, self.engines)

    @property
    def room(self) -> Room | None:
        return self._live.room

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Host]:
        self.library.sweep(date.today())
        sweeping = asyncio.create_task(self.sessions.keep_sweeping())
        try:
            yield self
        finally:
            sweeping.cancel()
            await self.sessions.close_all()
            await self.engines.close()

    def session(self, session_id: str) -> Session | Mirror | None:
        return self.sessions.get(session_id) or self.mirrors.get(session_id)

    async def summaries(self) -> list[Summary]:
        stored = await asyncio.to_thread(self.library.summaries)
        own = {each.id for each in stored}
        mirrored = (each for each in self.mirrors.values() if each.entries and each.id not in own)
        others = (replace(summary_of(each.id, each.state), mirrored=True) for each in mirrored)
        return [*others, *stored]

    def clip(self, session_id: str, line: str) -> Path | None:
        session = self.sessions.get(session_id)
        path = session and session.clips.path(line)
        return path if path and path.is_file() else None

    async def create(self, plan: Plan) -> Session:
        """A new session, made the live one unless another is under way."""
        settings = plan.settings
        if settings.expires and not _is_future(settings.expires):
            raise InputError("The expiry must be a date after today, as YYYY-MM-DD.")
        groups = sum(each.recorded for each in plan.groups) if isinstance(plan, LessonPlan) else 1
        models = self._with_defaults(settings.models)
        home = self.library.home
        whisper = models.whisper or default_whisper(home, settings.language, groups, live=True)
        settings = replace(settings, models=replace(models, whisper=whisper))
        session = self._new("live", settings, planned(plan, load_formats(home)))
        if self._live.is_free:
            await self._live.switch_to(session)
        return session

    async def go_live(self, session_id: str) -> None:
        """Point the microphones at a session that was set up earlier, or was interrupted."""
        await self._live.switch_to(self._own(session_id))

    async def recover(self) -> None:
        """Take up the session that was live, and finish speech that was left waiting."""
        summaries = await asyncio.to_thread(self.library.summaries)
        # One that was under way comes before one that was only set up.
        for summary in sorted(summaries, key=lambda each: each.capture != "running"):
            with suppress(TalktreeError):
                if not summary.finished and summary.origin == "live" and not self.room:
                    await self.go_live(summary.id)
                elif summary.waiting:
                    (session := self._own(summary.id)).claim()
                    self._catch_up(session)

    async def prepare(self, path: Path, options: ImportOptions) -> Intake:
        """Check and size up an input. Nothing is stored yet."""
        if not await asyncio.to_thread(path.exists):
            raise InputError(f"{path} does not exist.")
        options = replace(options, models=self._with_defaults(options.models))
        if is_transcript(path):
            return await asyncio.to_thread(transcript_intake, path, options, self.library.home)
        from talktree.wiring.recordings import recording_intake

        return await recording_intake(path, options, self.library.home, self.engines.recognisers[0])

    def take_in(self, intake: Intake, speed: float | None) -> tuple[Session, asyncio.Task[None]]:
        """A new session and the task that fills it. If that fails, no session is left."""
        session = self._new(intake.origin, intake.settings, intake.opening)
        return session, self.sessions.start(session, self._fill(session, intake, speed))

    async def bring_in(self, path: Path, options: ImportOptions, done: Callable[[], None]) -> str:
        """Import in the background, and call `done` when the input is no longer needed."""
        session, filling = self.take_in(await self.prepare(path, options), None)
        # Viewers have been told of any error, so it is only collected here.
        filling.add_done_callback(lambda task: task.cancelled() or task.exception())
        filling.add_done_callback(lambda _: done())
        return session.id

    async def command(self, session_id: str, command: Command | ev.SheetMarked) -> None:
        session = self._own(session_id)
        session.claim()
        if isinstance(command, ev.SheetMarked):
            check_sheet(session.state, command)
            session.record([command])
            return
        events = decide(session.state, command, session.now(), steady_time())
        if any(isinstance(each, _NEEDS_THE_ROOM) for each in events):
            await self._live.switch_to(session)
        # A correction made afterwards holds throughout a replay.
        corrects = isinstance(command, ev.Decision | Undo)
        session.record(events, 0.0 if corrects and session.state.finished else None)
        if self.room and self.room.session is session:
            follow_epoch(session)
        if corrects:
            self._catch_up(session)

    async def erase(self, session_id: str, what: ErasePerson | EraseRecent) -> None:
        session = self._own(session_id)
        session.claim()
        state = session.state
        now = session.now()
        if state.captured:
            now = min(now, state.captured[-1][1])
        erased = erase(state, session.entries, what, now)
        session.rewrite(erased)
        if self.room and self.room.session is session:
            await self.room.forget(erased.people)
        self._catch_up(session)

    async def erase_session(self, session_id: str) -> None:
        """A session that is too damaged to open can still be erased."""
        session = await self.sessions.close(session_id)
        folder = session.folder if session else self.library.folder(session_id)
        if folder is None and session_id in self.mirrors:
            raise InputError(_NOT_OURS)
        if folder and folder.exists():
            self.library.erase(folder)

    def _new(self, origin: ev.Origin, settings: ev.Settings, opening: list[ev.Event]) -> Session:
        session = Session.create(self.library.new_folder(), origin, settings, opening)
        self.sessions.active.add(session)
        return self.sessions.add(session)

    def _own(self, session_id: str) -> Session:
        session = self.session(session_id)
        if not isinstance(session, Session):
            raise InputError(_NOT_OURS)
        return session

    def _with_defaults(self, models: ev.ModelChoice) -> ev.ModelChoice:
        chosen = {name: value for name, value in asdict(models).items() if value is not None}
        return replace(self._models, **chosen)

    def _catch_up(self, session: Session) -> None:
        if not self.sessions.is_busy(session):
            self.sessions.start(session, self.engines.process(session, patient=True))

    async def _fill(self, session: Session, intake: Intake, speed: float | None) -> None:
        try:
            await self.engines.process(session, lambda: intake.feed(session, speed))
        except BaseException as error:
            if isinstance(error, Exception):
                session.progress = replace(session.progress, trouble=explain(error))
            session.close()
            self.library.erase(session.folder)
            raise
        finally:
            session.clock = None
            session.notify()


def _is_future(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text and not is_expired(text, date.today())
    except ValueError:
        return False
