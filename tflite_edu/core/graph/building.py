"""Adding one node to the default graph."""

from collections.abc import Sequence

from tflite_edu.core.context import state
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.graph import Operation, get_default_graph
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import announce
from tflite_edu.core.primitives.op import Attrs, Op
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Tensor


def add_node(op: Op, inputs: Sequence[Tensor], attrs: Attrs, dtype: DType | None, scope: str) -> Operation:
    """Add a node that is named after `scope`. Its outputs get the static shapes that the op's rule gives."""
    graph = get_default_graph()
    node = Operation(graph, op, scope.rstrip("/"), [graph._take(x) for x in inputs], attrs, dtype)
    try:
        shapes = op.shape(*constant_folding.static_inputs(node), **attrs)
    except Refusal as refusal:
        raise input_errors.while_building(refusal, node) from None
    graph._add(node, shapes)
    if state.listeners:
        announce(node._event())
    return node
