"""Boil the ops that an answer made down to the few facts that judging needs."""

from collections.abc import Sequence

import numpy as np

from tflite_edu import Tensor, Variable
from tflite_edu.extend import Event
from tflite_edu.grading import plain

_READ_ONLY_THE_SHAPE = {"Shape", "Size", "Rank", "ZerosLike", "OnesLike"}


def static_shape(tensor: Tensor | Variable) -> plain.StaticShape:
    return None if tensor.shape.ndims is None else tensor.shape.as_list()


def summarise(events: Sequence[Event], arguments: dict[str, object], result: object) -> dict[str, object]:
    return {
        "used": sorted({name for event in events for name in (event.type, event.called) if name}),
        "sources": _sources(events, arguments, result),
        "stretched": next(filter(None, map(_stretched, events)), None),
    }


def _sources(events: Sequence[Event], arguments: dict[str, object], result: object) -> list[str]:
    """The arguments whose values reach the result through ops. A detour through NumPy breaks the chain."""
    reached = {id(leaf): {name} for name, value in arguments.items() for leaf in plain.leaves(value)}
    stored: set[str] = set()
    for event in events:
        if event.type in _READ_ONLY_THE_SHAPE:
            continue
        names = set().union(*(reached.get(id(tensor), ()) for tensor in event.inputs))
        # What is put into a variable, when it is made or later, comes out again unseen.
        if event.called == "__init__" or "Assign" in event.type:
            stored |= names
        for tensor in event.outputs:
            reached.setdefault(id(tensor), set()).update(names)
    found = stored.union(*(reached.get(id(leaf), ()) for leaf in plain.leaves(result)))
    return [name for name in arguments if name in found and _holds_tensors(arguments[name])]


def _holds_tensors(value: object) -> bool:
    return any(hasattr(leaf, "shape") for leaf in plain.leaves(value))


def _stretched(event: Event) -> list[list[int]] | None:
    """The shapes of an op that stretched both its inputs, as [3, 1] and [3] give [3, 3]."""
    if not event.ran or len(event.inputs) != 2 or len(event.outputs) != 1:
        return None
    try:
        left, right, result = (tuple(map(int, tensor.shape)) for tensor in [*event.inputs, *event.outputs])
        broadcast = np.broadcast_shapes(left, right)
    except (AttributeError, TypeError, ValueError):
        return None
    grew = np.prod(result) > max(np.prod(left), np.prod(right))
    elementwise = result == broadcast and "MatMul" not in event.type
    return [list(left), list(right), list(result)] if grew and elementwise else None
