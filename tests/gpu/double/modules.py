"""The double's parts, put together under CuPy's module names."""

from types import ModuleType

import numpy as np
import scipy.special

from tests.gpu.double import functions, linalg
from tests.gpu.double.arrays import UFUNCS, contents, ndarray, on_device, ufunc
from tests.gpu.double.hardware import CUDARuntimeError, Device, OutOfMemoryError, errstate, getDeviceCount

MODULES = {}

_FROM_NUMPY = "inf nan int32 int64 uint64 float32 float64 complex64 complex128 finfo result_type"
_SPECIAL = "erf erfc erfinv gammaln digamma zeta gammainc gammaincc betainc"


def _module(name, **members):
    MODULES[name] = ModuleType(name)
    vars(MODULES[name]).update(members)
    return MODULES[name]


def _defined_in(source):
    own = (value for value in vars(source).values() if getattr(value, "__module__", "") == source.__name__)
    return {function.__name__: function for function in own if not function.__name__.startswith("_")}


def _fourier(transform):
    return lambda a, *, axes=None: on_device(transform(contents(a), axes=axes))


_module(
    "cupy",
    ndarray=ndarray,
    **UFUNCS,
    **_defined_in(functions),
    **{name: getattr(np, name) for name in _FROM_NUMPY.split()},
    linalg=_module("cupy.linalg", **_defined_in(linalg)),
    fft=_module("cupy.fft", fftn=_fourier(np.fft.fftn), ifftn=_fourier(np.fft.ifftn)),
    cuda=_module(
        "cupy.cuda",
        Device=Device,
        memory=_module("cupy.cuda.memory", OutOfMemoryError=OutOfMemoryError),
        runtime=_module(
            "cupy.cuda.runtime", getDeviceCount=getDeviceCount, CUDARuntimeError=CUDARuntimeError
        ),
    ),
)
_special = {name: ufunc(name, "f", getattr(scipy.special, name)) for name in _SPECIAL.split()}
_module(
    "cupyx",
    errstate=errstate,
    scipy=_module("cupyx.scipy", special=_module("cupyx.scipy.special", **_special)),
)
