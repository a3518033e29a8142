"""Private copies of a graph and of a session's memory, which the stepper may extend and change."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.tracing.subroutines import Call
from tflite_edu.core.variables.variable import VariableStorage


def copy_graph(graph: Graph, nodes: Iterable[Operation]) -> Graph:
    """A graph with the same names, for `nodes` that are in order and include all their own inputs."""
    twin = Graph()
    twin._times_used = dict(graph._times_used)
    for node in nodes:
        inputs = [twin.get_tensor_by_name(x.name) for x in node.inputs]
        # Taking a gradient marks the Call of a branch or a loop.
        attrs = {key: replace(attr) if isinstance(attr, Call) else attr for key, attr in node._attrs.items()}
        copy = Operation(twin, node._op, node.name, inputs, attrs, node._dtype)
        copy.control_inputs = [twin.get_operation_by_name(each.name) for each in node.control_inputs]
        copy.device, copy._call_site = node.device, node._call_site
        shapes = [y._dims for y in node.outputs]
        twin._add(copy, shapes if type(node._result) is list else shapes[0])
        for output, original in zip(copy.outputs, node.outputs):
            output._variable = original._variable
    return twin


def copy_memory(memory: Any) -> Any:
    """An update replaces a variable's array and never writes into it, so the arrays can be shared."""
    if isinstance(memory, dict):
        return {key: copy_memory(value) for key, value in memory.items()}
    return VariableStorage(memory.name, memory.array) if isinstance(memory, VariableStorage) else memory
