"""What training changed in a base encoder, stored at one byte a weight.

The change is small beside the weights themselves, so rounding it loses next to nothing. Frozen
parts, such as the word embeddings that are most of a multilingual model, take no room.
"""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from talktree.core.errors import ModelError
from talktree.models.hub import fetch

_SCALE = ".row_scale"


def load_encoder(base: str, delta: Path | None = None, **config: float) -> torch.nn.Module:
    """`base`, a hub name or a folder, with `delta` added and its word embeddings frozen.

    `config` overrides the base's settings, such as its dropout.
    """
    from transformers import AutoModel
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        encoder = AutoModel.from_pretrained(
            fetch(base),
            dtype=torch.float32,
            use_safetensors=True,
            # On a processor, fused attention's backward pass would be a third of each step.
            attn_implementation=None if torch.cuda.is_available() else "eager",
            **config,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(f"The model {base} could not be loaded: {error}") from error
    encoder.get_input_embeddings().requires_grad_(False)
    loaded: torch.nn.Module = encoder
    if delta:
        add_delta(loaded, delta)
    return loaded


def save_delta(encoder: torch.nn.Module, base: str, delta: Path) -> None:
    """Writes how `encoder`, which came from `load_encoder(base)`, now differs from `base`."""
    save_change(encoder, load_encoder(base), delta)


def save_change(model: torch.nn.Module, untrained: torch.nn.Module, delta: Path) -> None:
    """Writes what `add_delta` must add to `untrained` to make it `model`."""
    original = untrained.state_dict()
    stored: dict[str, torch.Tensor] = {}
    for name, value in model.named_parameters():
        if torch.equal(value.cpu(), original[name]):
            continue
        change = value.detach().cpu() - original[name]
        if change.ndim == 2:
            scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name + _SCALE] = scale
            change = (change / scale).round().to(torch.int8)
        stored[name] = change.contiguous()
    delta.parent.mkdir(parents=True, exist_ok=True)
    save_file(stored, delta)


def add_delta(model: torch.nn.Module, delta: Path) -> None:
    add_change(model.state_dict(), delta)


def add_change(weights: dict[str, torch.Tensor], delta: Path) -> None:
    """In place. Weights that were mapped from a file are changed in memory only."""
    try:
        stored = load_file(delta)
        for name, change in stored.items():
            if not name.endswith(_SCALE):
                weights[name] += change * stored.get(name + _SCALE, 1)
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"{delta} does not hold weights for this base model: {error}") from error
