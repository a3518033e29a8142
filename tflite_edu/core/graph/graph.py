"""Graphs. A node takes only tensors that exist already, so nodes can run in the order of their making."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from tflite_edu.core import devices
from tflite_edu.core.call_site import find_call_site
from tflite_edu.core.context import overridden, state
from tflite_edu.core.exports import export
from tflite_edu.core.graph.node_text import node_text
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.primitives.op import Attrs, Op
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.tensor import SymbolicTensor, Tensor
from tflite_edu.locale import tr

if TYPE_CHECKING:
    from tflite_edu.core.graph.session import FeedDict, Session

_VALID_NAME = re.compile(r"[A-Za-z0-9.][\w.\\/>-]*", re.ASCII)


@export(v1=["GraphKeys"])
class GraphKeys:
    """The names of the collections that every graph keeps."""

    GLOBAL_VARIABLES = VARIABLES = "variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    LOCAL_VARIABLES = "local_variables"
    LOSSES = "losses"
    REGULARIZATION_LOSSES = "regularization_losses"
    UPDATE_OPS = "update_ops"
    GLOBAL_STEP = "global_step"


@export("Operation")
class Operation:
    """A node of a graph."""

    def __init__(
        self,
        graph: "Graph",
        op: Op,
        name: str,
        inputs: Sequence[SymbolicTensor],
        attrs: Attrs,
        dtype: DType | None,
    ) -> None:
        self.graph = graph
        self.name = name
        self.type = op.type
        self.inputs = tuple(inputs)
        self.outputs: list[SymbolicTensor] = []
        self.control_inputs = list(graph._control_inputs)
        self.device = state.device
        self._op = op
        self._attrs = attrs
        self._dtype = dtype
        self._result = op.result_dtype(dtype, attrs)
        self._position = len(graph._nodes)
        self._call_site = find_call_site()
        self._known: list[Any] | None = None  # See constant_folding.py.

    def values(self) -> tuple[SymbolicTensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        attrs = self._public_attrs()
        if name not in attrs:
            raise ValueError(
                f"Operation '{self.name}' has no attr named '{name}'.\n" + tr("It has {}.", sorted(attrs))
            )
        return attrs[name].copy() if hasattr(attrs[name], "copy") else attrs[name]

    def _public_attrs(self) -> dict[str, Any]:
        attrs = {name: value for name, value in self._attrs.items() if not name.startswith("_")}
        if "shape" in attrs:
            attrs["shape"] = TensorShape(attrs["shape"])
        return attrs if self._dtype is None else {"T": self._dtype, **attrs}

    def run(self, feed_dict: "FeedDict | None" = None, session: "Session | None" = None) -> None:
        """Run this node for its effect, in `session` or the default one."""
        self._session(session, "execute operation using `run()`").run(self, feed_dict)

    def _session(self, session: "Session | None", action: str) -> "Session":
        if session is None and not state.sessions:
            raise ValueError(
                f"Cannot {action}: No default session is registered.\n"
                + tr(
                    "Do it inside `with tf.Session():`, pass session=sess, or start a "
                    "tf.InteractiveSession()."
                )
            )
        return session or state.sessions[-1]

    def _event(self) -> Event:
        inputs = [x if x._captured is None else x._captured for x in self.inputs]
        return Event(self._op, inputs, self.outputs, self._attrs, self, ran=False)

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"

    def __str__(self) -> str:
        return node_text(self)


@export("Graph")
class Graph:
    """A recipe for a computation: ops, joined by the tensors that flow between them.

    >>> with tf.Graph().as_default():
    ...     print(tf.constant([1, 2]) * 3)
    Tensor("mul:0", shape=(2,), dtype=int32)
    """

    building_function = False
    _autograph: frozenset[Any] | None = frozenset()  # Its optional features, or None if it is off.

    def __init__(self) -> None:
        self.seed: float | None = None
        self.finalized = False
        self._nodes: list[Operation] = []
        self._by_name: dict[str, Operation] = {}
        self._times_used: dict[str, int] = {}
        self._scope = ""
        self._control_inputs: tuple[Operation, ...] = ()
        self._collections: dict[Any, list[Any]] = {}

    @contextmanager
    def as_default(self) -> Iterator["Graph"]:
        """Add the ops made in a `with` block to this graph."""
        with overridden(graphs=(*state.graphs, self)):
            yield self

    def device(self, device_name: str | None) -> AbstractContextManager[None]:
        """The same as `tf.device`."""
        return devices.device(device_name)

    def finalize(self) -> None:
        """Refuse all further ops, which catches a loop that grows the graph by mistake."""
        self.finalized = True

    def _next_op_seed(self) -> int:
        """For a random op that has no seed of its own. TensorFlow's count differs, as its graphs do."""
        return len(self._nodes)

    def _take(self, tensor: Tensor) -> SymbolicTensor:
        """Accept a tensor as the input of a new node."""
        if not isinstance(tensor, SymbolicTensor):
            raise RuntimeError(
                "Attempting to capture an EagerTensor without building a function.\n"
                + tr(
                    "This tensor or variable was made outside the graph. Make it inside, or pass its "
                    ".numpy()."
                )
            )
        if tensor.graph is not self:
            if tensor.graph.building_function:
                raise input_errors.out_of_scope(tensor)
            raise input_errors.from_another_graph(tensor, self)
        return tensor

    def _add(self, node: Operation, shapes: Any) -> None:
        if self.finalized:
            raise RuntimeError(
                "Graph is finalized and cannot be modified.\n"
                + tr("Build every op first, and only then run them.")
            )
        if not _VALID_NAME.fullmatch(node.name) or node.name in self._by_name:
            raise ValueError(
                f"'{node.name}' is not a valid node name\n"
                + tr("A name is unique, starts with a letter or a digit, and continues with those or _ . - /")
            )
        results = zip(node._result, shapes) if type(node._result) is list else [(node._result, shapes)]
        node.outputs = [SymbolicTensor(node, i, dtype, shape) for i, (dtype, shape) in enumerate(results)]
        self._nodes.append(node)
        self._by_name[node.name] = node

    def unique_name(self, name: str) -> str:
        """`name` in the current scope, with _1, _2 and so on if it is taken. Case does not count."""
        name = unique = self._scope + name
        number = self._times_used.get(name.lower(), 0)
        self._times_used[name.lower()] = number + 1
        if number:
            while (unique := f"{name}_{number}").lower() in self._times_used:
                number += 1
            self._times_used[unique.lower()] = 1
        return unique

    def get_name_scope(self) -> str:
        return self._scope.rstrip("/")

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        """Put `name/` before the names of new ops. A name that ends in / re-enters that very scope."""
        outer = self._scope
        try:
            self._scope = self._scope_named(name)
            yield self._scope
        finally:
            self._scope = outer

    def _scope_named(self, name: Any) -> str:
        if name is not None and not isinstance(name, str):
            raise TypeError(
                f"A name must be a string, not {name!r}.\n" + tr("Check the order of the arguments.")
            )
        return (name or "") if not name or name.endswith("/") else self.unique_name(name) + "/"

    @contextmanager
    def control_dependencies(self, control_inputs: Iterable[Any] | None) -> Iterator[None]:
        """Make the ops of a `with` block wait for others. None lifts the outer blocks' demands."""
        outer = self._control_inputs
        try:
            self._control_inputs = () if control_inputs is None else (*outer, *self._nodes_of(control_inputs))
            yield
        finally:
            self._control_inputs = outer

    def _nodes_of(self, elements: Iterable[Any]) -> list[Operation]:
        found = [self.as_graph_element(element) for element in elements]
        return [each if isinstance(each, Operation) else each.op for each in found]

    def get_operations(self) -> list[Operation]:
        return list(self._nodes)

    def get_operation_by_name(self, name: str) -> Operation:
        if name not in self._by_name:
            if ":" in name:
                raise ValueError(
                    f"Name {name!r} appears to refer to a Tensor, not an Operation.\n" + tr("Drop the :0.")
                )
            raise KeyError(f"The name {name!r} refers to an Operation not in the graph.")
        return self._by_name[name]

    def get_tensor_by_name(self, name: str) -> SymbolicTensor:
        node_name, _, index = name.partition(":")
        if not index.isdigit():
            raise ValueError(
                f"The name {name!r} refers to an Operation, not a Tensor.\n"
                + tr(
                    "A tensor is named by its op and its place among that op's outputs, as in '{}:0'.",
                    node_name,
                )
            )
        if node_name not in self._by_name or int(index) >= len(self._by_name[node_name].outputs):
            raise KeyError(f"The name {name!r} refers to a Tensor which does not exist.")
        return self._by_name[node_name].outputs[int(index)]

    def as_graph_element(self, obj: Any) -> SymbolicTensor | Operation:
        """The tensor or node of this graph that a name, tensor, node or variable refers to."""
        if isinstance(obj, (SymbolicTensor, Operation)) and obj.graph is self:
            return obj
        if isinstance(obj, str):
            return self.get_tensor_by_name(obj) if ":" in obj else self.get_operation_by_name(obj)
        element = obj if isinstance(obj, Tensor) else getattr(obj, "_handle", obj)
        if not isinstance(element, Operation | Tensor):
            raise TypeError(f"Can not convert a {type(obj).__name__} into a Tensor or Operation.")
        if not isinstance(element, Operation | SymbolicTensor) or element.graph is not self:
            raise ValueError(f"{obj!r} is not an element of this graph.")
        return element

    def add_to_collection(self, name: Any, value: Any) -> None:
        self.get_collection_ref(name).append(value)

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        """A copy of a collection; with `scope`, only the members whose names start with that pattern."""
        members = self.get_collection_ref(name)
        return [each for each in members if scope is None or re.match(scope, getattr(each, "name", ""))]


@export(v1=["get_default_graph"])
def get_default_graph() -> Graph:
    """The graph that new ops are added to.

    >>> with tf.Graph().as_default() as graph:
    ...     print(tf.compat.v1.get_default_graph() is graph)
    True
    """
    if state.graphs:
        return state.graphs[-1]
    runtime = state.runtime
    if runtime.graph is None:
        runtime.graph = Graph()
    return runtime.graph


@export(v1=["reset_default_graph"])
def reset_default_graph() -> None:
    """Start again with an empty default graph. Tensors of the old one cannot be used with the new.

    >>> tf.compat.v1.reset_default_graph()
    >>> tf.compat.v1.get_default_graph().get_operations()
    []
    """
    if state.graphs:
        raise AssertionError(
            "Do not use tf.reset_default_graph() to clear nested graphs.\n"
            + tr("Leave the `with` block of the graph or session first.")
        )
    state.runtime.graph = None
