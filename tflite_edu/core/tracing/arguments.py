"""The arguments of a `tf.function`: which of them enter the graph, and which calls can share a trace."""

import inspect
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor

_NUMPY = (np.ndarray, np.generic)
_ENTER_THE_GRAPH = (Tensor, CompositeTensor, TypeSpec, *_NUMPY)


class Arguments:
    """The arguments of one call, split into those that enter the graph and everything else."""

    def __init__(self, bound: inspect.BoundArguments) -> None:
        self.bound = bound
        self.values: list[Any] = []  # Tensors and composite values, or specs in place of them.
        self.specs: list[TypeSpec] = []
        self.names: list[str] = []
        self.others: list[Any] = []
        key: list[Hashable] = []
        for name, value in bound.arguments.items():
            key += [self._sort(name, leaf) for leaf in nest.flatten(value)]
            key.append(nest.layout(value))
        self.key = tuple(key)  # Calls with one key can share a graph, if their shapes allow.
        self.shapes = [spec.shape._dims for spec in self.specs]

    def _sort(self, name: str, leaf: Any) -> Hashable:
        if isinstance(leaf, _ENTER_THE_GRAPH):
            value = convert_to_tensor(leaf) if isinstance(leaf, _NUMPY) else leaf
            self.values.append(value)
            self.specs.append(composite.spec_of(value))
            self.names.append(name)
            return self.specs[-1]._kind
        self.others.append(leaf)
        if isinstance(leaf, Operand) or not isinstance(leaf, Hashable):
            return ("object", id(leaf))
        return (type(leaf), leaf if leaf == leaf else "nan")

    def with_values(self, values: Iterable[Any]) -> inspect.BoundArguments:
        supply = iter(values)

        def fill(leaf: Any) -> Any:
            return next(supply) if isinstance(leaf, _ENTER_THE_GRAPH) else leaf

        filled = {name: nest.map_leaves(fill, value) for name, value in self.bound.arguments.items()}
        return inspect.BoundArguments(self.bound.signature, filled)


def described(bound: inspect.BoundArguments) -> str:
    specs = nest.map_leaves(
        lambda x: composite.spec_of(x) if isinstance(x, Tensor | CompositeTensor) else x, bound.arguments
    )
    return f"({', '.join(f'{name}={value!r}' for name, value in specs.items())})"


def binding_error(given: inspect.BoundArguments, expected: inspect.BoundArguments) -> TypeError:
    return TypeError(
        "Binding inputs to tf.function failed.\n"
        f"It was called with {described(given)}, but takes {described(expected)}."
    )


def converted(bound: inspect.BoundArguments, specs: dict[str, Any]) -> inspect.BoundArguments:
    """Where a tensor is expected, make one of Python data."""

    def convert(spec: Any, value: Any) -> Any:
        if isinstance(spec, TensorSpec) and not isinstance(value, TypeSpec | CompositeTensor):
            return convert_to_tensor(value, dtype_hint=spec.dtype)
        if isinstance(spec, dict) and isinstance(value, dict):
            return {key: convert(spec.get(key), part) for key, part in value.items()}
        if isinstance(spec, list | tuple) and isinstance(value, list | tuple) and len(spec) == len(value):
            return nest.pack(spec, nest.flatten(list(map(convert, spec, value))))
        return value

    bound.arguments = convert(specs, bound.arguments)
    return bound
