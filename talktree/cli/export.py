"""The command that takes a session away."""

import gzip
import os
import secrets
from datetime import date
from pathlib import Path

import click

from talktree.core.errors import InputError, StorageError

# Those of exports.formats, which --help should not have to import.
FORMATS = ("html", "xlsx", "csv", "jsonl", "vtt", "graphml", "svg", "training")
STANDARD_OUTPUT = Path("-")


@click.command()
@click.argument("session")
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: from the suffix of --out, or else html]",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write, or - for standard output.  [default: SESSION and a suffix]",
)
@click.option("--pseudonyms", is_flag=True, help="Replace names, inside speech too.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(session: str, kind: str | None, out: Path | None, pseudonyms: bool, force: bool) -> None:
    """Write a session as a report, table, subtitles or graph.

    SESSION is an id from `talktree sessions`, or a session's folder.
    """
    from talktree.core.state import fold
    from talktree.core.view.board import Board
    from talktree.exports.formats import EXPORTS
    from talktree.storage.home import home_folder
    from talktree.storage.library import Library
    from talktree.storage.log import read_entries

    library = Library(home_folder())
    library.sweep(date.today())
    folder = library.find(session)
    chosen = EXPORTS[kind or _format_of(out)]
    out = out or Path(folder.resolve().name + chosen.suffix)
    check_not_a_log(out)
    if out != STANDARD_OUTPUT and out.exists() and not force:
        raise InputError(f"{out} already exists. Choose another --out, or add --force.")

    content = chosen.write(Board(fold(read_entries(folder)), pseudonyms))
    if out == STANDARD_OUTPUT:
        click.echo(content, nl=False)
    else:
        write_whole(out, content)
        click.echo(f"Wrote {out}", err=True)


def _format_of(out: Path | None) -> str:
    from talktree.exports.formats import EXPORTS

    if out is None or out == STANDARD_OUTPUT:
        return "html"
    name = out.name.lower().removesuffix(".gz")
    matching = [kind for kind, each in EXPORTS.items() if name.endswith(each.suffix)]
    if not matching:
        raise InputError(f"{out.name} names no format. Add --format with {', '.join(EXPORTS)}.")
    return max(matching, key=lambda kind: len(EXPORTS[kind].suffix))


def check_not_a_log(out: Path) -> None:
    from talktree.storage.log import LOG_NAME

    if out.name.casefold().startswith(LOG_NAME):
        raise InputError(f"{out} is a session's own file. Choose another to write.")


def write_whole(out: Path, content: bytes) -> None:
    """Write all of a file or none of it, gzipped if its name ends in .gz."""
    content = gzip.compress(content) if out.suffix.lower() == ".gz" else content
    draft = out.resolve().with_name(f".talktree-{secrets.token_hex(4)}")
    try:
        # A pipe or a device cannot be replaced.
        if out.exists() and not out.is_file():
            out.write_bytes(content)
            return
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(out.resolve())
    except OSError as error:
        raise StorageError(f"{out} could not be written ({error.strerror}).") from error
    finally:
        if draft.exists():
            draft.unlink()
