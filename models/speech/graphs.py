"""Whisper's encoder and decoder as 8-bit ONNX graphs, written straight from its weights.

Unlike the usual exports, the encoder takes any length and both halves take a bias on attention.
That is what lets a few stored states stand in for the silence that fills Whisper's window.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from talktree.models.speech.compact_attention import HEARD, attend, compact
from talktree.models.speech.graph_writing import HEAD_DEPTH, Graph, number
from talktree.models.speech.sound import Floats

Linear = Callable[[str, str], str]


class _Layers(Graph):
    """Whisper's layers, each known by its weights' prefix."""

    def __init__(self, weights: Mapping[str, Floats], heads: int) -> None:
        super().__init__(heads)
        self._weights = dict(weights)

    def weight(self, name: str) -> Floats:
        return self._weights[name].astype(np.float32)

    def join(self, name: str, layers: Sequence[str], factor: float = 1) -> str:
        """Define one linear layer that does the work of several."""
        weights = [self.weight(f"{layer}.weight") for layer in layers]
        biases = [
            (self._bias(layer) or [0 * w[:, 0]])[0]
            for layer, w in zip(layers, weights, strict=True)
        ]
        self._weights[f"{name}.weight"] = factor * np.concatenate(weights)
        self._weights[f"{name}.bias"] = factor * np.concatenate(biases)
        return name

    def norm(self, x: str, layer: str) -> str:
        scale, bias = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.op("LayerNormalization", x, scale, bias)

    def wide_linear(self, x: str, layer: str) -> str:
        """The fastest product for hundreds of rows, which share one scale."""
        levels, scale = self._levels(layer)
        if layer.endswith("fc2"):
            # A few rows here are a hundred times the rest, and would take all of the range.
            peak = self.op("Max", self.op("ReduceMax", x, np.array([-1])), np.ones(1, np.float32))
            evened = self.op("Mul", x, self.op("Reciprocal", peak))
            y = self.op("DynamicQuantizeMatMul", evened, levels, scale)
            return self.op("Add", self.op("Mul", y, peak), *self._bias(layer))
        return self.op("DynamicQuantizeMatMul", x, levels, scale, "", *self._bias(layer))

    def narrow_linear(self, x: str, layer: str) -> str:
        """For a few rows, each with its own scale, whatever else is in the batch."""
        levels, scale = self._levels(layer)
        peak = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        step, zero = number(1 / 127), np.array(128, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)
        y = self.op("MatMulIntegerToFloat", rounded, levels, step, scale, zero)
        y = self.op("Mul", y, peak)
        return self.op("Add", y, *bias) if (bias := self._bias(layer)) else y

    def self_attention(
        self, x: str, layer: str, index: int, linear: Linear, bias: str = "", parents: str = ""
    ) -> tuple[str, list[str]]:
        """Attends to earlier keys and values too, and returns them with its own appended."""
        normed = self.norm(x, f"{layer}.self_attn_layer_norm")
        joined = self.join(f"{layer}.qkv", [f"{layer}.self_attn.{part}_proj" for part in "qkv"])
        parts = self.ops("Split", 3, linear(normed, joined), axis=-1, num_outputs=3)
        past = [self.input(f"past_{part}{index}") for part in ("key", "value")]
        if parents:
            past = [self.op("Gather", states, parents) for states in past]
        options = {"num_heads": self._heads, "unidirectional": int(not bias)}
        mixed, *present = self.ops("MultiHeadAttention", 3, *parts, "", "", bias, *past, **options)
        return self.op("Add", x, linear(mixed, f"{layer}.self_attn.out_proj")), present

    def cross_attention(
        self, x: str, layer: str, index: int, bias: str, rows: str, places: str
    ) -> str:
        """`rows` tabulates each clip's rows of `x`, and `places` finds each row in that table."""
        normed = self.norm(x, f"{layer}.encoder_attn_layer_norm")
        scaled = self.join(f"{layer}.q", [f"{layer}.encoder_attn.q_proj"], HEAD_DEPTH**-0.5)
        query = self.by_head(self.op("Gather", self.narrow_linear(normed, scaled), rows))
        heard = (self.input(f"{name}{index}", kind) for name, kind in HEARD)
        mixed = self.op("Transpose", attend(self, query, bias, *heard), perm=[0, 2, 1, 3])
        listed = self.op("Concat", np.array([-1]), self.op("Shape", x, start=1), axis=0)
        mixed = self.op("Gather", self.op("Reshape", mixed, listed), places)
        return self.op("Add", x, self.narrow_linear(mixed, f"{layer}.encoder_attn.out_proj"))

    def feed_forward(self, x: str, layer: str, linear: Linear) -> str:
        hidden = self.op("Gelu", linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, linear(hidden, f"{layer}.fc2"))

    def _levels(self, layer: str) -> tuple[NDArray[np.int8], Floats]:
        """A linear layer's weights in 8 bits, by input and output, and each output's scale."""
        weight = self.weight(f"{layer}.weight")
        # Without VNNI, processors add neighbouring products in 16 bits. Those cannot overflow
        # while each pair of weights sums to 128 or less, rounding included.
        pairs = weight[:, ::2] + weight[:, 1::2]
        scale = np.maximum(np.abs(weight).max(1), np.abs(pairs).max(1)) / 127 + np.float32(1e-12)
        return np.round(weight.T / scale).astype(np.int8), scale

    def _bias(self, layer: str) -> list[Floats]:
        return [self.weight(f"{layer}.bias")] if f"{layer}.bias" in self._weights else []


def encoder(weights: Mapping[str, Floats], config: Mapping[str, Any]) -> bytes:
    """Mel frames in; out comes what the decoder is given of them, silence's stand-ins first.

    Then, for making those stand-ins: the decoder's exact keys and values, and the encoder's own.
    """
    graph = _Layers(weights, config["encoder_attention_heads"])
    x, bias = graph.input("mel"), graph.input("bias")
    for stride in (1, 2):
        kernel = [graph.weight(f"model.encoder.conv{stride}.{part}") for part in ("weight", "bias")]
        x = graph.op("Gelu", graph.op("Conv", x, *kernel, pads=[1, 1], strides=[stride]))
    table = graph.weight("model.encoder.embed_positions.weight")
    positions = graph.op("Slice", table, np.array([0]), graph.op("Shape", x, start=2))
    x = graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), positions)
    own = []
    for index in range(config["encoder_layers"]):
        layer = f"model.encoder.layers.{index}"
        x, present = graph.self_attention(x, layer, index, graph.wide_linear, bias)
        x = graph.feed_forward(x, layer, graph.wide_linear)
        own += present
    x = graph.norm(x, "model.encoder.layer_norm")
    heard, exact = [], []
    for index in range(config["decoder_layers"]):
        for part, kind in (("key", np.uint8), ("value", np.int8)):
            real = graph.wide_linear(x, f"model.decoder.layers.{index}.encoder_attn.{part[0]}_proj")
            states = graph.op("Concat", graph.input(f"silent_{part}{index}"), real, axis=1)
            heard += compact(graph, states, kind)
            exact.append(real)
    return graph.serialise(heard + exact + own)


def decoder(weights: Mapping[str, Floats], config: Mapping[str, Any]) -> bytes:
    """Embedded tokens in; out come the logits at the positions `wanted`, and the longer past."""
    graph = _Layers(weights, config["decoder_attention_heads"])
    x, bias = graph.input("embedded"), graph.input("bias")
    rows, places, parents, wanted = (
        graph.input(name, onnx.TensorProto.INT64)
        for name in ("rows", "places", "parents", "wanted")
    )
    past = []
    for index in range(config["decoder_layers"]):
        layer = f"model.decoder.layers.{index}"
        x, present = graph.self_attention(x, layer, index, graph.narrow_linear, parents=parents)
        x = graph.cross_attention(x, layer, index, bias, rows, places)
        x = graph.feed_forward(x, layer, graph.narrow_linear)
        past += present
    x = graph.op("Gather", x, wanted, axis=1)
    x = graph.norm(x, "model.decoder.layer_norm")
    return graph.serialise([graph.narrow_linear(x, "model.decoder.embed_tokens"), *past])


def row_sums(width: int) -> bytes:
    """The encoder's kind of product, with the largest weights that it allows."""
    graph = _Layers({"sums.weight": np.ones((width, width), np.float32)}, heads=1)
    return graph.serialise([graph.wide_linear(graph.input("rows"), "sums")])
