"""`tf.sparse` as 1.x had it: sparse tensors."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.math.sparse_segments import (
    sparse_segment_mean_v1 as segment_mean, sparse_segment_sqrt_n_v1 as segment_sqrt_n,
    sparse_segment_sum_v1 as segment_sum,
)
from tflite_edu.ops.sparse.sparse_ops import from_dense, to_dense
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor

if _typing.TYPE_CHECKING:
    from tflite_edu.library.sparse.arithmetic import (
        add_v1 as add, sparse_dense_matmul as matmul, sparse_dense_matmul,
    )
    from tflite_edu.library.sparse.arranging import (
        concat_v1 as concat, fill_empty_rows, reorder, reshape, retain, slice, transpose,
    )
    from tflite_edu.library.sparse.reductions import (
        reduce_max_v1 as reduce_max, reduce_max_sparse, reduce_sum_v1 as reduce_sum, reduce_sum_sparse,
    )

__all__ = [
    "SparseTensor", "add", "concat", "fill_empty_rows", "from_dense", "matmul", "reduce_max",
    "reduce_max_sparse", "reduce_sum", "reduce_sum_sparse", "reorder", "reshape", "retain", "segment_mean",
    "segment_sqrt_n", "segment_sum", "slice", "sparse_dense_matmul", "to_dense", "transpose",
]

__getattr__ = _explain_missing(__name__, {
    "add": "library.sparse.arithmetic.add_v1", "concat": "library.sparse.arranging.concat_v1",
    "fill_empty_rows": "library.sparse.arranging.fill_empty_rows",
    "matmul": "library.sparse.arithmetic.sparse_dense_matmul",
    "reduce_max": "library.sparse.reductions.reduce_max_v1",
    "reduce_max_sparse": "library.sparse.reductions.reduce_max_sparse",
    "reduce_sum": "library.sparse.reductions.reduce_sum_v1",
    "reduce_sum_sparse": "library.sparse.reductions.reduce_sum_sparse",
    "reorder": "library.sparse.arranging.reorder", "reshape": "library.sparse.arranging.reshape",
    "retain": "library.sparse.arranging.retain", "slice": "library.sparse.arranging.slice",
    "sparse_dense_matmul": "library.sparse.arithmetic.sparse_dense_matmul",
    "transpose": "library.sparse.arranging.transpose",
})

__dir__ = __all__.copy
