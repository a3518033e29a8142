"""What can be known of a tensor's value while its graph is being built.

The static shape of `tf.reshape(x, [tf.shape(x)[0], 6])` is (None, 6) because the engine follows the
second argument back through the graph. A partly known value is an array of objects with None in it.
"""

from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.primitives.kernels import check_setting_rank, read_setting, run_kernel
from tflite_edu.core.primitives.op import Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.tensor import EagerTensor, Tensor

_LARGEST = 1024  # Elements. Shapes and axes are small, and nothing else is worth computing early.


def static_inputs(node: Operation) -> list[Any]:
    """What a shape rule is given: a shape for each input, but for a setting its value, as far as known."""
    names = node._op.input_names(len(node.inputs))
    roles = node._op.roles(len(node.inputs))
    return [
        _static_setting(tensor, role, name) if role.ranks else tensor._dims
        for tensor, role, name in zip(node.inputs, roles, names)
    ]


def _static_setting(tensor: Tensor, role: Role, name: str) -> Any:
    if tensor._dims is not None:
        check_setting_rank(tensor._dims, role, name)
    known = partial_value(tensor)
    return None if known is None else read_setting(known, role, name)


def constant_value(tensor: Tensor) -> np.ndarray | None:
    """The whole value, if it can be known without running the graph."""
    known = partial_value(tensor)
    return known if _is_complete(known) else None


def partial_value(tensor: Any) -> np.ndarray | None:
    """The value with None for each unknown element, or just None if not even its shape is known."""
    if isinstance(tensor, EagerTensor):
        return devices.moved(tensor._value, None)
    pending = [tensor.op]
    while pending:  # Depth first, without recursion: a node is worked out once its inputs have been.
        node = pending[-1]
        if node._known is None and _worth_following(node):
            if waiting := [x.op for x in node.inputs if x.op._known is None]:
                pending += waiting
                continue
            node._known = _work_out(node)
        elif node._known is None:
            node._known = [_outside_value(output) for output in node.outputs]
        pending.pop()
    return _known(tensor)


def _is_small(tensor: Tensor) -> bool:
    size = dims.count(tensor._dims)
    return size is not None and size <= _LARGEST


def _worth_following(node: Operation) -> bool:
    if node.type == "Const":
        return True
    return bool(node.inputs) and not (node._op.stateful or node._op.raw) and all(map(_is_small, node.outputs))


def _outside_value(tensor: Any) -> np.ndarray | None:
    outer = tensor._captured
    return None if outer is None or outer._variable is not None else partial_value(outer)


def _known(tensor: Any) -> np.ndarray | None:
    known = tensor.op._known[tensor.value_index]
    return np.full(tensor._dims, None) if known is None and _is_small(tensor) else known


def _is_complete(known: np.ndarray | None) -> bool:
    return known is not None and not (known.dtype == object and None in known.ravel().tolist())


def _work_out(node: Operation) -> list[Any]:
    op, nothing = node._op, [None] * len(node.outputs)
    if node.type == "Const":
        return [node._attrs["value"]]
    known = [_known(tensor) for tensor in node.inputs]
    try:
        if all(map(_is_complete, known)):
            with np.errstate(all="ignore"):
                found = run_kernel(
                    op, _kernel_inputs(node, known), node._attrs, node._dtype, node._result, None
                )
        elif op.foresee is None or (found := op.foresee(node, known)) is None:
            return nothing
    except Refusal:  # It will be reported if the node is ever run.
        return nothing
    parts = found if type(node._result) is list else [found]
    return [_tidy(part, output) for part, output in zip(parts, node.outputs)]


def _tidy(found: Any, tensor: Tensor) -> np.ndarray:
    known = np.asarray(found, object)
    return known.astype(tensor.dtype._numpy) if _is_complete(known) else known


def _kernel_inputs(node: Operation, known: list[Any]) -> list[Any]:
    roles = node._op.roles(len(known))
    return [read_setting(value, role, "") if role.ranks else value for value, role in zip(known, roles)]


def by_moving_elements(node: Operation, known: list[Any]) -> Any:
    """A `foresee` rule for ops that only move elements about: their kernels can move a None as well."""
    if node._dtype not in dtypes.INDICES or any(value is None for value in known):
        return None
    for value, role in zip(known, node._op.roles(len(known))):
        if role.dtypes is not None and not _is_complete(value):
            return None
    return node._op.kernel(np, *_kernel_inputs(node, known), **node._attrs)
