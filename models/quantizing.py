"""Converts a fine-tuned BERT for `Encoder`. Its arguments are the base, the delta and the output.

CTranslate2's own converter gives the same model, but builds it in transformers and copies the word
embeddings whole three times, which takes more memory than a small laptop has to spare.
"""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from ctranslate2 import specs
from safetensors.torch import load_file
from torch import Tensor

from talktree.models.weights import add_change

_ROWS_AT_ONCE = 4096
_ACTIVATIONS = {
    "gelu": specs.Activation.GELU,
    "gelu_new": specs.Activation.GELUTanh,
    "relu": specs.Activation.RELU,
}


def convert(base: Path, delta: Path | None, output: Path) -> None:
    config = json.loads((base / "config.json").read_bytes())
    if config.get("model_type") != "bert" or config["hidden_act"] not in _ACTIVATIONS:
        sys.exit("its base is not a plain BERT.")
    width = config["hidden_size"]
    # The pooler is never run, but training changes it even where the base has none.
    weights = {
        "pooler.dense.weight": torch.zeros(width, width),
        "pooler.dense.bias": torch.zeros(width),
    }
    for name, value in load_file(base / "model.safetensors").items():
        weights[_as_loaded(name)] = value.float()
    if delta:
        add_change(weights, delta)

    spec = specs.TransformerEncoderModelSpec(_encoder(config, weights))
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    # The encoder is given ids, so only the number of tokens matters.
    spec.register_vocabulary([spec.config.unk_token, *map(str, range(1, config["vocab_size"]))])
    spec.validate()
    output.mkdir()
    spec.save(str(output))


def _as_loaded(name: str) -> str:
    """A weight's name as transformers gives it. The first checkpoints have older ones."""
    return re.sub(r"gamma$", "weight", re.sub(r"beta$", "bias", name.removeprefix("bert.")))


def _encoder(config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Any:
    def linear(spec: Any, *parts: str) -> None:
        _quantize(spec, torch.cat([weights[f"{part}.weight"] for part in parts]), multiplied=True)
        spec.bias = torch.cat([weights[f"{part}.bias"] for part in parts])

    def norm(spec: Any, part: str) -> None:
        spec.gamma, spec.beta = (weights[f"{part}.LayerNorm.{end}"] for end in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for table, kind in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        _quantize(table, weights[f"embeddings.{kind}_embeddings.weight"], multiplied=False)
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        fused = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        linear(attention.linear[0], *fused)
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    return encoder


def _quantize(spec: Any, matrix: Tensor, *, multiplied: bool) -> None:
    """To 8 bits, with a scale for each row."""
    spec.weight = torch.empty_like(matrix, dtype=torch.int8)
    spec.weight_scale = torch.empty(len(matrix))
    parts = (each.split(_ROWS_AT_ONCE) for each in (matrix, spec.weight, spec.weight_scale))
    for rows, rounded, scale in zip(*parts, strict=True):
        largest = rows.abs().amax(1)
        if multiplied:
            # As for Whisper's graphs: without VNNI, neighbouring products are added in 16 bits.
            largest = largest.maximum((rows[:, ::2] + rows[:, 1::2]).abs().amax(1))
        scale[:] = torch.tensor(127.0) / torch.where(largest > 1e-30, largest, 127)
        rounded[:] = (rows * scale[:, None]).round()


if __name__ == "__main__":
    base, delta, output = sys.argv[1:]
    convert(Path(base), Path(delta) if delta else None, Path(output))
