"""The eigenvalues of any square matrix. Those of a symmetric one are in decompositions.py."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.linalg import decompositions, diagonals, solvers
from tflite_edu.ops.linalg.matrices import adjoint
from tflite_edu.ops.math import casting, complex_numbers


def _eig(xp: ArrayModule, x: Array) -> list[Array]:
    if not xp.isfinite(xp.abs(x)).all():
        raise Refusal(
            "Eigen decomposition was not successful. The input might not be valid.",
            tr("The matrix holds inf or NaN."),
        )
    values, vectors = xp.linalg.eig(x)
    if x.dtype.kind != "c":
        return [values, vectors]
    order = xp.argsort(xp.abs(values), -1, kind="stable")  # TensorFlow sorts only those of a complex matrix.
    return [xp.take_along_axis(values, order, -1), xp.take_along_axis(vectors, order[..., None, :], -1)]


def _eig_gradient(gs: list[Tensor], ys: list[Tensor], x: Tensor) -> Tensor:
    values, vectors = ys
    basis = adjoint(vectors)
    turns = basis @ gs[1]
    # Each vector keeps its length of 1, so the part of its gradient that would stretch it is taken away.
    stretch = casting.cast(complex_numbers.real(diagonals.diag_part(turns)), turns.dtype)
    turns -= (basis @ vectors) * stretch[..., None, :]
    middle = diagonals.diag(gs[0]) + complex_numbers.conj(decompositions.reciprocal_gaps(values)) * turns
    return casting.cast(solvers.solve(basis, middle @ basis), x.dtype)


EIG = Op(
    "Eig",
    _eig,
    {"input": DATA},
    solvers.SOLVABLE,
    decompositions.EIGH.shape,
    result=lambda dtype: [dtypes.complex64 if dtype.real_dtype is dtypes.float32 else dtypes.complex128] * 2,
    gradient=[_eig_gradient],
)


@export("eig", "linalg.eig", v1=[])
def eig(tensor: TensorLike, name: Name = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues of a square matrix, and its eigenvectors as columns. Do not rely on their order.

    Both are complex, even if the matrix is real. For a symmetric matrix, `eigh` is quicker.

    >>> print(tf.linalg.eig(tf.constant([[2.0, 1.0], [0.0, 3.0]]))[0])
    tf.Tensor([2.+0.j 3.+0.j], shape=(2,), dtype=complex64)
    """
    values, vectors = apply(EIG, tensor, name=name)
    return values, vectors


@export("eigvals", "linalg.eigvals", v1=[], shape="(..., n, n) gives (..., n).")
def eigvals(tensor: TensorLike, name: Name = None) -> Tensor:
    """The eigenvalues of a square matrix, as complex numbers. Do not rely on their order.

    >>> print(tf.linalg.eigvals(tf.constant([[1.0, -2.0], [2.0, 1.0]])))
    tf.Tensor([1.+2.j 1.-2.j], shape=(2,), dtype=complex64)
    """
    return eig(tensor, name)[0]
