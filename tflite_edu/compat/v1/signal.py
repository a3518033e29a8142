"""`tf.signal` as 1.x had it: Fourier transforms."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.math.fourier import fft, fft2d, fft3d, ifft, ifft2d, ifft3d

__all__ = ["fft", "fft2d", "fft3d", "ifft", "ifft2d", "ifft3d"]

__getattr__ = _explain_missing(__name__)
