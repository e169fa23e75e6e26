"""Whisper's encoder and decoder as 8-bit ONNX graphs, written straight from its weights.

Unlike the usual exports, the encoder takes any length and both halves take a bias on attention.
That is what lets a few stored states stand in for the silence that fills Whisper's window.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from talktree.models.speech.sound import Floats

_HEAD_DEPTH = 64
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}

Linear = Callable[[str, str], str]


class _Graph:
    """A graph being written. Values are known by name, and layers by their weights' prefix."""

    def __init__(self, weights: Mapping[str, Floats], heads: int) -> None:
        self._weights, self._heads = dict(weights), heads
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def weight(self, name: str) -> Floats:
        return self._weights[name].astype(np.float32)

    def ops(self, op: str, count: int, *inputs: str | NDArray[Any], **options: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{op}{len(self._nodes)}.{k}" for k in range(count)]
        domain = "com.microsoft" if op in _RUNTIME_OPS else ""
        self._nodes.append(onnx.helper.make_node(op, names, outputs, domain=domain, **options))
        return outputs

    def op(self, op: str, *inputs: str | NDArray[Any], **options: Any) -> str:
        return self.ops(op, 1, *inputs, **options)[0]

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
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)
        y = self.op("MatMulIntegerToFloat", rounded, levels, step, scale, zero)
        return self.op("Sum", self.op("Mul", y, peak), *self._bias(layer))

    def self_attention(
        self, x: str, layer: str, index: int, linear: Linear, bias: str = ""
    ) -> tuple[str, list[str]]:
        """Attends to earlier keys and values too, and returns them with its own appended."""
        normed = self.norm(x, f"{layer}.self_attn_layer_norm")
        joined = self.join(f"{layer}.qkv", [f"{layer}.self_attn.{part}_proj" for part in "qkv"])
        parts = self.ops("Split", 3, linear(normed, joined), axis=-1, num_outputs=3)
        past = self.input(f"past_key{index}"), self.input(f"past_value{index}")
        options = {"num_heads": self._heads, "unidirectional": int(not bias)}
        mixed, *present = self.ops("MultiHeadAttention", 3, *parts, "", "", bias, *past, **options)
        return self.op("Add", x, linear(mixed, f"{layer}.self_attn.out_proj")), present

    def cross_attention(
        self, x: str, layer: str, index: int, bias: str, rows: str, places: str
    ) -> str:
        """`rows` tabulates each clip's rows of `x`, and `places` finds each row in that table."""
        normed = self.norm(x, f"{layer}.encoder_attn_layer_norm")
        scaled = self.join(f"{layer}.q", [f"{layer}.encoder_attn.q_proj"], _HEAD_DEPTH**-0.5)
        by_clip = self.op("Gather", self.narrow_linear(normed, scaled), rows)
        split = self.op("Reshape", by_clip, np.array([0, 0, 0, self._heads, -1]))
        query = self.op("Transpose", split, perm=[0, 3, 1, 2, 4])
        # Reading these states is most of a step. With keys stored transposed, a plain product for
        # each row takes half the time of one for all, or of the runtime's own attention.
        scores = self.op("MatMul", query, self.input(f"key{index}"))
        shares = self.op("Softmax", self.op("Add", scores, bias))
        mixed = self.op("MatMul", shares, self.input(f"value{index}"))
        listed = self.op("Concat", np.array([-1]), self.op("Shape", x, start=1), axis=0)
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 3, 1, 4]), listed)
        mixed = self.op("Gather", mixed, places)
        return self.op("Add", x, self.narrow_linear(mixed, f"{layer}.encoder_attn.out_proj"))

    def feed_forward(self, x: str, layer: str, linear: Linear) -> str:
        hidden = self.op("Gelu", linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, linear(hidden, f"{layer}.fc2"))

    def by_head(self, x: str) -> str:
        split = self.op("Reshape", x, np.array([0, 0, self._heads, -1]))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def serialise(self, outputs: Sequence[str]) -> bytes:
        helper = onnx.helper
        results = [helper.make_tensor_value_info(o, onnx.TensorProto.FLOAT, None) for o in outputs]
        graph = helper.make_graph(self._nodes, "whisper", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())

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

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(onnx.numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name


def encoder(weights: Mapping[str, Floats], config: Mapping[str, Any]) -> bytes:
    """Mel frames in; out come the decoder's keys and values, and then the encoder's own."""
    graph = _Graph(weights, config["encoder_attention_heads"])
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
    heard = [
        graph.by_head(
            graph.wide_linear(x, f"model.decoder.layers.{index}.encoder_attn.{part}_proj")
        )
        for index in range(config["decoder_layers"])
        for part in "kv"
    ]
    return graph.serialise(heard + own)


def decoder(weights: Mapping[str, Floats], config: Mapping[str, Any]) -> bytes:
    """Embedded tokens in; out come the logits at the positions `wanted`, and the longer past."""
    graph = _Graph(weights, config["decoder_attention_heads"])
    x, bias = graph.input("embedded"), graph.input("bias")
    rows, places = (graph.input(name, onnx.TensorProto.INT64) for name in ("rows", "places"))
    past = []
    for index in range(config["decoder_layers"]):
        layer = f"model.decoder.layers.{index}"
        x, present = graph.self_attention(x, layer, index, graph.narrow_linear)
        x = graph.cross_attention(x, layer, index, bias, rows, places)
        x = graph.feed_forward(x, layer, graph.narrow_linear)
        past += present
    x = graph.op("Gather", x, graph.input("wanted", onnx.TensorProto.INT64), axis=1)
    x = graph.norm(x, "model.decoder.layer_norm")
    return graph.serialise([graph.narrow_linear(x, "model.decoder.embed_tokens"), *past])


def row_sums(width: int) -> bytes:
    """The encoder's kind of product, with the largest weights that it allows."""
    graph = _Graph({"sums.weight": np.ones((width, width), np.float32)}, heads=1)
    return graph.serialise([graph.wide_linear(graph.input("rows"), "sums")])
