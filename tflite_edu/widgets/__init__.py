"""Explorers: interactive pictures in which the engine computes every number.

Call one as the last expression of a notebook cell. The functions named here are public; the modules
beside this one are internal.
"""

from collections.abc import Callable, Sequence
from typing import Any

from tflite_edu.widgets.display import Shown as _Shown, show as _show
from tflite_edu.widgets.stepper.recorder import record as _record
from tflite_edu.widgets.tape.view import opening as _tape_opening
from tflite_edu.widgets.tracing.view import opening as _tracing_opening

__all__ = [
    "broadcasting",
    "clipping",
    "convolution",
    "function_tracing",
    "gradient_tape",
    "graph_stepper",
    "matmul",
    "reductions",
    "reshaping",
    "segments",
]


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


def convolution(
    size: int | Sequence[int] | str = 5,
    kernel: int | Sequence[int] | str = 3,
    strides: int = 1,
    padding: str = "VALID",
    dilations: int = 1,
) -> _Shown:
    """Explore where the window of `tf.nn.conv2d` stands, and what size the output has.

    `size` and `kernel` are [rows, columns], or one number for both. `padding` is "VALID" or "SAME".
    """
    return _show(
        "convolution", size=size, kernel=kernel, strides=strides, padding=padding, dilations=dilations
    )


def gradient_tape(
    function: Callable[..., Any] | str = "a chain", *arguments: Any, sources: Any = None, watch: bool = False
) -> _Shown:
    """Step through a tape's backward walk, in a named example or in `function(*arguments)`.

    Your function runs once, under a tape, and returns the target. `sources` are by default the variables
    among the arguments, or the tensors if there is no variable. With `watch=True` they are both, and the
    tape watches them, as after `tape.watch`.
    """
    return _show("gradient_tape", **_tape_opening(function, arguments, sources, watch))


def function_tracing(
    function: Callable[..., Any] | str = "print", calls: list[Any] | None = None, *, options: str = "default"
) -> _Shown:
    """See what runs in each call of a `tf.function`, and why it traces again.

    For a `tf.function` of your own, each of `calls` is a tuple of arguments, or one argument. The calls
    really run, on a copy that has no traces yet. For a named example, each call is its arguments as text,
    and `options` is "default", "reduce_retracing" or "input_signature".
    """
    return _show("function_tracing", **_tracing_opening(function, calls, options))


def graph_stepper(
    fetches: Any, feed_dict: Any = None, *, session: Any = None, gradients_of: Any = None
) -> _Shown:
    """Step through `Session.run(fetches, feed_dict)`. It runs on a copy, so nothing of yours changes.

    Variables start as they are in `session` or the default session, or else from their initial values.
    `gradients_of` lists tensors or variables, and adds the backward pass from the first fetch to them.
    """
    run = _record(fetches, feed_dict, session, gradients_of)
    return _show("graph_stepper", run=run, step=len(run["steps"]))
