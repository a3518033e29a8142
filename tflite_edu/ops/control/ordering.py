"""Nodes that compute nothing, and only wait for others."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import perform
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.tracing import subgraphs
from tflite_edu.core.values import composite
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import reshaping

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


@export("tuple", v1=[], probe=False)
def tuple(tensors: Sequence[Any], control_inputs: Sequence[Any] | None = None, name: Name = None) -> Any:
    """The same tensors, each of which is ready only when all of them are.

    >>> print(tf.tuple([tf.constant(1), None]))
    [<tf.Tensor: shape=(), dtype=int32, numpy=1>, None]
    """
    if executing_eagerly():
        return tensors
    with op_scope(name, "tuple", *tensors):
        members = [x if x is None or isinstance(x, Operation) else convert_to_tensor(x) for x in tensors]
        gates = [x for x in (*members, *(control_inputs or ())) if x is not None]
        if not gates:
            raise ValueError(
                "'tensors' must have at least one Tensor.\n" + tr("There is nothing to wait for.")
            )
        with control_dependencies([group(gates)]):
            return [reshaping.identity(x) if isinstance(x, Tensor) else x and no_op() for x in members]


@export(v1=["tuple"])
def tuple_v1(tensors: Sequence[Any], name: Name = None, control_inputs: Sequence[Any] | None = None) -> Any:
    """1.x's `tuple`."""
    return tuple(tensors, control_inputs, name)


@export("identity_n", since="1.6", probe=False)
def identity_n(input: Sequence[TensorLike], name: Name = None) -> list[Tensor]:
    """`identity` for a list of tensors, as one op.

    >>> print(*tf.identity_n([1, "a"]))
    tf.Tensor(1, shape=(), dtype=int32) tf.Tensor(b'a', shape=(), dtype=string)
    """
    with op_scope(name, "IdentityN", *input) as name:
        return subgraphs.identities([convert_to_tensor(x) for x in input], name)
