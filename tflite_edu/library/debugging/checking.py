"""What the checks of values share.

A check fails as early as it can. Eagerly that is at once. In a graph it is while the graph is built if the
values are constants, and otherwise when its Assert node runs.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.dispatch import overloads
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.pruning import needed_nodes
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.composite import CompositeTensor, elements
from tflite_edu.core.values.tensor import SymbolicTensor, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, measuring
from tflite_edu.ops.control.assertions import assert_that
from tflite_edu.ops.math import logic, reductions

Data = Sequence[TensorLike] | None  # In 1.x, what to show in place of the usual description.
Check = Operation | None  # In a graph, the node to run or to wait for.

_COMPARISONS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "==": logic.equal,
    "!=": logic.not_equal,
    "<": logic.less,
    "<=": logic.less_equal,
    ">": logic.greater,
    ">=": logic.greater_equal,
}
# TensorFlow looks through these for constants. It does no arithmetic while it builds a graph.
_TRANSPARENT = {"Const", "Placeholder", "Identity", "Cast", "Pack", "ConcatV2", "Fill", "Range"}


def lined_up(x: TensorLike, y: TensorLike) -> tuple[Any, Any]:
    """If one is ragged, the elements of both, broadcast against each other. Plain tensors stay."""

    def first(a: Tensor, b: Tensor) -> Tensor:
        shape = broadcasting.broadcast_dynamic_shape(measuring.shape(a), measuring.shape(b))
        return broadcasting.broadcast_to(a, shape)

    if not overloads.is_elementwise_for((x, y)):
        return x, y
    return elements(overloads.each_element(first, x, y)), elements(overloads.each_element(first, y, x))


def compare(
    symbol: str, x: TensorLike, y: TensorLike, data: Data, summarize: int | None, message: Any, name: str
) -> Check:
    """Check that `x <symbol> y` for every element."""
    with op_scope(name, name, x, y):
        x, y = lined_up(x, y)
        x, y = convert_to_tensor(x, name="x"), convert_to_tensor(y, name="y")
        phrase = f"Condition x {symbol} y did not hold{'.' if executing_eagerly() else ' element-wise:'}"
        holds = _COMPARISONS[symbol](x, y)
        return check_all(holds, phrase, {"x": x, "y": y}, data, summarize, message, _is_early(symbol))


def compare_with_zero(
    symbol: str, x: TensorLike, data: Data, summarize: int | None, message: Any, name: str
) -> Check:
    """Check that `x <symbol> 0` for every element."""
    with op_scope(name, name, x):
        x = convert_to_tensor(x, name="x")
        phrase = f"Condition x {symbol} 0 did not hold element-wise:"
        holds = _COMPARISONS[symbol](x, convert_to_tensor(0, x.dtype))
        return check_all(holds, phrase, {"x": x}, data, summarize, message, _is_early(symbol))


def _is_early(symbol: str) -> bool:
    """Whether this release compares constants while a graph is built."""
    release = state.runtime.release
    return release.early_asserts or (symbol == "==" and release.name != "0.12")


def check_all(
    holds: Tensor,
    phrase: str,
    operands: dict[str, Tensor],
    data: Data,
    summarize: int | None,
    message: Any,
    early: bool,
) -> Check:
    """Fail unless every element of `holds`, which was computed from the `operands`, is true."""
    opening = [] if message is None else [message]
    condition = reductions.reduce_all(holds)
    if executing_eagerly():
        fails_now = not condition
    else:
        known = constant_value(condition) if early else None
        fails_now = known is not None and not known and _are_constants(operands)
    if fails_now:
        lines = [_text(each, summarize) for each in [*opening, *([phrase] if data is None else data)]]
        raise InvalidArgumentError(None, None, "\n".join([*lines, *_explained(holds, operands, summarize)]))
    if executing_eagerly():
        return None
    if data is None:
        data = [phrase, *(part for key, x in operands.items() for part in (f"{key} ({label(x)}) = ", x))]
    why = tr("At least one element fails the check. If it is not among those shown, pass summarize=-1.")
    return assert_that(condition, [*opening, *data], summarize, why)


def _are_constants(operands: dict[str, Tensor]) -> bool:
    in_the_graph = [x for x in operands.values() if isinstance(x, SymbolicTensor)]
    return all(node.type in _TRANSPARENT for node in needed_nodes(in_the_graph))


def _text(value: Any, summarize: int | None) -> str:
    known = _known(value) if isinstance(value, Tensor) else None
    if known is None:
        return str(value)
    count = 3 if summarize is None else summarize
    if count < 0:
        count = known.size
    shown = known.ravel()[:count] if known.ndim else known
    return f"{shown}{' ...' if shown.size < known.size else ''}"


def _known(tensor: Tensor) -> Any:
    return np.asarray(tensor) if executing_eagerly() else constant_value(tensor)


def _explained(holds: Tensor, operands: dict[str, Tensor], summarize: int | None) -> list[str]:
    """Where the check first fails, and with which values."""
    if summarize == 0:  # The caller wants no element to be shown.
        return [tr("At least one element fails the check.")]
    passed = _known(holds)
    failures = np.argwhere(~passed)
    first = tuple(failures[0].tolist())
    there = {key: np.broadcast_to(_known(x), passed.shape)[first] for key, x in operands.items()}
    found = tr(" and ").join(tr("{} is {!s}", key, value) for key, value in there.items())
    if not first:
        return [tr("Here {}.", found)]
    return [
        tr(
            "It fails for {} of {} elements. At index {}, {}.", len(failures), passed.size, list(first), found
        ),
        *(tr("{} has shape {}: {}", key, x.shape, _text(x, summarize)) for key, x in operands.items()),
    ]


def as_checked(x: TensorLike) -> Any:
    """A tensor. A sparse one stays as it is, since it has a shape and a dtype too."""
    return x if isinstance(x, CompositeTensor) else convert_to_tensor(x, name="x")


def label(x: Any) -> str:
    """How a message refers to a tensor."""
    return x.name if isinstance(x, SymbolicTensor) else f"shape={x.shape} dtype={x.dtype.name}"


def prefix(message: Any) -> str:
    return f"{message}.  " if message else ""
