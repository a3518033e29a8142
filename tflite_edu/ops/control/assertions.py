"""Checks that are ops, so that they happen each time a graph runs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply, perform
from tflite_edu.core.errors import InvalidArgumentError, Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.primitives.op import ANYTHING, CONDITION, DATA, Op
from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import reshaping
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.control.printing import first_elements

_WHY = N_("The condition given to tf.Assert was false. The line above shows the data that was given with it.")


def _assert(condition: Array, *data: Array, summarize: int, _phrase: str, _why: str) -> list[Any]:
    if condition.shape:
        raise Refusal(
            f"In[0] should be a scalar: {list(condition.shape)}",
            tr("tf.Assert takes one True or False. Combine several with tf.reduce_all."),
        )
    if not condition:
        shown = (first_elements(devices.moved(array, None), summarize) for array in data)
        raise Refusal(_phrase.format(*shown), _why)
    return []


ASSERT = Op(
    "Assert",
    _assert,
    {"condition": CONDITION, "data": ANYTHING},
    shape=lambda *shapes, **_: [],
    result=lambda dtype, **_: [],
    stateful=True,
    raw=True,
)


def require(condition: TensorLike, phrase: str, why: str, *data: TensorLike) -> Operation | None:
    """For functions that are written in ops: refuse their inputs, with the `data` in each {} of `phrase`."""
    return perform(ASSERT, condition, *data, summarize=-1, _phrase=phrase, _why=why)


def _listed(value: TensorLike, summarize: int) -> str:
    elements = np.ravel(np.asarray(convert_to_tensor(value)))
    shown = [str(element) for element in (elements if summarize < 0 else elements[:summarize])]
    return ", ".join(shown if len(shown) == len(elements) else [*shown, "..."])


@export("Assert", "debugging.Assert", probe=False)
def Assert(
    condition: TensorLike, data: Iterable[TensorLike], summarize: int | None = None, name: Name = None
) -> Operation | None:
    """Fail if `condition` is false, and show the first `summarize` elements of each tensor in `data`.

    In a `tf.function` it always runs. In a 1.x graph it runs only if it is fetched or waited for.

    >>> x = tf.constant([1, -2])
    >>> try:
    ...     tf.Assert(tf.reduce_all(x > 0), [x])
    ... except tf.errors.InvalidArgumentError as error:
    ...     print(error.message.splitlines()[0])
    Expected 'tf.Tensor(False, shape=(), dtype=bool)' to be true. Summarized data: 1, -2
    """
    return assert_that(condition, data, summarize, tr(_WHY), name)


def assert_that(
    condition: TensorLike, data: Iterable[TensorLike], summarize: int | None, why: str, name: Name = None
) -> Operation | None:
    """`Assert`, with an explanation of one's own below TensorFlow's phrase."""
    summarize = 3 if summarize is None else summarize
    if executing_eagerly():
        if not condition:
            shown = "\n".join(_listed(value, summarize) for value in data)
            phrase = f"Expected '{condition!s}' to be true. Summarized data: {shown}"
            raise InvalidArgumentError(None, None, f"{phrase}\n{why}")
        return None
    with op_scope(name, "Assert", condition):
        tensors = [convert_to_tensor(value) for value in data]
        phrase = "assertion failed:" + " [{}]" * len(tensors)
        return perform(ASSERT, condition, *tensors, summarize=summarize, _phrase=phrase, _why=why)


def _check_numerics(xp: ArrayModule, x: Array, message: str) -> Array:
    if (place := first_true(xp, ~xp.isfinite(x))) is not None:
        kinds = [kind for kind, found in {"Inf": xp.isinf(x), "NaN": xp.isnan(x)}.items() if found.any()]
        where = tr("The first is at index {}. ", list(place)) if place else ""
        raise Refusal(
            f"{message} : Tensor had {' and '.join(kinds)} values",
            tr(
                "{}To find the op that made it, call tf.debugging.enable_check_numerics() and run again.",
                where,
            ),
        )
    return x


def _checked_gradient(g: Tensor, y: Tensor, x: Tensor, message: str) -> Tensor:
    return check_numerics(g, f"Not a number (NaN) or infinity (Inf) values detected in gradient. {message}")


CHECK_NUMERICS = Op(
    "CheckNumerics",
    _check_numerics,
    {"tensor": DATA},
    FLOATS,
    gradient=[_checked_gradient],
    elementwise=True,
    stateful=True,
)


@export("debugging.check_numerics", v1=["check_numerics", "debugging.check_numerics"])
def check_numerics(tensor: TensorLike, message: str, name: Name = None) -> Tensor:
    """Give the tensor back, but fail with `message` if it holds a NaN or an infinity, or its gradient does.

    >>> print(tf.debugging.check_numerics([0.5, 2.0], "the loss"))
    tf.Tensor([0.5 2. ], shape=(2,), dtype=float32)
    """
    if not isinstance(message, str | bytes):
        raise TypeError(
            f"Expected string for argument 'message' not {message!r}.\n" + tr("Say what is checked.")
        )
    text = message.decode() if isinstance(message, bytes) else message
    return apply(CHECK_NUMERICS, tensor, name=name, message=text)


@export("debugging.assert_all_finite", v1=[], shape=dims.unchanged)
def assert_all_finite(x: TensorLike, message: str, name: Name = None) -> Tensor:
    """Like `check_numerics`, but the gradient is not checked.

    >>> print(tf.debugging.assert_all_finite([0.5, 2.0], "the loss"))
    tf.Tensor([0.5 2. ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "VerifyFinite", x):
        x = convert_to_tensor(x, name="x")
        with control_dependencies([check_numerics(x, message)]):
            return reshaping.identity(x, "control_dependency")


@export(v1=["verify_tensor_all_finite", "debugging.assert_all_finite"])
def assert_all_finite_v1(
    t: TensorLike = None,
    msg: str | None = None,
    name: Name = None,
    x: TensorLike = None,
    message: str | None = None,
) -> Tensor:
    """1.x's `assert_all_finite`."""
    return assert_all_finite(renamed(x=x, t=t), renamed(message=message, msg=msg), name)
