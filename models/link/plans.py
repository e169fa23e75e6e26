"""What a model learns from, and how often: a school's own talk, or the public corpora."""

import csv
import gzip
from collections.abc import Callable
from pathlib import Path

from msgspec import UNSET, structs

from talktree.core.errors import InputError
from talktree.core.exchange import Id
from talktree.models.link import context_training, pair_training
from talktree.models.link.examples import Talk
from talktree.models.link.revoiced import LANGUAGES, revoiced
from talktree.models.link.settings import SHIPPED, Recipe, read_settings
from talktree.models.link.training import Plan

# The Japanese test set translates these English development meetings.
_JAPANESE_TEST = {"ES2003a", "IS1008c", "TS3006a"}
# The other two of the three translated development meetings are English training meetings.
_JAPANESE_DEV = "TS3004a"
_HELD_OUT_SHARE = 1 / 6


def own_plan(
    recipe: Recipe,
    talks: list[Talk],
    *,
    dev: list[Talk],
    warm_up: list[Talk],
    start: Path | None,
    base: str | None,
    epochs: int | None,
) -> Plan:
    """Our recipe carries on from `start`, or else the shipped model, unless `base` is given."""
    if not dev:
        talks, dev = _held_out(talks)
    if base and Path(base).is_dir():
        # The model will be used from other working folders.
        base = str(Path(base).resolve())
    if recipe == "context" and not base:
        start = start or SHIPPED
        earlier = read_settings(start)
        if earlier.recipe != recipe:
            raise InputError(f"{start} was made by the paper's recipe, so ours cannot carry it on.")
        base = earlier.base
    return Plan(
        recipe=recipe,
        base=base or pair_training.BASE,
        start=start,
        talks=talks,
        passes=[epochs or (1 if recipe == "paper" else 4)] * len(talks),
        dev=dev,
        warm_up=warm_up,
    )


def _held_out(talks: list[Talk]) -> tuple[list[Talk], list[Talk]]:
    """Each talk twice: with only its earlier labels, and with only its last ones."""
    training, dev = [], []
    owed = 0.0
    for talk in talks:
        marked = [said.id for said in talk.utterances if said.parent is not UNSET]
        # Carried over, so that talks with a label or two give their share as well.
        count, owed = divmod(owed + len(marked) * _HELD_OUT_SHARE, 1)
        cut = len(marked) - int(count)
        training.append(_unlabelled(talk, set(marked[cut:])))
        dev.append(_unlabelled(talk, set(marked[:cut])))
    return training, dev


def _unlabelled(talk: Talk, ids: set[Id | None]) -> Talk:
    kept = (structs.replace(u, parent=UNSET) if u.id in ids else u for u in talk.utterances)
    return Talk(talk.id, tuple(kept))


def corpus_plan(recipe: Recipe, folder: Path, read: Callable[[Path], list[Talk]]) -> Plan:
    """`folder` holds ami, ami-ja, mrmp-ja and dbdc3-ja, each with its splits."""

    def split(corpus: str, name: str) -> list[Talk]:
        return read(folder / corpus / f"{name}.jsonl.gz")

    english = split("ami", "train")
    dev = [talk for talk in split("ami", "dev") if talk.id not in _JAPANESE_TEST]
    if recipe == "paper":
        return Plan(
            recipe=recipe,
            base=pair_training.BASE,
            warm_up=split("dbdc3-ja", "train"),
            talks=english,
            passes=[1] * len(english),
            dev=dev,
        )

    chats = split("mrmp-ja", "train")
    translated = [talk._replace(id=f"{talk.id}/translated") for talk in split("ami-ja", "dev")]
    japanese = [talk for talk in translated if not talk.id.startswith(_JAPANESE_DEV)]
    classroom = [talk for language in LANGUAGES for talk in revoiced(english, language)]
    return Plan(
        recipe=recipe,
        base=context_training.BASE,
        talks=english + classroom + japanese + chats,
        passes=[5] * len(english) + [3] * len(classroom) + [6] * len(japanese) + [1] * len(chats),
        dev=dev + [talk for talk in translated if talk.id.startswith(_JAPANESE_DEV)],
        acts=_acts(folder / "ami", ["", *(f"/{language}" for language in LANGUAGES)])
        | _acts(folder / "ami-ja", ["/translated"]),
    )


def _acts(corpus: Path, suffixes: list[str]) -> dict[tuple[str, str], list[str]]:
    """Each utterance's dialogue acts and the kind of its link, under each version of its talk."""
    try:
        with gzip.open(corpus / "acts.tsv.gz", "rt", encoding="utf-8") as lines:
            return {
                (row["conversation"] + suffix, row["utterance"]): [
                    *row["acts"].split(),
                    f"link {row['link']}",
                ]
                for row in csv.DictReader(lines, delimiter="\t")
                for suffix in suffixes
            }
    except (OSError, KeyError) as error:
        raise InputError(f"{corpus} has no usable acts.tsv.gz: {error}") from error
