"""The backward walk through a branch or a loop's body, traced once as a graph and then run for each round."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.context import overridden
from tflite_edu.core.devices import Array
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.tracing.subgraphs import SAVED, Gradients, walk_back
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import composite
from tflite_edu.core.values.dtypes import bool_
from tflite_edu.core.values.tensor import EagerTensor, Tensor
from tflite_edu.locale import tr


class TracedGradient:
    """The gradients of the `wanted` inputs of `f`, from those of its `given` outputs."""

    def __init__(self, f: TracedGraph, given: Sequence[bool], wanted: list[bool]) -> None:
        with f.as_default(), overridden(listeners=(), device=""):
            graph = self.graph = TracedGraph("gradient")  # Inside `f`, so it can capture the tensors of `f`.
            upstream = [
                graph.add_argument(composite.spec_of(y)) if is_given else None
                for y, is_given in zip(f.outputs, given)
            ]
            graph.trace(lambda: walk_back(f, f.tensors, upstream, wanted))
        places = {id(tensor): place for place, tensor in enumerate(f.tensors)}
        self.captured = [(places.get(id(tensor)), tensor) for tensor in graph.captured]
        self.dtypes = [y.dtype for y in graph.outputs]
        self.memory: Memory = {}

    def __call__(self, saved: list[Array], upstream: Gradients) -> Gradients:
        graph = self.graph
        inputs = [g._as_tensor()._value for g in upstream if g is not None]  # type: ignore[attr-defined]
        inputs += [tensor._value if place is None else saved[place] for place, tensor in self.captured]
        arrays = graph.plan(devices.current_gpu()).compute(inputs, self.memory)
        found: Iterator[Any] = map(EagerTensor, arrays, self.dtypes)
        if len(arrays) > len(graph.output_specs):  # The gradient of `gather` is made of several tensors.
            found = composite.assemble(graph.output_specs, found)
        return [None if each is None else next(found) for each in graph.structured_outputs]


def _walk_eagerly(f: TracedGraph, wanted: list[bool], saved: list[Array], upstream: Gradients) -> Gradients:
    return walk_back(f, [EagerTensor(value, x.dtype) for value, x in zip(saved, f.tensors)], upstream, wanted)


def _backward(step: Event, upstream: Gradients, wanted: list[bool]) -> Gradients:
    f, saved, given = step.attrs["f"], step.attrs["_saved"], [g is not None for g in upstream]
    key = (*given, *wanted)
    if key not in f._gradients:
        try:
            f._gradients[key] = TracedGradient(f, given, wanted)
        except (AttributeError, TypeError, NotImplementedError):  # A rule needs a value, or every size.
            found = _walk_eagerly(f, wanted, saved, upstream)
            warn_of_leniency(tr("A gradient rule in a loop or a branch cannot read values or unknown sizes."))
            f._gradients[key] = partial(_walk_eagerly, f, wanted)
            return found
    return f._gradients[key](saved, upstream)


_SAVED_OUTPUTS = replace(SAVED, backward=_backward)


def saved_outputs(f: TracedGraph, inputs: Sequence[Tensor], saved: list[Array]) -> list[Tensor]:
    """The outputs of one run of `f`, as one step for the tape. That step has only a first derivative."""
    outputs: list[Tensor] = [EagerTensor(value, y.dtype) for value, y in zip(saved, f.outputs)]
    if len(outputs) != 1 or outputs[0].dtype is not bool_:  # A loop's test has no gradient.
        announce(Event(_SAVED_OUTPUTS, inputs, outputs, {"f": f, "_saved": saved}))
    return outputs
