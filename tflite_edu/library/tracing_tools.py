"""What code can ask and do while it is traced."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.context import overridden, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import control_dependencies
from tflite_edu.core.tracing.traced_graph import outside_all_traces
from tflite_edu.core.values import composite
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor, TensorLike
from tflite_edu.core.variables.variable import Variable

# TensorFlow follows a value back through these ops only. Any other, even an addition, hides it.
_FOLLOWED = {
    "Cast", "CheckNumerics", "ConcatV2", "Const", "Equal", "Fill", "GreaterEqual", "Identity", "Pack",
    "Placeholder", "Range", "Split", "StopGradient", "Unpack",
}  # fmt: skip


@export("init_scope", since="1.15")
@contextmanager
def init_scope() -> Iterator[None]:
    """Run a `with` block outside the functions being traced: once, now, and unseen by tapes.

    >>> @tf.function
    ... def ask():
    ...     with tf.init_scope():
    ...         print(tf.executing_eagerly())
    >>> ask()
    True
    """
    listeners = tuple(each for each in state.listeners if not isinstance(each, Recorder))
    with outside_all_traces(), overridden(listeners=listeners), control_dependencies(None):
        yield


@export("inside_function", since="2.21")
def inside_function() -> bool:
    """Tell whether a `tf.function` is being traced.

    >>> print(tf.inside_function(), tf.function(tf.inside_function)())
    False tf.Tensor(True, shape=(), dtype=bool)
    """
    return bool(state.graphs) and getattr(state.graphs[-1], "_keeps_effects", False)


@export("is_symbolic_tensor", since="2.21")
def is_symbolic_tensor(tensor: object) -> bool:
    """Whether this is a tensor of a graph, which has no value yet.

    >>> tf.is_symbolic_tensor(tf.constant(1))
    False
    """
    return isinstance(tensor, SymbolicTensor)


@export("get_static_value", since="1.15")
def get_static_value(tensor: TensorLike, partial: bool = False) -> Any:
    """A tensor's value if it is known without running a graph, or else None.

    With `partial`, a stacked tensor may come with None for its unknown elements.

    >>> with tf.Graph().as_default():
    ...     print(tf.get_static_value(tf.constant([1, 2])), tf.get_static_value(tf.constant([1, 2]) + 1))
    [1 2] None
    """
    if isinstance(tensor, EagerTensor):
        return tensor.numpy()
    if not isinstance(tensor, SymbolicTensor):
        return None if isinstance(tensor, Variable | CompositeTensor) else tensor
    if partial and tensor.op.type == "Pack":
        parts = [get_static_value(x, partial) for x in tensor.op.inputs]
        return np.array(parts)
    known = constant_value(tensor) if _is_followed(tensor) else None
    return None if known is None else known.copy()


def _is_followed(tensor: SymbolicTensor) -> bool:
    pending = [tensor.op]
    while pending:
        node = pending.pop()
        if node.type in _FOLLOWED:
            pending += [x.op for x in node.inputs]
        elif node.type not in ("Shape", "Size", "Rank"):
            return False
    return True


@export("type_spec_from_value", since="2.21")
def type_spec_from_value(value: TensorLike) -> TypeSpec:
    """The spec that describes a value: its kind, dtype and shape.

    >>> tf.type_spec_from_value([1, 2, 3])
    TensorSpec(shape=(3,), dtype=tf.int32, name=None)
    """
    try:
        return composite.spec_of(value if isinstance(value, CompositeTensor) else convert_to_tensor(value))
    except ValueError as error:
        raise TypeError(f"Could not build a TypeSpec for {value!r}\n{error}") from None
