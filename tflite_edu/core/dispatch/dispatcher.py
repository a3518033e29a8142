"""The dispatcher. Every op goes through `apply`, which either computes it or adds it to a graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu import ops
from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import machine
from tflite_edu.core.errors import Refusal, out_of_memory, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.graph import Operation, get_default_graph
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.primitives.kernels import read_setting, run_kernel
from tflite_edu.core.primitives.op import Op, Role, from_attr
from tflite_edu.core.values import conversion, dims, dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike


def apply(op: Op, /, *inputs: TensorLike, name: Name = None, **attrs: Any) -> Any:
    """Apply `op` to inputs, and give the resulting tensor, or a list if the op has several."""
    if executing_eagerly():
        return _execute(op, inputs, attrs)
    node = add_node(op, inputs, attrs, name)
    return list(node.outputs) if type(node._result) is list else node.outputs[0]


def perform(op: Op, /, *inputs: TensorLike, name: Name = None, **attrs: Any) -> Operation | None:
    """Apply an op for its effect. In a graph, give the node that has to be run to get that effect."""
    if executing_eagerly():
        _execute(op, inputs, attrs)
        return None
    return add_node(op, inputs, attrs, name)


# 1 / 0 is inf in TensorFlow, and no cause for a warning.
_run_quietly = np.errstate(all="ignore")(run_kernel)


def _execute(op: Op, inputs: Sequence[TensorLike], attrs: dict[str, Any]) -> Any:
    """Compute the result now."""
    try:
        tensors, values, dtype = _eager_inputs(op, inputs)
        result = dtype if op.result is None else op.result_dtype(dtype, attrs)
        gpu = (
            devices.choose(state.device, state.runtime.soft_placement)
            if state.device
            else machine.default_gpu
        )
        computed = _run_quietly(op, values, attrs, dtype, result, gpu)
    except Refusal as refusal:
        raise refusal.while_running(op.type) from None

    several = type(result) is list
    outputs = list(map(EagerTensor, computed, result)) if several else [EagerTensor(computed, result)]
    if state.listeners:
        announce(Event(op, tensors, outputs, attrs))
    return outputs if several else outputs[0]


def _eager_inputs(op: Op, inputs: Sequence[TensorLike]) -> tuple[list[Any], list[Any], Any]:
    """The inputs as tensors, what the kernel gets for each, and the one dtype that the op computes in."""
    roles = op.fixed_roles or op.roles(len(inputs))
    tensors, values, dtype = list(inputs), [], None
    for index, role in enumerate(roles):
        x = inputs[index]
        if type(x) is not EagerTensor:
            if role.ranks and (numbers := _plain_setting(x, role)) is not None:
                tensors[index] = numbers
                values.append(numbers)
                continue
            x = tensors[index] = _eager_input(x, role, dtype or _first_tensors_dtype(roles, inputs))
        if role.dtypes is not None or x.dtype is not dtype:
            dtype = _agreed_dtype(op, len(inputs), index, role, x.dtype, dtype, eager=True)
        values.append(
            read_setting(x._value, role, op.input_names(len(inputs))[index]) if role.ranks else x._value
        )
    if dtype not in op.dtypes and dtype is not None:
        raise input_errors.not_allowed(op, len(inputs), None, dtype, eager=True)
    return tensors, values, dtype


def _eager_input(value: TensorLike, role: Role, dtype: DType | None) -> EagerTensor:
    if type(value) in (int, float) and dtype is not None and role.dtypes is None:  # As in x * 2.
        return EagerTensor(conversion.to_array(value, dtype, eager=True), dtype)
    tensor = _convert_input(value, role, dtype, None)
    if not isinstance(tensor, EagerTensor):
        raise input_errors.out_of_scope(tensor)
    return tensor


def add_node(op: Op, inputs: Sequence[TensorLike], attrs: dict[str, Any], name: Name) -> Operation:
    """Add a node to the graph, with the static shapes that the op's shape rule gives."""
    with op_scope(name, op.type, *inputs) as scope:
        graph = get_default_graph()
        tensors, dtype = _graph_inputs(op, inputs)
        node = Operation(graph, op, scope.rstrip("/"), [graph._take(x) for x in tensors], attrs, dtype)
        try:
            shapes = op.shape(*constant_folding.static_inputs(node), **attrs)
        except Refusal as refusal:
            raise input_errors.while_building(refusal, node) from None
        graph._add(node, shapes)
    if state.listeners:
        announce(node._event())
    return node


def _graph_inputs(op: Op, inputs: Sequence[TensorLike]) -> tuple[list[Tensor], Any]:
    """The inputs as tensors, and the op's dtype. Here the first input decides it, even a Python number."""
    roles = op.roles(len(inputs))
    tensors, dtype = [], None
    for index, (x, role, name) in enumerate(zip(inputs, roles, op.input_names(len(inputs)))):
        if role.many:
            x = _convert_input(x, role, dtype or _first_tensors_dtype(roles, inputs), f"{name}_{index}")
        tensors.append(_convert_input(x, role, dtype, name))
        dtype = _agreed_dtype(op, len(inputs), index, role, tensors[-1].dtype, dtype, eager=False)
    if dtype is not None and dtype not in op.dtypes and dtype not in op.also_admits:
        raise input_errors.not_allowed(op, len(inputs), None, dtype, eager=False)
    return tensors, dtype


def _first_tensors_dtype(roles: Sequence[Role], inputs: Sequence[TensorLike]) -> DType | None:
    for role, x in zip(roles, inputs):
        if role.dtypes is None and isinstance(x, Operand):
            return x.dtype.base_dtype
    return None


def _agreed_dtype(op: Op, count: int, index: int, role: Role, given: DType, dtype: Any, eager: bool) -> Any:
    """Check one more input, and give the op's dtype so far. Nothing is ever promoted."""
    if role.dtypes is not None:
        if given not in role.dtypes:
            raise input_errors.not_allowed(op, count, index, given, eager)
        return dtype
    if dtype is not None and given is not dtype:
        raise input_errors.differs(op, count, index, given, dtype, eager)
    return given


def _plain_setting(value: Any, role: Role) -> Any:
    """Python ints need not go through a tensor on their way to an eager kernel."""
    if role.dtypes is None:
        return None
    if type(value) is int and 0 in role.ranks:
        return [value] if 1 in role.ranks else value
    if type(value) in (list, tuple) and 1 in role.ranks and all(type(each) is int for each in value):
        return list(value)
    return None


def _convert_input(value: Any, role: Role, dtype: DType | None, name: Name) -> Tensor:
    if isinstance(value, Operand):
        return value._as_tensor()
    if role.dtypes is None:
        return convert_to_tensor(value, dtype, name=name)
    is_python_data = not hasattr(value, "dtype")
    if is_python_data and dtypes.int32 in role.dtypes and not conversion.holds_tensor(value):
        array = conversion.to_array(value, None, executing_eagerly())
        return from_array(array if array.size else array.astype(np.int32), name)  # [] is no list of floats.
    return convert_to_tensor(value, name=name)


@export("convert_to_tensor", v1=[])
def convert_to_tensor(value: Any, dtype: Any = None, dtype_hint: Any = None, name: Name = None) -> Tensor:
    """Make a tensor of a value, as every op does with its inputs. A tensor stays as it is, and is never cast.

    `dtype_hint` is tried first, and dropped if the value does not fit it.

    >>> print(tf.convert_to_tensor([1, 2], dtype_hint=tf.float64))
    tf.Tensor([1. 2.], shape=(2,), dtype=float64)
    """
    if dtype is not None:
        dtype = dtypes.base(dtype)
    if isinstance(value, Operand):
        tensor = value._as_tensor()
        if dtype is not None and tensor.dtype is not dtype:
            raise input_errors.not_converted(tensor, dtype)
        return tensor
    if isinstance(value, list | tuple) and conversion.holds_tensor(value):
        return ops.pack_nested(value, dtype, name or "packed")
    if dtype is None and dtype_hint is not None:
        try:
            return convert_to_tensor(value, dtype_hint, name=name)
        except (TypeError, ValueError):
            pass
    return from_array(conversion.to_array(value, dtype, executing_eagerly()), name)


@export(v1=["convert_to_tensor"])
def convert_to_tensor_v1(
    value: TensorLike,
    dtype: Any = None,
    name: Name = None,
    preferred_dtype: TensorLike = None,
    dtype_hint: TensorLike = None,
) -> Tensor:
    """1.x's `convert_to_tensor`."""
    hint = renamed(dtype_hint=dtype_hint, preferred_dtype=preferred_dtype)
    return convert_to_tensor(value, dtype, hint, name)


CONST = Op(
    "Const",
    lambda xp, value, dtype: value,
    inputs={},
    shape=lambda value, dtype: value.shape,
    result=from_attr,
    checks_itself=True,
)


def from_array(array: np.ndarray, name: Name = None) -> Tensor:
    """A tensor that holds a NumPy array, which must never be changed afterwards."""
    dtype = dtypes.of_array(array)
    if not executing_eagerly():
        return add_node(CONST, (), {"value": array, "dtype": dtype}, name).outputs[0]
    try:
        gpu = devices.choose(state.device, state.runtime.soft_placement)
        return EagerTensor(
            array if gpu is None or dtype is dtypes.string else devices.moved(array, gpu), dtype
        )
    except Refusal as refusal:
        raise refusal.while_running("Const") from None
    except MemoryError:
        raise out_of_memory(dims.show(array.shape)).while_running("Const") from None
