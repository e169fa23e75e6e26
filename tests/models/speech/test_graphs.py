import numpy as np
import onnx

from talktree.models.speech import graphs
from talktree.models.speech.runtime import session


def test_the_largest_products_are_right_on_this_processor():
    rows = np.full((1, 40, 512), 3, np.float32)
    (sums,) = session(graphs.row_sums(512), threads=1).run(None, {"rows": rows})
    np.testing.assert_allclose(sums, 3 * 512, rtol=0.01)


def test_neighbouring_products_fit_in_sixteen_bits_on_any_processor():
    constants = onnx.load_from_string(graphs.row_sums(8)).graph.initializer
    (levels,) = [each for each in map(onnx.numpy_helper.to_array, constants) if each.ndim == 2]
    pairs = levels[::2].astype(int) + levels[1::2]
    assert 2**14 < 255 * pairs.max() < 2**15
