"""`with` blocks that affect the nodes made inside them: their graph, their names, what they wait for."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Graph, Operation, get_default_graph
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.values.tensor import Name, SymbolicTensor
from tflite_edu.locale import tr

_EAGER: AbstractContextManager[Any] = nullcontext()


def op_scope(name: Name, default_name: str, *inputs: Any) -> AbstractContextManager[Any]:
    """The block in which an op is built from others: in its inputs' graph, and under its own name.

    It gives the name to pass to the last of those ops, so that the result is "clip_by_value:0"
    and the steps on the way are "clip_by_value/Minimum" and the like.
    """
    if executing_eagerly():
        return _EAGER
    return _OpScope(_graph_of(inputs), default_name if name is None else name)


class _OpScope:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph = graph
        self.name = name

    def __enter__(self) -> str:
        self.outer = state.graphs, self.graph._scope
        self.graph._scope = self.graph._scope_named(self.name)
        if self.graph is not get_default_graph():
            state.graphs += (self.graph,)
        return self.graph._scope

    def __exit__(self, *_error: object) -> None:
        state.graphs, self.graph._scope = self.outer


def _graph_of(inputs: Iterable[Any]) -> Graph:
    default = get_default_graph()
    if default.building_function:  # It can borrow tensors from the graphs around it.
        return default
    first = None
    for value in inputs:
        element = getattr(value, "_handle", value)
        if isinstance(element, (SymbolicTensor, Operation)) and not element.graph.building_function:
            if first is None:
                first = element
            elif element.graph is not first.graph:
                raise input_errors.from_another_graph(element, first)
    return default if first is None else first.graph


@export("name_scope", v1=[])
@contextmanager
def name_scope(name: str) -> Iterator[str]:
    """Put `name/` before the names of the ops and variables made in a `with` block.

    >>> with tf.Graph().as_default(), tf.name_scope("layer"):
    ...     print(tf.constant(1, name="bias").name)
    layer/bias:0
    """
    if not isinstance(name, str):
        raise ValueError("name for name_scope must be a string.\n" + tr("It is {!r}.", name))
    if executing_eagerly():
        scope = name if not name or name.endswith("/") else f"{state.eager_scope}{name}/"
        with overridden(eager_scope=scope):
            yield scope
    else:
        with get_default_graph().name_scope(name) as scope:
            yield scope


@export(v1=["name_scope"])
def name_scope_v1(name: Name, default_name: Name = None, values: Any = None) -> AbstractContextManager[str]:
    """1.x's `name_scope`, which also takes a fallback name, and tensors whose graph to enter."""
    if executing_eagerly():
        return name_scope(name or default_name or "")
    return op_scope(name, default_name or "", *(values or ()))


@export("control_dependencies")
def control_dependencies(control_inputs: Iterable[Any] | None) -> AbstractContextManager[None]:
    """Make the ops of a `with` block wait for others. Eager ops run in order anyway.

    >>> counter = tf.Variable(0)
    >>> with tf.control_dependencies([counter.assign_add(1)]):
    ...     print(counter + 0)
    tf.Tensor(1, shape=(), dtype=int32)
    """
    return nullcontext() if executing_eagerly() else get_default_graph().control_dependencies(control_inputs)
