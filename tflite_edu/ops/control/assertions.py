"""`tf.Assert`: a check that is an op, so that it happens each time a graph runs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import perform
from tflite_edu.core.errors import InvalidArgumentError, Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import ANYTHING, CONDITION, Op
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.ops.control.printing import first_elements

_WHY = "The condition given to tf.Assert was false. The line above shows the data that was given with it."


def _assert(condition: Array, *data: Array, summarize: int, _why: str = _WHY) -> list[Any]:
    if condition.shape:
        raise Refusal(
            f"In[0] should be a scalar: {list(condition.shape)}",
            "tf.Assert takes one True or False. Combine several with tf.reduce_all.",
        )
    if not condition:
        shown = (first_elements(devices.moved(array, None), summarize) for array in data)
        raise Refusal("assertion failed: " + " ".join(f"[{text}]" for text in shown), _why)
    return []


ASSERT = Op(
    "Assert",
    _assert,
    {"condition": CONDITION, "data": ANYTHING},
    shape=lambda *shapes, **_: [],
    result=lambda dtype, **_: [],
    stateful=True,
    raw=True,
)


def _listed(value: TensorLike, summarize: int) -> str:
    elements = np.ravel(np.asarray(convert_to_tensor(value)))
    shown = [str(element) for element in (elements if summarize < 0 else elements[:summarize])]
    return ", ".join(shown if len(shown) == len(elements) else [*shown, "..."])


@export("Assert", "debugging.Assert", probe=False)
def Assert(
    condition: TensorLike, data: Iterable[TensorLike], summarize: int | None = None, name: Name = None
) -> Operation | None:
    """Fail if `condition` is false, and show the first `summarize` elements of each tensor in `data`.

    In a `tf.function` it always runs. In a 1.x graph it runs only if it is fetched or waited for.

    >>> x = tf.constant([1, -2])
    >>> try:
    ...     tf.Assert(tf.reduce_all(x > 0), [x])
    ... except tf.errors.InvalidArgumentError as error:
    ...     print(error.message.splitlines()[0])
    Expected 'tf.Tensor(False, shape=(), dtype=bool)' to be true. Summarized data: 1, -2
    """
    summarize = 3 if summarize is None else summarize
    if executing_eagerly():
        if not condition:
            shown = "\n".join(_listed(value, summarize) for value in data)
            phrase = f"Expected '{condition!s}' to be true. Summarized data: {shown}"
            raise InvalidArgumentError(None, None, f"{phrase}\n{_WHY}")
        return None
    with op_scope(name, "Assert", condition):
        return perform(ASSERT, condition, *map(convert_to_tensor, data), summarize=summarize)
