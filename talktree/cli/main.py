"""The `talktree` command."""

import io
import sys
from typing import Any

import click

from talktree.cli import sessions
from talktree.cli.doctor import doctor
from talktree.cli.export import export
from talktree.cli.link import evaluate_link, train_link
from talktree.cli.record import record
from talktree.cli.score import evaluate_score, train_score
from talktree.core.errors import TalktreeError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # On Windows a pipe has the local code page, which may lack the letters of a title.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except TalktreeError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    epilog="Start with `talktree demo`, and then `talktree serve`.",
)
@click.version_option(package_name="talktree")
def main() -> None:
    """Live transcripts, reply trees and stance charts for group work and debates."""


@main.group()
def train() -> None:
    """Fit a link or score model to your own data."""


@main.group()
def evaluate() -> None:
    """Measure a link or score model beside trivial baselines."""


train.add_command(train_link)
evaluate.add_command(evaluate_link)
train.add_command(train_score)
evaluate.add_command(evaluate_score)
for command in (*sessions.COMMANDS, doctor, export, record):
    main.add_command(command)
