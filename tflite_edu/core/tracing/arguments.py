"""The arguments of a `tf.function`: which of them enter the graph, and which calls can share a trace."""

import inspect
import io
import pickle
import weakref
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import tr

_NUMPY = (np.ndarray, np.generic)
_ENTER_THE_GRAPH = (Tensor, CompositeTensor, TypeSpec, *_NUMPY)


@dataclass(frozen=True)
class VariableSpec:
    """A kind of variable. `alias_id` tells whether two arguments are the same one."""

    shape: TensorShape
    dtype: DType
    trainable: bool
    alias_id: int
    _first: weakref.ref = field(compare=False, repr=False)


class Arguments:
    """The arguments of one call, split into those that enter the graph and everything else."""

    def __init__(self, bound: inspect.BoundArguments) -> None:
        self.bound = bound
        self.values: list[Any] = []  # Tensors and composite values, or specs in place of them.
        self.specs: list[TypeSpec] = []
        self.names: list[str] = []
        self.handles: dict[int, tuple[str, Tensor]] = {}  # Of the variables, with their parameters' names.
        self.kept_alive: list[Any] = []  # The key holds their ids, which must not be reused.
        self.leaves: list[Hashable] = []
        for name, value in bound.arguments.items():
            self.leaves += [self._sort(name, leaf) for leaf in nest.flatten(value)]
        layouts = (nest.layout(value, exact=True) for value in bound.arguments.values())
        self.key = (*self.leaves, *layouts)  # Calls with one key can share a graph, if their shapes allow.
        self.shapes = [spec.shape._dims for spec in self.specs]

    def _sort(self, name: str, leaf: Any) -> Hashable:
        if isinstance(leaf, _ENTER_THE_GRAPH):
            value = convert_to_tensor(leaf) if isinstance(leaf, _NUMPY) else leaf
            self.values.append(value)
            self.specs.append(composite.spec_of(value))
            self.names.append(name)
            return self.specs[-1]._kind
        if isinstance(leaf, Operand):
            return self._variable(name, leaf)
        if _goes_by_identity(leaf) and type(leaf).__weakrefoffset__:
            return weakref.ref(leaf)  # A trace must not keep a model alive.
        try:
            hash(leaf)
        except TypeError:
            return self._snapshot(leaf)
        return leaf if leaf == leaf else (float, "nan")  # So 1, 1.0 and True share a trace, as in TensorFlow.

    def _variable(self, name: str, variable: Any) -> VariableSpec:
        self.handles.setdefault(id(variable._handle), (name, variable._handle))
        alias = list(self.handles).index(id(variable._handle))
        return VariableSpec(variable.shape, variable.dtype, variable.trainable, alias, weakref.ref(variable))

    def _snapshot(self, leaf: Any) -> Hashable:
        """What a value that can change holds now."""
        warn_of_leniency(
            tr(
                "A {} can change, so it cannot be an argument of a tf.function. Here each change makes "
                "a new trace. Pass a tuple, a dict or a frozen dataclass.",
                type(leaf).__name__,
            )
        )
        written = io.BytesIO()
        try:
            _SnapshotPickler(written, self.kept_alive).dump(leaf)
        except (pickle.PicklingError, TypeError):
            return object()  # Equal to no other key.
        return _SnapshotPickler, written.getvalue()

    @property
    def variables(self) -> list[Tensor]:
        return [handle for _, handle in self.handles.values()]

    def with_values(self, values: Iterable[Any], holding: bool = True) -> inspect.BoundArguments:
        """With others in place of `values`. Unless `holding`, it keeps no variable or object alive."""
        supply, keys = iter(values), iter(self.leaves)

        def fill(leaf: Any) -> Any:
            key = next(keys)
            if isinstance(leaf, _ENTER_THE_GRAPH):
                return next(supply)
            return key if not holding and isinstance(key, VariableSpec | weakref.ref) else leaf

        filled = {name: nest.map_leaves(fill, value) for name, value in self.bound.arguments.items()}
        return inspect.BoundArguments(self.bound.signature, filled)


def _goes_by_identity(value: Any) -> bool:
    return type(value).__hash__ is object.__hash__


class _SnapshotPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, kept_alive: list[Any]) -> None:
        super().__init__(file)
        self._kept_alive = kept_alive

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, Operand) or _goes_by_identity(value):
            self._kept_alive.append(value)
            return id(value)
        return None


def left_out(fixed: Any) -> Any:
    """For an argument that a call of a concrete function leaves out: the one that it was traced for."""
    if isinstance(fixed, VariableSpec) and fixed._first() is not None:
        warn_of_leniency(tr("A concrete function must be given its variables in every call."))
        return fixed._first()
    return fixed


def described(bound: inspect.BoundArguments) -> str:
    specs = nest.map_leaves(
        lambda x: composite.spec_of(x) if isinstance(x, Tensor | CompositeTensor) else x, bound.arguments
    )
    return f"({', '.join(f'{name}={value!r}' for name, value in specs.items())})"


def binding_error(given: inspect.BoundArguments, expected: inspect.BoundArguments) -> TypeError:
    return TypeError(
        "Binding inputs to tf.function failed.\n"
        + tr("It was called with {}, but takes {}.", described(given), described(expected))
    )


def converted(bound: inspect.BoundArguments, specs: dict[str, Any]) -> inspect.BoundArguments:
    """Where a tensor is expected, make one of Python data."""

    def convert(spec: Any, value: Any) -> Any:
        if isinstance(spec, TensorSpec) and not isinstance(value, TypeSpec | CompositeTensor):
            return convert_to_tensor(value, dtype_hint=spec.dtype)
        if isinstance(spec, dict) and isinstance(value, dict):
            return {key: convert(spec.get(key), part) for key, part in value.items()}
        if isinstance(spec, list | tuple) and isinstance(value, list | tuple) and len(spec) == len(value):
            parts = list(map(convert, spec, value))
            return type(spec)(*parts) if hasattr(spec, "_fields") else type(spec)(parts)
        return value

    bound.arguments = convert(specs, bound.arguments)
    return bound
