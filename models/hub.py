"""Base models: from a folder that the user chose, the local cache, or the hub."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from talktree.core.errors import ModelError

_WANTED = ["*.json", "*.txt", "*.model", "model.safetensors"]
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")

# Windows seldom allows links, and the hub's cache works without them.
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")


def cache_folder() -> Path:
    """Where models are kept once converted for fast inference."""
    return platformdirs.user_cache_path("talktree", False)


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Makes `folder`, and lets one process at a time work in it."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield
    except OSError as error:
        raise ModelError(f"Models cannot be kept in {folder}: {error.strerror}.") from error


def fetch(name: str) -> Path:
    """The folder that holds a model. Once it is cached, no connection is made."""
    if Path(name).is_dir():
        return Path(name)
    # It says where the hub put the model, which saves importing the hub's client.
    note = cache_folder() / "fetched" / name.replace("/", "--")
    if folder := _noted(note):
        return folder
    # Downloads at once would be no faster, and would draw over each other's progress.
    with taking_turns(note.parent):
        if not (folder := _noted(note)):
            folder = _download(name)
            note.write_text(str(folder), "utf-8")
    return folder


def _noted(note: Path) -> Path | None:
    place = note.read_text("utf-8") if note.is_file() else ""
    return Path(place) if place and not _missing(Path(place)) else None


def _missing(folder: Path) -> list[str]:
    return [name for name in _NEEDED if not (folder / name).is_file()]


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    def failure(cause: str) -> ModelError:
        return ModelError(
            f"The model {name} could not be fetched ({cause}). Check its name and the internet "
            "connection, which is needed only once, or give a folder that holds it."
        )

    print(f"Downloading {name}.", file=sys.stderr, flush=True)
    try:
        folder = Path(snapshot_download(name, allow_patterns=_WANTED))
    except Exception as error:  # The hub's client raises its transport's errors unwrapped.
        raise failure(getattr(error, "strerror", None) or type(error).__name__) from error
    # With no connection, the client gives whatever an interrupted download left.
    if missing := _missing(folder):
        raise failure(f"{missing[0]} is missing")
    return folder
