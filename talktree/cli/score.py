"""`talktree train score` and `talktree evaluate score`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import TYPE_CHECKING, Any, Literal

import click

from talktree.cli.options import Number, new_model_option

if TYPE_CHECKING:
    from talktree.models.score.evaluation import Row
    from talktree.models.score.rounds import Round
    from talktree.models.score.training import Trainer

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _with_recipe(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        click.option(
            "--rate",
            type=Number(0, 1, min_open=True),
            help="The learning rate. By default 0.005, or 1e-6 for the paper's recipe.",
        ),
        click.option(
            "--epochs",
            type=click.IntRange(1, 1000),
            default=20,
            show_default=True,
            help="Passes over the data.",
        ),
        click.option("--base", help="For the paper's recipe, another encoder than albert-base-v2."),
        click.option(
            "--recipe",
            type=click.Choice(["shipped", "paper"]),
            default="shipped",
            show_default=True,
            help="Fine-tune the shipped model, or train ALBERT as Sawada et al. did.",
        ),
        click.argument(
            "files",
            nargs=-1,
            required=True,
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
        ),
    ):
        command = decorate(command)
    return command


@click.command("score")
@_with_recipe
@new_model_option
@click.option(
    "--corpora", type=_FOLDER, help="Rebuild the shipped model from these corpora and FILES."
)
def train_score(files: Sequence[Path], out: Path, corpora: Path | None, **recipe: Any) -> None:
    """Fit the score model to the scored debates in FILES, such as exported judges' sheets."""
    if corpora and recipe["recipe"] == "paper":
        raise click.UsageError("--corpora does not go with --recipe paper.")
    trainer, rounds = _trainer(**recipe), _rounds(files)

    from talktree.models.score.building import build
    from talktree.models.score.training import errors, rmse, train

    if corpora:
        build(corpora, rounds, out)
    else:
        model, validation = train(trainer, rounds, out)
        labels = [label for debate in validation for label in debate.measured.values()]
        figures = f"{rmse(errors(model, validation)):.2f}, always 0: {rmse(labels):.2f}"
        if recipe["recipe"] == "shipped":
            figures += f", before fine-tuning: {rmse(errors(trainer.shipped, validation)):.2f}"
        click.echo(f"RMSE on the validation cells ({len(labels)}): {figures}.")
    click.echo(f"Wrote {out}. Choose it with --score-model.")


@click.command("score")
@_with_recipe
@click.option("--motions", type=click.IntRange(1), help="Test only the first few motions.")
def evaluate_score(files: Sequence[Path], motions: int | None, **recipe: Any) -> None:
    """Print a recipe's RMSE by leave-one-out on the scored debates in FILES, beside baselines.

    One model is trained for each motion, and one for each debate of a motion that has three.
    """
    trainer, rounds = _trainer(**recipe), _rounds(files)

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from talktree.models.score.evaluation import leave_one_out

    rows = list(leave_one_out(trainer, rounds, motions))
    headings = ("Debates (cells)", "Random", "Always 0", "Cell mean", "In-domain", "Out-of-domain")
    table = Table(
        Column("Motion", min_width=12, overflow="fold"),
        *(Column(heading.replace(" ", "\n"), no_wrap=True) for heading in headings),
        title=f"RMSE by leave-one-out, {recipe['recipe']} recipe",
        box=None,
        padding=(0, 1, 0, 0),
    )
    for row in rows:
        table.add_row(Text(row.motion[:100]), *_figures([row]))
    table.add_row("Overall", *_figures(rows), style="bold")
    Console().print(table)


def _figures(rows: Sequence[Row]) -> list[str]:
    """As in the paper, means over the folds, with their standard deviation."""
    columns = (
        [row.random for row in rows],
        [row.zero for row in rows],
        [row.cell_mean for row in rows if row.cell_mean is not None],
        [each for row in rows for each in row.in_domain],
        [row.out_of_domain for row in rows if row.out_of_domain is not None],
    )
    counts = f"{sum(row.debates for row in rows)} ({sum(row.cells for row in rows)})"
    return [counts, *map(_mean, columns)]


def _mean(values: list[float]) -> str:
    spread = f"±{pstdev(values):.1f}" if len(values) > 1 else ""
    return f"{fmean(values):.2f}{spread}" if values else "-"


def _trainer(
    recipe: Literal["shipped", "paper"], base: str | None, epochs: int, rate: float | None
) -> Trainer:
    if base and recipe != "paper":
        raise click.UsageError("--base goes with --recipe paper.")

    from talktree.models.score.folder import Card
    from talktree.models.score.training import Trainer

    if base and Path(base).is_dir():
        base = str(Path(base).resolve())
    return Trainer(Card(recipe, base) if base else Card(recipe), epochs, rate)


def _rounds(files: Sequence[Path]) -> list[Round]:
    from rich.console import Console
    from rich.progress import track

    from talktree.models.score.flow import Flow
    from talktree.models.score.rounds import labelled_rounds
    from talktree.readers.jsonl import read_jsonl
    from talktree.storage.formats import load_formats
    from talktree.storage.home import home_folder

    debates = [debate for path in files for debate in read_jsonl(path)]
    shown = track(debates, "Reading", console=Console(stderr=True), transient=True)
    return labelled_rounds(shown, load_formats(home_folder()), Flow())
