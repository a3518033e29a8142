"""The gradient of `gather`: only the rows that were looked up, since a table may have millions."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from tflite_edu import ops
from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.locale import tr


class IndexedSlicesValue(NamedTuple):
    """What a session gives for an `IndexedSlices`."""

    values: Any
    indices: Any
    dense_shape: Any


@export("IndexedSlices")
class IndexedSlices(Operand, CompositeTensor):
    """A tensor of zeros with `values[i]` added to row `indices[i]`. Ops convert it to that tensor.

    >>> table = tf.Variable([1.0, 2.0, 3.0])
    >>> with tf.GradientTape() as tape:
    ...     picked = tf.gather(table, [2, 2])
    >>> gradient = tape.gradient(picked, table)
    >>> print(gradient.indices.numpy(), gradient.values.numpy(), tf.convert_to_tensor(gradient).numpy())
    [2 2] [1. 1.] [0. 0. 2.]
    """

    _Components = IndexedSlicesValue
    _declared: Dims = None  # From a spec or a static shape, which may know more than `dense_shape` shows.

    def __init__(self, values: TensorLike, indices: TensorLike, dense_shape: TensorLike = None) -> None:
        self.values = convert_to_tensor(values)
        self.indices = convert_to_tensor(indices)
        self.dense_shape: Any = None if dense_shape is None else convert_to_tensor(dense_shape)

    @property
    def dtype(self) -> DType:  # type: ignore[override]
        return self.values.dtype

    @property
    def device(self) -> str:
        values: Any = self.values
        return values.device

    @property
    def _dims(self) -> Dims:
        if self._declared is not None or self.dense_shape is None:
            return self._declared
        known = constant_folding.partial_value(self.dense_shape)
        return None if known is None else tuple(known.tolist())

    def with_values(self, new_values: TensorLike) -> "IndexedSlices":
        return self._spec()._assemble([new_values, self.indices, self.dense_shape])

    def _as_tensor(self) -> Tensor:
        if self.dense_shape is None:
            raise ValueError(
                "Tensor conversion requested for IndexedSlices without dense_shape\n"
                + tr("Nothing says how many rows the whole has. Pass dense_shape when you make it.")
            )
        dense = ops.unsorted_segment_sum(self.values, self.indices, self.dense_shape[0])
        dense.set_shape(self._dims)
        return dense

    def _spec(self) -> "IndexedSlicesSpec":
        shape_dtype = None if self.dense_shape is None else self.dense_shape.dtype
        shape = self._dims or dims.joined((None,), self.values._dims and self.values._dims[1:])
        return IndexedSlicesSpec(shape, self.dtype, self.indices.dtype, shape_dtype)

    def _dynamic_shape(self) -> Tensor:
        return self.dense_shape

    def __neg__(self) -> Any:
        return self.with_values(-self.values)

    def __getattr__(self, name: str) -> Any:
        if name not in ("numpy", "ndim", "eval"):
            raise AttributeError(f"'IndexedSlices' object has no attribute '{name}'")
        return getattr(_as_in_the_first_release(self), name)

    def __repr__(self) -> str:
        shape = "" if self.dense_shape is None else f", dense_shape={self.dense_shape!s}"
        return f"IndexedSlices(indices={self.indices!s}, values={self.values!s}{shape})"

    __hash__ = object.__hash__


def _as_in_the_first_release(slices: IndexedSlices) -> Tensor:
    """That release gave a plain tensor as the gradient of `gather`, and programs may count on it."""
    warn_of_leniency(
        tr(
            "The gradient of tf.gather is an IndexedSlices, which has no arithmetic and no .numpy(). "
            "Call tf.convert_to_tensor on it first."
        )
    )
    return slices._as_tensor()


def _through_a_tensor(method: str) -> Callable[..., Any]:
    def call(self: IndexedSlices, *others: Any, **options: Any) -> Any:
        is_mixed = others and isinstance(others[0], Operand) and not isinstance(others[0], IndexedSlices)
        tensor = self._as_tensor() if is_mixed else _as_in_the_first_release(self)
        return getattr(tensor, method)(*others, **options)

    return call


_BINARY = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul"]
_OTHERS = ["abs", "lt", "le", "gt", "ge", "getitem", "iter", "len", "array"]
for _name in [*_BINARY, *(f"r{each}" for each in _BINARY), *_OTHERS]:
    setattr(IndexedSlices, f"__{_name}__", _through_a_tensor(f"__{_name}__"))
setattr(IndexedSlices, "__bool__", lambda self: True)  # noqa: B010  Or Python would ask `len`.


@export("IndexedSlicesSpec", since="1.15")
class IndexedSlicesSpec(TypeSpec):
    """A kind of `IndexedSlices`. The number of slices is always left open."""

    _value_type = value_type = IndexedSlices

    def __init__(
        self,
        shape: ShapeLike = None,
        dtype: DTypeLike = dtypes.float32,
        indices_dtype: DTypeLike = dtypes.int64,
        dense_shape_dtype: DTypeLike | None = None,
        indices_shape: ShapeLike = None,
    ) -> None:
        self._describe(shape, dtype)
        TensorShape(indices_shape).assert_is_compatible_with([None])
        self._indices_dtype = dtypes.base(indices_dtype)
        self._shape_dtype = None if dense_shape_dtype is None else dtypes.base(dense_shape_dtype)

    @property
    def _kind(self) -> Hashable:
        return IndexedSlices, self.dtype, self._indices_dtype, self._shape_dtype

    def _component_specs(self) -> list[TensorSpec]:
        whole = self.shape._dims
        specs = [
            TensorSpec(whole and (None, *whole[1:]), self.dtype),
            TensorSpec([None], self._indices_dtype),
        ]
        return (
            specs if self._shape_dtype is None else [*specs, TensorSpec([self.shape.rank], self._shape_dtype)]
        )

    def _assemble(self, components: Sequence[Tensor]) -> IndexedSlices:
        slices = IndexedSlices(*components)
        if slices.dense_shape is not None and not dims.is_full(slices._dims):
            slices._declared = self.shape._dims
        return slices

    def __repr__(self) -> str:
        kinds = f"{self.dtype!r}, {self._indices_dtype!r}, {self._shape_dtype!r}"
        return f"IndexedSlicesSpec({self.shape!r}, {kinds}, TensorShape([None]))"


def stored(value: TensorLike) -> TensorLike:
    """The slices of an `IndexedSlices`. Anything else stays."""
    return value.values if isinstance(value, IndexedSlices) else value


def stored_like(value: TensorLike, new: Tensor) -> Any:
    """Undo `stored`, with new elements."""
    return value.with_values(new) if isinstance(value, IndexedSlices) else new


def joined(terms: Sequence[IndexedSlices]) -> IndexedSlices:
    """Their sum."""
    indices = [each.indices for each in terms]
    if len({each.dtype for each in indices}) > 1:
        indices = [ops.cast(each, dtypes.int64) for each in indices]
    values = ops.concat([each.values for each in terms], 0)
    total = IndexedSlices(values, ops.concat(indices, 0), terms[0].dense_shape)
    total._declared = terms[0]._declared
    return total
