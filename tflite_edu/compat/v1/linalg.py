"""`tf.linalg` as 1.x had it: linear algebra."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.decompositions import cholesky, eigh, eigvalsh, qr, svd
from tflite_edu.ops.matrices import (
    adjoint,
    band_part,
    diag,
    diag_part,
    eye,
    matrix_transpose,
    set_diag,
    tensor_diag,
    tensor_diag_part,
    trace,
)
from tflite_edu.ops.norms import global_norm, l2_normalize
from tflite_edu.ops.products import cross, einsum, tensordot
from tflite_edu.ops.solvers import cholesky_solve, det, inv, lstsq, solve, triangular_solve
from tflite_edu.ops.v1 import matmul, norm

__all__ = [
    "adjoint", "band_part", "cholesky", "cholesky_solve", "cross", "det", "diag", "diag_part", "eigh",
    "eigvalsh", "einsum", "eye", "global_norm", "inv", "l2_normalize", "lstsq", "matmul",
    "matrix_transpose", "norm", "qr", "set_diag", "solve", "svd", "tensor_diag", "tensor_diag_part",
    "tensordot", "trace", "triangular_solve",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
