"""Keep what drawing does away from the reader's tapes, graphs and random numbers."""

import copy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np

from tflite_edu.core.context import overridden, state


@contextmanager
def unrecorded() -> Iterator[None]:
    """No tape sees this block. That includes real TensorFlow's tapes, if the reader has imported it."""
    real = sys.modules.get("tensorflow")
    is_eager = real is not None and hasattr(real, "init_scope") and real.executing_eagerly()
    with real.init_scope() if real and is_eager else nullcontext(), overridden(listeners=()):
        yield


@contextmanager
def apart() -> Iterator[None]:
    """Ops in this block run at once, join no graph, and draw random numbers from a sequence of their own."""
    runtime = copy.copy(state.runtime)
    runtime.reseed(0)
    with unrecorded(), overridden(runtime=runtime, graphs=(), forced_eager=True), np.errstate(all="ignore"):
        yield
