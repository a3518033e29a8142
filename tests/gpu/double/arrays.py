"""The array type and its ufuncs."""

import math

import numpy as np

from tests.gpu.double.hardware import Device, OutOfMemoryError, hardware, record

# CuPy's ufunc.at is built on atomic instructions, which exist for few dtypes.
_ORDERED = {"int32", "int64", "uint32", "uint64", "float32", "float64"}
ATOMIC = {"add": _ORDERED | {"float16"}, "maximum": _ORDERED, "minimum": _ORDERED}


def on_device(data):
    data = np.asarray(data)
    if data.dtype.kind not in "biufc" and data.dtype.name != "bfloat16":
        raise ValueError(f"Unsupported dtype {data.dtype}")
    if data.nbytes > hardware.largest_allocation:
        raise OutOfMemoryError(f"Out of memory allocating {data.nbytes:,} bytes")
    return ndarray(data)


def stored(array):
    """The contents of an array, which must be on the current GPU."""
    if not isinstance(array, ndarray):
        raise TypeError(f"Unsupported type {type(array)}")
    if array.device.id != hardware.current:
        raise ValueError(f"The array is on GPU {array.device.id}, but GPU {hardware.current} is current")
    return array._data


def contents(array):
    """As `stored`, for the routines that are not known to take bfloat16."""
    if stored(array).dtype.name == "bfloat16":
        raise TypeError("Wrong type (bfloat16) of arguments")
    return array._data


def operand(value, read=contents):
    """An array or a single number. A list or a NumPy array is never sent to the GPU unasked."""
    return value if isinstance(value, int | float | complex | np.generic) else read(value)


def converted(data, dtype):
    """A GPU turns a float that is out of an integer's range into the nearest limit, and NaN into 0."""
    dtype = np.dtype(dtype)
    if data.dtype.kind != "f" or dtype.kind not in "iu":
        return data.astype(dtype)
    limits, wide = np.iinfo(dtype), np.nan_to_num(data.astype(np.float64))
    low, high = wide <= limits.min, wide >= limits.max
    inside = np.where(low | high, 0, wide).astype(dtype)
    return np.where(low, dtype.type(limits.min), np.where(high, dtype.type(limits.max), inside))


def _flushed(data):
    """CuPy compiles its kernels so that a subnormal float32 counts as zero."""
    if getattr(data, "dtype", None) != np.float32:
        return data
    return np.where(np.abs(data) < np.finfo(np.float32).tiny, np.copysign(np.float32(0), data), data)


def _index(key, shape):
    """NumPy's form of a key. Arrays of indices wrap round, where NumPy would raise."""
    parts = list(key) if isinstance(key, tuple) else [key]
    for position, part in enumerate(parts):
        if isinstance(part, ndarray):
            parts[position] = contents(part)
        elif not (part is None or part is ... or isinstance(part, int | np.integer | slice)):
            raise TypeError(f"An index of type {type(part)} would be copied from the host")
    widths = [
        part.ndim if getattr(part, "dtype", None) == np.bool_ else int(part is not None and part is not ...)
        for part in parts
    ]
    axis = 0
    for position, part in enumerate(parts):
        if isinstance(part, np.ndarray) and part.dtype.kind in "iu" and shape[axis]:
            parts[position] = part.astype(np.int64) % shape[axis]
        axis += len(shape) - sum(widths) if part is ... else widths[position]
    return tuple(parts)


def _assign_first_of_repeats(data, indices, values):
    """Of several writes to one place NumPy keeps the last. A GPU keeps any, so this keeps the first."""
    data[indices[::-1]] = np.broadcast_to(values, indices.shape + data.shape[1:])[::-1]


class ufunc:
    def __init__(self, name, kinds, compute=None, takes_bfloat16=False):
        self.name = name
        self.kinds = kinds
        self._compute = compute or getattr(np, name)
        self._read = stored if takes_bfloat16 else contents

    def __call__(self, *operands):
        values = [operand(each, self._read) for each in operands]
        common = np.result_type(*values)
        if common.kind not in self.kinds and common.name != "bfloat16":
            raise TypeError(f"Wrong type ({common}) of arguments for cupy_{self.name}")
        with np.errstate(all="ignore"):
            return on_device(_flushed(self._compute(*map(_flushed, values))))

    def at(self, a, indices, b=None):
        if self.name not in ATOMIC:
            raise NotImplementedError(f"`cupy_{self.name}.at` is not supported yet")
        if a.dtype.name not in ATOMIC[self.name]:
            raise TypeError(f"cupy.{self.name}.at does not support {a.dtype}")
        self._compute.at(contents(a), _index(indices, a.shape), operand(b))


def _fmod(x, y):
    """CuPy takes integers through float64, which loses the low bits of large ones."""
    dtype = np.result_type(x, y)
    if dtype.kind == "f":
        return np.fmod(x, y)
    return converted(np.fmod(np.asarray(x, np.float64), np.asarray(y, np.float64)), dtype)


def _remainder(x, y):
    return x - np.floor(x / y) * y if np.result_type(x, y).kind == "f" else np.remainder(x, y)


def _sign(x):
    """Before 14.2, CuPy gives 0 for NaN."""
    return np.where(x == x, np.sign(x), 0).astype(x.dtype)


_BY_KINDS = {
    "biufc": "multiply equal not_equal",
    "iufc": "divide power negative abs square",
    "biuf": "maximum fmax minimum less less_equal greater greater_equal",
    "iuf": "floor_divide",
    "biu": "bitwise_and bitwise_or bitwise_xor invert",
    "iu": "left_shift right_shift",
    "b": "logical_and logical_or logical_not",
    "f": "floor ceil rint trunc arctan2 logaddexp nextafter isnan isinf isfinite",
    "fc": "sqrt exp expm1 log log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh",
}
UFUNCS = {name: ufunc(name, kinds) for kinds, names in _BY_KINDS.items() for name in names.split()}
UFUNCS.update(
    add=ufunc("add", "biufc", takes_bfloat16=True),
    subtract=ufunc("subtract", "iufc", takes_bfloat16=True),
    sign=ufunc("sign", "iufc", _sign),
    fmod=ufunc("fmod", "iuf", _fmod),
    remainder=ufunc("remainder", "iuf", _remainder),
)


def _operator(name):
    return lambda *operands: UFUNCS[name](*operands)


def _both_ways(name):
    return _operator(name), lambda right, left: UFUNCS[name](left, right)


class ndarray:
    __slots__ = ("_data", "device")
    __array_ufunc__ = None  # NumPy then leaves `numpy_array + this` to __radd__, which refuses it.

    def __init__(self, data):
        self._data = data
        self.device = Device()

    shape = property(lambda self: self._data.shape)
    dtype = property(lambda self: self._data.dtype)
    ndim = property(lambda self: self._data.ndim)
    size = property(lambda self: self._data.size)

    def __len__(self):
        return len(self._data)

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Please use `.get()`.")

    def get(self):
        record(hardware.downloads, self._data)
        return self._data.copy()

    def tolist(self):
        return self.get().tolist()

    def __bool__(self):
        return bool(self.get())

    def __int__(self):
        return int(self.get())

    def __getitem__(self, key):
        return on_device(contents(self)[_index(key, self.shape)])

    def __setitem__(self, key, value):
        if isinstance(key, ndarray) and key.dtype.kind in "iu" and key.ndim == 1:
            _assign_first_of_repeats(contents(self), *_index(key, self.shape), operand(value))
        else:
            contents(self)[_index(key, self.shape)] = operand(value)

    __add__, __radd__ = _both_ways("add")
    __sub__, __rsub__ = _both_ways("subtract")
    __mul__, __rmul__ = _both_ways("multiply")
    __truediv__, __rtruediv__ = _both_ways("divide")
    __floordiv__, __rfloordiv__ = _both_ways("floor_divide")
    __mod__, __rmod__ = _both_ways("remainder")
    __pow__, __rpow__ = _both_ways("power")
    __and__, __rand__ = _both_ways("bitwise_and")
    __or__, __ror__ = _both_ways("bitwise_or")
    __xor__, __rxor__ = _both_ways("bitwise_xor")
    __lshift__, __rshift__ = _operator("left_shift"), _operator("right_shift")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __neg__, __invert__ = _operator("negative"), _operator("invert")

    def _in_place(self, name, other):
        contents(self)[...] = contents(UFUNCS[name](self, other))
        return self

    def __imul__(self, other):
        return self._in_place("multiply", other)

    def __iand__(self, other):
        return self._in_place("bitwise_and", other)

    def __ixor__(self, other):
        return self._in_place("bitwise_xor", other)

    def __matmul__(self, other):
        if overflows(self.shape[:-1] + other.shape[-1:]):
            return without_memory(self.dtype)
        return on_device(contents(self) @ contents(other))

    def dot(self, b):
        assert self.ndim == b.ndim == 2
        return self @ b

    @property
    def real(self):
        return on_device(contents(self).real)

    @property
    def imag(self):
        return on_device(contents(self).imag)

    @imag.setter
    def imag(self, value):
        contents(self).imag = operand(value)

    def astype(self, dtype):
        return on_device(converted(stored(self), dtype))

    def copy(self):
        return on_device(stored(self).copy())

    def view(self, dtype):
        return on_device(stored(self).view(dtype))

    def conj(self):
        return on_device(contents(self).conj())

    def reshape(self, *shape):
        return on_device(stored(self).reshape(*shape))

    def transpose(self, *axes):
        return on_device(stored(self).transpose(*axes))

    def swapaxes(self, axis1, axis2):
        return on_device(stored(self).swapaxes(axis1, axis2))

    def diagonal(self):
        return on_device(stored(self).diagonal())

    def sum(self, axis=None, dtype=None, *, keepdims=False):
        return self._reduced("sum", axis, dtype=dtype, keepdims=keepdims)

    def prod(self, axis=None, *, keepdims=False):
        return self._reduced("prod", axis, keepdims=keepdims)

    def max(self, axis=None, *, keepdims=False):
        return self._reduced("max", axis, keepdims=keepdims)

    def min(self, axis=None, *, keepdims=False):
        return self._reduced("min", axis, keepdims=keepdims)

    def all(self, axis=None, *, keepdims=False):
        return self._reduced("all", axis, keepdims=keepdims)

    def any(self, axis=None, *, keepdims=False):
        return self._reduced("any", axis, keepdims=keepdims)

    def argmax(self, axis=None):
        return self._reduced("argmax", axis)

    def argmin(self, axis=None):
        return self._reduced("argmin", axis)

    def cumsum(self, axis=None):
        return self._reduced("cumsum", axis)

    def cumprod(self, axis=None):
        return self._reduced("cumprod", axis)

    def _reduced(self, method, axis, **options):
        if axis is not None and axis != () and not self.ndim:  # NumPy lets a scalar have an axis 0.
            raise np.exceptions.AxisError(axis, 0)
        return on_device(getattr(contents(self), method)(axis=axis, **options))


def overflows(shape):
    """CuPy multiplies sizes in 64 bits, with no check. So 2**64 elements count as none, and are no error."""
    return np.iterable(shape) and math.prod(shape) >= 2**64


def without_memory(dtype):
    """What comes of such a shape. NumPy cannot hold the shape itself."""
    return on_device(np.empty(0, dtype))


def allocated(shape, value, dtype):
    """A new array of one value. Its size is checked first, so that the host need not hold it."""
    if overflows(shape):
        return without_memory(dtype)
    size = math.prod(shape) if np.iterable(shape) else shape
    if size * np.dtype(dtype).itemsize > hardware.largest_allocation:
        raise OutOfMemoryError(f"Out of memory allocating {size:,} elements")
    return on_device(np.full(shape, value, dtype))
