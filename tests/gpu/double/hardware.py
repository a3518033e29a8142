"""The pretended machine: its GPUs, its memory, and a record of what crosses to and from the host."""

import math
import sys
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np


class Transfer(NamedTuple):
    size: int
    dtype: np.dtype
    callers: list  # Code objects, the innermost first.


class Hardware:
    def __init__(self):
        self.reset()

    def reset(self, count=1):
        self.count = count
        self.current = 0
        self.largest_allocation = math.inf  # Bytes.
        self.linalg = "ignore"
        self.uploads = []
        self.downloads = []


hardware = Hardware()


def record(transfers, data):
    callers, frame = [], sys._getframe(1)
    while frame:
        callers.append(frame.f_code)
        frame = frame.f_back
    transfers.append(Transfer(data.size, data.dtype, callers))


class OutOfMemoryError(MemoryError):
    pass


class CUDARuntimeError(RuntimeError):
    pass


def getDeviceCount():
    if not hardware.count:
        raise CUDARuntimeError("cudaErrorNoDevice: no CUDA-capable device is detected")
    return hardware.count


class Device:
    compute_capability = "86"

    def __init__(self, device=None):
        self.id = hardware.current if device is None else device

    def __enter__(self):
        if not 0 <= self.id < hardware.count:
            raise CUDARuntimeError("cudaErrorInvalidDevice: invalid device ordinal")
        self._outer, hardware.current = hardware.current, self.id
        return self

    def __exit__(self, *error):
        hardware.current = self._outer

    def synchronize(self):
        pass


@contextmanager
def errstate(*, linalg=None):
    outer, hardware.linalg = hardware.linalg, linalg or hardware.linalg
    try:
        yield
    finally:
        hardware.linalg = outer
