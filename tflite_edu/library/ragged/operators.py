"""Python's operators for ragged tensors. Each calls the ordinary op, which hands over to its ragged form."""

from collections.abc import Callable
from typing import Any, NoReturn

from tflite_edu.core.context import eager_outside_functions, state
from tflite_edu.locale import tr
from tflite_edu.ops.math import arithmetic, division, logic


def _pair(function: Callable[..., Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The methods for `ragged + y` and for `x + ragged`."""
    return (lambda self, y: function(self, y)), (lambda self, x: function(x, self))


def _compares_elements() -> bool:
    return state.runtime.release.tensor_equality and eager_outside_functions()


class RaggedOperators:
    __array_priority__ = 100  # So that `array + ragged` comes here, and is not handled by NumPy.

    __add__, __radd__ = _pair(arithmetic.add)
    __sub__, __rsub__ = _pair(arithmetic.subtract)
    __mul__, __rmul__ = _pair(arithmetic.multiply)
    __pow__, __rpow__ = _pair(arithmetic.pow)
    __truediv__, __rtruediv__ = _pair(division.truediv)
    __floordiv__, __rfloordiv__ = _pair(division.floordiv)
    __mod__, __rmod__ = _pair(division.floormod)
    __and__, __rand__ = _pair(logic.logical_and)
    __or__, __ror__ = _pair(logic.logical_or)
    __xor__, __rxor__ = _pair(logic.logical_xor)
    __lt__, __gt__ = _pair(logic.less)
    __le__, __ge__ = _pair(logic.less_equal)

    def __neg__(self) -> Any:
        return arithmetic.negative(self)

    def __abs__(self) -> Any:
        return arithmetic.abs(self)

    def __invert__(self) -> Any:
        return logic.logical_not(self)

    def __eq__(self: Any, other: object) -> Any:
        if other is None or not _compares_elements():
            return self is other
        return logic.equality_operator(self, other, True)

    def __ne__(self: Any, other: object) -> Any:
        if other is None or not _compares_elements():
            return self is not other
        return logic.equality_operator(self, other, False)

    def __hash__(self) -> int:
        if _compares_elements():
            raise TypeError(
                "RaggedTensor is unhashable.\n" + tr("In 2.x, == compares elements, so it cannot be a key.")
            )
        return id(self)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "RaggedTensor may not be used as a boolean.\n"
            + tr("For one answer, use tf.reduce_all or tf.reduce_any.")
        )
