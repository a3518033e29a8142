"""Checks of values, and name scopes: what each ragged function needs, eagerly and in a graph."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.habits import named_as
from tflite_edu.core.values import composite
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.ops.array.reshaping import identity
from tflite_edu.ops.control.assertions import require
from tflite_edu.ops.math.reductions import reduce_all

Scoped = TypeVar("Scoped", bound=Callable[..., Any])


def checked(value: Any, condition: TensorLike, phrase: str, why: str) -> Any:
    """`value`, provided that all of `condition` is true. In a graph, using the result runs the check."""
    holds = reduce_all(condition)
    if constant_value(holds):
        return value
    if executing_eagerly():
        raise InvalidArgumentError(None, None, f"{phrase}\n{why}")
    return after(require(holds, phrase, why), value)


def after(check: Any, value: Any) -> Any:
    """`value`, which a graph may use only once `check` has run."""
    with control_dependencies([check]):
        return identity(value)


def known(value: Any) -> Any:
    """A tensor as Python numbers, if its value is known already. Anything else stays."""
    found = constant_value(value) if isinstance(value, Tensor) else None
    return value if found is None else found.tolist()


def scoped(function: Scoped) -> Scoped:
    """Build the function's ops in the graph of its inputs, and under its argument `name`."""
    position = list(inspect.signature(function).parameters).index("name")
    default = "Ragged" + function.__name__.title().replace("_", "")

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if executing_eagerly():
            return function(*args, **kwargs)
        name = args[position] if len(args) > position else kwargs.get("name")
        with op_scope(name, default, *composite.flatten([args, kwargs])):
            return function(*args, **kwargs)

    return named_as(function, call)
