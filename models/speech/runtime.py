"""ONNX Runtime, set up for Whisper's 8-bit graphs."""

import timeit
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from talktree.models.speech import graphs


def session(graph: Path | bytes, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def operations_per_second() -> float:
    """One core's speed at the encoder's 8-bit products. It takes a few hundredths of a second."""
    width = 768
    rows = {"rows": np.ones((1, 300, width), np.float32)}
    sums = session(graphs.row_sums(width), 1)
    seconds = min(timeit.repeat(lambda: sums.run(None, rows), number=1, repeat=10))
    return 2 * width * rows["rows"].size / seconds
