"""`tf.signal` as 1.x had it: Fourier transforms, frames and windows."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.ops.signal.fourier import fft, fft2d, fft3d, fftshift, ifft, ifft2d, ifft3d, ifftshift
    from tflite_edu.ops.signal.framing import frame, hann_window, stft
    from tflite_edu.ops.signal.real_fourier import irfft, irfft2d, rfft, rfft2d

__all__ = [
    "fft", "fft2d", "fft3d", "fftshift", "frame", "hann_window", "ifft", "ifft2d", "ifft3d", "ifftshift",
    "irfft", "irfft2d", "rfft", "rfft2d", "stft",
]

__getattr__ = _explain_missing(__name__, {
    "fft": "ops.signal.fourier.fft", "fft2d": "ops.signal.fourier.fft2d", "fft3d": "ops.signal.fourier.fft3d",
    "fftshift": "ops.signal.fourier.fftshift", "frame": "ops.signal.framing.frame",
    "hann_window": "ops.signal.framing.hann_window", "ifft": "ops.signal.fourier.ifft",
    "ifft2d": "ops.signal.fourier.ifft2d", "ifft3d": "ops.signal.fourier.ifft3d",
    "ifftshift": "ops.signal.fourier.ifftshift", "irfft": "ops.signal.real_fourier.irfft",
    "irfft2d": "ops.signal.real_fourier.irfft2d", "rfft": "ops.signal.real_fourier.rfft",
    "rfft2d": "ops.signal.real_fourier.rfft2d", "stft": "ops.signal.framing.stft",
})

__dir__ = __all__.copy
