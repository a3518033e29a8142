"""Checks of the sign of every element. A NaN has no sign, and fails them all."""

from typing import Any

from tflite_edu.core.exports import export
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.library.debugging.checking import Check, Data, compare_with_zero


@export("debugging.assert_positive", v1=[])
def assert_positive(
    x: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x > 0` everywhere.

    >>> tf.debugging.assert_positive([1, 2])
    """
    return compare_with_zero(">", x, None, summarize, message, name or "assert_positive")


@export(v1=["assert_positive", "debugging.assert_positive"])
def assert_positive_v1(
    x: TensorLike, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """1.x's `assert_positive`."""
    return compare_with_zero(">", x, data, summarize, message, name or "assert_positive")


@export("debugging.assert_non_negative", v1=[])
def assert_non_negative(
    x: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x >= 0` everywhere.

    >>> tf.debugging.assert_non_negative([0, 2])
    """
    return compare_with_zero(">=", x, None, summarize, message, name or "assert_non_negative")


@export(v1=["assert_non_negative", "debugging.assert_non_negative"])
def assert_non_negative_v1(
    x: TensorLike, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """1.x's `assert_non_negative`."""
    return compare_with_zero(">=", x, data, summarize, message, name or "assert_non_negative")


@export("debugging.assert_negative", v1=[])
def assert_negative(
    x: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x < 0` everywhere.

    >>> tf.debugging.assert_negative([-1, -2])
    """
    return compare_with_zero("<", x, None, summarize, message, name or "assert_negative")


@export(v1=["assert_negative", "debugging.assert_negative"])
def assert_negative_v1(
    x: TensorLike, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """1.x's `assert_negative`."""
    return compare_with_zero("<", x, data, summarize, message, name or "assert_negative")


@export("debugging.assert_non_positive", v1=[])
def assert_non_positive(
    x: TensorLike, message: Any = None, summarize: int | None = None, name: Name = None
) -> Check:
    """Fail unless `x <= 0` everywhere.

    >>> tf.debugging.assert_non_positive([0, -2])
    """
    return compare_with_zero("<=", x, None, summarize, message, name or "assert_non_positive")


@export(v1=["assert_non_positive", "debugging.assert_non_positive"])
def assert_non_positive_v1(
    x: TensorLike, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """1.x's `assert_non_positive`."""
    return compare_with_zero("<=", x, data, summarize, message, name or "assert_non_positive")
