"""Listening to the engine: which graphs the code builds, and which shapes their tensors get in a run."""

import weakref
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from tflite_edu.core import inspection
from tflite_edu.core.context import state
from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import SymbolicTensor
from tflite_edu.locale import N_, tr
from tflite_edu.playground.findings import RunFindings, SeenGraph, SeenNode, SeenShapes, SeenTensor, written
from tflite_edu.playground.values import actual_shape

MOST_GRAPHS, MOST_NODES, MOST_NODES_IN_ALL, MOST_EDGES = 8, 100, 300, 8
_BLOCKS = {
    "then_branch": N_("The true branch of a cond"),
    "else_branch": N_("The false branch of a cond"),
    "cond": N_("The condition of a loop"),
    "body": N_("The body of a loop"),
}


def _title(graph: Any) -> str:
    if not graph.building_function:
        return tr("Graph")
    return tr(_BLOCKS[graph.name]) if graph.name in _BLOCKS else tr("Trace of {}", graph.name)


class OpWatcher:
    """It keeps no tensor alive, and no graph but the few that are drawn."""

    def __init__(self, findings: RunFindings) -> None:
        self._findings = findings
        self._followers: dict[int, list[SeenShapes]] = {}  # By the id of a symbolic tensor.
        self._by_call_site: weakref.WeakValueDictionary[int, Operation] = weakref.WeakValueDictionary()
        self._graphs: weakref.WeakKeyDictionary[Graph, SeenGraph | None] = weakref.WeakKeyDictionary()
        self._titles: Counter[str] = Counter()
        self._rows: dict[Operation, int] = {}
        self._drawn: list[tuple[SymbolicTensor, SeenTensor]] = []

    def follow(self, tensor: SymbolicTensor, shapes: SeenShapes) -> None:
        """Add to `shapes` whatever shape this tensor has in a later run."""
        if id(tensor) not in self._followers:
            weakref.finalize(tensor, self._followers.pop, id(tensor), None)
        followers = self._followers.setdefault(id(tensor), [])
        if shapes not in followers:
            followers.append(shapes)

    def node_of(self, event: Event) -> Operation | None:
        """A watched `tf.function` is replayed as eager ops, each under the call site of its own node."""
        if event.node is not None or state.call_site is None:
            return event.node
        node = self._by_call_site.get(id(state.call_site))
        return node if node is not None and node.type == event.type else None

    def ran(self, tensors: Sequence[SymbolicTensor], values: Iterable[Any]) -> None:
        for tensor, value in zip(tensors, values):
            if (followers := self._followers.get(id(tensor))) and (shape := actual_shape(value)) is not None:
                for shapes in followers:
                    shapes.add(shape)

    def built(self, node: Operation, line: int) -> None:
        """`line` is 0 for a node that no line asked for."""
        if state.call_site is None:
            self._by_call_site[id(inspection.call_site(node))] = node
        if node.graph not in self._graphs:
            self._graphs[node.graph] = self._new_graph(node.graph)
        if (graph := self._graphs[node.graph]) is None:
            return
        if len(graph.nodes) >= MOST_NODES or len(self._rows) >= MOST_NODES_IN_ALL:
            graph.undrawn += 1
            return
        before = [*(x.op for x in node.inputs), *node.control_inputs]
        inputs = [self._rows[each] for each in before if each in self._rows and each.graph is node.graph]
        outputs = [self._output(y) for y in node.outputs[:MOST_EDGES] if y.dtype is not dtypes.variant]
        self._rows[node] = len(graph.nodes)
        graph.nodes.append(SeenNode(node.name, node.type, line, inputs, outputs))

    def update_static_shapes(self) -> None:
        """`set_shape` may have added to one since its node was made."""
        for tensor, seen in self._drawn:
            seen.static = written(inspection.static_shape(tensor))

    def _output(self, tensor: SymbolicTensor) -> SeenTensor:
        shapes = SeenShapes()
        self.follow(tensor, shapes)
        self._drawn.append((tensor, SeenTensor("", dtype=tensor.dtype.name, dynamic=shapes)))
        return self._drawn[-1][1]

    def _new_graph(self, graph: Any) -> SeenGraph | None:
        if len(self._findings.graphs) >= MOST_GRAPHS:
            self._findings.undrawn_graphs += 1
            return None
        title = _title(graph)
        self._titles[title] += 1
        number = self._titles[title]
        drawn = SeenGraph(title if number == 1 else tr("{} (number {})", title, number))
        self._findings.graphs.append(drawn)
        return drawn
