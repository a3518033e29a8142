"""Finding the tensors in a Python value, without running an op or any of the reader's code."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core import inspection
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.specs import TensorSpec
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor
from tflite_edu.core.variables.variable import Variable
from tflite_edu.locale import tr
from tflite_edu.playground.findings import written

_MOST_ITEMS, _MOST_DEPTH = 6, 2


class FoundValue(NamedTuple):
    label: str
    kind: str
    dtype: str = ""
    static: str = ""
    shape: Dims = None  # Of its value, if it has one.
    source: Any = None  # The tensor or variable itself, if ops can take it.


def actual_shape(value: object) -> Dims:
    """That of an op's input or output. None for a plain number, and for a tensor that holds no array."""
    if isinstance(value, EagerTensor) and value.dtype not in dtypes.OPAQUE:
        try:
            return inspection.static_shape(value)
        except AttributeError:
            return None
    return value.shape if isinstance(value, np.ndarray) else None


def _shape_of(value: Any) -> Dims:
    return None if value.shape.rank is None else tuple(value.shape.as_list())


def _is_a(value: object, module: str, name: str) -> bool:
    """For a class that loads on first use. If its module has not been loaded, nothing is one."""
    return isinstance(value, getattr(sys.modules.get(f"tflite_edu.{module}"), name, ()))


def _variable(label: str, variable: Variable) -> FoundValue:
    kind, shape, dtype = tr("variable"), _shape_of(variable), variable.dtype.name
    if not inspection.is_eager(variable):
        return FoundValue(label, kind, dtype, written(shape), source=variable.op.outputs[0])
    if shape is None or None in shape:
        return FoundValue(label, kind, dtype, written(shape), source=variable)
    return FoundValue(label, kind, dtype, shape=shape, source=variable)


def _layers(label: str, model: Any) -> Iterator[FoundValue]:
    for layer in model.layers:
        # A layer that has not been called has no output.
        yield from tensors_in(f"{label}: {layer.name}", getattr(layer, "output", ()), depth=1)


def _items(label: str, value: Any, depth: int, with_none: bool) -> Iterator[FoundValue]:
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    found = [
        each
        for key, item in islice(pairs, _MOST_ITEMS)
        if isinstance(key, str | int)
        for each in tensors_in(f"{label}[{key!r:.30}]", item, depth + 1, with_none)
    ]
    yield from found
    if found and len(value) > _MOST_ITEMS:
        yield FoundValue(label, tr("has more than these {} items", _MOST_ITEMS))


def tensors_in(label: str, value: Any, depth: int = 0, with_none: bool = False) -> Iterator[FoundValue]:
    """`with_none` also gives each None, which is worth seeing where a gradient was expected."""
    if isinstance(value, EagerTensor):
        yield FoundValue(label, "", value.dtype.name, shape=actual_shape(value), source=value)
    elif isinstance(value, SymbolicTensor):
        yield FoundValue(label, "", value.dtype.name, written(_shape_of(value)), source=value)
    elif isinstance(value, Variable):
        yield _variable(label, value)
    elif isinstance(value, np.ndarray | np.generic):
        yield FoundValue(label, "NumPy", value.dtype.name, shape=value.shape)
    elif isinstance(value, TensorSpec):
        yield FoundValue(label, tr("spec", context="playground"), value.dtype.name, written(_shape_of(value)))
    elif _is_a(value, "models.symbolic", "KerasTensor"):
        yield FoundValue(label, "Keras", value.dtype, written(value.shape))
    elif _is_a(value, "models.model", "Model"):
        yield from _layers(label, value) if depth == 0 else ()
    elif isinstance(value, CompositeTensor) and hasattr(value, "element_spec"):
        yield from tensors_in(tr("{}: element", label), value.element_spec)
    elif isinstance(value, CompositeTensor) and hasattr(value, "shape"):
        composite: Any = value
        yield FoundValue(label, type(value).__name__, composite.dtype.name, written(_shape_of(value)))
    elif isinstance(value, list | tuple | dict) and depth < _MOST_DEPTH:
        yield from _items(label, value, depth, with_none)
    elif value is None and with_none:
        yield FoundValue(label, tr("is None"))
