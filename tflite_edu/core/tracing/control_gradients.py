"""The gradient of a branch or a loop.

Which subgraphs ran, and how often, is known only when the node has run. So its gradient is one node too. That
node follows the control again under a tape, with saved values in place of each run, and walks the tape back.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.backprop import backpropagate, zeros_for, zeros_for_unused
from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.context import overridden, state
from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.converting import convert_to_tensor, from_array
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.primitives.events import Event, listening
from tflite_edu.core.primitives.op import ANYTHING, Op, Rule
from tflite_edu.core.tracing.subgraphs import SAVED, Gradients, RunRecord, subgraph_op
from tflite_edu.core.tracing.traced_gradients import saved_outputs
from tflite_edu.core.tracing.traced_graph import ALIAS, TracedGraph, declared_shape, subgraphs_in
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.specs import TensorSpec
from tflite_edu.core.values.tensor import EagerTensor, Tensor


@dataclass(frozen=True)
class Derivative:
    """What a gradient node computes. Its inputs are a record, the inputs of `of`, and the given gradients."""

    of: "Rule | Derivative"  # A control, or for a higher order, an earlier derivative.
    given: list[int]  # The results of `of` whose gradients are given.
    wanted: list[int]  # The inputs of `of` whose gradients are the results.
    inputs: list[TensorSpec]

    def __call__(self, run: Rule, *tensors: Tensor, **subgraphs: TracedGraph) -> list[Tensor]:
        inputs, seeds = tensors[: -len(self.given)], tensors[-len(self.given) :]
        inputs = tuple(apply(ALIAS, x) for x in inputs)  # Distinct, even if one tensor is passed twice.
        sources = [inputs[index] for index in self.wanted]
        recorder = Recorder()
        recorder.watched = {id(tensor): tensor for tensor in sources}
        with listening(recorder):
            results = self.of(run, *inputs, **subgraphs)
        found = backpropagate(recorder.steps, [results[index] for index in self.given], seeds, sources)
        # A node must give a tensor, so the gradient through a branch that was not taken is zero, not None.
        return [_zeros_for(x) if g is None else convert_to_tensor(g) for g, x in zip(found, sources)]

    @property
    def results(self) -> list[TensorSpec]:
        return [self.inputs[index] for index in self.wanted]


def _zeros_for(source: Tensor) -> Tensor:
    if source.dtype is dtypes.tensor_list:
        return zeros_for(source)
    return from_array(np.zeros(source.shape.as_list(), source.dtype._numpy))


def _kernel(record: RunRecord, *values: Array, _derivative: Derivative, **subgraphs: TracedGraph) -> Any:
    record_tensor, runs = EagerTensor(record, dtypes.variant), itertools.count()

    def restore(graph: TracedGraph, inputs: Sequence[Tensor]) -> list[Tensor]:
        # The traced walk is quicker, but some gradient rules need to know a rank, as eager ops always do.
        if graph._knows_every_rank and not isinstance(_derivative.of, Derivative):
            return saved_outputs(graph, inputs, record[next(runs)])
        return apply(SAVED, record_tensor, *inputs, f=graph, run=next(runs))[: len(graph.outputs)]

    tensors = [EagerTensor(value, spec.dtype) for value, spec in zip(values, _derivative.inputs)]
    with overridden(graphs=(), forced_eager=True):
        gradients: list[Any] = _derivative(restore, *tensors, **subgraphs)
    return [gradient._value for gradient in gradients]


def _add_gradient(
    step: Event, of: Rule, record: Tensor, inputs: Sequence[Tensor], upstream: Gradients, wanted: list[bool]
) -> Gradients:
    given = enumerate(zeros_for_unused(upstream, step.outputs))
    seeds = {i: convert_to_tensor(g) for i, g in given if g is not None}
    tensors = [*inputs, *seeds.values()]
    specs = [TensorSpec(declared_shape(tensor), tensor.dtype) for tensor in tensors]
    derivative = Derivative(of, list(seeds), [i for i, is_wanted in enumerate(wanted) if is_wanted], specs)
    op = replace(_GRADIENT, type=f"{step.type}Grad")
    found = iter(apply(op, record, *tensors, _derivative=derivative, **subgraphs_in(step.attrs)))
    return [next(found) if is_wanted else None for is_wanted in wanted]


def _first_order(control: Rule, step: Event, upstream: Gradients, wanted: list[bool]) -> Gradients:
    return _add_gradient(step, control, step.outputs[-1], step.inputs, upstream, wanted)


def _higher_order(step: Event, upstream: Gradients, wanted: list[bool]) -> Gradients:
    record, *inputs = step.inputs
    return [None, *_add_gradient(step, step.attrs["_derivative"], record, inputs, upstream, wanted[1:])]


_GRADIENT = Op(
    "Grad",
    _kernel,
    {"input": ANYTHING},
    shape=lambda *inputs, _derivative, **_: [spec.shape._dims for spec in _derivative.results],
    result=lambda dtype, _derivative, **_: [spec.dtype for spec in _derivative.results],
    backward=_higher_order,
    checks_itself=True,
    raw=True,
)


def control_flow_op(type: str, control: Rule, results: Rule, narrow: Rule) -> Op:
    """An op that runs subgraphs as its inputs' values decide. See subgraphs.py for the arguments."""

    def narrow_if_safe(asked: set[int], **subgraphs: TracedGraph) -> Any:
        """1.x's branches and loops are nodes of the outer graph, and are pruned like any others.

        In a function they keep their effects anyway. Elsewhere in 2.x they compute all that they return.
        """
        is_record_read = len(results(**subgraphs)) in asked
        is_in_function = all(graph._keeps_effects for graph in subgraphs.values())
        may_prune = is_in_function or not state.runtime.release.resource_variables
        return narrow(asked, **subgraphs) if may_prune and not is_record_read else None

    return replace(subgraph_op(type, control, results, partial(_first_order, control)), narrow=narrow_if_safe)
