"""Drawn calls give the same values, dtypes, static shapes, refusals and gradients as in TensorFlow 2.21.

The differences that are let through here are those that docs/differences.md lists.
"""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import tflite_edu
from tests.agreement.calls import RECIPES, calls
from tests.agreement.outcomes import assert_same_values, eagerly, gradients, in_a_graph, seeded

pytestmark = pytest.mark.tensorflow

# These are one op here and several there, or the reverse. Both refuse, but not always with one class.
REFUSE_OTHERWISE = """argmax argmin nn.softmax nn.log_softmax nn.leaky_relu math.l2_normalize math.reduce_std
    math.reduce_variance repeat tile slice einsum truncatediv truncatemod reduce_all reduce_any"""
# Here the static shape knows more, or less, than TensorFlow's.
INFER_OTHERWISE = """linspace repeat norm linalg.cross linalg.diag nn.in_top_k gather_nd
    nn.softmax_cross_entropy_with_logits nn.sparse_softmax_cross_entropy_with_logits"""


def is_a_tensorflow_fault(name, call, theirs):
    arrays = list(call.arrays.values())
    if name == "math.erf" and np.isinf(arrays[0]).any():
        return True
    if name in ("reduce_mean", "math.reduce_std", "math.reduce_variance"):
        return arrays[0].dtype.kind == "c" and not arrays[0].size
    if name == "repeat" and arrays[0].dtype == "uint16":
        return True
    if name in ("tile", "reverse") and not theirs.error:  # With nothing to do, it checks nothing.
        result = theirs.values[0]
        return not result.size or (result.dtype == "uint16" and result.shape == arrays[0].shape)
    faults = ("Unhandled input dimensions", "Subshape must have computed start", "= MatrixSetDiagV3[")
    return any(fault in str(theirs.error) for fault in faults)


@pytest.mark.parametrize("run", [eagerly, in_a_graph])
@pytest.mark.parametrize("name", RECIPES)
@seeded
@given(data=st.data())
def test_results_and_refusals(tensorflow, name, run, data):
    call = data.draw(calls(name))
    mine, theirs = run(tflite_edu, call), run(tensorflow, call)
    if is_a_tensorflow_fault(name, call, theirs):
        return
    assert bool(mine.error) == bool(theirs.error), mine.error or theirs.error
    if mine.error:
        if name not in REFUSE_OTHERWISE.split():
            assert (type(mine.error).__name__, mine.stage) == (type(theirs.error).__name__, theirs.stage)
        return
    assert_same_values(mine.values, theirs.values)
    if name not in INFER_OTHERWISE.split():
        assert mine.static == theirs.static


@pytest.mark.parametrize("name", [name for name in RECIPES if not name.startswith("random.")])
@seeded
@given(data=st.data())
def test_gradients(tensorflow, name, data):
    call = data.draw(calls(name, smooth=True))
    try:
        theirs = gradients(tensorflow, call)
    except (LookupError, TypeError, ValueError, tensorflow.errors.OpError):
        return  # The call is refused, or TensorFlow has no gradient for it. Finite differences check ours.
    mine = gradients(tflite_edu, call)
    assert [key for key in mine if mine[key] is None] == [key for key in theirs if theirs[key] is None]
    assert_same_values(*([found[key] for key in found if found[key] is not None] for found in (mine, theirs)))
