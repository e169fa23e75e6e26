"""An ONNX graph being written, whose values are known by name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from talktree.models.speech.sound import Floats

HEAD_DEPTH = 64
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}


def number(value: float) -> Floats:
    return np.array(value, np.float32)


class Graph:
    def __init__(self, heads: int) -> None:
        self._heads = heads
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def ops(self, op: str, count: int, *inputs: str | NDArray[Any], **options: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{op}{len(self._nodes)}.{k}" for k in range(count)]
        domain = "com.microsoft" if op in _RUNTIME_OPS else ""
        self._nodes.append(onnx.helper.make_node(op, names, outputs, domain=domain, **options))
        return outputs

    def op(self, op: str, *inputs: str | NDArray[Any], **options: Any) -> str:
        return self.ops(op, 1, *inputs, **options)[0]

    def by_head(self, x: str) -> str:
        split = self.op("Reshape", x, np.array([0, -1, self._heads, HEAD_DEPTH]))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def serialise(self, outputs: Sequence[str]) -> bytes:
        helper = onnx.helper
        results = list(map(helper.make_empty_tensor_value_info, outputs))
        graph = helper.make_graph(self._nodes, "whisper", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(onnx.numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name
