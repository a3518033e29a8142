"""Ops that run subgraphs: a called function, the branches of a `cond`, the body of a loop.

The subgraphs are attributes of the node. What the op does with them is one small function, its *control*:
`control(run, *inputs, **subgraphs)` calls `run(graph, inputs)` as often as it sees fit.

A gradient needs the values that were computed inside. So every such node has one further output, a record of
its runs, which stays empty unless some node reads it. Taking a gradient only adds that reader.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tflite_edu.core.autodiff.backprop import backpropagate, zeros_for_unused
from tflite_edu.core.context import executing_eagerly, overridden
from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.primitives.op import ANYTHING, Op, Rule
from tflite_edu.core.tracing.traced_graph import TracedGraph, subgraphs_in
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import Name, Tensor

Gradients = list[Tensor | None]


class RunRecord(list[list[Array]]):
    """For each run of a subgraph, the values of its `tensors`. In a graph it travels as a scalar."""

    shape = ()


def subgraph_op(type: str, control: Rule, results: Rule, backward: Rule) -> Op:
    """`results(**subgraphs)` gives a tensor or a spec with the dtype and the static shape of each result."""

    def kernel(*values: Array, memory: Memory, gpu: int | None, save: bool, **subgraphs: TracedGraph) -> Any:
        record = RunRecord()

        def run(graph: TracedGraph, inputs: Sequence[Array]) -> list[Array]:
            found = graph.plan(gpu, save).compute(inputs, memory)
            if not save:
                return found
            record.append(found)
            return found[: len(graph.outputs)]

        return [*control(run, *values, **subgraphs), record]

    def shape(*_inputs: Dims, **attrs: Any) -> list[Dims]:
        """What is common to the shapes that the subgraphs can give."""
        return [*(each.shape._dims for each in results(**subgraphs_in(attrs))), ()]

    def result(_dtype: None, **attrs: Any) -> list[DType]:
        return [*(each.dtype for each in results(**subgraphs_in(attrs))), dtypes.variant]

    return Op(
        type,
        kernel,
        {"input": ANYTHING},
        shape=shape,
        result=result,
        backward=backward,
        checks_itself=True,
        stateful=True,
        remembers=True,
        raw=True,
        runs_subgraphs=True,
    )


def walk_back(f: TracedGraph, saved: Sequence[Tensor], upstream: Gradients, wanted: list[bool]) -> Gradients:
    """The usual backward walk over the nodes of `f`, with `saved` in place of its `tensors`."""
    stand_in = dict(zip(map(id, f.tensors), saved))

    def stand_ins(tensors: Sequence[Tensor]) -> list[Tensor]:
        return [stand_in[id(tensor)] for tensor in tensors]

    steps = [Event(n._op, stand_ins(n.inputs), stand_ins(n.outputs), n._attrs, n) for n in f.steps]
    given = [index for index, gradient in enumerate(upstream) if gradient is not None]
    sources = [tensor for tensor, is_wanted in zip(stand_ins(f.inputs), wanted) if is_wanted]
    found = iter(backpropagate(steps, [saved[i] for i in given], [upstream[i] for i in given], sources))
    return [next(found) if is_wanted else None for is_wanted in wanted]


def _saved_backward(step: Event, upstream: Gradients, wanted: list[bool]) -> Gradients:
    return [None, *walk_back(step.attrs["f"], step.outputs, upstream, wanted[1:])]


# Reads one run from a record. It takes that run's inputs too, though it never looks at them: the saved values
# depend on them, and so gradients of any order find their way back.
SAVED = Op(
    "SavedTensors",
    lambda record, *inputs, f, run: list(record[run]),
    {"input": ANYTHING},
    shape=lambda *inputs, f, run: [tensor._dims for tensor in f.tensors],
    result=lambda dtype, f, run: [tensor.dtype for tensor in f.tensors],
    backward=_saved_backward,
    checks_itself=True,
    raw=True,
)


def _call_backward(step: Event, upstream: Gradients, wanted: list[bool]) -> Gradients:
    f = step.attrs["f"]
    saved = apply(SAVED, step.outputs[-1], *step.inputs, f=f, run=0)
    return walk_back(f, saved, zeros_for_unused(upstream, step.outputs), wanted)


def _apply_call(*inputs: Tensor, f: TracedGraph, **attrs: Any) -> list[Tensor]:
    uses_variables = any(isinstance(x, Tensor) and x._variable is not None for x in inputs)
    op = STATEFUL_CALL if uses_variables or any(node._op.stateful for node in f.steps) else CALL
    if executing_eagerly():
        return apply(op, *inputs, f=f, **attrs)
    with op_scope(None, op.type, *inputs) as name:
        # More may be known of these inputs than when `f` was traced. So its shape rules are asked again, by
        # building it once more in a graph that is then thrown away.
        with TracedGraph("shapes").as_default(), overridden(listeners=()):
            rebuilt = f.replay(inputs, {})
        outputs = apply(op, *inputs, name=name, f=f)
    for output, twin in zip(outputs, rebuilt):
        output.set_shape(twin._dims)
    return outputs


CALL = replace(
    subgraph_op("PartitionedCall", lambda run, *xs, f: run(f, xs), lambda f: f.outputs, _call_backward),
    expand=_apply_call,
    stateful=False,
)
STATEFUL_CALL = replace(CALL, type="StatefulPartitionedCall", stateful=True)


# It hands on the first inputs, one for each of `_dtypes`.
IDENTITY_N = Op(
    "IdentityN",
    lambda *values, _dtypes, **_: list(values[: len(_dtypes)]),
    {"input": ANYTHING},
    shape=lambda *shapes, _dtypes, **_: list(shapes[: len(_dtypes)]),
    result=lambda dtype, _dtypes, **_: _dtypes,
    backward=lambda step, upstream, wanted: zeros_for_unused(upstream, step.outputs),
    checks_itself=True,
    raw=True,
)


def identities(tensors: Sequence[Tensor], name: Name = None) -> list[Tensor]:
    return apply(IDENTITY_N, *tensors, name=name, _dtypes=[x.dtype for x in tensors])


def call(f: TracedGraph, inputs: Sequence[Tensor], memory: Memory) -> Structure:
    """Call a traced graph where others can see it: op by op eagerly, and as one node in a graph."""
    if executing_eagerly():
        results = f.replay(inputs, memory)
        # To a tape a call is one step: if one result leads to the target, the others count too, with zeros.
        is_joint = sum(y.dtype in dtypes.DIFFERENTIABLE for y in results) > 1
        return f.pack_outputs(identities(results) if is_joint else results)
    outputs: list[Any] = _apply_call(*inputs, f=f)
    return f.pack_outputs(outputs, outputs[-1].op)
