"""1.x's way to share variables: by name, through `variable_scope` and `get_variable`."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export, export_constant
from tflite_edu.core.graph.graph import GraphKeys, get_default_graph
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.tensor import Name
from tflite_edu.core.variables.variable import Variable
from tflite_edu.locale import N_, tr
from tflite_edu.training import initializers
from tflite_edu.training.graph_variables import VariableV1


class _Reuse(Enum):
    AUTO_REUSE = 1


AUTO_REUSE = _Reuse.AUTO_REUSE
export_constant(__name__, "AUTO_REUSE", v1=["AUTO_REUSE"], since="1.6")


@dataclass
class VariableScope:
    """The prefix and the defaults that `get_variable` uses."""

    name: str = ""
    reuse: Any = False
    initializer: Any = None
    regularizer: Any = None
    constraint: Any = None
    dtype: DTypeLike = dtypes.float32

    def reuse_variables(self) -> None:
        self.reuse = True


class _Opened:
    """The tree of the scopes that have been opened, from which a default name gets its number."""

    def __init__(self) -> None:
        self.taken = False
        self.number = 0
        self.inner: defaultdict[str, _Opened] = defaultdict(_Opened)

    def at(self, path: str) -> "_Opened":
        found = self
        for name in path.split("/"):
            found = found.inner[name]
        return found

    def unused(self, outer: VariableScope, default_name: str) -> str:
        first, name = self.at(_within(outer, default_name)), default_name
        while self.at(_within(outer, name)).taken:
            first.number += 1
            name = f"{default_name}_{first.number}"
        return name


class _Store(threading.local):
    """A graph's variables by name, which threads share, and its scopes, of which each thread has its own."""

    def __init__(self, variables: dict[str, Variable]) -> None:
        self.variables = variables
        self.scope = VariableScope()
        self.opened = _Opened()


def _store() -> _Store:
    kept = get_default_graph().get_collection_ref(_Store)
    if not kept:
        kept.append(_Store({}))
    return kept[0]


@export(v1=["get_variable_scope"])
def get_variable_scope() -> VariableScope:
    """The current variable scope.

    >>> with tf.compat.v1.variable_scope("model"):
    ...     print(tf.compat.v1.get_variable_scope().name)
    model
    """
    return _store().scope


def _within(scope: VariableScope, name: str) -> str:
    return f"{scope.name}/{name}" if scope.name else name


@export(v1=["variable_scope"])
@contextmanager
def variable_scope(
    name_or_scope: Any,
    default_name: Name = None,
    values: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    caching_device: object = None,
    partitioner: object = None,
    custom_getter: object = None,
    reuse: Any = None,
    dtype: DTypeLike | None = None,
    use_resource: bool | None = None,
    constraint: Any = None,
    auxiliary_name_scope: bool = True,
) -> Iterator[VariableScope]:
    """Prefix the names that `get_variable` is given. With `reuse`, it finds variables and makes none.

    >>> with tf.Graph().as_default(), tf.compat.v1.variable_scope("layer"):
    ...     print(tf.compat.v1.get_variable("w", [2]).name)
    layer/w:0
    """
    unsupported(
        "tf.variable_scope",
        caching_device=caching_device,
        partitioner=partitioner,
        custom_getter=custom_getter,
        use_resource=use_resource,
    )
    store = _store()
    outer = store.scope
    if name_or_scope is None:
        if default_name is None:
            raise TypeError("If default_name is None then name_or_scope is required")
        name_or_scope = store.opened.unused(outer, default_name)
    if isinstance(name_or_scope, VariableScope):
        scope = replace(name_or_scope)
    else:
        scope = replace(outer, name=_within(outer, name_or_scope))
    given = {
        "reuse": reuse or None,
        "initializer": initializer,
        "regularizer": regularizer,
        "constraint": constraint,
        "dtype": dtype,
    }
    store.opened.at(scope.name).taken = True
    label = scope.name.split("/")[-1] if isinstance(name_or_scope, VariableScope) else name_or_scope
    names = op_scope(label, label, *(values or ())) if auxiliary_name_scope and label else nullcontext()
    try:
        store.scope = replace(scope, **{key: value for key, value in given.items() if value is not None})
        with names:
            yield store.scope
    finally:
        store.scope = outer
        store.opened.at(scope.name).inner.clear()


@export(v1=["get_variable"], instead=N_("In 2.x, make a tf.Variable and pass it around."))
def get_variable(
    name: str,
    shape: ShapeLike = None,
    dtype: DTypeLike | None = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: object = None,
    partitioner: object = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: object = None,
    constraint: Any = None,
    synchronization: object = None,
    aggregation: object = None,
) -> Variable:
    """Make the variable of this name in the current scope, or if the scope reuses, find it.

    >>> with tf.Graph().as_default(), tf.compat.v1.variable_scope("m", reuse=tf.compat.v1.AUTO_REUSE):
    ...     print(tf.compat.v1.get_variable("w", [2]) is tf.compat.v1.get_variable("w"))
    True
    """
    unsupported(
        "tf.get_variable",
        caching_device=caching_device,
        partitioner=partitioner,
        use_resource=use_resource,
        custom_getter=custom_getter,
        synchronization=synchronization,
        aggregation=aggregation,
    )
    store = _store()
    scope = store.scope
    name = _within(scope, name)
    if not executing_eagerly():  # Eagerly, every call makes a new variable.
        if name in store.variables:
            return _shared(store.variables[name], name, scope, shape, dtype)
        if scope.reuse is True:
            raise ValueError(
                f"Variable {name} does not exist, or was not created with tf.get_variable().\n"
                + tr("This scope only reuses variables. With reuse=tf.AUTO_REUSE it would also make them.")
            )
    value, dtype = _initial_value(
        name, shape, dtype, scope.initializer if initializer is None else initializer, scope
    )
    with get_default_graph().name_scope(None):
        variable = VariableV1(
            value,
            trainable,
            collections,
            validate_shape,
            name=name,
            dtype=dtype,
            constraint=constraint or scope.constraint,
        )
    store.variables[name] = variable
    if (penalise := regularizer or scope.regularizer) and (penalty := penalise(variable)) is not None:
        get_default_graph().add_to_collection(GraphKeys.REGULARIZATION_LOSSES, penalty)
    return variable


def _shared(
    variable: Variable, name: str, scope: VariableScope, shape: ShapeLike, dtype: DTypeLike | None
) -> Variable:
    if not scope.reuse:
        raise ValueError(
            f"Variable {name} already exists, disallowed. Did you mean to set reuse=True or "
            "reuse=tf.AUTO_REUSE in VarScope?\n"
            + tr("If you are running a notebook's cell again, call tf.reset_default_graph() first.")
        )
    if (
        not variable.shape.is_compatible_with(shape)
        or dtypes.base(dtype or variable.dtype) is not variable.dtype.base_dtype
    ):
        raise ValueError(
            f"Trying to share variable {name}, but with another shape or dtype.\n" + tr("It is {}.", variable)
        )
    return variable


def _initial_value(
    name: str, shape: ShapeLike, dtype: DTypeLike | None, initializer: Any, scope: VariableScope
) -> tuple[Any, Any]:
    if initializer is not None and not callable(initializer):
        if shape is not None:
            raise ValueError(
                "If initializer is a constant, do not specify shape.\n" + tr("It has one already.")
            )
        return initializer, dtype
    dtype = dtypes.base(dtype or scope.dtype)
    if not TensorShape(shape).is_fully_defined():
        raise ValueError(
            f"Shape of a new variable ({name}) must be fully defined, but instead was "
            f"{TensorShape(shape)}.\n"
            + tr("Give it a shape without None. To find an existing variable, set reuse=True on the scope.")
        )
    if initializer is None:
        initializer = initializers.GlorotUniform() if dtype.is_floating else initializers.Zeros()
    make = initializer() if isinstance(initializer, type) else initializer
    return partial(make, TensorShape(shape).as_list(), dtype=dtype), dtype
