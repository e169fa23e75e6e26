"""`talktree train link` and `talktree evaluate link`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from talktree.cli.options import new_model_option
from talktree.core.errors import InputError

if TYPE_CHECKING:
    from talktree.models.link.evaluation import Condition, Figures
    from talktree.models.link.examples import Talk
    from talktree.models.link.settings import Recipe

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("link")
@click.argument("files", nargs=-1, type=_FILE)
@new_model_option
@click.option(
    "--dev",
    multiple=True,
    type=_FILE,
    help="Labelled talk to tune on. By default, the last sixth of each group's labels.",
)
@click.option(
    "--recipe",
    type=click.Choice(["context", "paper"]),
    default="context",
    show_default=True,
    help="Ours, or the pair classifier of Tokunaga et al.",
)
@click.option(
    "--start", type=_FOLDER, help="A model to carry on from. By default, the shipped one."
)
@click.option("--base", help="Start from this untrained BERT instead: a hub name or a folder.")
@click.option("--warm-up", multiple=True, type=_FILE, help="The paper's first stage, such as DBDC.")
@click.option("--epochs", type=click.IntRange(1, 1000), help="By default 4, or 1 for the paper's.")
@click.option(
    "--corpora",
    type=_FOLDER,
    help="Instead of FILES: the public corpora, to reproduce the shipped model or the baseline.",
)
def train_link(
    files: tuple[Path, ...],
    out: Path,
    recipe: Recipe,
    corpora: Path | None,
    **choices: Any,
) -> None:
    """Fit the link model to FILES, which are in the exchange format.

    A group that appears more than once, labelled by several people, is merged by majority.
    """
    if bool(files) == bool(corpora):
        raise click.UsageError("Give either FILES or --corpora.")
    if corpora and any(choices.values()):
        raise click.UsageError("--corpora goes only with --recipe and --out.")
    if choices["start"] and (choices["base"] or recipe == "paper"):
        raise click.UsageError("--start goes with neither --base nor --recipe paper.")
    if choices["warm_up"] and recipe != "paper":
        raise click.UsageError("--warm-up is a stage of --recipe paper.")
    talks = _talks(files) if files else []
    choices |= {name: _talks(choices[name]) if choices[name] else [] for name in ("dev", "warm_up")}

    from talktree.models.link.plans import corpus_plan, own_plan
    from talktree.models.link.training import train

    if corpora:
        plan = corpus_plan(recipe, corpora, lambda path: _talks([path]))
    else:
        plan = own_plan(recipe, talks, **choices)
    settings = train(plan, out)
    click.echo(
        f"Wrote {out}, with a threshold of {settings.threshold:g} (strict: {settings.strict:g}). "
        "Choose it with --link-model."
    )


def _threshold(
    ctx: click.Context, option: click.Parameter, given: str | None
) -> float | str | None:
    if given is None or given.lower() == "strict":
        return given and "strict"
    return float(click.FLOAT.convert(given, option, ctx))


@click.command("link")
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option("--link-model", type=_FOLDER, help="By default, the shipped one.")
@click.option(
    "--link-threshold", callback=_threshold, metavar="P|strict", help="By default, the model's own."
)
@click.option("--link-alpha", type=float, help="The weight of the distance prior.")
@click.option("--link-floor", type=float, help="The least value of the distance prior.")
@click.option(
    "--condition",
    "conditions",
    multiple=True,
    default=["clean"],
    type=click.Choice(["clean", "misheard", "fluent", "untimed"]),
    help="As given, with 20% of words wrong, without fillers, or without times. May be repeated.",
)
@click.option(
    "--timing-from", multiple=True, type=_FILE, help="Labelled talk for a timing-only baseline."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def evaluate_link(
    files: tuple[Path, ...],
    link_model: Path | None,
    link_threshold: float | Literal["strict"] | None,
    link_alpha: float | None,
    link_floor: float | None,
    conditions: tuple[Condition, ...],
    timing_from: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Measure the link model on labelled FILES, which are in the exchange format."""
    from rich.console import Console
    from rich.progress import track

    from talktree.models.link import baselines
    from talktree.models.link.evaluation import Answerer, measure, under
    from talktree.models.link.linker import Linker

    talks = _talks(files)
    linker = Linker(link_model, threshold=link_threshold, alpha=link_alpha, floor=link_floor)
    rivals: dict[str, Answerer] = {
        "always none": baselines.always_none,
        "always previous": baselines.always_previous,
    }
    if timing_from:
        rivals["timing alone"] = baselines.TimingAlone(_talks(timing_from)).answer
    figures = {name: measure(answer, talks) for name, answer in rivals.items()}
    for condition in conditions:
        name = f"model, {condition}"
        shown = track(talks, name, console=Console(stderr=True), transient=True)
        figures[name] = measure(linker.answer, (under(condition, talk) for talk in shown))
    if as_json:
        Console().print_json(data={name: row._asdict() for name, row in figures.items()})
    else:
        _print_table(figures, linker.settings.threshold)


def _talks(files: Sequence[Path]) -> list[Talk]:
    from talktree.models.link.examples import as_talk, has_labels
    from talktree.models.link.labels import merged
    from talktree.readers.jsonl import read_jsonl

    copies = []
    for path in files:
        transcripts = read_jsonl(path)
        try:
            found = [as_talk(transcript) for transcript in transcripts]
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        if not any(has_labels(talk.utterances) for talk in found):
            raise InputError(f"{path} has no labels: no utterance in it has a `parent` key.")
        copies += found
    talks, agreement = merged(copies)
    if agreement:
        alpha = "undefined" if agreement.alpha is None else f"{agreement.alpha:.2f}"
        click.echo(
            f"{agreement.utterances} utterances have several labels: {agreement.with_majority:.0%} "
            f"agree with the majority, and Krippendorff's alpha is {alpha}. Ties left out: "
            f"{agreement.ties}.",
            err=True,
        )
    if not any(has_labels(talk.utterances) for talk in talks):
        raise InputError("Every label is a tie. Add another person's labels to settle them.")
    return talks


def _print_table(figures: dict[str, Figures], threshold: float) -> None:
    from rich.console import Console
    from rich.table import Table

    count = next(iter(figures.values())).labelled
    table = Table(
        *("", "Accuracy", "Link F1", "Precision", "Recall", "Calibr. error", "One-line threads"),
        title=f"{count} labelled utterances, threshold {threshold:g}",
        box=None,
    )
    for name, row in figures.items():
        table.add_row(name, *(f"{value:.3f}" for value in row[1:]))
    Console().print(table)
