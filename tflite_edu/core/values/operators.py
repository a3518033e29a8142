"""Python's operators, shared by tensors and variables. Each one calls the op of the same meaning."""

from typing import TYPE_CHECKING, Any

from tflite_edu import ops
from tflite_edu.core.context import eager_outside_functions, state
from tflite_edu.core.values.attribute_hints import Absent, add_habits
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.locale import tr

if TYPE_CHECKING:
    from tflite_edu.core.values.tensor import Tensor, TensorLike


class Operand:
    """Something with a dtype and a shape that ops can take."""

    __array_priority__ = 100  # So that `array + tensor` comes here, and is not handled by NumPy.

    _noun = "Tensor"
    dtype: DType

    @property
    def _dims(self) -> Dims:
        raise NotImplementedError

    def _as_tensor(self) -> "Tensor":
        raise NotImplementedError

    def _lives_in_a_plain_graph(self) -> bool:
        return False

    @property
    def shape(self) -> TensorShape:
        """The static shape."""
        return TensorShape(self._dims)

    def get_shape(self) -> TensorShape:
        return self.shape

    def __dir__(self) -> list[str]:
        absent = (
            name for cls in type(self).__mro__ for name, x in vars(cls).items() if isinstance(x, Absent)
        )
        return list(set(super().__dir__()) - {name for name in absent if not hasattr(self, name)})

    def ref(self) -> "Reference":
        """A stand-in that can be a dict's key or a set's member."""
        return Reference(self)

    def __add__(self, other: "TensorLike") -> "Tensor":
        return ops.add_operator(self, other, "add")

    def __sub__(self, other: "TensorLike") -> "Tensor":
        return ops.subtract(self, other, "sub")

    def __mul__(self, other: "TensorLike") -> "Tensor":
        if hasattr(other, "_scales_itself"):  # A sparse tensor does, and stays sparse.
            return NotImplemented
        return ops.multiply_operator(self, other, "mul")

    def __truediv__(self, other: "TensorLike") -> "Tensor":
        return ops.truediv(self, other, "truediv")

    def __floordiv__(self, other: "TensorLike") -> "Tensor":
        return ops.floordiv(self, other, "floordiv")

    def __mod__(self, other: "TensorLike") -> "Tensor":
        return ops.floormod(self, other, "mod")

    def __pow__(self, other: "TensorLike") -> "Tensor":
        return ops.pow(self, other, "pow")

    def __matmul__(self, other: "TensorLike") -> "Tensor":
        return ops.matmul_operator(self, other, "matmul")

    def __and__(self, other: "TensorLike") -> "Tensor":
        return ops.and_operator(self, other, "and")

    def __or__(self, other: "TensorLike") -> "Tensor":
        return ops.or_operator(self, other, "or")

    def __xor__(self, other: "TensorLike") -> "Tensor":
        return ops.xor_operator(self, other, "xor")

    def __radd__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.add_operator, other, self, "add")

    def __rsub__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.subtract, other, self, "sub")

    def __rmul__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.multiply_operator, other, self, "mul")

    def __rtruediv__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.truediv, other, self, "truediv")

    def __rfloordiv__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.floordiv, other, self, "floordiv")

    def __rmod__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.floormod, other, self, "mod")

    def __rpow__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.pow, other, self, "pow")

    def __rmatmul__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.matmul_operator, other, self, "matmul")

    def __rand__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.and_operator, other, self, "and")

    def __ror__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.or_operator, other, self, "or")

    def __rxor__(self, other: "TensorLike") -> "Tensor":
        return ops.reflected(ops.xor_operator, other, self, "xor")

    def __neg__(self) -> "Tensor":
        return ops.negative(self)

    def __abs__(self) -> "Tensor":
        return ops.abs(self)

    def __invert__(self) -> "Tensor":
        return ops.invert_operator(self)

    def __lt__(self, other: "TensorLike") -> "Tensor":
        return ops.less(self, other)

    def __le__(self, other: "TensorLike") -> "Tensor":
        return ops.less_equal(self, other)

    def __gt__(self, other: "TensorLike") -> "Tensor":
        return ops.greater(self, other)

    def __ge__(self, other: "TensorLike") -> "Tensor":
        return ops.greater_equal(self, other)

    def __getitem__(self, key: Any) -> "Tensor":
        return ops.getitem(self, key)

    def _compares_elements(self) -> bool:
        """In 1.x, and in a graph made for a Session, == means `is`, so that tensors can key a feed_dict."""
        return state.runtime.release.tensor_equality and not self._lives_in_a_plain_graph()

    def __eq__(self, other: object) -> Any:
        if other is None or not (self._compares_elements() and eager_outside_functions()):
            return self is other
        return ops.equality_operator(self, other, True)

    def __ne__(self, other: object) -> Any:
        if other is None or not (self._compares_elements() and eager_outside_functions()):
            return self is not other
        return ops.equality_operator(self, other, False)

    def __hash__(self) -> int:
        if self._compares_elements():
            raise TypeError(
                f"{self._noun} is unhashable. Instead, use {self._noun.lower()}.ref() as the key.\n"
                + tr(
                    "In 2.x, == compares elements, so it cannot also tell a dict whether two keys are "
                    "the same."
                )
            )
        return id(self)


add_habits(Operand)


class Reference:
    """Compares and hashes a tensor or variable by identity."""

    def __init__(self, wrapped: Operand) -> None:
        self._wrapped = wrapped

    def deref(self) -> Operand:
        return self._wrapped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and other._wrapped is self._wrapped

    def __hash__(self) -> int:
        return id(self._wrapped)

    def __repr__(self) -> str:
        return f"<Reference wrapping {self._wrapped!r}>"
