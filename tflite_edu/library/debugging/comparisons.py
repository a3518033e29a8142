"""Checks that compare two tensors, element by element. They broadcast, as the comparisons themselves do."""

from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.library.debugging.checking import Check, Data, check_all, compare, lined_up
from tflite_edu.locale import tr
from tflite_edu.ops.control.ordering import no_op
from tflite_edu.ops.math import arithmetic


def _equal(x: TensorLike, y: TensorLike, data: Data, summarize: int | None, message: Any, name: str) -> Check:
    if x is y:  # Even if it holds a NaN.
        return no_op()
    return compare("==", x, y, data, summarize, message, name)


@export("assert_equal", "debugging.assert_equal", v1=[])
def assert_equal(
    x: TensorLike, y: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail with `InvalidArgumentError` unless `x == y` everywhere. For floats, prefer `assert_near`.

    The error starts with `message`, and shows `summarize` elements of each tensor. In a `tf.function`
    the check runs on every call, where Python's `assert` would run only while tracing.

    >>> try:
    ...     tf.debugging.assert_equal([1, 2, 3], [1, 5, 3])
    ... except tf.errors.InvalidArgumentError as error:
    ...     print(error)
    Condition x == y did not hold.
    It fails for 1 of 3 elements. At index [1], x is 2 and y is 5.
    x has shape (3,): [1 2 3]
    y has shape (3,): [1 5 3]
    """
    return _equal(x, y, None, summarize, message, name or "assert_equal")


@export(v1=["assert_equal", "debugging.assert_equal"])
def assert_equal_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_equal`."""
    return _equal(x, y, data, summarize, message, name or "assert_equal")


@export("debugging.assert_none_equal", v1=[])
def assert_none_equal(
    x: TensorLike, y: TensorLike, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """Fail unless `x != y` everywhere.

    >>> tf.debugging.assert_none_equal([1, 2], 0)
    """
    return compare("!=", x, y, None, summarize, message, name or "assert_none_equal")


@export(v1=["assert_none_equal", "debugging.assert_none_equal"], since="1.6")
def assert_none_equal_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_none_equal`."""
    return compare("!=", x, y, data, summarize, message, name or "assert_none_equal")


@export("assert_less", "debugging.assert_less", v1=[])
def assert_less(
    x: TensorLike, y: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x < y` everywhere.

    >>> tf.debugging.assert_less([1, 2], 3)
    """
    return compare("<", x, y, None, summarize, message, name or "assert_less")


@export(v1=["assert_less", "debugging.assert_less"])
def assert_less_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_less`."""
    return compare("<", x, y, data, summarize, message, name or "assert_less")


@export("debugging.assert_less_equal", v1=[])
def assert_less_equal(
    x: TensorLike, y: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x <= y` everywhere.

    >>> tf.debugging.assert_less_equal([1, 2], 2)
    """
    return compare("<=", x, y, None, summarize, message, name or "assert_less_equal")


@export(v1=["assert_less_equal", "debugging.assert_less_equal"])
def assert_less_equal_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_less_equal`."""
    return compare("<=", x, y, data, summarize, message, name or "assert_less_equal")


@export("assert_greater", "debugging.assert_greater", v1=[])
def assert_greater(
    x: TensorLike, y: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x > y` everywhere.

    >>> tf.debugging.assert_greater([1, 2], 0)
    """
    return compare(">", x, y, None, summarize, message, name or "assert_greater")


@export(v1=["assert_greater", "debugging.assert_greater"])
def assert_greater_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_greater`."""
    return compare(">", x, y, data, summarize, message, name or "assert_greater")


@export("debugging.assert_greater_equal", v1=[])
def assert_greater_equal(
    x: TensorLike, y: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x >= y` everywhere.

    >>> tf.debugging.assert_greater_equal([1, 2], 1)
    """
    return compare(">=", x, y, None, summarize, message, name or "assert_greater_equal")


@export(v1=["assert_greater_equal", "debugging.assert_greater_equal"])
def assert_greater_equal_v1(
    x: TensorLike,
    y: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_greater_equal`."""
    return compare(">=", x, y, data, summarize, message, name or "assert_greater_equal")


@export("debugging.assert_near", v1=[])
def assert_near(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = None,
    atol: TensorLike = None,
    message: Any = None,
    summarize: int | None = None,
    name: Name = None,
) -> Check:
    """Fail unless `abs(x - y) < atol + rtol * abs(y)` everywhere. The defaults allow only for rounding.

    >>> tf.debugging.assert_near(tf.sqrt(2.0) ** 2, 2.0)
    """
    return assert_near_v1(x, y, rtol, atol, None, summarize, message, name)


@export(v1=["assert_near", "debugging.assert_near"], since="1.6")
def assert_near_v1(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = None,
    atol: TensorLike = None,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_near`."""
    with op_scope(name, "assert_near", x, y):
        x, y = lined_up(x, y)
        x = convert_to_tensor(x, name="x")
        y = convert_to_tensor(y, x.dtype, name="y")
        real = x.dtype.real_dtype
        if not real.is_floating:
            raise ValueError(
                f"data type {x.dtype!r} not inexact\n" + tr("For whole numbers, use assert_equal.")
            )
        usual = 10 * np.finfo(real.as_numpy_dtype).eps
        rtol, atol = (usual if each is None else each for each in (rtol, atol))
        phrase = f"x and y not equal to tolerance rtol = {rtol!s}, atol = {atol!s}"
        allowed = convert_to_tensor(atol, real) + convert_to_tensor(rtol, real) * arithmetic.abs(y)
        holds = arithmetic.abs(x - y) < allowed
        return check_all(holds, phrase, {"x": x, "y": y}, data, summarize, message, early=False)
