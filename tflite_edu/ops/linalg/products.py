"""Products that sum over axes: of matrices, of vectors, and in general by `einsum`."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np

from tflite_edu.core.context import state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, MANY_DATA, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import INDICES, INEXACT, REALS, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.gradient_tools import broadcast_like, holomorphic, positions, send_back, sum_like
from tflite_edu.ops.common.methods import is_large
from tflite_edu.ops.math import complex_numbers

_FACTORS = INDICES | INEXACT
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"  # The names that einsum can give to axes.
_WORTH_PLANNING = 4000  # Elements. For smaller inputs, einsum's search for a good order saves no time.


def _matmul_shape(a: Dims, b: Dims, transpose_a: bool, transpose_b: bool) -> Dims:
    """(..., n, k) times (..., k, m) gives (..., n, m). The leading axes are a batch, and broadcast."""
    for name, shape in (("a", a), ("b", b)):
        if shape is not None and len(shape) < 2:
            raise Refusal(
                f"In[0] and In[1] ndims must be == 2: {len(shape)}",
                tr(
                    "`{}` has shape {}, but matmul takes only matrices. Make a vector v a column with "
                    "v[:, tf.newaxis], or use tf.tensordot(a, b, 1).",
                    name,
                    shape,
                ),
                building=f"Shape must be rank 2 but is rank {len(shape)}",
            )
    rows, inner_a = (a or (None, None))[-2:][:: -1 if transpose_a else 1]
    inner_b, columns = (b or (None, None))[-2:][:: -1 if transpose_b else 1]
    dims.same_size(
        inner_a,
        inner_b,
        tr(
            "A {}x{} matrix cannot multiply a {}x{} one: the inner sizes differ. Swap the two, or "
            "transpose one. (For an element-by-element product, use *.)",
            rows,
            inner_a,
            inner_b,
            columns,
        ),
        f"Matrix size-incompatible: In[0]: {dims.show(a)}, In[1]: {dims.show(b)}",
    )
    return dims.joined(dims.broadcast(a and a[:-2], b and b[:-2]), (rows, columns))


def _summed_products(xp: ArrayModule, function: Rule, terms: int, *factors: Array) -> Array:
    """Call a function whose results are sums of at most so many products.

    BLAS is many times as quick as NumPy's loops, but takes only floats. Those are exact below 2**53.
    """
    if factors[0].dtype.kind == "i" and all(is_large(xp, x) for x in factors):
        largest = math.prod(max(-int(x.min()), int(x.max())) for x in factors)
        if largest * terms < 2**53:
            return function(*(x.astype(np.float64) for x in factors)).astype(np.int64)
    return function(*factors)


def _times(a: Array, b: Array) -> Array:
    if b.ndim > 2:
        return a @ b
    # One product of all the rows is quicker than one for each matrix of the batch.
    return a.reshape(math.prod(a.shape[:-1]), a.shape[-1]).dot(b).reshape(*a.shape[:-1], b.shape[-1])


def _matmul(xp: ArrayModule, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Array:
    a, b = a.swapaxes(-1, -2) if transpose_a else a, b.swapaxes(-1, -2) if transpose_b else b
    if a.ndim == b.ndim == 2 and a.dtype.kind == "f":
        return a.dot(b)
    if a.ndim < 2 or b.ndim < 2:
        raise ValueError("NumPy would take a vector, but TensorFlow does not.")
    return _summed_products(xp, _times, a.shape[-1], a, b)


def _gradient_of_a(
    g: Tensor, y: Tensor, a: Tensor, b: Tensor, transpose_a: bool, transpose_b: bool
) -> Tensor:
    full = _product(b, g, transpose_b, True) if transpose_a else _product(g, b, False, not transpose_b)
    return sum_like(full, a) if len(y._dims or ()) != 2 else full


def _gradient_of_b(
    g: Tensor, y: Tensor, a: Tensor, b: Tensor, transpose_a: bool, transpose_b: bool
) -> Tensor:
    full = _product(g, a, True, transpose_a) if transpose_b else _product(a, g, not transpose_a, False)
    return sum_like(full, b) if len(y._dims or ()) != 2 else full


MATMUL = Op(
    "MatMul",
    _matmul,
    {"a": DATA, "b": DATA},
    _FACTORS,
    _matmul_shape,
    gradient=[holomorphic(_gradient_of_a), holomorphic(_gradient_of_b)],
    checks_itself=True,
    also_admits=dtypes.INTEGERS - dtypes.SIGNED,
)
BATCH_MATMUL = replace(MATMUL, type="BatchMatMulV2", dtypes=_FACTORS | {dtypes.int16})


def _product(a: Tensor, b: Tensor, transpose_a: bool, transpose_b: bool, name: Name = None) -> Tensor:
    left, right = a._dims, b._dims
    op = BATCH_MATMUL if left is None or right is None or len(left) > 2 or len(right) > 2 else MATMUL
    return apply(op, a, b, name=name, transpose_a=transpose_a, transpose_b=transpose_b)


@export("matmul", "linalg.matmul", v1=[])
def matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    output_type: DTypeLike | None = None,
    grad_a: bool = False,
    grad_b: bool = False,
    name: Name = None,
) -> Tensor:
    """The matrix product, as `a @ b` gives. The `sparse` and `grad` flags are hints that change no result.

    >>> print(tf.matmul([[1, 2], [3, 4]], [[10], [1]]))
    tf.Tensor(
    [[12]
     [34]], shape=(2, 1), dtype=int32)
    """
    if (transpose_a and adjoint_a) or (transpose_b and adjoint_b):
        raise ValueError(
            "Only one of transpose and adjoint can be True for an input.\n" + tr("An adjoint transposes.")
        )
    with op_scope(name, "MatMul", a, b) as name:
        a = convert_to_tensor(a, name="a")
        if not isinstance(b, Tensor):
            b = convert_to_tensor(b, dtype_hint=a.dtype if state.runtime.release.is_v2 else None, name="b")
        if output_type is not None:
            unsupported("tf.matmul", output_type=output_type != a.dtype)
        a, b = complex_numbers.conj(a) if adjoint_a else a, complex_numbers.conj(b) if adjoint_b else b
        return _product(a, b, bool(transpose_a or adjoint_a), bool(transpose_b or adjoint_b), name)


@export(v1=["matmul", "linalg.matmul"], since={"linalg.matmul": "1.15"}, formerly="batch_matmul")
def matmul_v1(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: Name = None,
) -> Tensor:
    """1.x's `matmul`."""
    return matmul(a, b, transpose_a, transpose_b, adjoint_a, adjoint_b, name=name)


def matmul_operator(a: TensorLike, b: TensorLike, name: Name) -> Tensor:
    return matmul(a, b, name=name)


def _cross_shape(a: Dims, b: Dims) -> Dims:
    """Both inputs have one shape, whose last size is 3, and so has the result."""
    why = tr("The shapes are {} and {}. They must be equal, and end in 3.", dims.show(a), dims.show(b))
    shape = dims.at_least_rank(dims.merge(a, b, why, "Both inputs must be of same shape"), 1, "a")
    phrase = "Cross-products are only defined for 3-element vectors."
    return shape and (*shape[:-1], dims.same_size(shape[-1], 3, why, phrase))


def _cross(xp: ArrayModule, a: Array, b: Array) -> Array:
    return xp.roll(a, -1, -1) * xp.roll(b, -2, -1) - xp.roll(a, -2, -1) * xp.roll(b, -1, -1)


CROSS = Op(
    "Cross",
    _cross,
    {"a": DATA, "b": DATA},
    REALS,
    _cross_shape,
    gradient=[lambda g, y, a, b: cross(b, g), lambda g, y, a, b: cross(g, a)],
)


@export("linalg.cross", v1=["cross", "linalg.cross"], since={"linalg.cross": "1.15"})
def cross(a: TensorLike, b: TensorLike, name: Name = None) -> Tensor:
    """The cross product of vectors of three elements, along the last axis.

    >>> print(tf.linalg.cross([1, 0, 0], [0, 1, 0]))
    tf.Tensor([0 0 1], shape=(3,), dtype=int32)
    """
    return apply(CROSS, a, b, name=name)


def parse_equation(equation: str, count: int) -> tuple[list[str], str]:
    """The labels of each input and of the result, with "." standing for "..."."""
    term = r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*"
    compact = equation.replace(" ", "")
    left, arrow, result = compact.replace("...", ".").partition("->")
    terms = left.split(",")
    if not re.fullmatch(rf"{term}(,{term})*(->{term})?", compact) or len(terms) != count:
        raise Refusal(
            f"Invalid einsum equation: {equation}", tr("It needs {} term(s), as in 'ij,jk->ik'.", count)
        )
    if not arrow:
        once = sorted(label for label in left if label.isalpha() and left.count(label) == 1)
        result = ("." if "." in left else "") + "".join(once)
    if len(set(result)) < len(result) or set(result) - set(left) - {"."}:
        raise Refusal(
            f"Invalid output labels in {equation}", tr("Each must occur in an input, and only once.")
        )
    return terms, result


def _einsum_shape(*shapes: Dims, equation: str) -> Dims:
    """Each letter names an axis, and has one size throughout. Letters not in the result are summed over."""
    terms, result = parse_equation(equation, len(shapes))
    sizes: dict[str, Size] = {}
    batch: Dims = ()
    for term, shape in zip(terms, shapes):
        before, dot, after = term.partition(".")
        if dot:
            shape = dims.at_least_rank(shape, len(term) - 1, term.replace(".", "..."))
            batch = dims.broadcast(batch, shape and shape[len(before) : len(shape) - len(after)])
        else:
            shape = dims.with_rank(shape, len(term), term)
        for label, size in [*zip(before, shape or ()), *zip(after[::-1], (shape or ())[::-1])]:
            why = tr(
                "In {}, the axis '{}' has size {} and also size {}.", equation, label, sizes.get(label), size
            )
            sizes[label] = dims.same_size(sizes.get(label), size, why)
    if batch and "." not in result:
        raise Refusal(
            "Output contains broadcasting dimensions but no ellipsis", tr("Put ... in the result too.")
        )
    return dims.joined(*(batch if label == "." else (sizes.get(label),) for label in result))


def _einsum(xp: ArrayModule, *arrays: Array, equation: str) -> Array:
    sizes = [array.size for array in arrays]
    contract = partial(xp.einsum, equation, optimize=sum(sizes) > _WORTH_PLANNING)
    return _summed_products(xp, contract, math.prod(sizes), *arrays)


def _einsum_gradient(g: Tensor, y: Tensor, *inputs: Tensor, equation: str) -> list[Tensor]:
    """An input's gradient is another einsum, with the upstream gradient standing in for that input."""
    terms, result = parse_equation(equation, len(inputs))

    def contract(labels: list[str], wanted: str, *tensors: Tensor) -> Tensor:
        return einsum(f"{','.join(labels)}->{wanted}".replace(".", "..."), *tensors)

    gradients = []
    for index, (x, term) in enumerate(zip(inputs, terms)):
        wanted = ("." if "." in equation else "") + "".join(dict.fromkeys(term.replace(".", "")))
        factors = [
            creation.ones_like(x) if i == index else complex_numbers.conj(t) for i, t in enumerate(inputs)
        ]
        full = contract([result, *terms], wanted, g, *factors)
        if wanted != term or "." in wanted:  # Axes were repeated, as in a trace, or broadcast.
            full = send_back(full, broadcast_like(contract([term], wanted, positions(x)), full), x)
        gradients.append(full)
    return gradients


EINSUM = Op(
    "Einsum",
    _einsum,
    {"inputs": MANY_DATA},
    _FACTORS,
    _einsum_shape,
    gradient=_einsum_gradient,
    also_admits=dtypes.ALL,
)


@export("einsum", "linalg.einsum")
def einsum(equation: str, *inputs: TensorLike, name: Name = None, optimize: str = "greedy") -> Tensor:
    """Multiply and sum as an equation says: "ij,jk->ik" is a matrix product. `optimize` changes no result.

    >>> print(tf.einsum("ij,j->i", [[1, 2], [3, 4]], [10, 1]))
    tf.Tensor([12 34], shape=(2,), dtype=int32)
    """
    if not isinstance(equation, str) or not inputs:
        raise TypeError("einsum takes an equation such as 'ij,jk->ik', and then a tensor for each term.")
    return apply(EINSUM, *inputs, name=name or "einsum", equation=equation)


def _paired_axes(axes: TensorLike, rank_a: int, rank_b: int) -> tuple[list[int], list[int]]:
    if isinstance(axes, Tensor) and (known := constant_folding.constant_value(axes)) is not None:
        axes = known.tolist()
    if isinstance(axes, int | np.integer):
        if not 0 <= axes <= min(rank_a, rank_b):
            raise ValueError(
                f"`axes` must be from 0 to the lower rank, {min(rank_a, rank_b)}. Received: {axes}"
            )
        return list(range(rank_a - axes, rank_a)), list(range(axes))
    if isinstance(axes, Tensor) or len(axes) != 2 or np.size(axes[0]) != np.size(axes[1]):
        raise ValueError(f"`axes` must be a constant: an int, or two lists of one length. Received: {axes}")
    pairs = [np.ravel(part).tolist() for part in axes]
    for part, rank in zip(pairs, (rank_a, rank_b)):
        if any(not -rank <= axis < rank for axis in part):
            raise ValueError(f"`axes` {part} is out of range.\n" + tr("That input has rank {}.", rank))
        if len({axis % rank for axis in part}) < len(part):
            raise ValueError("`axes` must not repeat an axis.\n" + tr("{} names one axis twice.", part))
    return [axis % rank_a for axis in pairs[0]], [axis % rank_b for axis in pairs[1]]


@export("tensordot", "linalg.tensordot", since="1.6")
def tensordot(a: TensorLike, b: TensorLike, axes: TensorLike, name: Name = None) -> Tensor:
    """Sum products over pairs of axes: those listed, or the last `axes` of `a` and the first of `b`.

    >>> print(tf.tensordot([1, 2, 3], [10, 20, 30], axes=1))
    tf.Tensor(140, shape=(), dtype=int32)
    """
    with op_scope(name, "Tensordot", a, b) as name:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        rank_a, rank_b = (arguments.known_rank(x, "for tensordot") for x in (a, b))
        if rank_a + rank_b > len(_LETTERS):
            raise NotImplementedError(
                f"tflite_edu's tensordot takes {len(_LETTERS)} axes in all, not {rank_a + rank_b}.\n"
                + tr("It is built on einsum, which has a letter for each. Merge some axes with tf.reshape.")
            )
        left, right = list(_LETTERS[:rank_a]), list(_LETTERS[rank_a : rank_a + rank_b])
        for axis_a, axis_b in zip(*_paired_axes(axes, rank_a, rank_b)):
            right[axis_b] = left[axis_a]
        free = [label for label in left + right if not (label in left and label in right)]
        return einsum(f"{''.join(left)},{''.join(right)}->{''.join(free)}", a, b, name=name)
