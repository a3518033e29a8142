"""`tf.where`: choosing between two tensors, element by element."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import CONDITION, DATA, NO_GRADIENT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import BOOL, NUMBERS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.common.choosing import select
from tflite_edu.ops.common.gradient_tools import sum_like


def _where_shape(condition: Dims) -> Dims:
    """A row for each true element, so the number of rows is never known early; a column for each axis."""
    return (None, None if condition is None else len(condition))


WHERE = Op(
    "Where",
    lambda xp, condition: xp.argwhere(condition),
    {"condition": DATA},
    BOOL | NUMBERS - {dtypes.float16},
    _where_shape,
    result=dtypes.int64,
    gradient=NO_GRADIENT,
    also_admits=dtypes.HALF,
)
SELECT = Op(
    "SelectV2",
    select,
    {"condition": CONDITION, "t": DATA, "e": DATA},
    shape=dims.broadcast,
    gradient=[
        None,
        lambda g, y, condition, t, e: sum_like(where(condition, g, 0), t),
        lambda g, y, condition, t, e: sum_like(where(~condition, g, 0), e),
    ],
    checks_itself=True,
    moves_only=True,
)


def _where(op: Op, condition: TensorLike, x: TensorLike, y: TensorLike, name: Name) -> Tensor:
    if x is None and y is None:
        return apply(WHERE, condition, name=name)
    if x is None or y is None:
        raise ValueError(
            "x and y must both be non-None or both be None.\n" + tr("Give both choices, or neither.")
        )
    return apply(op, condition, x, y, name=name)


@export(
    "where",
    v1=["where_v2"],
    since="1.15",
    shape="The three inputs broadcast. A condition alone gives a row for each true element, "
    "and a column for each axis.",
)
@overloadable
def where(condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: Name = None) -> Tensor:
    """Take from `x` where the condition holds and from `y` elsewhere; given neither, list where it holds.

    >>> print(tf.where([True, False], [[1, 2], [3, 4]], 0))
    tf.Tensor(
    [[1 0]
     [3 0]], shape=(2, 2), dtype=int32)
    """
    return _where(SELECT, condition, x, y, name)


def _select_rows_shape(condition: Dims, t: Dims, e: Dims) -> Dims:
    """The two choices have one shape. The condition has it too, is a scalar, or has an entry for each row."""
    why = tr(
        "The shapes are {}, {} and {}, and 1.x's tf.where does not broadcast. Use tf.where_v2, or "
        "make a full-size choice with tf.zeros_like or tf.fill.",
        dims.show(condition),
        dims.show(t),
        dims.show(e),
    )
    phrase = "Inputs to operation Select must have the same size and shape."
    shape = dims.merge(t, e, why, phrase)
    if not condition:
        return shape
    if len(condition) == 1 and shape != ():
        dims.merge(condition, shape and shape[:1], why, phrase)
        return shape
    return dims.merge(condition, shape, why, phrase)


def _select_rows(xp: ArrayModule, condition: Array, t: Array, e: Array) -> Array:
    return select(xp, condition.reshape(condition.shape + (1,) * (t.ndim - condition.ndim)), t, e)


SELECT_ROWS = Op(
    "Select",
    _select_rows,
    SELECT.inputs,
    shape=_select_rows_shape,
    gradient=[
        None,
        lambda g, y, condition, t, e: where_v1(condition, g, creation.zeros_like(g)),
        lambda g, y, condition, t, e: where_v1(condition, creation.zeros_like(g), g),
    ],
    moves_only=True,
)


@export(v1=["where"], formerly="select")
@overloadable
def where_v1(condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: Name = None) -> Tensor:
    """1.x's `where`. It does not broadcast, and a vector of conditions picks whole rows, not columns.

    >>> print(tf.compat.v1.where([True, False], [[1, 2], [3, 4]], [[0, 0], [0, 0]]))
    tf.Tensor(
    [[1 2]
     [0 0]], shape=(2, 2), dtype=int32)
    """
    return _where(SELECT_ROWS, condition, x, y, name)
