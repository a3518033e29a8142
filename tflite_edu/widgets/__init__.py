"""Explorers: interactive pictures in which the engine computes every number.

Call one as the last expression of a notebook cell. The functions named here are public; the modules
beside this one are internal.
"""

from collections.abc import Sequence
from typing import Any

from tflite_edu.widgets.display import Shown as _Shown, show as _show
from tflite_edu.widgets.stepper.recorder import record as _record

__all__ = ["broadcasting", "clipping", "graph_stepper", "matmul", "reductions", "reshaping", "segments"]


def broadcasting(a: Sequence[int] | str = (3, 1), b: Sequence[int] | str = (4,)) -> _Shown:
    """Explore how tensors of shapes `a` and `b` broadcast in `a + b`."""
    return _show("broadcasting", a=a, b=b)


def clipping(release: str = "2.21", bounds: str = "scalar", low: int = -3, high: int = 4) -> _Shown:
    """Explore `clip_by_value` in one release, with "scalar", "row", "column" or "full" bounds.

    `low` and `high` are the first lower and upper bound, from -9 to 9.
    """
    return _show("clipping", release=release, bounds=bounds, low=low, high=high)


def reductions(
    op: str = "reduce_sum",
    shape: Sequence[int] | str = (2, 3),
    axis: int | Sequence[int] | None = 0,
    keepdims: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
) -> _Shown:
    """Explore which elements a reduction or a scan combines.

    `op` is "reduce_sum", "reduce_prod", "reduce_mean", "reduce_max" or "reduce_min", which take `keepdims`;
    "argmax"; or "cumsum" or "cumprod", which take `exclusive` and `reverse`.
    """
    return _show(
        "reductions", op=op, shape=shape, axis=axis, keepdims=keepdims, exclusive=exclusive, reverse=reverse
    )


def segments(
    op: str = "segment_sum", ids: Sequence[int] | str = (0, 0, 1, 3, 3), num_segments: int = 4
) -> _Shown:
    """Explore how `ids` group the rows of a matrix.

    `op` is "segment_" or "unsorted_segment_", and then "sum", "prod", "mean", "max" or "min". Only the
    unsorted ops take `num_segments`.
    """
    return _show("segments", op=op, ids=ids, num_segments=num_segments)


def matmul(
    a: Sequence[int] | str = (2, 3),
    b: Sequence[int] | str | None = (3, 2),
    equation: str | None = None,
    transpose_a: bool = False,
    transpose_b: bool = False,
) -> _Shown:
    """Explore the products in `matmul` of shapes `a` and `b`, or in `einsum` if there is an `equation`.

    An equation with one operand, such as "ii->i", does not use `b`.
    """
    return _show("matmul", a=a, b=b, equation=equation, transpose_a=transpose_a, transpose_b=transpose_b)


def reshaping(
    shape: Sequence[int] | str = (2, 3),
    new_shape: Sequence[int] | str = (3, -1),
    perm: Sequence[int] | str | None = None,
) -> _Shown:
    """Explore where each element goes in `reshape(x, new_shape)` and in `transpose(x, perm)`."""
    return _show("reshaping", shape=shape, new_shape=new_shape, perm=perm)


def graph_stepper(
    fetches: Any, feed_dict: Any = None, *, session: Any = None, gradients_of: Any = None
) -> _Shown:
    """Step through `Session.run(fetches, feed_dict)`. It runs on a copy, so nothing of yours changes.

    Variables start as they are in `session` or the default session, or else from their initial values.
    `gradients_of` lists tensors or variables, and adds the backward pass from the first fetch to them.
    """
    run = _record(fetches, feed_dict, session, gradients_of)
    return _show("graph_stepper", run=run, step=len(run["steps"]))
