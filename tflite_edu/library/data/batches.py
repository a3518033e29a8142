"""Joining several elements into one, by stacking them, padding them or making them ragged."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import DataLossError, InvalidArgumentError
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Size
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.data import elements
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.spec import RaggedTensorSpec
from tflite_edu.library.ragged.structure import as_ragged
from tflite_edu.library.sparse import arranging
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining, rearranging
from tflite_edu.ops.math import casting
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorSpec


def batch_spec(spec: TypeSpec, size: Size) -> TypeSpec:
    shape = dims.joined((size,), spec.shape._dims)
    if isinstance(spec, RaggedTensorSpec):
        return RaggedTensorSpec(shape, spec.dtype, spec.ragged_rank + 1, spec.row_splits_dtype)
    if not isinstance(spec, TensorSpec | SparseTensorSpec):
        raise TypeError(
            f"Elements of this kind cannot be batched: {spec}\n" + tr("Join inner datasets with flat_map.")
        )
    return type(spec)(shape, spec.dtype)


def joined(batch: Sequence[Structure], specs: Structure, fills: Sequence[Tensor]) -> Structure:
    """One element that fits `specs`, made of several. With `fills`, each part is padded first."""
    columns = zip(nest.flatten(specs), zip(*map(nest.flatten, batch)))
    if fills:
        return nest.pack(specs, [_padded(*each, fill) for each, fill in zip(columns, fills)])
    return nest.pack(specs, [_stacked(*each) for each in columns])


def _stacked(spec: TypeSpec, parts: Sequence[Any]) -> Any:
    if isinstance(spec, RaggedTensorSpec):
        return _ragged(parts, spec)
    if isinstance(spec, SparseTensorSpec):
        lifted = [
            SparseTensor(rearranging.pad(x.indices, [[0, 0], [1, 0]]), x.values, [1, *x.shape]) for x in parts
        ]
        return arranging.concat(0, lifted, expand_nonconcat_dims=True)
    for index, x in enumerate(parts):
        if x._dims != parts[0]._dims:
            raise InvalidArgumentError(
                None,
                None,
                "Cannot batch tensors with different shapes. First element had shape "
                f"{dims.show(parts[0]._dims)} and element {index} had shape {dims.show(x._dims)}.\n"
                + tr("Use padded_batch or ragged_batch."),
            )
    return joining.stack(list(parts))


def _ragged(parts: Sequence[Any], spec: RaggedTensorSpec) -> RaggedTensor:
    values = joining.concat([as_ragged(x, spec.row_splits_dtype, spec.ragged_rank - 1) for x in parts], 0)
    lengths = casting.cast([x.shape[0] for x in parts], spec.row_splits_dtype)
    return RaggedTensor.from_row_lengths(values, lengths, validate=False)


def _padded(spec: TypeSpec, parts: Sequence[Tensor], fill: Tensor) -> Tensor:
    largest = [max(sizes) for sizes in zip(*(x.shape for x in parts))]
    wanted = [most if size is None else size for size, most in zip(spec.shape.as_list()[1:], largest)]
    if any(size < most for size, most in zip(wanted, largest)):
        message = "Attempted to pad to a smaller size than the input element.\n" + tr(
            "One needs {}, not {}.", largest, wanted
        )
        raise DataLossError(None, None, message)
    gaps = ([[0, size - length] for size, length in zip(wanted, x.shape)] for x in parts)
    return joining.stack(
        [rearranging.pad(x, gap, constant_values=fill) if gap else x for x, gap in zip(parts, gaps)]
    )


def padded_specs(specs: Structure, shapes: Structure) -> Structure:
    def padded(spec: TypeSpec, shape: Any) -> TensorSpec:
        if not isinstance(spec, TensorSpec):
            raise TypeError(
                "`padded_batch` is only supported for datasets of plain tensors.\n"
                + tr("A part is {}.", spec)
            )
        sizes = (
            shape if isinstance(shape, TensorShape) else [None if n == -1 else n for n in nest.flatten(shape)]
        )
        wanted = TensorShape(sizes)
        if wanted.rank is None:
            raise ValueError(
                "You must provide `padded_shapes` argument\n" + tr("The rank of the elements is unknown.")
            )
        pairs = zip(wanted.as_list(), spec.shape._dims or ())
        if spec.shape.rank not in (None, wanted.rank) or any(
            None not in pair and pair[0] < pair[1] for pair in pairs
        ):
            raise ValueError(
                f"The padded shape {wanted} is not compatible with the shape {spec.shape} of the "
                "component.\n"
                + tr("It is the shape of one element, without the batch, and cannot be smaller than that.")
            )
        return TensorSpec(wanted, spec.dtype)

    return elements.each_part(
        padded, specs, nest.map_leaves(lambda x: x.shape, specs) if shapes is None else shapes
    )


def fills(specs: Structure, values: Structure) -> list[Tensor]:
    """What to pad each part with. One value stands for all, and None for 0 or empty text."""

    def fill(spec: TypeSpec, value: Any) -> Tensor:
        return creation.zeros([], spec.dtype) if value is None else convert_to_tensor(value, spec.dtype)

    each = values if isinstance(values, tuple | dict) else nest.map_leaves(lambda _: values, specs)
    return nest.flatten(elements.each_part(fill, specs, each))
