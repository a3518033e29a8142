"""Printing and reading the clock as ops: they happen each time a graph runs, not when it is traced."""

import builtins
import sys
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.dispatcher import apply, perform
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.primitives.op import ANYTHING, DATA, Op
from tflite_edu.core.values import composite, dims, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr


class _Verbatim(str):
    """Text that a list or a dict prints without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _element(value: Any, is_double: bool) -> str:
    if isinstance(value, bytes):
        return '"' + value.decode(errors="backslashreplace") + '"'
    if not isinstance(value, float):
        return str(int(value) if isinstance(value, bool) else value)
    short = f"{value:.{15 if is_double else 6}g}"  # More digits only if these would not read back the same.
    exact = (np.float64 if is_double else np.float32)(short) == value
    return short if exact else f"{value:.{17 if is_double else 9}g}"


def as_text(array: np.ndarray, keep: int, depth: int = 0) -> str:
    if not array.ndim:
        return _element(array.item(), array.dtype == np.float64)
    indices: list[Any] = list(range(len(array)))
    if 0 <= keep < len(array) / 2:
        indices = [*indices[:keep], None, *indices[len(array) - keep :]]
    gap = " " if array.ndim == 1 else "\n" * (array.ndim - 1) + " " * (depth + 1)
    return (
        "[" + gap.join("..." if i is None else as_text(array[i, ...], keep, depth + 1) for i in indices) + "]"
    )


def _one_line(array: np.ndarray, count: int) -> str:
    if array.ndim > 1:
        size = array[:1].size
        rows = array[: -(-count // size) if size else 0]
        return "".join(f"[{_one_line(row, count - i * size)}]" for i, row in enumerate(rows))
    words = (_element(x, array.dtype == np.float64) for x in array.ravel()[:count].tolist())
    text = " ".join(word[1:-1] if array.dtype == object else word for word in words)
    return text + ("..." if count < array.size else "")


def first_elements(array: np.ndarray, count: int) -> str:
    """The older way to show a tensor, which `tf.Assert` and 1.x's `tf.Print` use. -1 shows every element."""
    count = array.size if count < 0 else count
    return _one_line(array, count) + ("..." if array.ndim > 1 and count < array.size else "")


def _print(
    *arrays: Array, _items: tuple[Any, ...], _stream: Any, sep: str, end: str, summarize: int
) -> list[Any]:
    supply = (devices.moved(array, None) for array in arrays)

    def fill(leaf: Any) -> Any:
        if isinstance(leaf, CompositeTensor):
            return _Verbatim(leaf._printed(*map(fill, composite.components(leaf))))
        if not isinstance(leaf, Operand):
            return leaf
        array = next(supply)
        if array.dtype == object and len(arrays) == len(_items) == 1 and not array.ndim:
            return array.item().decode(errors="backslashreplace")
        return _Verbatim(as_text(array, summarize))

    stream = getattr(sys, _stream) if isinstance(_stream, str) else _stream
    builtins.print(*nest.map_leaves(fill, _items), sep=sep, end=end, file=stream)
    return []


PRINT = Op(
    "PrintV2",
    _print,
    {"input": ANYTHING},
    shape=lambda *shapes, **_: [],
    result=lambda dtype, **_: [],
    stateful=True,
    raw=True,
)


@export("print", since="1.9", probe=False)
@overloadable
def print(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: Name = None,
) -> Operation | None:
    """Print values when the op runs, by default to standard error. `summarize=-1` leaves no element out.

    >>> import sys
    >>> tf.print("total:", tf.range(10), output_stream=sys.stdout)
    total: [0 1 2 ... 7 8 9]
    """
    if isinstance(output_stream, str):
        unsupported("tf.print (as a file's name)", output_stream=True)
    stream = "stdout" if output_stream is sys.stdout else output_stream or "stderr"
    inputs = nest.map_leaves(lambda x: x._as_tensor() if isinstance(x, IndexedSlices) else x, inputs)
    tensors = [leaf for leaf in composite.flatten(inputs) if isinstance(leaf, Operand)]
    return perform(
        PRINT, *tensors, name=name, _items=inputs, _stream=stream, sep=sep, end=end, summarize=summarize
    )


def _print_and_pass_on(
    x: Array, *data: Array, message: str, first_n: int, summarize: int, memory: Memory
) -> Array:
    memory["runs"] = memory.get("runs", 0) + 1
    if first_n < 0 or memory["runs"] <= first_n:
        shown = (f"[{first_elements(devices.moved(array, None), summarize)}]" for array in data)
        builtins.print(message + "".join(shown), file=sys.stderr)
    return x


PRINT_AND_PASS_ON = Op(
    "Print",
    _print_and_pass_on,
    {"input": DATA, "data": ANYTHING},
    gradient=lambda g, y, x, *data, **_: [g, *[None] * len(data)],
    stateful=True,
    remembers=True,
    raw=True,
)


@export(v1=["Print"], instead=N_("In 2.x, use tf.print."), probe=False)
def Print(
    input_: TensorLike,
    data: Sequence[TensorLike],
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: Name = None,
) -> Tensor:
    """1.x's way to print: a copy of `input_` that writes `data` to standard error when it is computed.

    Nothing is printed unless the result is used. With `first_n`, only that many runs print.
    """
    if not isinstance(data, list | tuple):
        raise TypeError(
            f"Expected list for 'data' argument to 'Print' Op, not {data!r}.\n" + tr("Write [tensor].")
        )
    attrs: dict[str, Any] = {
        "message": message or "",
        "first_n": -1 if first_n is None else first_n,
        "summarize": 3 if summarize is None else summarize,
    }
    if executing_eagerly():  # Calls that are alike share one count.
        attrs["memory"] = state.runtime.eager_memory.setdefault(("Print", *attrs.values()), {})
    return apply(PRINT_AND_PASS_ON, input_, *data, name=name, **attrs)


TIMESTAMP = Op(
    "Timestamp", lambda xp: time.time(), {}, shape=dims.scalar, result=dtypes.float64, stateful=True
)


@export("timestamp", since="1.7")
def timestamp(name: Name = None) -> Tensor:
    """The seconds since 1970, read each time the op runs. Python's `time.time()` is read only when tracing.

    >>> start = tf.timestamp()
    >>> print(start.dtype.name, bool(tf.timestamp() >= start))
    float64 True
    """
    return apply(TIMESTAMP, name=name)
