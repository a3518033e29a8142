"""Ops that run traced graphs, as a branch or a loop does, and their gradients.

Which ops such a node runs is known only as it runs. So, once a gradient has been asked for, it records
them on a tape of its own, and hands that tape along an extra output to the node that walks back over it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.backprop import backpropagate
from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.context import overridden
from tflite_edu.core.dispatch.converting import from_array
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.graph.plan import Memory
from tflite_edu.core.primitives.events import Event, listening
from tflite_edu.core.primitives.op import ANYTHING, DATA, Op, Rule
from tflite_edu.core.tracing.traced_graph import ALIAS, TracedGraph, declared_shape
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import INEXACT, DType
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor


@dataclass
class Recording:
    steps: list[Event]
    sources: list[Tensor]
    results: list[Tensor]


@dataclass
class Call:
    """What one node does. `control(run, inputs)` calls `run(graph, inputs)` as often as it sees fit."""

    control: Rule
    input_dtypes: list[DType]
    results: list[tuple[DType, Dims]]
    must_record: bool = False
    is_gradient: bool = False


def _zeros_for(source: Tensor) -> Tensor:
    return from_array(np.zeros(source.shape.as_list(), source.dtype._numpy))


# Ties a result to every input, so that the gradient for a branch not taken is zero, and not None.
TIE = Op(
    "Identity",
    lambda result, *inputs: result,
    {"result": DATA, "inputs": ANYTHING},
    gradient=lambda g, y, result, *inputs: [
        g,
        *(_zeros_for(x) if x.dtype in INEXACT else None for x in inputs),
    ],
    checks_itself=True,
    raw=True,
)


def _record(function: Rule, inputs: Sequence[Tensor], earlier: Recording | None = None) -> list[Tensor]:
    sources = [apply(ALIAS, tensor) for tensor in inputs]  # Distinct, even if one tensor is passed twice.
    recorder = Recorder()
    known = [] if earlier is None else earlier.sources + [y for step in earlier.steps for y in step.outputs]
    recorder.watched = {id(tensor): tensor for tensor in sources + known}
    with listening(recorder):
        results = [apply(TIE, tensor, *sources) for tensor in function(sources)]
    if earlier is not None:  # A gradient also depends on the inputs by way of the forward steps.
        sources[1 : 1 + len(earlier.sources)] = earlier.sources
    steps = recorder.steps if earlier is None else earlier.steps + recorder.steps
    return [*results, EagerTensor(Recording(steps, sources, results), dtypes.variant)]


def _expand(*inputs: Any, _call: Call, memory: Memory) -> list[Tensor]:
    control = partial(_call.control, lambda graph, tensors: graph.replay(tensors, memory))
    return _record(control, inputs, inputs[0]._value if _call.is_gradient else None)


def _kernel(*values: Any, _call: Call, memory: Memory) -> list[Any]:
    if not (_call.must_record or _call.is_gradient):
        return [*_call.control(lambda graph, arrays: graph.run(arrays, memory), values), None]
    with overridden(graphs=(), forced_eager=True):
        results: list[Any] = _expand(
            *map(EagerTensor, values, _call.input_dtypes), _call=_call, memory=memory
        )
    return [tensor._value for tensor in results]


def _gradient(upstream: list[Any], outputs: list[Tensor], *inputs: Tensor, _call: Call) -> list[Any]:
    _call.must_record = True
    given = [i for i, gradient in enumerate(upstream) if gradient is not None]
    wanted = [i for i, tensor in enumerate(inputs) if tensor.dtype in INEXACT]

    def control(_run: Rule, tensors: Sequence[Any]) -> list[Tensor]:
        forward: Recording = tensors[0]._value
        sources = [forward.sources[i] for i in wanted]
        found = backpropagate(
            forward.steps, [forward.results[i] for i in given], tensors[1 + len(inputs) :], sources
        )
        return [_zeros_for(source) if g is None else g for g, source in zip(found, sources)]

    results = [(inputs[i].dtype, declared_shape(inputs[i])) for i in wanted]
    tensors = [outputs[-1], *inputs, *(upstream[i] for i in given)]
    found = dict(zip(wanted, add_subroutine("Gradient", control, tensors, results, None, is_gradient=True)))
    return [found.get(i) for i in range(len(inputs))]


def _declared_shapes(*_inputs: Dims, _call: Call) -> list[Dims]:
    """What is common to the shapes that the branches, or the rounds of the loop, can give."""
    return [*(shape for _, shape in _call.results), ()]


SUBROUTINE = Op(
    "Subroutine",
    _kernel,
    {"input": ANYTHING},
    shape=_declared_shapes,
    result=lambda _, _call: [*(dtype for dtype, _ in _call.results), dtypes.variant],
    gradient=_gradient,
    expand=_expand,
    checks_itself=True,
    stateful=True,
    remembers=True,
    raw=True,
)


def add_subroutine(
    type: str,
    control: Rule,
    inputs: Sequence[Tensor],
    results: list[tuple[DType, Dims]],
    name: Name,
    is_gradient: bool = False,
) -> list[Tensor]:
    """Add a node that runs `control`, and whose results have the given dtypes and static shapes."""
    call = Call(control, [tensor.dtype for tensor in inputs], results, is_gradient=is_gradient)
    return apply(replace(SUBROUTINE, type=type), *inputs, name=name, _call=call)[:-1]


def share_captures(graphs: Sequence[TracedGraph]) -> tuple[list[Tensor], list[list[int]]]:
    """All that the graphs capture, each tensor once; and for each graph, where its own are in that list."""
    shared = {id(tensor): tensor for graph in graphs for tensor in graph.captured}
    place = {key: index for index, key in enumerate(shared)}
    return list(shared.values()), [[place[id(tensor)] for tensor in graph.captured] for graph in graphs]
