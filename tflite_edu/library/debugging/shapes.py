"""Checks of ranks and shapes. What the static shape settles is a `ValueError` at once; the rest is an op."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.debugging.checking import Check, Data, as_checked, label, prefix
from tflite_edu.library.debugging.types import assert_type
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import joining, measuring
from tflite_edu.ops.control.assertions import assert_that
from tflite_edu.ops.control.ordering import group, no_op
from tflite_edu.ops.math import logic, reductions

Shapes = Iterable[tuple[TensorLike, Any]] | Mapping[Any, Any]

_ABOUT_RANK = N_("The rank is the number of axes. tf.expand_dims adds one, and tf.squeeze removes one.")
# How to compare ranks that are Python numbers, and ranks that are tensors.
_RELATIONS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "rank": (operator.eq, logic.equal),
    "rank in": (operator.eq, logic.equal),
    "rank at least": (operator.ge, logic.greater_equal),
}


def _check_rank(
    relation: str, x: Any, ranks: Iterable[Any], data: Data, summarize: int | None, message: Any, name: str
) -> Check:
    """Check that the rank of `x` has the `relation` to one of the `ranks`."""
    of_numbers, of_tensors = _RELATIONS[relation]
    with op_scope(name, name, x):
        x, ranks = as_checked(x), [convert_to_tensor(rank, name="rank") for rank in ranks]
        for rank in ranks:
            assert_type(rank, dtypes.int32)
            if rank.shape.rank:
                raise ValueError(
                    "Rank must be a scalar.\n" + tr("It has shape {}. {}", rank.shape, tr(_ABOUT_RANK))
                )
        opening = f"{prefix(message)}Tensor {label(x)} must have {relation}"
        known: list[Any] = [constant_value(rank) for rank in ranks]
        if x.shape.rank is None or any(rank is None for rank in known):
            condition = reductions.reduce_any(of_tensors(measuring.rank(x), joining.stack(ranks)))
            usual = [opening, *ranks, "Received shape: ", measuring.shape(x)]
            return assert_that(condition, usual if data is None else data, summarize, tr(_ABOUT_RANK))
        if not any(of_numbers(x.shape.rank, rank) for rank in known):
            wanted = tuple(map(int, known)) if relation == "rank in" else int(known[0])
            raise ValueError(
                f"{opening} {wanted}.  Received rank {x.shape.rank}, shape {x.shape}\n{tr(_ABOUT_RANK)}"
            )
        return no_op("static_checks_determined_all_ok")


@export("assert_rank", "debugging.assert_rank", v1=[])
def assert_rank(x: TensorLike, rank: TensorLike, message: Any = None, name: Name = None) -> Check:
    """Fail unless `x` has exactly `rank` axes.

    >>> tf.debugging.assert_rank([[1, 2]], 2)
    """
    return assert_rank_v1(x, rank, message=message, name=name)


@export(v1=["assert_rank", "debugging.assert_rank"])
def assert_rank_v1(
    x: TensorLike,
    rank: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_rank`."""
    return _check_rank("rank", x, [rank], data, summarize, message, name or "assert_rank")


@export("debugging.assert_rank_at_least", v1=[])
def assert_rank_at_least(x: TensorLike, rank: TensorLike, message: Any = None, name: Name = None) -> Check:
    """Fail unless `x` has `rank` axes or more.

    >>> tf.debugging.assert_rank_at_least([[1, 2]], 1)
    """
    return assert_rank_at_least_v1(x, rank, message=message, name=name)


@export(v1=["assert_rank_at_least", "debugging.assert_rank_at_least"])
def assert_rank_at_least_v1(
    x: TensorLike,
    rank: TensorLike,
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_rank_at_least`."""
    return _check_rank("rank at least", x, [rank], data, summarize, message, name or "assert_rank_at_least")


@export("debugging.assert_rank_in", v1=[])
def assert_rank_in(x: TensorLike, ranks: Iterable[Any], message: Any = None, name: Name = None) -> Check:
    """Fail unless the number of axes of `x` is one of `ranks`.

    >>> tf.debugging.assert_rank_in([[1, 2]], [2, 3])
    """
    return assert_rank_in_v1(x, ranks, message=message, name=name)


@export(v1=["assert_rank_in", "debugging.assert_rank_in"], since="1.6")
def assert_rank_in_v1(
    x: TensorLike,
    ranks: Iterable[Any],
    data: Data = None,
    summarize: int | None = None,
    message: Any = None,
    name: Name = None,
) -> Check:
    """1.x's `assert_rank_in`."""
    return _check_rank("rank in", x, ranks, data, summarize, message, name or "assert_rank_in")


@export("debugging.assert_scalar", v1=[])
def assert_scalar(tensor: TensorLike, message: Any = None, name: Name = None) -> None:
    """Fail unless the static shape is `()`.

    >>> tf.debugging.assert_scalar(tf.reduce_mean([1.0, 2.0]))
    """
    assert_scalar_v1(tensor, name, message)


@export(v1=["assert_scalar", "debugging.assert_scalar"], since="1.6")
def assert_scalar_v1(tensor: TensorLike, name: Name = None, message: Any = None) -> Tensor:
    """1.x's `assert_scalar`, which gives the tensor back."""
    tensor = convert_to_tensor(tensor, name=name or "assert_scalar")
    if tensor.shape.rank != 0:
        raise ValueError(
            f"{prefix(message)}Expected scalar shape, saw shape: {tensor.shape}.\n"
            + tr("A scalar has no axes. tf.reduce_mean and tf.reduce_sum give one.")
        )
    return tensor


def _read_pattern(x: Any, pattern: Any, message: Any) -> tuple[bool, list[Any]]:
    """Whether a pattern starts with `...`, and its other entries. A scalar counts as a vector of size 1."""
    opening = f"{prefix(message)}Tensor {label(x)}"
    if not hasattr(pattern, "__getitem__") and not isinstance(pattern, Iterable):
        raise ValueError(
            f"{opening}.  Specified shape must be an iterable.\n"
            + tr("It is {!r}. Write one like ('N', 3).", pattern)
        )
    entries = [_as_size(entry) for entry in pattern]
    is_open = entries[:1] in ([...], ["*"])
    entries = entries[1:] if is_open else entries
    if ... in entries or "*" in entries:
        raise ValueError(
            f"{opening}.  Symbol `...` or `*` is only allowed as the first entry\n"
            + tr("Write None for each other axis that may have any size.")
        )
    return is_open, entries or [1]


def _as_size(entry: Any) -> Any:
    try:
        return int(entry)
    except (TypeError, ValueError):  # It is a name, such as "N".
        return entry


def _size_of(x: Any, axis: int) -> Any:
    """A Python number if the static shape knows it, and otherwise a tensor."""
    if x.shape.rank is not None and (known := (x.shape.as_list() or [1])[axis]) is not None:
        return known
    sizes = measuring.shape(x)
    return joining.concat([[1], sizes] if axis < 0 else [sizes, [1]], 0)[axis]


@export("debugging.assert_shapes", v1=[])
def assert_shapes(
    shapes: Shapes, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> None:
    """Check the shapes of several tensors against each other. `shapes` holds pairs of a tensor and a pattern.

    In a pattern, a number is that size, and a name stands for one size wherever it appears. None allows any
    size, and `...` at the start allows any further axes.

    >>> inputs, weights = tf.zeros([32, 4]), tf.zeros([4, 10])
    >>> tf.debugging.assert_shapes([(inputs, ("batch", "features")), (weights, ("features", 10))])
    """
    assert_shapes_v1(shapes, data, summarize, message, name)


@export(v1=["debugging.assert_shapes"])
def assert_shapes_v1(
    shapes: Shapes, data: Data = None, summarize: int | None = None, message: Any = None, name: Name = None
) -> Check:
    """1.x's `assert_shapes`, which gives the node to run."""
    pairs = list(shapes.items() if isinstance(shapes, Mapping) else shapes)
    with op_scope(name, "assert_shapes", *(x for x, _ in pairs)):
        tensors = [(as_checked(x), pattern) for x, pattern in pairs if pattern is not None]
        patterns = [(x, *_read_pattern(x, pattern, message)) for x, pattern in tensors]
        ranks = []
        for x, is_open, entries in patterns:
            relation = "rank at least" if is_open else "rank in" if len(entries) == 1 else "rank"
            allowed = [0, 1] if len(entries) == 1 else [len(entries)]
            ranks.append(_check_rank(relation, x, allowed, data, summarize, message, "assert_rank"))
        with control_dependencies(ranks):
            return group(_check_sizes(patterns, data, summarize, message))


def _check_sizes(
    patterns: list[tuple[Any, bool, list[Any]]], data: Data, summarize: int | None, message: Any
) -> list[Check]:
    checks = []
    named: dict[Any, tuple[Any, str]] = {}  # For each name, its size and where that came from.
    for x, is_open, entries in patterns:
        for axis, entry in enumerate(entries, -len(entries) if is_open else 0):
            if entry in (None, "."):
                continue
            size, place = _size_of(x, axis), f"{label(x)} dimension {axis}"
            if not isinstance(entry, int) and entry not in named:
                named[entry] = size, f"Specified by tensor {place}"
                continue
            wanted, source = named.get(entry, (entry, "Specified explicitly"))
            opening = f"{prefix(message)}{source}.  Tensor {place} must have size"
            why = tr("The pattern has {!r} for this axis.", entry)
            if entry in named:
                why += tr(" A name stands for the same size everywhere. Are two axes swapped?")
            if not (isinstance(size, int) and isinstance(wanted, int)):
                usual = [opening, wanted, "Received shape: ", measuring.shape(x)]
                checks.append(assert_that(logic.equal(size, wanted), data or usual, summarize, why))
            elif size != wanted:
                raise ValueError(f"{opening} {wanted}.  Received size {size}, shape {x.shape}\n{why}")
    return checks
