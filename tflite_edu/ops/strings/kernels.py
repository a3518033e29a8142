"""What the string kernels share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import Refusal
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import STRING, DType
from tflite_edu.core.values.tensor import TensorLike
from tflite_edu.locale import tr


def as_array(items: Iterable[Any], shape: Sequence[int] = (-1,)) -> Array:
    return np.fromiter(items, object).reshape(shape)


def elementwise_op(type: str, kernel: Rule, result: DType, shape: Rule = dims.unchanged) -> Op:
    """An op with one result for each string."""
    return Op(type, kernel, {"input": DATA}, STRING, shape, result, NO_GRADIENT, elementwise=True)


def string_op(type: str, function: Callable[..., Any], result: DType = dtypes.string) -> Op:
    """An op that gives `function(text, **attrs)` for each string."""

    def kernel(xp: object, x: Array, **attrs: Any) -> Array:
        return as_array(map(partial(function, **attrs), x.ravel().tolist()), x.shape)

    return elementwise_op(type, kernel, result)


def as_strings(value: TensorLike) -> TensorLike:
    """Python data has to be text, and [] is a list of no strings. A tensor is left for the op to check."""
    return value if hasattr(value, "dtype") else convert_to_tensor(value, dtypes.string)


def flat_rows(rows: Sequence[Sequence[Any]]) -> list[Array]:
    """Rows of any lengths as two vectors: all their items, and the length of each row."""
    return [as_array(chain.from_iterable(rows)), np.fromiter(map(len, rows), np.int64)]


def rows_of(items: Array, counts: Array) -> Iterator[list[Any]]:
    """Undo `flat_rows`."""
    bounds = pairwise(accumulate(counts.tolist(), initial=0))
    return (items[start:limit].tolist() for start, limit in bounds)


def check_choice(attribute: str, value: str, *allowed: str) -> None:
    if value not in allowed:
        choices = ", ".join(f'"{each}"' for each in allowed)
        raise Refusal(
            f"Value for attr '{attribute}' of \"{value}\" is not in the list of allowed values: {choices}",
            tr("Write one of these exactly, in the same capitals."),
        )


def as_bytes(text: str | bytes, argument: str) -> bytes:
    """Read an argument that has to be plain text, and not a tensor."""
    if not isinstance(text, str | bytes):
        raise TypeError(
            f"Expected string for argument '{argument}' not {text!r}.\n" + tr("It must be a Python string.")
        )
    return text.encode() if isinstance(text, str) else text
