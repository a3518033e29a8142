"""Tracing: calling a Python function once on symbolic tensors, to get a graph that can stand in for it.

`tf.function`, and the branches and bodies of `tf.cond` and `tf.while_loop`, are all traced this way.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply, perform
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph.graph import Graph, Operation, get_default_graph
from tflite_edu.core.graph.plan import Memory, Plan, needed_nodes
from tflite_edu.core.graph.scopes import control_dependencies
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.op import Op, from_attr, passed_through
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import ALL, DType, variant
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Array, Name, SymbolicTensor, Tensor


def _unfed(dtype: DType, shape: Dims, _name: str) -> None:
    sized = f" and shape {dims.show(shape)}" if shape else ""
    raise Refusal(
        f"You must feed a value for placeholder tensor '{_name}' with dtype {dtype._cpp_name}{sized}",
        "What you fetched depends on it. Give it a value in this run: sess.run(..., {placeholder: value}).",
    )


PLACEHOLDER = Op("Placeholder", _unfed, {}, shape=lambda shape, **_: shape, result=from_attr, raw=True)


def add_placeholder(dtype: DType, shape: Dims, name: Name) -> SymbolicTensor:
    with get_default_graph().name_scope("Placeholder" if name is None else name) as scope:
        return apply(PLACEHOLDER, name=scope, dtype=dtype, shape=shape, _name=scope.rstrip("/"))


def declared_shape(tensor: Tensor) -> Dims:
    """For a variable's handle, the shape that the variable may ever have, not the one that it has now."""
    return tensor._dims if tensor._variable is None else tensor._variable._dims


class TracedGraph(Graph):
    """The graph of one traced function. A tensor from outside is captured: it becomes a further input."""

    building_function = True

    def __init__(self, name: str, keeps_effects: bool = True) -> None:
        super().__init__()
        self.name = name
        self.arguments: list[SymbolicTensor] = []
        self.outputs: list[SymbolicTensor] = []
        self.structured_outputs: Any = None
        self.new_variables: list[Any] = []
        self._outer = None if executing_eagerly() else get_default_graph()
        self._captures: dict[int, SymbolicTensor] = {}
        self._examples: dict[int, Tensor] = {}  # For an argument, its value in the call being traced.
        self._keeps_effects = keeps_effects
        self._plan: Plan | None = None
        self._op_seeds = itertools.count()
        self.seed = state.runtime.seed if self._outer is None else self._outer.seed
        if self._outer is not None:
            self._collections = self._outer._collections

    @property
    def inputs(self) -> list[SymbolicTensor]:
        return [*self.arguments, *self._captures.values()]

    @property
    def captured(self) -> list[Any]:
        return [stand_in._captured for stand_in in self._captures.values()]

    def add_argument(self, dtype: DType, shape: Dims, name: Name = None) -> SymbolicTensor:
        self.arguments.append(self._add_input(dtype, shape, name))
        return self.arguments[-1]

    def _add_input(self, dtype: DType, shape: Dims, name: Name) -> SymbolicTensor:
        with self.as_default(), self.control_dependencies(None):
            return add_placeholder(dtype, shape, name)

    def _take(self, tensor: Tensor) -> SymbolicTensor:
        if isinstance(tensor, SymbolicTensor):
            if tensor.graph is self:
                return tensor
            if tensor.graph not in self._outer_graphs():
                raise input_errors.out_of_scope(tensor)
        if id(tensor) not in self._captures:
            shape = declared_shape(tensor)
            stand_in = self._captures[id(tensor)] = self._add_input(tensor.dtype, shape, "captured")
            stand_in._captured = tensor
        return self._captures[id(tensor)]

    def _next_op_seed(self) -> int:
        if self._outer is not None:
            return self._outer._next_op_seed() + len(self._nodes)
        return next(self._op_seeds)

    def _outer_graphs(self) -> Iterator[Graph]:
        graph = self._outer
        while graph is not None:
            yield graph
            graph = getattr(graph, "_outer", None)

    def _nodes_of(self, elements: Iterable[Any]) -> list[Operation]:
        return super()._nodes_of(each for each in elements if each is not None)

    def trace(self, function: Callable[[], Any]) -> None:
        """Call `function` with this graph as the default, and make what it returns the outputs."""
        with self.as_default(), overridden(listeners=tuple(filter(_sees_traces, state.listeners))):
            self.structured_outputs = nest.map_leaves(self._output, function())
        leaves = nest.flatten(self.structured_outputs)
        self.outputs = [leaf for leaf in leaves if isinstance(leaf, SymbolicTensor)]
        self._targets = [leaf for leaf in leaves if isinstance(leaf, Operation)]
        if self._keeps_effects:
            self._targets += [node for node in self._nodes if node._op.stateful]

    def _output(self, leaf: Any) -> Any:
        if leaf is None or (isinstance(leaf, Operation) and leaf.graph is self):
            return leaf
        try:
            return apply(ALIAS, convert_to_tensor(leaf))
        except (TypeError, ValueError) as error:
            if isinstance(leaf, Operand):
                raise
            raise TypeError(
                f"A traced function must return tensors, but {self.name} returned {leaf!r}.\n{error}"
            ) from None

    def pack_outputs(self, tensors: Iterable[Any], for_nodes: Any = None) -> Any:
        """Arrange flat results as the function returned them."""
        results = iter(tensors)

        def result(leaf: Any) -> Any:
            return None if leaf is None else for_nodes if isinstance(leaf, Operation) else next(results)

        return nest.map_leaves(result, self.structured_outputs)

    def run(self, values: Sequence[Array], memory: Memory) -> list[Array]:
        """Compute the outputs' arrays from the inputs' arrays."""
        if self._plan is None:
            self._plan = Plan(self.inputs, self.outputs, self._targets)
        return self._plan.run(values, memory)

    def replay(self, tensors: Sequence[Tensor], memory: Memory) -> list[Tensor]:
        """Like `run`, but op by op through the dispatcher, so that a tape or an outer graph sees each one."""
        return _replay(
            self.outputs, self._targets, dict(zip(map(id, self.inputs), tensors)), self.inputs, memory
        )


def _sees_traces(listener: Any) -> bool:
    return getattr(listener, "sees_traces", True)


ALIAS = Op(
    "Identity", lambda x: x, dtypes=ALL | {variant}, gradient=[passed_through], checks_itself=True, raw=True
)


def _replay(
    outputs: Sequence[SymbolicTensor],
    targets: Sequence[Operation],
    actual: dict[int, Any],
    given: Sequence[SymbolicTensor],
    memory: Memory,
) -> list[Tensor]:
    eager = executing_eagerly()
    effects: list[Operation] = []
    for node in needed_nodes([*outputs, *targets], given):
        op, inputs = node._op, [actual[id(x)] for x in node.inputs]
        attrs = (
            {**node._attrs, "memory": memory.setdefault(node, {})} if eager and op.remembers else node._attrs
        )
        with overridden(device=node.device or state.device, call_site=node._call_site):
            if not eager:
                with control_dependencies(effects[-1:]):  # Keeps the program's order in any graph.
                    copy = perform(op, *inputs, name=node.name, **attrs)
                assert copy is not None
                effects += [copy] * op.stateful
                results = copy.outputs
            elif op.expand is not None:
                results = op.expand(*inputs, **attrs)
            else:
                results = nest.flatten(apply(op, *inputs, **attrs))
        actual.update(zip(map(id, node.outputs), results))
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
                    "It has no value while the function is traced. Make the variable outside the function."
                )
            actual[id(tensor)] = lift(outer)
    with outside_all_traces():
        return _replay([value], [], actual, graph.inputs, {})[0]
