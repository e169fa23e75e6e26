"""What the session commands do, once their arguments are read."""

import asyncio
import signal
import sys
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from talktree.cli.export import check_not_a_log, write_whole
from talktree.core.errors import InputError
from talktree.core.events import JobFailed, ModelChoice
from talktree.core.imports import ImportOptions
from talktree.core.view.transcripts import transcripts
from talktree.exports.jsonl import encode_jsonl
from talktree.storage.home import home_folder
from talktree.storage.library import Library, stored_session
from talktree.wiring.host import Host
from talktree.wiring.hosting import hosting
from talktree.wiring.session import Session

if TYPE_CHECKING:
    from talktree.web.network import Network, NetworkOptions

PROGRESS_EVERY_S = 0.25
_OTHER_EXPORTS = (".html", ".xlsx", ".csv", ".vtt", ".graphml", ".svg")


@dataclass
class Page:
    port: int | None
    no_browser: bool

    @asynccontextmanager
    async def served(
        self, host: Host, network: Network | None = None
    ) -> AsyncIterator[Callable[[str], Awaitable[None]]]:
        """Gives a function that opens the viewer at a route."""
        from talktree.web.server import serve

        async with serve(host, self.port, network) as address:

            async def show(route: str) -> None:
                click.echo(f"talktree is at {address}/{route}  (Ctrl-C to quit)")
                if not self.no_browser:
                    await asyncio.to_thread(webbrowser.open, f"{address}/{route}")

            yield show


def run(command: Coroutine[None, None, None]) -> None:
    """Ctrl-C and a request to terminate both let the command close its sessions first."""

    async def interruptible() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(command)
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        await task

    try:
        asyncio.run(interruptible())
    except KeyboardInterrupt, asyncio.CancelledError:
        sys.exit(130)


async def demo(broker: str | None, models: ModelChoice, speed: float, page: Page) -> None:
    from talktree.wiring.demo import demo_intake

    async with hosting(home_folder(), broker) as host, page.served(host) as show:
        session, filling = host.take_in(demo_intake(models), speed)
        await show(_route(session))
        await filling
        click.echo("The demo has finished. The viewer stays open.")
        await asyncio.Future()


async def serve(
    broker: str | None,
    all_rooms: bool,
    language: str | None,
    models: ModelChoice,
    page: Page,
    reach: NetworkOptions,
    open_network: bool,
) -> None:
    from talktree.web.network import Network

    with Library(home_folder()).serving():
        async with (
            hosting(home_folder(), broker, models, all_rooms) as host,
            page.served(host, network := Network(host, reach)) as show,
        ):
            await show(f"?language={quote(language)}" if language else "")
            await host.recover()
            if opening := await (network.open() if open_network else network.resume()):
                places = " or ".join(f"{origin}/join" for origin in opening.origins())
                click.echo(f"Open to the network at {places or 'no address yet'}")
            await asyncio.Future()


async def analyze(
    broker: str | None, source: Path, options: ImportOptions, out: Path | None
) -> None:
    _check_out(source, out)
    async with hosting(home_folder(), broker) as host:
        if _stored(host, source):
            raise InputError(f"{source} is a stored session. Use `talktree replay` or `export`.")
        session, filling = host.take_in(await host.prepare(source, options), None)
        await _with_progress(session, filling)
        _finish(session, out, paced=False)
        if out is None:
            click.echo(
                f"See it with `talktree serve`, or `talktree export {session.id}`.", err=True
            )


async def replay(
    broker: str | None,
    source: Path,
    options: ImportOptions,
    speed: float,
    page: Page,
    out: Path | None,
) -> None:
    _check_out(source, out)
    async with hosting(home_folder(), broker) as host, page.served(host) as show:
        if folder := _stored(host, source):
            session = host.sessions.at(folder)
            await show(f"{_route(session)}?play={speed:g}")
            await asyncio.sleep(session.state.seconds / speed)
        else:
            session, filling = host.take_in(await host.prepare(source, options), speed)
            await show(_route(session))
            await filling
        _finish(session, out, paced=True)
        if out is None:
            await asyncio.Future()


def _route(session: Session) -> str:
    return f"#/session/{quote(session.id)}"


def _stored(host: Host, source: Path) -> Path | None:
    return stored_session(source) if source.exists() else host.library.folder(str(source))


def _check_out(source: Path, out: Path | None) -> None:
    """Before the work, so that an hour of it is not lost to a typing slip."""
    if out is None:
        return
    check_not_a_log(out)
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent} to write {out.name} in.")
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is the input. Choose another file to write.")
    if out.suffix.lower() in _OTHER_EXPORTS:
        raise InputError(
            f"--out writes JSON Lines, so its name should end in .jsonl. For {out.name}, run "
            "`talktree export` on the session afterwards."
        )


async def _with_progress(session: Session, filling: asyncio.Task[None]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    # A model that is being fetched draws its own progress.
    while session.progress.stage != "working" and not filling.done():
        await asyncio.wait([filling], timeout=PROGRESS_EVERY_S)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Analysing", total=1)
        while not filling.done():
            progress.update(bar, completed=_share_done(session))
            await asyncio.wait([filling], timeout=PROGRESS_EVERY_S)
    await filling


def _share_done(session: Session) -> float:
    state = session.state
    behind = len(state.waiting) + sum(
        len(t.unchecked) for t in state.talks.values() if not t.debate
    )
    return (session.progress.done or 0) * max(0, 1 - behind / (len(state.lines) + 1))


def _finish(session: Session, out: Path | None, paced: bool) -> None:
    state = session.state
    if not state.lines:
        click.echo("No speech was found.", err=True)
    if failures := sum(gap.reason == "failed" for gap in state.gaps) + sum(
        isinstance(answer.event, JobFailed) for answer in state.answers.values()
    ):
        click.echo(f"The models failed on {failures} of the lines or speeches.", err=True)
    stored = "1 utterance is" if len(state.lines) == 1 else f"{len(state.lines):,} utterances are"
    click.echo(f"{stored} stored as session {session.id}.", err=True)
    if out:
        write_whole(out, encode_jsonl(transcripts(session.board(), paced)))
