"""Nodes that compute nothing, and only wait for others."""

from typing import Any

from tflite_edu.core.dispatch.dispatcher import perform
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import composite
from tflite_edu.core.values.tensor import Name

NO_OP = Op("NoOp", lambda: [], {}, shape=lambda: [], result=lambda dtype: [], raw=True)


@export("no_op")
def no_op(name: Name = None) -> Operation | None:
    """A node that does nothing, but can wait for others.

    >>> with tf.Graph().as_default():
    ...     print(repr(tf.no_op()))
    <tf.Operation 'NoOp' type=NoOp>
    """
    return perform(NO_OP, name=name)


@export("group")
def group(*inputs: Any, name: Name = None) -> Operation | None:
    """One node that is done when all of the given ones are.

    >>> with tf.Graph().as_default():
    ...     print(len(tf.group(tf.constant(1), tf.constant(2)).control_inputs))
    2
    """
    members = composite.flatten(inputs)
    with op_scope(name, "group_deps", *members) as name, control_dependencies(members):
        return no_op(name)
