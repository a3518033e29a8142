"""The functions at the top of the `cupy` namespace, each with only arguments that the real one has."""

import numpy as np

from tests.gpu.double.arrays import (
    allocated,
    contents,
    converted,
    ndarray,
    on_device,
    operand,
    overflows,
    stored,
    without_memory,
)
from tests.gpu.double.hardware import hardware, record


def asarray(a, dtype=None):
    if isinstance(a, ndarray):
        data = a._data if a.device.id == hardware.current else a._data.copy()
        return on_device(data if dtype is None or dtype == data.dtype else converted(data, dtype))
    data = np.array(a, dtype)
    record(hardware.uploads, data)
    return on_device(data)


def empty(shape, dtype=float):
    return allocated(shape, 113, dtype)  # GPU memory is reused, and so is seldom zero.


def zeros(shape, dtype=float):
    return allocated(shape, 0, dtype)


def ones(shape, dtype=float):
    return allocated(shape, 1, dtype)


def full(shape, fill_value, dtype):
    return allocated(shape, operand(fill_value), dtype)


def full_like(a, fill_value):
    return full(stored(a).shape, fill_value, a.dtype)


def arange(start, *, dtype=None):
    return on_device(np.arange(start, dtype=dtype))


def eye(N):
    return on_device(np.eye(N))


def broadcast_to(array, shape):
    if overflows(shape):
        return without_memory(array.dtype)
    return on_device(np.broadcast_to(stored(array), shape))


def broadcast_arrays(*args):
    return tuple(map(on_device, np.broadcast_arrays(*map(stored, args))))


def expand_dims(a, axis):
    return on_device(np.expand_dims(stored(a), axis))


def moveaxis(a, source, destination):
    return on_device(np.moveaxis(stored(a), source, destination))


def flip(a, axis=None):
    return on_device(np.flip(stored(a), axis))


def roll(a, shift, axis=None):
    return on_device(np.roll(contents(a), shift, axis))


def tile(A, reps):
    if overflows([A.size, *reps]):
        return without_memory(A.dtype)
    return on_device(np.tile(contents(A), reps))


def repeat(a, repeats, axis=None):
    if not isinstance(repeats, int | list):
        raise TypeError(f"'repeats' does not accept {type(repeats)}")
    return on_device(np.repeat(contents(a), repeats, axis))


def pad(array, pad_width, mode="constant"):
    return on_device(np.pad(contents(array), pad_width, mode))


def concatenate(tup, axis=0):
    return on_device(np.concatenate([contents(part) for part in tup], axis))


def stack(tup, axis=0):
    return on_device(np.stack([contents(part) for part in tup], axis))


def split(ary, indices_or_sections, axis=0):
    return [on_device(part) for part in np.split(stored(ary), indices_or_sections, axis)]


def take(a, indices, axis=None):
    return on_device(np.take(contents(a), contents(indices), axis, mode="wrap"))


def take_along_axis(a, indices, axis):
    return on_device(np.take_along_axis(contents(a), contents(indices) % max(a.shape[axis], 1), axis))


def where(condition, x, y):
    return on_device(np.where(contents(condition), operand(x), operand(y)))


def clip(a, a_min, a_max):
    """CuPy ignores a NaN bound, where NumPy gives NaN."""
    a, low, high = contents(a), operand(a_min), operand(a_max)
    return on_device(np.where(a < low, low, np.where(a > high, high, a)))


def argwhere(a):
    return on_device(np.argwhere(contents(a)))


def flatnonzero(a):
    return on_device(np.flatnonzero(contents(a)))


def count_nonzero(a):
    return on_device(np.count_nonzero(contents(a)))


def diag(v):
    return on_device(np.diag(contents(v)))


def tril(m, k=0):
    return on_device(np.tril(contents(m), k))


def diff(a):
    return on_device(np.diff(contents(a)))


def _to_be_sorted(a, axis):
    """CuPy 14.0 divides by the axis's size. With no memory to work in, it gives nonsense and no error."""
    data = contents(a)
    if data.ndim and not data.shape[axis]:
        raise ZeroDivisionError("integer division or modulo by zero")
    workspace = data.size * (data.itemsize + 16)  # Each element, with its index and the number of its row.
    return data if workspace <= hardware.largest_allocation else np.zeros_like(data)


def sort(a, axis=-1):
    return on_device(np.sort(_to_be_sorted(a, axis), axis, kind="stable"))


def argsort(a, axis=-1, kind=None):
    if kind not in (None, "stable"):
        raise ValueError("kind can only be None or 'stable'")
    return on_device(np.argsort(_to_be_sorted(a, axis), axis, kind="stable"))


def searchsorted(a, v):
    return on_device(np.searchsorted(contents(a), contents(v)))


def isin(element, test_elements):
    return on_device(np.isin(contents(element), _to_be_sorted(test_elements, -1)))


def unique(ar, *, return_inverse, equal_nan):
    found = np.unique(_to_be_sorted(ar, -1), return_inverse=return_inverse, equal_nan=equal_nan)
    return tuple(map(on_device, found))


def bincount(x):
    return on_device(np.bincount(contents(x)))


def matmul(x1, x2, /):
    return x1 @ x2


def einsum(subscripts, /, *operands, optimize=False):
    return on_device(np.einsum(subscripts, *map(contents, operands), optimize=optimize))
