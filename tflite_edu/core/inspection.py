"""What a tool such as the graph stepper may ask of the engine, beyond TensorFlow's own names.

Tensors, nodes and sessions keep these things private, because TensorFlow's have no such attributes.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.autodiff import backprop
from tflite_edu.core.autodiff.tape import GradientTape, Recorder
from tflite_edu.core.call_site import CallSite
from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.graph.session import Session
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.tracing.arguments import Arguments
from tflite_edu.core.tracing.concrete_function import ConcreteFunction
from tflite_edu.core.tracing.function import Function
from tflite_edu.core.tracing.traced_graph import subgraphs_in
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, Tensor
from tflite_edu.core.values.variable_storage import VariableStorage
from tflite_edu.core.variables.variable import Variable


def position(node: Operation) -> int:
    """Its place in the order in which its graph's nodes were made, and run."""
    return node._position


def call_site(node: Operation) -> CallSite:
    return node._call_site


def static_shape(tensor: Operand) -> Dims:
    return tensor._dims


def variable_of(tensor: Tensor) -> Variable | None:
    """The variable whose handle this is, if it is one."""
    return tensor._variable


def is_eager(value: object) -> bool:
    """Whether this is a tensor or a variable that belongs to no graph."""
    return isinstance(value._handle if isinstance(value, Variable) else value, EagerTensor)


def _array_of(tensor: EagerTensor) -> Any:
    return tensor._value.array if isinstance(tensor._value, VariableStorage) else tensor._value


def contents(tensor: EagerTensor) -> np.ndarray | None:
    """The array of an event's tensor, or of the variable behind a handle. None if there is none to show."""
    value = _array_of(tensor)
    return None if value is None or tensor.dtype in dtypes.OPAQUE else np.asarray(devices.moved(value, None))


def tape_recorder(tape: GradientTape) -> Recorder:
    """The listener that holds a tape's steps, and what it watches."""
    return tape._recorder


def input_gradients(step: Event, upstream: list[Any], wanted: Sequence[bool]) -> Sequence[Any]:
    """What an op's gradient rule gives for each input, as in the backward walk."""
    varying = {id(x) for x, is_wanted in zip(step.inputs, wanted) if is_wanted}
    return backprop._input_gradients(step, upstream, varying)


def subgraphs(node: Operation) -> list[Graph]:
    """The branches of a `cond`, the condition and the body of a loop, or the function that a node calls."""
    return list(subgraphs_in(node._attrs).values())


def call_arguments(function: Function, args: Sequence[Any], kwargs: dict[str, Any]) -> Arguments:
    """A call's arguments, as a `tf.function` compares them with those of its traces."""
    return function._bind(args, kwargs)


def traced_shapes(trace: ConcreteFunction) -> list[Dims]:
    """The shapes that a trace takes, in the order of its arguments' `specs`."""
    return trace._shapes


def uses_autograph(function: Function) -> bool:
    return function._autograph is not None


def has_value(tensor: Any) -> bool:
    """False for a result that a run skipped, or a variable that has not been initialised."""
    return _array_of(tensor) is not None


def is_closed(session: Session) -> bool:
    return session._closed


def copy_session(session: Session, nodes: Sequence[Operation]) -> Session:
    """A session in the same state, on a copy of `nodes`, which are in order and include their own inputs."""
    twin = Session(graph=_copy_graph(session.graph, nodes), config=session._config)
    for node in session._memory.keys() & set(nodes):
        twin._memory[twin.graph.get_operation_by_name(node.name)] = _copy_memory(session._memory[node])
    return twin


def _copy_graph(graph: Graph, nodes: Iterable[Operation]) -> Graph:
    twin = Graph()
    twin._times_used = dict(graph._times_used)
    for node in nodes:
        inputs = [twin.get_tensor_by_name(x.name) for x in node.inputs]
        copy = Operation(twin, node._op, node.name, inputs, node._attrs, node._dtype)
        copy.control_inputs = [twin.get_operation_by_name(each.name) for each in node.control_inputs]
        copy.device, copy._call_site = node.device, node._call_site
        shapes = [y._dims for y in node.outputs]
        twin._add(copy, shapes if type(node._result) is list else shapes[0])
        for output, original in zip(copy.outputs, node.outputs):
            output._variable = original._variable
    return twin


def _copy_memory(memory: Any) -> Any:
    """An update replaces a variable's array and never writes into it, so the arrays can be shared."""
    if isinstance(memory, dict):
        return {key: _copy_memory(value) for key, value in memory.items()}
    return VariableStorage(memory.name, memory.array) if isinstance(memory, VariableStorage) else memory
