"""The dispatcher. Every op goes through `apply`, which either computes it or adds it to a graph."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.dispatch import overloads, shortcuts
from tflite_edu.core.dispatch.inputs import checked_inputs, kernel_inputs
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph.building import add_node
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.primitives.kernels import run_kernel
from tflite_edu.core.primitives.op import Attrs, Op
from tflite_edu.core.values.tensor import EagerTensor, Name, TensorLike


def apply(op: Op, /, *inputs: TensorLike, name: Name = None, **attrs: Any) -> Any:
    """Apply `op` to inputs, and give the resulting tensor, or a list if the op has several."""
    given = [*inputs]
    if (result := shortcuts.execute(op, given, attrs)) is not None:
        return result
    if overloads.KINDS and op.elementwise and overloads.is_elementwise_for(given):
        return overloads.each_element(partial(apply, op, name=name, **attrs), *given)
    if executing_eagerly():
        return _execute(op, given, attrs)
    node = _build(op, given, attrs, name)
    return list(node.outputs) if type(node._result) is list else node.outputs[0]


def perform(op: Op, /, *inputs: TensorLike, name: Name = None, **attrs: Any) -> Operation | None:
    """Apply an op for its effect. In a graph, give the node that has to be run to get that effect."""
    if executing_eagerly():
        _execute(op, inputs, attrs)
        return None
    return _build(op, inputs, attrs, name)


def _build(op: Op, inputs: Sequence[TensorLike], attrs: Attrs, name: Name) -> Operation:
    """Check the inputs, and add a node that will compute the result when its graph runs."""
    with op_scope(name, op.type, *inputs) as scope:
        tensors, dtype = checked_inputs(op, inputs, eager=False)
        return add_node(op, tensors, attrs, dtype, scope)


def _execute(op: Op, inputs: Sequence[TensorLike], attrs: Attrs) -> Any:
    """Check the inputs, run the kernel on their arrays, and tell whoever listens."""
    try:
        tensors, values, dtype = kernel_inputs(op, inputs)
        result: Any = dtype if op.result is None else op.result_dtype(dtype, attrs)
        computed = _run_quietly(op, values, attrs, dtype, result, devices.current_gpu())
    except Refusal as refusal:
        raise refusal.while_running(op.type) from None

    several = type(result) is list
    outputs = list(map(EagerTensor, computed, result)) if several else [EagerTensor(computed, result)]
    if state.listeners:
        announce(Event(op, tensors, outputs, attrs))
    return outputs if several else outputs[0]


# 1 / 0 is inf in TensorFlow, and no cause for a warning.
_run_quietly = np.errstate(all="ignore")(run_kernel)
