"""A stand-in for CuPy that computes with NumPy, and refuses whatever CuPy would.

It has only what the engine uses. Where CuPy's answer differs from NumPy's, or is left open, it gives the
inconvenient one. test_surface.py holds it to the real package.
"""

from tests.gpu.double.hardware import hardware
from tests.gpu.double.modules import MODULES

__all__ = ["MODULES", "hardware"]
