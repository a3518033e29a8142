"""CuPy, corrected where it would silently differ from NumPy. On a GPU, this is the `xp` that kernels get.

The corrections stand here, and not in the kernels, so that no kernel can forget one.
"""

import math
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

Array = Any  # One of CuPy's. CuPy is optional, so its class cannot be named.
Shape = int | Sequence[int]


def refuse_overflow(shape: Shape, itemsize: int) -> None:
    """CuPy multiplies sizes with no check, so that 2**64 elements would count as none."""
    if math.prod(map(int, shape if isinstance(shape, Sequence) else [shape])) * itemsize >= 2**63:
        raise MemoryError


class CorrectedCupy(ModuleType):
    """Every name that is not defined here is CuPy's own."""

    def __init__(self, cupy: Any) -> None:
        super().__init__(cupy.__name__)
        self._cupy = cupy
        self.linalg = _CorrectedLinalg(cupy)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cupy, name)

    # CuPy's `clip` ignores a NaN bound, and before 14.2 its `sign` of NaN is 0.

    def clip(self, a: Array, a_min: Any, a_max: Any) -> Array:
        raised = a if a_min is None else self.maximum(a, a_min)
        return raised if a_max is None else self.minimum(raised, a_max)

    def sign(self, x: Array) -> Array:
        return self.where(x == x, self._cupy.sign(x), x)

    # A shape may come from the data, and so be too large even though the shape rule saw no fault.

    def empty(self, shape: Shape, dtype: Any = float) -> Array:
        refuse_overflow(shape, np.dtype(dtype).itemsize)
        return self._cupy.empty(shape, dtype)

    def zeros(self, shape: Shape, dtype: Any = float) -> Array:
        refuse_overflow(shape, np.dtype(dtype).itemsize)
        return self._cupy.zeros(shape, dtype)

    def ones(self, shape: Shape, dtype: Any = float) -> Array:
        refuse_overflow(shape, np.dtype(dtype).itemsize)
        return self._cupy.ones(shape, dtype)

    def full(self, shape: Shape, fill_value: Any, dtype: Any) -> Array:
        refuse_overflow(shape, np.dtype(dtype).itemsize)
        return self._cupy.full(shape, fill_value, dtype)

    # CuPy 14.0 cannot sort an empty axis. And with no memory to work in, it gives nonsense and no error.

    def _make_room_to_sort(self, a: Array) -> None:
        """Take the memory, or raise MemoryError, and free it. CuPy keeps it in its pool for the sort."""
        self.empty((4, a.size, a.dtype.itemsize + 8), np.uint8)  # Copies of the elements, with indices.

    def sort(self, a: Array, axis: int = -1) -> Array:
        self._make_room_to_sort(a)
        return self._cupy.sort(a, axis) if a.size else a.copy()

    def argsort(self, a: Array, axis: int = -1, kind: str | None = None) -> Array:
        self._make_room_to_sort(a)
        return self._cupy.argsort(a, axis, kind=kind) if a.size else self.empty(a.shape, np.intp)

    def unique(self, ar: Array, **options: bool) -> Any:
        self._make_room_to_sort(ar)
        return self._cupy.unique(ar, **options)

    def isin(self, element: Array, test_elements: Array) -> Array:
        self._make_room_to_sort(test_elements)
        return (
            self._cupy.isin(element, test_elements) if test_elements.size else self.zeros(element.shape, bool)
        )


class _CorrectedLinalg:
    """A determinant goes by way of its logarithm. In float32, that makes 42.000008 of 2 * 3 * 7."""

    def __init__(self, cupy: Any) -> None:
        self._linalg = cupy.linalg

    def __getattr__(self, name: str) -> Any:
        return getattr(self._linalg, name)

    def det(self, a: Array) -> Array:
        return self._linalg.det(_in_double_precision(a)).astype(a.dtype)

    def slogdet(self, a: Array) -> tuple[Array, Array]:
        sign, logarithm = self._linalg.slogdet(_in_double_precision(a))
        return sign.astype(a.dtype), logarithm.astype(np.finfo(a.dtype).dtype)


def _in_double_precision(a: Array) -> Array:
    return a.astype(np.result_type(a.dtype, np.float64))
