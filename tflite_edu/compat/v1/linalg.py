"""`tf.linalg` as 1.x had it: linear algebra."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.linalg.decompositions import cholesky, eigh, eigvalsh, qr, svd
from tflite_edu.ops.linalg.determinants import det, logdet, slogdet
from tflite_edu.ops.linalg.diagonals import diag, diag_part, set_diag, tensor_diag, tensor_diag_part
from tflite_edu.ops.linalg.elimination import lu, lu_solve
from tflite_edu.ops.linalg.low_rank import matrix_rank, pinv
from tflite_edu.ops.linalg.matrices import adjoint, band_part, eye, matrix_transpose, matvec, trace
from tflite_edu.ops.linalg.matrix_functions import expm, sqrtm
from tflite_edu.ops.linalg.norms import global_norm, l2_normalize, norm_v1 as norm, normalize
from tflite_edu.ops.linalg.products import cross, einsum, matmul_v1 as matmul, tensordot
from tflite_edu.ops.linalg.solvers import cholesky_solve, inv, lstsq, solve, triangular_solve

__all__ = [
    "adjoint", "band_part", "cholesky", "cholesky_solve", "cross", "det", "diag", "diag_part", "eigh",
    "eigvalsh", "einsum", "expm", "eye", "global_norm", "inv", "l2_normalize", "logdet", "lstsq", "lu",
    "lu_solve", "matmul", "matrix_rank", "matrix_transpose", "matvec", "norm", "normalize", "pinv", "qr",
    "set_diag", "slogdet", "solve", "sqrtm", "svd", "tensor_diag", "tensor_diag_part", "tensordot", "trace",
    "triangular_solve",
]

__getattr__ = _explain_missing(__name__)
