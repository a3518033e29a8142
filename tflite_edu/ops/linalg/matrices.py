"""Identity matrices, and a matrix's bands, trace, transpose and product with a vector."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import BOOL, NUMBERS, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, joining, ranges, reshaping
from tflite_edu.ops.common.choosing import select
from tflite_edu.ops.common.shape_rules import as_matrices
from tflite_edu.ops.linalg import diagonals, products
from tflite_edu.ops.math import casting, complex_numbers, logic, reductions


def _band_part(xp: ArrayModule, x: Array, lower: int, upper: int) -> Array:
    as_matrices(x.shape)
    rows, columns = x.shape[-2:]
    if lower > rows or upper > columns:
        raise Refusal(
            "num_lower and num_upper must be negative or at most the number of rows and of columns",
            tr("The matrices are {}x{}. To keep a whole triangle, write -1.", rows, columns),
        )
    row, column = xp.arange(rows, dtype="int32")[:, None], xp.arange(columns, dtype="int32")
    first, last = row - (lower if lower >= 0 else rows), row + (upper if upper >= 0 else columns)
    return select(xp, (column >= first) & (column <= last), x, xp.zeros((), x.dtype))


BAND_PART = Op(
    "MatrixBandPart",
    _band_part,
    {"input": DATA, "num_lower": INT, "num_upper": INT},
    NUMBERS | BOOL,
    gradient=[lambda g, y, x, lower, upper: band_part(g, lower, upper)],
    also_admits=dtypes.STRING,
    moves_only=True,
)


@export("linalg.band_part", v1=["matrix_band_part", "linalg.band_part"])
def band_part(input: TensorLike, num_lower: TensorLike, num_upper: TensorLike, name: Name = None) -> Tensor:
    """Zero all but the main diagonal and so many below and above it. -1 keeps that whole triangle.

    >>> print(tf.linalg.band_part([[1, 2], [3, 4]], -1, 0))
    tf.Tensor(
    [[1 0]
     [3 4]], shape=(2, 2), dtype=int32)
    """
    return apply(BAND_PART, input, num_lower, num_upper, name=name)


@export("linalg.trace", v1=["trace", "linalg.trace"], shape="The last two axes are removed.")
def trace(x: TensorLike, name: Name = None) -> Tensor:
    """The sum of the main diagonal.

    >>> print(tf.linalg.trace([[1, 2], [3, 4]]))
    tf.Tensor(5, shape=(), dtype=int32)
    """
    with op_scope(name, "Trace", x) as name:
        return reductions.reduce_sum(diagonals.diag_part(x), [-1], name=name)


@export("eye", "linalg.eye", shape="`batch_shape`, then `num_rows` and `num_columns`.")
def eye(
    num_rows: TensorLike,
    num_columns: TensorLike = None,
    batch_shape: TensorLike = None,
    dtype: DTypeLike = dtypes.float32,
    name: Name = None,
) -> Tensor:
    """An identity matrix, or a batch of them.

    >>> print(tf.eye(2, 3))
    tf.Tensor(
    [[1. 0. 0.]
     [0. 1. 0.]], shape=(2, 3), dtype=float32)
    """
    with op_scope(name, "eye", num_rows, num_columns, batch_shape) as name:
        columns = num_rows if num_columns is None else num_columns
        sizes = convert_to_tensor([num_rows, columns], dtypes.int32)
        on_diagonal = logic.equal(ranges.range(sizes[0])[:, None], ranges.range(sizes[1]))
        if batch_shape is not None:
            sizes = joining.concat([convert_to_tensor(batch_shape, dtypes.int32), sizes], 0)
        return broadcasting.broadcast_to(casting.cast(on_diagonal, dtype), sizes, name)


def _swapped_shape(x: Dims) -> Dims:
    """The last two sizes change places."""
    x = as_matrices(x, "a")
    return x and (*x[:-2], x[-1], x[-2])


MATRIX_TRANSPOSE = Op(
    "MatrixTranspose",
    lambda xp, x: x.swapaxes(-1, -2),
    {"a": DATA},
    shape=_swapped_shape,
    gradient=[lambda g, y, x: matrix_transpose(g)],
)


@export(
    "linalg.matrix_transpose",
    v1=["matrix_transpose", "linalg.matrix_transpose"],
    since={"linalg.matrix_transpose": "1.15"},
)
def matrix_transpose(a: TensorLike, name: Name = "matrix_transpose", conjugate: bool = False) -> Tensor:
    """Swap the last two axes, and so transpose each matrix of a batch.

    >>> print(tf.linalg.matrix_transpose([[[1, 2, 3]]]))
    tf.Tensor(
    [[[1]
      [2]
      [3]]], shape=(1, 3, 1), dtype=int32)
    """
    a = convert_to_tensor(a)
    if a._dims is not None and len(a._dims) < 2:
        raise ValueError("`a` should be a (batch) matrix with rank >= 2.\n" + tr("Its shape is {}.", a.shape))
    return apply(
        MATRIX_TRANSPOSE, complex_numbers.conj(a) if conjugate and a.dtype.is_complex else a, name=name
    )


@export("linalg.adjoint", shape=_swapped_shape)
def adjoint(matrix: TensorLike, name: Name = None) -> Tensor:
    """Transpose each matrix, and conjugate its elements.

    >>> print(tf.linalg.adjoint([[1j, 2]]))
    tf.Tensor(
    [[0.-1.j]
     [2.-0.j]], shape=(2, 1), dtype=complex128)
    """
    return matrix_transpose(matrix, name or "adjoint", conjugate=True)


@export(
    "linalg.matvec", since="1.15", shape="(..., m, n) times (..., n) gives (..., m). The batches broadcast."
)
def matvec(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    adjoint_a: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: Name = None,
) -> Tensor:
    """Multiply a matrix by a vector, which `matmul` refuses. The `sparse` flags change no result.

    >>> print(tf.linalg.matvec([[1, 2], [3, 4]], [10, 1]))
    tf.Tensor([12 34], shape=(2,), dtype=int32)
    """
    with op_scope(name, "MatVec", a, b):
        column = products.matmul(a, reshaping.expand_dims(b, -1), transpose_a, adjoint_a=adjoint_a)
        return reshaping.squeeze(column, -1)
