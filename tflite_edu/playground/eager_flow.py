"""Eager code builds no graph. Its ops are drawn as if it did, joined by the tensors between them."""

import weakref
from typing import Any, NamedTuple

from tflite_edu.core import inspection
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.locale import tr
from tflite_edu.playground.findings import RunFindings, SeenGraph, SeenNode, SeenShapes, SeenTensor
from tflite_edu.playground.op_watcher import MOST_EDGES, MOST_NODES
from tflite_edu.playground.values import FoundValue, actual_shape


def _output(dtype: str, shape: Dims) -> SeenTensor:
    return SeenTensor("", dtype=dtype, dynamic=SeenShapes([shape]))


def _as_named(tensor: EagerTensor) -> Any:
    """An op takes a variable's handle, but the code names the variable."""
    variable = inspection.variable_of(tensor)
    return tensor if variable is None else variable


class _Source(NamedTuple):
    """The node that made a tensor."""

    reference: weakref.ref[Any]  # To the tensor. Its callback forgets this source.
    node: SeenNode
    row: int | None  # None until the node is drawn.


class EagerFlow:
    def __init__(self, findings: RunFindings) -> None:
        self._findings = findings
        self._graph = SeenGraph(tr("Eager ops"), is_eager=True)
        self._sources: dict[int, _Source] = {}  # By a tensor's id.

    def named(self, found: FoundValue, line: int) -> None:
        if not self._has_room() or not found.label.replace(".", "_").isidentifier():
            return
        if known := self._sources.get(id(found.source)):
            known.node.name = known.node.name or found.label
        else:  # A constant or a variable, which is drawn if an op takes it.
            output = _output(found.dtype, found.shape)
            self._remember(
                found.source, SeenNode(found.label, found.kind or tr("tensor"), line, [], [output]), None
            )

    def ran(self, event: Event, line: int) -> None:
        if not self._has_room():
            self._graph.undrawn += 1
            return
        if not self._graph.nodes:
            self._findings.graphs.append(self._graph)
        tensors = [_as_named(x) for x in event.inputs[:MOST_EDGES] if isinstance(x, EagerTensor)]
        inputs = [row for tensor in tensors if (row := self._row_of(tensor)) is not None]
        results = [y for y in event.outputs[:MOST_EDGES] if actual_shape(y) is not None]
        outputs = [_output(y.dtype.name, actual_shape(y)) for y in results]
        self._graph.nodes.append(node := SeenNode("", event.type, line, inputs, outputs))
        for y in results:
            self._remember(y, node, len(self._graph.nodes) - 1)

    def _has_room(self) -> bool:
        return len(self._graph.nodes) < MOST_NODES

    def _remember(self, tensor: Any, node: SeenNode, row: int | None) -> None:
        key = id(tensor)
        self._sources[key] = _Source(weakref.ref(tensor, lambda _: self._sources.pop(key, None)), node, row)

    def _row_of(self, tensor: Any) -> int | None:
        if (known := self._sources.get(id(tensor))) is None:
            return None
        if known.row is not None:
            return known.row
        row = len(self._graph.nodes)
        self._graph.nodes.append(known.node)
        self._remember(tensor, known.node, row)
        return row
