"""Whisper checkpoints, fetched and converted once into the form that a device runs fastest."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from talktree.core.errors import ModelError
from talktree.models import hub

SIZES = ("tiny", "base", "small", "medium", "large")
_FILES = ("model.safetensors", "config.json", "tokenizer.json")


def is_faster_whisper(model: str) -> bool:
    """Whether `model` is a folder that was already converted for faster-whisper."""
    return (Path(model) / "model.bin").is_file() and (Path(model) / "tokenizer.json").is_file()


def for_processor(model: str) -> Path:
    return _converted(model, "onnx-5", _write_graphs)


def for_graphics_card(model: str) -> Path:
    return _converted(model, "ctranslate2-1", _write_ctranslate2)


def _converted(model: str, form: str, write: Callable[[Path, Path], None]) -> Path:
    """The cached conversion. It appears whole or not at all, however many processes race."""
    is_size = model.partition("-")[0].removesuffix(".en") in SIZES
    if (weights := Path(model, _FILES[0])).is_file():
        identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    else:
        identity = model = f"openai/whisper-{model}" if is_size else model
    target = (
        hub.cache_folder() / "whisper" / form / hashlib.sha256(identity.encode()).hexdigest()[:16]
    )
    if target.is_dir():
        return target

    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False)
    console.print(f"Preparing {model}. This happens only once.")
    source = hub.fetch(model)
    if missing := [name for name in _FILES if not (source / name).is_file()]:
        raise ModelError(f"{model} is not a Whisper model: it has no {missing[0]}.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with console.status("Converting"), tempfile.TemporaryDirectory(dir=target.parent) as work:
            write(source, Path(work, "model"))
            shutil.copyfile(source / "tokenizer.json", Path(work, "model", "tokenizer.json"))
            Path(work, "model").rename(target)
    except Exception as error:  # A foreign or damaged checkpoint can fail in any library.
        if not target.is_dir():
            raise ModelError(f"{model} could not be converted as Whisper: {error!r}.") from error
    return target


def _write_graphs(source: Path, folder: Path) -> None:
    from safetensors.numpy import load_file

    from talktree.models.speech import graphs, short_window

    config = json.loads((source / "config.json").read_text("utf-8"))
    weights = load_file(source / "model.safetensors")
    folder.mkdir()
    shutil.copyfile(source / "config.json", folder / "config.json")
    (folder / "encoder.onnx").write_bytes(graphs.encoder(weights, config))
    (folder / "decoder.onnx").write_bytes(graphs.decoder(weights, config))
    for table in ("tokens", "positions"):
        embeddings = weights[f"model.decoder.embed_{table}.weight"]
        np.save(folder / f"{table}.npy", embeddings.astype(np.float16))
    short_window.write_silence(folder)


def _write_ctranslate2(source: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(str(source), copy_files=["preprocessor_config.json"])
    converter.convert(str(folder), quantization="float16")
