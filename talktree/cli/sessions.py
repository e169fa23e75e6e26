"""The commands that make, show and list sessions."""

from pathlib import Path
from typing import Any

import click

from talktree.cli import options

_SPEED = click.option(
    "--speed", type=options.Number(0.1, 1000), default=1.0, help="Times real time.  [default: 1]"
)


@click.command()
@_SPEED
@options.model_options
@options.viewer_options
def demo(speed: float, port: int | None, no_browser: bool, **given: Any) -> None:
    """Play a bundled discussion and debate in your browser.

    The voices are synthetic, and are transcribed, linked and scored as they play. The first run
    downloads about 1 GB of models.
    """
    from talktree.cli import runs

    runs.run(
        runs.demo(given["broker"], options.model_choice(given), speed, runs.Page(port, no_browser))
    )


@click.command()
@options.language_option("the browser's")
@click.option("--all-rooms", is_flag=True, help="Also show the other rooms that use the broker.")
@options.model_options
@options.viewer_options
@options.network_options
def serve(language: str | None, port: int | None, no_browser: bool, **given: Any) -> None:
    """Set up and watch lessons and rounds, and reopen past ones.

    The language and models given here are what a new session starts from.
    """
    from talktree.cli import runs

    runs.run(
        runs.serve(
            given["broker"],
            given["all_rooms"],
            language,
            options.model_choice(given),
            runs.Page(port, no_browser),
            options.network_choice(given),
            given["network"],
        )
    )


@click.command()
@click.argument("source", metavar="INPUT", type=click.Path(path_type=Path))
@options.input_options
def analyze(source: Path, out: Path | None, **given: Any) -> None:
    """Transcribe, link and score INPUT as fast as it goes.

    INPUT is a file with a channel for each speaker, a folder with a file for each speaker, a folder
    of such folders, or a transcript. The result is stored as a session.
    """
    from talktree.cli import runs

    runs.run(runs.analyze(given["broker"], source, options.import_options(given), out))


@click.command()
@click.argument("source", metavar="INPUT", type=click.Path(path_type=Path))
@_SPEED
@options.viewer_options
@options.input_options
def replay(
    source: Path, speed: float, port: int | None, no_browser: bool, out: Path | None, **given: Any
) -> None:
    """Play a stored session, a recording or a transcript in the viewer.

    INPUT is an id from `talktree sessions`, or anything that `talktree analyze` takes. With --out,
    it exits at the end.
    """
    from talktree.cli import runs

    page = runs.Page(port, no_browser)
    runs.run(runs.replay(given["broker"], source, options.import_options(given), speed, page, out))


@click.command()
def sessions() -> None:
    """List the stored sessions."""
    from talktree.storage.home import home_folder
    from talktree.storage.library import Library

    summaries = Library(home_folder()).summaries()
    if not summaries:
        click.echo(f"No sessions are stored in {home_folder()}.", err=True)
    for each in summaries:
        click.echo(f"{each.id}  {each.seconds / 60:4.0f} min  {each.problem or each.title}")


@click.command()
@options.broker_option
@options.folder_options
def worker(broker: str | None, link_folder: str | None, score_folder: str | None) -> None:
    """Link and score for many rooms, as a Faust worker on Kafka."""
    from talktree.cli import runs
    from talktree.core.events import ModelChoice
    from talktree.stream.broker import Broker
    from talktree.stream.worker import work

    if broker is None:
        raise click.UsageError("Give --broker, or set TALKTREE_BROKER.")
    models = ModelChoice(link_folder=link_folder, score_folder=score_folder)
    runs.run(work(Broker.parse(broker), models, lambda: click.echo("The worker has joined.")))


COMMANDS = (demo, serve, analyze, replay, sessions, worker)
