"""Reasoning about shapes that may be partly unknown: the vocabulary of shape rules.

Inside the engine a shape is a plain tuple, with None for an unknown size, or just None when even the
rank is unknown. One rule then serves twice: to infer a static shape, and to check real inputs.
"""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from tflite_edu.core.errors import Refusal
from tflite_edu.locale import tr

Size = int | None
Known = tuple[Size, ...]
Dims = Known | None


def show(dims: Sequence[Size] | None) -> str:
    """As TensorFlow's messages write a shape: [?,3]."""
    if dims is None:
        return "?"
    return "[" + ",".join("?" if size is None else str(size) for size in dims) + "]"


def is_full(dims: Sequence[Size] | None) -> bool:
    return dims is not None and None not in dims


def count(dims: Sequence[Size] | None) -> Size:
    """The number of elements."""
    if dims is None or None in dims:
        return None
    return math.prod(dims)  # type: ignore[arg-type]


def total(sizes: Iterable[Size]) -> Size:
    listed: list[Any] = list(sizes)
    return None if None in listed else sum(listed)


def unknown(rank: Size) -> Dims:
    return None if rank is None else (None,) * rank


def joined(*parts: Dims) -> Dims:
    if None in parts:
        return None
    return tuple(size for part in parts for size in part or ())


def compatible(a: Dims, b: Dims) -> bool:
    """Whether one tensor could have both shapes."""
    if a is None or b is None or a == b:
        return True
    for x, y in zip(a, b):
        if x != y and x is not None and y is not None:
            return False
    return len(a) == len(b)


def merge(a: Dims, b: Dims, why: str, phrase: str = "") -> Dims:
    """All that two shapes say about one tensor. If they contradict each other, refuse with `why`."""
    if a is None or b is None or a == b:
        return b if a is None else a
    if len(a) != len(b):
        building = f"Shapes must be equal rank, but are {len(a)} and {len(b)}"
        raise Refusal(phrase or building, why, building=building)
    for axis, (x, y) in enumerate(zip(a, b)):
        if x is not None and y is not None and x != y:
            building = (
                f"Dimension {axis} in both shapes must be equal, but are {x} and {y}. "
                f"Shapes are {show(a)} and {show(b)}."
            )
            raise Refusal(phrase or building, why, building=building)
    return tuple(y if x is None else x for x, y in zip(a, b))


def same_size(x: Size, y: Size, why: str, phrase: str = "") -> Size:
    """Like `merge`, for one axis."""
    if x is not None and y is not None and x != y:
        building = f"Dimensions must be equal, but are {x} and {y}"
        raise Refusal(phrase or building, why, building=building)
    return y if x is None else x


def common(a: Dims, b: Dims) -> Dims:
    """What is certain of a tensor that has one shape or the other."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple(x if x == y else None for x, y in zip(a, b))


def with_rank(dims: Dims, rank: int, what: str, phrase: str = "") -> Known:
    if dims is None:
        return (None,) * rank
    if len(dims) != rank:
        building = f"Shape must be rank {rank} but is rank {len(dims)}"
        why = tr(
            "`{}` must have rank {}, but its shape is {}. tf.reshape can change the rank.", what, rank, dims
        )
        raise Refusal(phrase or building, why, building=building)
    return dims


def at_least_rank(dims: Dims, rank: int, what: str, phrase: str = "") -> Dims:
    if dims is not None and len(dims) < rank:
        building = f"Shape must be at least rank {rank} but is rank {len(dims)}"
        why = tr(
            "`{}` must have rank {} or more, but its shape is {}. tf.expand_dims adds an axis.",
            what,
            rank,
            dims,
        )
        raise Refusal(phrase or building, why, building=building)
    return dims


def range_size(numbers: range) -> int:
    """Python's `len` stops at 2**31 in the page."""
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


def axis_of(axis: int, rank: int, phrase: str = "") -> int:
    """Check an axis, and count it from the front."""
    if not -rank <= axis < rank:
        choices = (
            tr("0 to {}, or -1 to {} from the end", rank - 1, -rank) if rank else tr("none", context="axes")
        )
        choices = tr("0, or -1 from the end") if rank == 1 else choices
        raise Refusal(
            phrase or f"Expected dimension in the range [{-rank}, {rank}), but got {axis}",
            tr("There is no axis {} in a tensor of rank {}. Its axes are: {}.", axis, rank, choices),
        )
    return axis % rank


def sizes(requested: Sequence[Size] | None) -> Dims:
    """The shape that a `shape` argument asks for."""
    if requested is None:
        return None
    for size in dict.fromkeys(requested):  # The counts of `tf.repeat` are many, but few of them differ.
        if size is not None and size < 0:
            raise Refusal(
                f"Dimension {size} must be >= 0",
                tr("The shape {} has a negative size. Only tf.reshape can work out a -1.", list(requested)),
            )
    return tuple(requested)


def unchanged(first: Dims, *_others: object, **_attrs: object) -> Dims:
    """The result has the shape of the input."""
    return first


def scalar(*_inputs: object, **_attrs: object) -> Dims:
    """The result is a scalar."""
    return ()


def broadcast(*shapes: Dims, **_attrs: object) -> Dims:
    """The inputs are lined up from the right; on each axis the sizes must be equal, or one must be 1."""
    return reduce(_broadcast_pair, shapes)


def _broadcast_pair(a: Dims, b: Dims) -> Dims:
    if a is None or b is None:
        return None
    if a == b:
        return a
    rank = max(len(a), len(b))
    result: list[Size] = []
    for axis, (x, y) in enumerate(zip((1,) * (rank - len(a)) + a, (1,) * (rank - len(b)) + b)):
        if {x, y} == {0, None}:  # It can only be 0, but TensorFlow does not draw that conclusion.
            result.append(None)
        elif x == 1 or (x is None and y != 1):
            result.append(y)
        elif y in (1, None, x):
            result.append(x)
        else:
            raise Refusal(
                f"Incompatible shapes: {show(a)} vs. {show(b)}",
                _explain_clash(a, b, axis - rank),
                building=f"Dimensions must be equal, but are {x} and {y}",
            )
    return tuple(result)


def _explain_clash(a: Known, b: Known, axis: int) -> str:
    rank = max(len(a), len(b))
    width = max(len(str(size)) for size in a + b) + 2

    def row(cells: Sequence[object]) -> str:
        return "".join(str(cell).rjust(width) for cell in cells).rjust(width * rank)

    return "\n".join(
        [
            tr("Broadcasting lines the shapes up from the right. Sizes must match, or one must be 1:"),
            f"  {row(a)}",
            f"  {row(b)}",
            f"  {'^'.rjust(width * (rank + axis + 1))} "
            + tr("axis {}: {} and {} do not match", axis, a[axis], b[axis]),
            tr("To line up other axes, add one of size 1, as [:, tf.newaxis] does, or reshape or transpose."),
        ]
    )
