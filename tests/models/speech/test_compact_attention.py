import numpy as np
import pytest

from talktree.models.link.head import softmax
from talktree.models.speech.compact_attention import attend, compact
from talktree.models.speech.graph_writing import HEAD_DEPTH, Graph
from talktree.models.speech.runtime import session

HEADS, STATES, ROWS = 2, 700, 3


def attention():
    graph = Graph(HEADS)
    query, keys, values, bias = map(graph.input, ("query", "keys", "values", "bias"))
    heard = *compact(graph, keys, np.uint8), *compact(graph, values, np.int8)
    return session(graph.serialise([attend(graph, query, bias, *heard)]), threads=1)


@pytest.mark.parametrize("lead", [0, 6], ids=["spread out", "one state far ahead"])
def test_it_agrees_with_exact_attention(lead):
    rng = np.random.default_rng(lead)
    keys, values = rng.normal(size=(2, 1, STATES, HEADS * HEAD_DEPTH))
    # Like Whisper's, some channels are far larger than the rest, or far from zero.
    keys[..., ::16] += 40
    values[..., ::16] *= 30
    values += 1
    query, bias = rng.normal(0, 0.1, (1, HEADS, ROWS, HEAD_DEPTH)), np.zeros(STATES)
    bias[0], bias[-50:] = lead, -1e4
    given = {"query": query, "keys": keys, "values": values, "bias": bias}
    feed = {name: value.astype(np.float32) for name, value in given.items()}
    (found,) = attention().run(None, feed)

    keys, values = (x.reshape(1, STATES, HEADS, -1).swapaxes(1, 2) for x in (keys, values))
    want = softmax(np, query @ keys.mT + bias) @ values
    assert (abs(found - want) / values.std(2, keepdims=True)).max() < 0.03
