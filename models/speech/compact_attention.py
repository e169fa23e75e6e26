"""Attention over states that are held in 8 bits.

Reading a clip's states is the largest part of each decoding step. The other side of each product
keeps to 7 bits, so that its sums cannot overflow on a processor without VNNI.
"""

import numpy as np
from onnx import TensorProto

from talktree.models.speech.graph_writing import Graph, number

# What each layer of the decoder is given of a clip.
HEARD = (
    ("key", TensorProto.UINT8),
    ("key_step", TensorProto.FLOAT),
    ("value", TensorProto.INT8),
    ("value_step", TensorProto.FLOAT),
)


def compact(graph: Graph, states: str, kind: type[np.int8 | np.uint8]) -> list[str]:
    """By head: `states` in 8 bits, and each channel's step.

    Unsigned ones count from the channel's least, which suits keys: softmax ignores the shift.
    """
    # The runtime is several times faster along the last axis.
    by_channel = graph.op("Transpose", states, perm=[0, 2, 1])
    top, bottom = (
        graph.op(end, by_channel, np.array([-1]), keepdims=0) for end in ("ReduceMax", "ReduceMin")
    )
    if kind is np.uint8:
        states, reach = graph.op("Sub", states, bottom), graph.op("Sub", top, bottom)
    else:
        reach = graph.op("Max", top, graph.op("Neg", bottom))
    step = graph.op("Div", graph.op("Add", reach, number(1e-6)), number(np.iinfo(kind).max))
    levels = _rounded(graph, graph.op("Mul", states, graph.op("Reciprocal", step)), kind)
    return [graph.by_head(levels), graph.by_head(step)]


def attend(
    graph: Graph, query: str, bias: str, keys: str, key_steps: str, values: str, value_steps: str
) -> str:
    """`query` is clips by heads by rows by depth. The rest is what `compact` gave."""
    query, step = _steps(graph, graph.op("Mul", query, key_steps), 64)
    scores = _product(graph, keys, _swapped(graph, _rounded(graph, query, np.int8)))
    scores = graph.op("Add", graph.op("Mul", _swapped(graph, scores), step), bias)
    shares, step = _steps(graph, graph.op("Softmax", scores), 127)
    # Hundreds of faint shares would round to nothing, so the remainders get a second row.
    coarse = graph.op("Floor", shares)
    fine = graph.op("Mul", graph.op("Sub", shares, coarse), number(127))
    both = _rounded(graph, graph.op("Concat", coarse, fine, axis=2), np.uint8)
    coarse, fine = graph.ops("Split", 2, _product(graph, both, values), axis=2, num_outputs=2)
    mixed = graph.op("Add", coarse, graph.op("Mul", fine, number(1 / 127)))
    return graph.op("Mul", graph.op("Mul", mixed, step), value_steps)


def _steps(graph: Graph, x: str, most: int) -> tuple[str, str]:
    """Each row counted in steps, of which its largest number has `most`, and that step."""
    peak = graph.op("ReduceMax", graph.op("Abs", x), np.array([-1]))
    step = graph.op("Div", peak, number(most))
    return graph.op("Mul", x, graph.op("Reciprocal", step)), step


def _swapped(graph: Graph, x: str) -> str:
    return graph.op("Transpose", x, perm=[0, 1, 3, 2])


def _rounded(graph: Graph, x: str, kind: type[np.int8 | np.uint8]) -> str:
    return graph.op("QuantizeLinear", x, number(1), np.array(0, kind))


def _product(graph: Graph, unsigned: str, signed: str) -> str:
    return graph.op("Cast", graph.op("MatMulInteger", unsigned, signed), to=TensorProto.FLOAT)
