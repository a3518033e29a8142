"""The spec of a ragged tensor, with which it passes through traced functions, branches and loops."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import InvalidArgumentError, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.values import composite, dims, dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.ragged.partition import RowPartition
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import in_rows
from tflite_edu.locale import tr
from tflite_edu.ops.array import joining, measuring


@export("RaggedTensorSpec", since="1.15")
class RaggedTensorSpec(TypeSpec):
    """A kind of ragged tensor. By default, `ragged_rank` covers every axis but the first.

    >>> tf.RaggedTensorSpec([None, None], tf.int32).is_compatible_with(tf.ragged.constant([[1, 2], []]))
    True
    """

    flat_values_spec = None

    def __init__(
        self,
        shape: ShapeLike = None,
        dtype: DTypeLike = dtypes.float32,
        ragged_rank: int | None = None,
        row_splits_dtype: DTypeLike = dtypes.int64,
        flat_values_spec: TypeSpec | None = None,
    ) -> None:
        unsupported("tf.RaggedTensorSpec", flat_values_spec=flat_values_spec)
        self._describe(shape, dtype)
        rank = self.shape.rank
        if ragged_rank is None:
            if rank is None:
                raise ValueError(
                    "Must specify ragged_rank or a shape with a known rank.\n"
                    + tr(
                        "It decides how many tensors the value is made of. Give a shape such as [None, None]."
                    )
                )
            ragged_rank = rank - 1
        if not isinstance(ragged_rank, int):
            raise TypeError("Argument `ragged_rank` must be an int.\n" + tr("It is {!r}.", ragged_rank))
        if rank is not None and ragged_rank >= rank:
            raise ValueError(
                f"Argument `ragged_rank` ({ragged_rank}) must be less than rank ({rank}).\n"
                + tr("The first axis is never ragged.")
            )
        self.ragged_rank = ragged_rank
        self.row_splits_dtype = dtypes.base(row_splits_dtype)
        self._value_type = RaggedTensor if ragged_rank else Tensor

    @property
    def value_type(self) -> type:
        return self._value_type

    @classmethod
    def from_value(cls, value: RaggedTensor) -> Self:
        return cls(value.shape, value.dtype, value.ragged_rank, value.row_splits.dtype)

    @property
    def _kind(self) -> Hashable:
        return (
            (RaggedTensor, self.dtype, self.ragged_rank, self.row_splits_dtype)
            if self.ragged_rank
            else super()._kind
        )

    def is_compatible_with(self, spec_or_value: Any) -> bool:
        is_value = isinstance(spec_or_value, Tensor | RaggedTensor)
        other = composite.spec_of(spec_or_value) if is_value else spec_or_value
        is_alike = isinstance(other, TypeSpec) and self._kind == other._kind
        return is_alike and self.shape.is_compatible_with(other.shape)

    def _component_specs(self) -> list[TensorSpec]:
        """The flat values, and then the splits from the inside out."""
        sizes = self.shape._dims
        if not self.ragged_rank:
            return [TensorSpec(sizes, self.dtype)]
        flat_values = TensorSpec(dims.joined((None,), sizes and sizes[self.ragged_rank + 1 :]), self.dtype)
        inner = [TensorSpec([None], self.row_splits_dtype)] * (self.ragged_rank - 1)
        return [
            flat_values,
            *inner,
            TensorSpec([dims.total([sizes[0], 1]) if sizes else None], self.row_splits_dtype),
        ]

    def _assemble(self, components: Sequence[Tensor]) -> Any:
        flat_values, *nested_splits = components
        lengths = (self.shape._dims or (None,) * len(components))[1:]
        return in_rows(flat_values, *map(RowPartition, reversed(nested_splits), lengths))

    # For `map_fn`, which joins each of a result's pieces to those of the results before it.

    def _row_spec(self) -> Self:
        return type(self)(self.shape[1:], self.dtype, self.ragged_rank - 1, self.row_splits_dtype)

    def _piece_specs(self) -> list[TensorSpec]:
        inner = self.shape[self.ragged_rank + 1 :]
        lengths = TensorSpec([None], self.row_splits_dtype)
        return [TensorSpec(TensorShape([None]).concatenate(inner), self.dtype)] + [lengths] * (
            self.ragged_rank + 1
        )

    def _pieces(self, value: Any) -> list[Tensor]:
        """The flat values, and then the lengths of the rows from the outside in, its own first."""
        value = value if isinstance(value, RaggedTensor) else convert_to_tensor(value, dtype_hint=self.dtype)
        if not self.is_compatible_with(value) or value._dims == ():
            message = (
                f"Error in map_fn: Expected `fn` to return a {self!r}, but it returned a "
                f"{composite.spec_of(value)!r}\n"
                + tr(
                    "Say what it returns with fn_output_signature. For one number from each row of a "
                    "ragged tensor, that is just a dtype."
                )
            )
            is_found_late = executing_eagerly() and value._dims == ()
            raise InvalidArgumentError(None, None, message) if is_found_late else ValueError(message)
        if isinstance(value, RaggedTensor):
            return [value.flat_values, joining.stack([value.nrows()]), *value.nested_row_lengths()]
        return [value, measuring.shape(value, self.row_splits_dtype)[:1]]

    def _stacked(self, pieces: Sequence[Tensor]) -> RaggedTensor:
        return RaggedTensor.from_nested_row_lengths(pieces[0], pieces[1:], validate=False)

    def __repr__(self) -> str:
        return (
            f"RaggedTensorSpec({self.shape!r}, {self.dtype!r}, {self.ragged_rank}, {self.row_splits_dtype!r})"
        )
