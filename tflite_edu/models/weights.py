"""The variables of Keras. They are always eager, wherever they are made."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

import tflite_edu as tf
from tflite_edu.core.context import Runtime, overridden, state
from tflite_edu.core.releases import LATEST
from tflite_edu.core.variables.variable import Variable
from tflite_edu.locale import tr

_RUNTIME = Runtime(LATEST)
# The graphs that `eagerly` stepped out of.
_outer_graphs: ContextVar[tuple[Any, ...]] = ContextVar("outer_graphs", default=())


def as_in_2_x() -> AbstractContextManager[None]:
    """Keras behaves the same in every release."""
    return nullcontext() if state.runtime.release is LATEST else overridden(runtime=_RUNTIME)


@contextmanager
def eagerly() -> Iterator[None]:
    """Step out of any function that is being traced, and of 1.x's graph."""
    before = _outer_graphs.set(_outer_graphs.get() + state.graphs)
    try:
        with as_in_2_x(), overridden(graphs=()):
            yield
    finally:
        _outer_graphs.reset(before)


class Weight(Variable):
    """A variable with a short `name`, such as "kernel", and a `path` that says whose it is."""

    def __init__(
        self,
        initializer: Any,
        shape: Any,
        dtype: Any,
        path: str,
        trainable: bool = False,
        regularizer: Any = None,
        constraint: Any = None,
    ) -> None:
        if None in (shape := tuple(tf.TensorShape(shape).as_list())):
            raise ValueError(
                f"Shapes used to initialize variables must be fully-defined. Received: shape={shape} "
                f"for {path}\n"
                + tr("A weight's size comes from the input's last size, so that cannot be None.")
            )
        with eagerly(), overridden(listeners=()):
            value = tf.cast(initializer(shape, dtype=dtype), dtype)
            super().__init__(value, trainable, constraint=constraint)
            # So that tf.function refuses to make new weights on every call.
            for graph in _outer_graphs.get():
                getattr(graph, "new_variables", []).append(self)
        self.name, self.path, self.regularizer = path.rpartition("/")[2], path, regularizer
        self._learns = trainable  # Whenever its layer is not frozen.

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def numpy(self) -> Any:
        if state.runtime.release.eager:
            return super().numpy()
        with eagerly():
            return super().numpy()

    __deepcopy__ = None  # type: ignore[assignment]  # So that a copy goes by `__reduce__`.

    def __reduce__(self) -> tuple[Any, ...]:
        rest = (self.shape, self.dtype, self.path, self._learns, self.regularizer, self.constraint)
        return Weight, (tf.keras.initializers.Constant(self.numpy()), *rest), {"trainable": self.trainable}

    def __repr__(self) -> str:
        value = f", value={self.numpy()}" if tf.executing_eagerly() else ""
        return f"<Variable path={self.path}, shape={self.shape}, dtype={self.dtype.name}{value}>"
