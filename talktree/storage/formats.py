"""Debate formats on disk: the presets, and the user's own under `formats/` in their home."""

from pathlib import Path

import msgspec

from talktree.core.errors import InputError
from talktree.core.formats import FREE_ORDER, Format
from talktree.storage.disk import write_private

PRESETS = Path(__file__).parent / "presets"


def load_formats(home: Path | None = None) -> dict[str, Format]:
    """Every format by id. A user's file replaces the preset that has its id."""
    paths = sorted(PRESETS.glob("*.toml"))
    if home:
        paths += sorted(home.glob("formats/*.toml"))
    return {each.id: each for each in [FREE_ORDER, *map(_read, paths)]}


def save_format(home: Path, debate_format: Format) -> None:
    plain = msgspec.to_builtins(debate_format)
    # TOML has no null.
    plain["slots"] = [{k: v for k, v in slot.items() if v is not None} for slot in plain["slots"]]
    write_private(home / "formats" / f"{debate_format.id}.toml", msgspec.toml.encode(plain))


def _read(path: Path) -> Format:
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Format)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a debate format: {error}") from error
