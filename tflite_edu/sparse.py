"""`tf.sparse`: sparse tensors."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.math.sparse_segments import (
    sparse_segment_mean as segment_mean, sparse_segment_sqrt_n as segment_sqrt_n,
    sparse_segment_sum as segment_sum,
)
from tflite_edu.ops.sparse.sparse_ops import from_dense, to_dense
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor

__all__ = ["SparseTensor", "from_dense", "segment_mean", "segment_sqrt_n", "segment_sum", "to_dense"]

__getattr__ = _explain_missing(__name__)
