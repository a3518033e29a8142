"""The functions that `map`, `filter` and the like are given. Each is traced once, as by `tf.function`."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.library.autograph import calls
from tflite_edu.library.data import elements
from tflite_edu.locale import tr
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor

# What the random ops remember. Each iterator has its own, so with seeds each loop draws the same numbers.
memory: ContextVar[Memory] = ContextVar("memory")


def _with_known_shape(x: Any) -> Any:
    """As a constant, a sparse tensor's shape stays known through the ops that copy it."""
    is_known = isinstance(x, SparseTensor) and x.shape.is_fully_defined()
    return SparseTensor(x.indices, x.values, x.shape.as_list()) if is_known else x


class ElementFunction:
    """A traced function of the given specs. With `unpack`, a lone tuple is spread over its parameters."""

    def __init__(self, function: Callable[..., Any], *specs: Structure, unpack: bool = True) -> None:
        graph = self._graph = TracedGraph(getattr(function, "__name__", "function"))
        leaves = [graph.add_argument(spec, f"args_{n}") for n, spec in enumerate(nest.flatten(specs))]
        arguments = nest.pack(specs, leaves)
        if unpack and type(arguments[0]) is tuple:
            arguments = arguments[0]

        def call() -> Structure:
            result = calls.converted_in_graphs(function)(*nest.map_leaves(_with_known_shape, arguments))
            if result is None:
                raise TypeError(
                    f"{graph.name} returned None.\n"
                    + tr("It must return the new element, or a filter's answer.")
                )
            return elements.as_element(tuple(result) if isinstance(result, list) else result)

        graph.trace(call)
        self.spec = elements.spec_of(graph.structured_outputs)
        self.captured = graph.captured

    def bound(self, captured: list[Any]) -> Callable[..., Structure]:
        """The function on eager elements, given the eager forms of the tensors that it uses from outside."""
        graph = self._graph
        outer = [x._value if isinstance(x, EagerTensor) else x for x in captured]

        def run(*arguments: Structure) -> Structure:
            arrays = [x._value for x in composite.flatten(arguments)]
            found = graph.plan(devices.current_gpu()).run([*arrays, *outer], memory.get())
            return graph.pack_outputs(map(EagerTensor, found, (y.dtype for y in graph.outputs)))

        return run
