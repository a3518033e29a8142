"""Find where the path broke, when a gradient is None."""

from collections.abc import Sequence
from typing import Any

from tflite_edu import Tensor
from tflite_edu.core import inspection
from tflite_edu.core.values.dtypes import DIFFERENTIABLE
from tflite_edu.extend import NO_GRADIENT, Event


def why_none(
    events: Sequence[Event], targets: Sequence[Tensor], source: Tensor, tape: Any
) -> tuple[str, Event | None]:
    """A cause in `reasons.wording`, and the op to blame. With no op, the request itself is to blame.

    `tape` is the tape's steps and what it watched, or None in a graph.
    """
    if source.dtype not in DIFFERENTIABLE:
        return "integer-source", None
    path = _path(events, source, targets)
    if path is None:
        if any(_path(events, target, [source]) for target in targets):
            return "target-and-source-swapped", None
        return "no-path", None
    if tape is not None:
        steps, watched = tape
        variable = inspection.variable_of(source)
        if id(source) not in watched and not (variable is not None and variable.trainable):
            return "not-watched", None
        recorded = set(steps)
        if missed := next((event for event in path if event not in recorded), None):
            return "not-recorded", missed
    for event in path:
        if not any(y.dtype in DIFFERENTIABLE for y in event.outputs):
            return "integer-on-the-path", event
        if event.op.gradient == NO_GRADIENT and event.op.backward is None:
            return "no-gradient-on-the-path", event
    return "", None


def _path(events: Sequence[Event], start: Tensor, ends: Sequence[Tensor]) -> list[Event] | None:
    """The ops that lead from `start` to one of `ends`, in order. None if there are none."""
    reached, onward = {id(start)}, []
    for event in events:
        if event.type not in ("Shape", "Size", "Rank") and not reached.isdisjoint(map(id, event.inputs)):
            onward.append(event)
            reached.update(map(id, event.outputs))
    needed, path = reached & set(map(id, ends)), []
    for event in reversed(onward):
        if not needed.isdisjoint(map(id, event.outputs)):
            path.append(event)
            needed.update(map(id, event.inputs))
    return path[::-1] if needed else None
