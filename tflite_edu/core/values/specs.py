"""Specs: what a traced function, a branch or a loop may assume of a value that it has not seen yet."""

import copy
from collections.abc import Hashable, Sequence
from typing import Any, Self

from tflite_edu.core.exports import export
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.tensor import Name, Tensor
from tflite_edu.locale import tr


@export("TypeSpec", since="1.15")
class TypeSpec:
    """A kind of value, with a dtype and a shape. A graph carries such a value as one tensor or as several."""

    _value_type: type

    def _describe(self, shape: ShapeLike, dtype: DTypeLike) -> None:
        self.shape = TensorShape(shape)
        self.dtype = dtypes.base(dtype)

    @property
    def _kind(self) -> Hashable:
        """All but the shape. Values of one kind have the same components, and can share a trace."""
        return self._value_type, self.dtype

    def _component_specs(self) -> list["TensorSpec"]:
        """One for each of the tensors that such a value is made of."""
        raise NotImplementedError

    def _assemble(self, components: Sequence[Tensor]) -> Any:
        """Make such a value of its components."""
        raise NotImplementedError

    def _with_shape(self, shape: ShapeLike) -> Self:
        other = copy.copy(self)
        other.shape = TensorShape(shape)
        return other

    def _common(self, other: "TypeSpec") -> Self:
        """What is certain of a value that fits this spec, or another of the same kind."""
        return self._with_shape(dims.common(self.shape._dims, other.shape._dims))

    def _after_loop(self, after_one_round: "TypeSpec") -> Self:
        """What is known of a loop's result, if this is what holds in every round."""
        return self

    def is_compatible_with(self, spec_or_value: Any) -> bool:
        """Whether some value fits both."""
        other = spec_or_value._spec() if hasattr(spec_or_value, "_spec") else spec_or_value
        is_alike = isinstance(other, TypeSpec) and self._kind == other._kind
        return is_alike and self.shape.is_compatible_with(other.shape)

    def is_subtype_of(self, other: "TypeSpec") -> bool:
        """Whether every value that fits this spec fits the other."""
        return self._kind == other._kind and other._common(self).shape._dims == other.shape._dims

    def most_specific_compatible_type(self, other: "TypeSpec") -> Self:
        """The narrowest spec that every value of both fits."""
        if self._kind != other._kind:
            raise ValueError(
                f"No TypeSpec is compatible with both {self} and {other}\n" + tr("Only shapes can differ.")
            )
        return self._common(other)

    def _as_invariant(self, shape: ShapeLike) -> Self:
        """What a plain shape in `shape_invariants` means for a loop variable of this kind."""
        return self._with_shape(shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeSpec) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))


@export("TensorSpec", since="1.15")
class TensorSpec(TypeSpec):
    """A kind of tensor: a dtype, and a shape in which None allows any size.

    >>> tf.TensorSpec([None, 3]).is_compatible_with(tf.zeros([5, 3]))
    True
    """

    _value_type = value_type = Tensor

    def __init__(self, shape: ShapeLike, dtype: DTypeLike = dtypes.float32, name: Name = None) -> None:
        self._describe(shape, dtype)
        self.name = name

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: Name = None) -> Self:
        return cls(tensor.shape, tensor.dtype, name)

    @classmethod
    def from_spec(cls, spec: "TensorSpec", name: Name = None) -> Self:
        return cls(spec.shape, spec.dtype, name or spec.name)

    def is_compatible_with(self, spec_or_tensor: "TensorSpec | Tensor") -> bool:
        return self.dtype is spec_or_tensor.dtype and self.shape.is_compatible_with(spec_or_tensor.shape)

    def _component_specs(self) -> list["TensorSpec"]:
        return [self]

    def _assemble(self, components: Sequence[Tensor]) -> Tensor:
        return components[0]

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"
