"""Tracing: calling a Python function once on symbolic tensors, to get a graph that can stand in for it.

`tf.function`, and the branches and bodies of `tf.cond` and `tf.while_loop`, are all traced this way.
"""

import copy
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.placeholders import add_placeholder
from tflite_edu.core.graph.graph import Graph, Operation, get_default_graph
from tflite_edu.core.graph.plan import Plan
from tflite_edu.core.graph.pruning import narrowed, needed_nodes
from tflite_edu.core.graph.steps import Memory, place
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import sees_traces
from tflite_edu.core.primitives.op import Attrs, Op, handed_on, passed_through
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import ALL, OPAQUE, DType
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Name, SymbolicTensor, Tensor
from tflite_edu.locale import tr


def declared_shape(tensor: Tensor) -> Dims:
    """For a variable's handle, the shape that the variable may ever have, not the one that it has now."""
    return tensor._dims if tensor._variable is None else tensor._variable._dims


class TracedGraph(Graph):
    """The graph of one traced function. A tensor from outside is captured: it becomes a further input."""

    building_function = True
    _wanted: set[int] | None = None  # The outputs that a run computes, if not all of them.

    def __init__(self, name: str, keeps_effects: bool = True) -> None:
        super().__init__()
        self.name = name
        self.arguments: list[SymbolicTensor] = []
        self.outputs: list[SymbolicTensor] = []
        self.output_specs: list[TypeSpec] = []
        self.structured_outputs: Structure = None
        self.new_variables: list[Any] = []
        self._outer = None if executing_eagerly() else get_default_graph()
        self._captures: dict[int, SymbolicTensor] = {}
        self._examples: dict[int, Tensor] = {}  # For an argument, its value in the call being traced.
        self._keeps_effects = keeps_effects
        self._plans: dict[tuple[int | None, bool], Plan] = {}
        self._gradients: dict[tuple[bool, ...], Any] = {}  # See traced_gradients.py.
        self._op_seeds = itertools.count()
        self._autograph = getattr(self._outer, "_autograph", frozenset())
        self.seed = state.runtime.seed if self._outer is None else self._outer.seed
        if self._outer is not None:
            self._collections = self._outer._collections

    @property
    def inputs(self) -> list[SymbolicTensor]:
        return [*self.arguments, *self._captures.values()]

    @property
    def captured(self) -> list[Any]:
        return [stand_in._captured for stand_in in self._captures.values()]

    @cached_property
    def steps(self) -> list[Operation]:
        """The nodes that a run computes, in order. Ask only once the tracing is over."""
        return needed_nodes([*self.outputs, *self._targets], self.inputs)

    @cached_property
    def tensors(self) -> list[SymbolicTensor]:
        """All the tensors of a run, the outputs first."""
        every = [*self.outputs, *self.inputs, *(y for node in self.steps for y in node.outputs)]
        return list({id(tensor): tensor for tensor in every}.values())

    @cached_property
    def _knows_every_rank(self) -> bool:
        return all(tensor._dims is not None for tensor in self.tensors)

    def add_argument(self, spec: TypeSpec, name: Name = None) -> Any:
        """A stand-in for an argument, made of a placeholder for each of its components."""
        parts = [self._add_input(each.dtype, each.shape._dims, name) for each in spec._component_specs()]
        self.arguments += parts
        with self.as_default():
            return spec._assemble(parts)

    def _add_input(self, dtype: DType, shape: Dims, name: Name) -> SymbolicTensor:
        with self.as_default(), self.control_dependencies(None):
            return add_placeholder(dtype, shape, name)

    def _take(self, tensor: Tensor) -> SymbolicTensor:
        if isinstance(tensor, SymbolicTensor):
            if tensor.graph is self:
                return tensor
            if tensor.graph not in self._outer_graphs():
                is_inner = isinstance(tensor.graph, TracedGraph) and self in tensor.graph._outer_graphs()
                raise input_errors.out_of_scope(tensor, is_inner)
        return self._capture(tensor, "captured")

    def _capture(self, tensor: Tensor, name: str) -> SymbolicTensor:
        if id(tensor) not in self._captures:
            stand_in = self._captures[id(tensor)] = self._add_input(
                tensor.dtype, declared_shape(tensor), name
            )
            stand_in._captured = tensor
        return self._captures[id(tensor)]

    def make_arguments(self, captured: Iterable[Tensor]) -> None:
        """Let each call give its own tensors in place of these."""
        for tensor in captured:
            self.arguments.append(self._captures.pop(id(tensor)))
            self.arguments[-1]._captured = None

    def _next_op_seed(self) -> int:
        if self._outer is None or self._keeps_effects:
            return next(self._op_seeds)
        return self._outer._next_op_seed() + len(self._nodes)

    def _outer_graphs(self) -> Iterator[Graph]:
        graph = self._outer
        while graph is not None:
            yield graph
            graph = getattr(graph, "_outer", None)

    def _nodes_of(self, elements: Iterable[Any]) -> list[Operation]:
        """What was computed outside is done already, and a function's updates keep their order anyway."""
        outside = (EagerTensor, type(None))
        inner = (each for each in elements if not isinstance(getattr(each, "_handle", each), outside))
        return super()._nodes_of(
            each for each in inner if getattr(each, "graph", self) not in self._outer_graphs()
        )

    def trace(self, function: Callable[[], Any]) -> None:
        """Call `function` with this graph as the default, and make what it returns the outputs."""
        with self.as_default(), overridden(listeners=tuple(filter(sees_traces, state.listeners))):
            self.structured_outputs = nest.map_leaves(self._output, function())
        leaves = nest.flatten(self.structured_outputs)
        values = [leaf for leaf in leaves if isinstance(leaf, Tensor | CompositeTensor)]
        self.outputs = composite.flatten(values)
        self.output_specs = [composite.spec_of(value) for value in values]
        self._targets = [leaf for leaf in leaves if isinstance(leaf, Operation)]
        if self._keeps_effects:
            self._targets += [node for node in self._nodes if _has_effects(node)]

    def _output(self, leaf: Any) -> Any:
        if leaf is None or (isinstance(leaf, Operation) and leaf.graph is self):
            return leaf
        try:
            return composite.map_components(lambda part: apply(ALIAS, convert_to_tensor(part)), leaf)
        except (TypeError, ValueError) as error:
            if isinstance(leaf, Operand | CompositeTensor):
                raise
            raise TypeError(
                f"A traced function must return tensors, but {self.name} returned {leaf!r}.\n{error}"
            ) from None

    def pack_outputs(
        self, tensors: Iterable[Tensor], node: Operation | None = None, specs: Sequence[TypeSpec] = ()
    ) -> Structure:
        """Arrange flat results as the function returned them, with `node` wherever it returned a node."""
        values = composite.assemble(specs or self.output_specs, tensors)

        def result(leaf: Any) -> Any:
            if isinstance(leaf, Operation):
                return node
            return None if leaf is None else next(values)

        return nest.map_leaves(result, self.structured_outputs)

    def plan(self, gpu: int | None, save: bool = False) -> Plan:
        """It computes the arrays of the outputs from those of the inputs; with `save`, of all `tensors`."""
        if (plan := self._plans.get((gpu, save))) is None:
            fetches = self.tensors if save else self._fetches()
            plan = Plan(self.inputs, fetches, self._targets, lambda node: place(node) if node.device else gpu)
            self._plans[gpu, save] = plan
        return plan

    def _fetches(self) -> list[SymbolicTensor | None]:
        return [y if self._wanted is None or i in self._wanted else None for i, y in enumerate(self.outputs)]

    def only(self, wanted: set[int]) -> tuple["TracedGraph", set[int]]:
        """A copy that gives None for all outputs but these, and the places of the inputs that it needs."""
        twin = copy.copy(self)
        twin._wanted, twin._plans = set(wanted), {}
        _, needed = narrowed([*(y for y in twin._fetches() if y is not None), *self._targets], self.inputs)
        return twin, {index for index, x in enumerate(self.inputs) if id(x) in needed}

    def replay(self, tensors: Sequence[Tensor], memory: Memory) -> list[Tensor]:
        """Run it op by op through the dispatcher, so that a tape sees each one."""
        return _replay(self.steps, dict(zip(map(id, self.inputs), tensors)), self.outputs, memory)


def share_captures(*graphs: TracedGraph) -> list[Tensor]:
    """Make the subgraphs of one node all take the same outer tensors, in the same order, and give those."""
    shared = {id(tensor): tensor for graph in graphs for tensor in graph.captured}
    for graph in graphs:
        graph._captures = {key: graph._take(tensor) for key, tensor in shared.items()}
    return list(shared.values())


def subgraphs_in(attrs: Attrs) -> Attrs:
    return {name: value for name, value in attrs.items() if isinstance(value, TracedGraph)}


def _has_effects(node: Operation) -> bool:
    """Whether it must run even if its results go unused."""
    op = node._op
    if op.runs_subgraphs:
        graphs = subgraphs_in(node._attrs).values()
        return any(_has_effects(inner) for graph in graphs for inner in graph.steps)
    return op.stateful and not op.random


ALIAS = Op(
    "Identity", handed_on, dtypes=ALL | OPAQUE, gradient=[passed_through], checks_itself=True, raw=True
)


def _replay(
    nodes: Sequence[Operation], actual: dict[int, Any], outputs: Sequence[SymbolicTensor], memory: Memory
) -> list[Tensor]:
    """Apply each node's op again. `actual` has the tensor to use in place of each one that is given."""
    eager, device = executing_eagerly(), state.device
    last_use = {id(x): node for node in nodes for x in node.inputs} | dict.fromkeys(map(id, outputs))
    with overridden(device=device, call_site=state.call_site):
        for node in nodes:
            state.device, state.call_site = node.device or device, node._call_site
            op, attrs, inputs = node._op, dict(node._attrs), [actual[id(x)] for x in node.inputs]
            if eager and op.remembers:
                attrs["memory"] = memory.setdefault(node, {})
            if eager and op.runs_subgraphs:
                attrs.update(gpu=devices.current_gpu(), save=True)
            results = (
                op.expand(*inputs, **attrs) if op.expand else apply(op, *inputs, name=node.name, **attrs)
            )
            actual.update(zip(map(id, node.outputs), results if type(results) is list else [results]))
            for x in node.inputs:
                if last_use[id(x)] is node:
                    actual.pop(id(x), None)
    return [actual[id(tensor)] for tensor in outputs]


@contextmanager
def outside_all_traces(new_variable: Any = None) -> Iterator[None]:
    """Step out of the functions being traced: a variable made there must outlive each call."""
    traced = [graph for graph in state.graphs if isinstance(graph, TracedGraph)]
    for graph in traced if new_variable is not None else ():
        graph.new_variables.append(new_variable)
    with overridden(graphs=state.graphs[: state.graphs.index(traced[0])] if traced else state.graphs):
        yield


def lift(value: Any) -> Any:
    """Compute a tensor of a function being traced outside that function, as a variable's initial value."""
    if not (isinstance(value, SymbolicTensor) and isinstance(graph := value.graph, TracedGraph)):
        return value
    needed = {id(x) for node in needed_nodes([value]) for x in node.outputs}
    actual = {}
    for tensor in graph.inputs:
        if id(tensor) in needed:
            outer = graph._examples.get(id(tensor), tensor._captured)
            if outer is None:
                raise ValueError(
                    f"The initial value of a variable cannot depend on the argument {tensor.op.name}.\n"
                    + tr(
                        "It has no value while the function is traced. Make the variable outside the "
                        "function."
                    )
                )
            actual[id(tensor)] = lift(outer)
    with outside_all_traces():
        return _replay(needed_nodes([value], graph.inputs), actual, [value], {})[0]
