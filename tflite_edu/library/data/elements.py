"""The elements of a dataset: tuples and dicts of plain, ragged or sparse tensors."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.library.ragged.spec import RaggedTensorSpec
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorSpec


def each_part(function: Callable[..., Any], structure: Structure, *others: Structure) -> Structure:
    """Map over tuples and dicts. Unlike elsewhere, a list is one part: it stands for a tensor."""
    if isinstance(structure, dict):
        return type(structure)(
            (key, each_part(function, x, *(o[key] for o in others))) for key, x in structure.items()
        )
    if isinstance(structure, tuple):
        parts = [each_part(function, *each) for each in zip(structure, *others, strict=True)]
        return type(structure)(*parts) if hasattr(structure, "_fields") else tuple(parts)
    return function(structure, *others)


def as_element(value: Structure) -> Structure:
    def part(x: Any) -> Any:
        if isinstance(x, list) and x and all(isinstance(leaf, np.ndarray) for leaf in nest.flatten(x)):
            return convert_to_tensor(x, nest.flatten(x)[0].dtype)  # Unlike elsewhere, int64 stays int64.
        return x if isinstance(x, CompositeTensor) else convert_to_tensor(x)

    return each_part(part, value)


def spec_of(element: Structure) -> Structure:
    return nest.map_leaves(composite.spec_of, element)


def common_spec(first: Structure, second: Structure, phrase: str) -> Structure:
    """What fits elements of both kinds, which may differ only in their shapes."""
    pairs = list(zip(nest.flatten(first), nest.flatten(second)))
    if nest.layout(first) != nest.layout(second) or any(a._kind != b._kind for a, b in pairs):
        raise TypeError(
            f"{phrase}: {first} vs. {second}\n" + tr("They need the same structure and dtypes. Use tf.cast.")
        )
    return nest.pack(first, [a._common(b) for a, b in pairs])


def row_spec(spec: TypeSpec) -> TypeSpec:
    if spec.shape.rank == 0:
        raise ValueError(
            "Unbatching a tensor is only supported for rank >= 1\n"
            + tr(
                "A scalar has no rows. Give several tensors as a tuple, (x, y), and the rows of one "
                "tensor as a list."
            )
        )
    if isinstance(spec, RaggedTensorSpec) and spec.ragged_rank:
        return spec._row_spec()
    return (SparseTensorSpec if isinstance(spec, SparseTensorSpec) else TensorSpec)(
        spec.shape[1:], spec.dtype
    )


def row_count(element: Structure) -> int:
    """Of an eager element, whose parts must agree on it."""
    first, *others = counts = [x.shape[0] for x in nest.flatten(element)]
    if any(count != first for count in others):
        raise InvalidArgumentError(
            None,
            None,
            "All components must have the same size in the 0th dimension.\n"
            + tr("They have {} rows.", counts),
        )
    return int(first)


def rows(element: Structure) -> Iterator[Structure]:
    parts = nest.flatten(element)
    return (nest.pack(element, [_row(x, index) for x in parts]) for index in range(row_count(element)))


def _row(x: Any, index: int) -> Any:
    if isinstance(x, EagerTensor):
        # The same as x[index], which would take most of a pipeline's time.
        return EagerTensor(x._value[index, ...], x.dtype)
    if isinstance(x, SparseTensor):
        chosen = x.indices[:, 0] == index
        indices, values = (indexing.boolean_mask(each, chosen) for each in (x.indices[:, 1:], x.values))
        return SparseTensor(indices, values, x.dense_shape[1:])
    return x[index]
