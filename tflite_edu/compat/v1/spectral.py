"""`tf.spectral` as 1.x had it: Fourier transforms."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.ops.signal.fourier import fft, fft2d, fft3d, ifft, ifft2d, ifft3d
    from tflite_edu.ops.signal.real_fourier import irfft, irfft2d, rfft, rfft2d

__all__ = ["fft", "fft2d", "fft3d", "ifft", "ifft2d", "ifft3d", "irfft", "irfft2d", "rfft", "rfft2d"]

__getattr__ = _explain_missing(__name__, {
    "fft": "ops.signal.fourier.fft", "fft2d": "ops.signal.fourier.fft2d", "fft3d": "ops.signal.fourier.fft3d",
    "ifft": "ops.signal.fourier.ifft", "ifft2d": "ops.signal.fourier.ifft2d",
    "ifft3d": "ops.signal.fourier.ifft3d", "irfft": "ops.signal.real_fourier.irfft",
    "irfft2d": "ops.signal.real_fourier.irfft2d", "rfft": "ops.signal.real_fourier.rfft",
    "rfft2d": "ops.signal.real_fourier.rfft2d",
})

__dir__ = __all__.copy
