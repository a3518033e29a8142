"""The ops that make, read and change a variable's storage."""

import operator
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tflite_edu import ops
from tflite_edu.core import devices
from tflite_edu.core.devices import Array
from tflite_edu.core.errors import out_of_memory
from tflite_edu.core.primitives.kernels import run_kernel
from tflite_edu.core.primitives.op import DATA, INDEX, NO_GRADIENT, WIDE_INDEX, Op, from_attr, passed_through
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.variable_storage import VariableStorage, uninitialized
from tflite_edu.locale import tr

_ONE_UPDATE_AT_A_TIME = threading.Lock()  # Or two threads could read the same value, and one sum be lost.


def _read(storage: VariableStorage) -> Array:
    if storage.array is None:
        raise uninitialized(storage)
    return storage.array


def _assign(storage: VariableStorage, value: Array, validate_shape: bool) -> Array:
    try:
        with _ONE_UPDATE_AT_A_TIME:
            storage.array = devices.moved(value, storage.gpu)
            return storage.array
    except MemoryError:
        raise out_of_memory(value.shape) from None


def _update(change: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    def kernel(storage: VariableStorage, value: Array, validate_shape: bool) -> Array:
        try:
            with _ONE_UPDATE_AT_A_TIME, devices.computing_on(storage.gpu) as xp:
                storage.array = xp.asarray(change(_read(storage), devices.moved(value, storage.gpu)))
                return storage.array
        except MemoryError:
            raise out_of_memory(value.shape) from None

    return kernel


def _assign_at(storage: VariableStorage, indices: Array, updates: Array, flat: bool, how: str = "") -> Array:
    """A few rows of a large table change in place, as in TensorFlow, unless some tensor has the old ones."""
    dtype, attrs = dtypes.of_array(updates), {"flat": flat, "how": how}
    try:
        with _ONE_UPDATE_AT_A_TIME, devices.computing_on(storage.gpu):
            inputs = [storage.array if storage.is_sole_holder() else _read(storage).copy(), indices, updates]
            storage.array = run_kernel(ops.SCATTER_IN_PLACE, inputs, attrs, dtype, dtype, storage.gpu)
            return storage.array
    except MemoryError:
        raise out_of_memory(storage.shape) from None


def _assigned_shape(variable: Dims, value: Dims, validate_shape: bool) -> Dims:
    """The value must have the variable's shape; it is not broadcast."""
    if not validate_shape or variable == value:
        return value
    phrase = "Cannot update variable with shape {} using a Tensor with shape {}, shapes must be equal."
    why = tr("A variable keeps its shape, and the value is not broadcast. Use tf.broadcast_to or tf.reshape.")
    return dims.merge(variable, value, why, phrase.format(dims.show(variable), dims.show(value)))


VARIABLE = Op(
    "VariableV2",
    lambda dtype, shape, shared_name, memory: memory.setdefault(
        "storage", VariableStorage(shared_name, gpu=memory["gpu"])
    ),
    inputs={},
    shape=lambda shape, **_: shape,
    result=from_attr,
    checks_itself=True,
    remembers=True,
    raw=True,
)
READ = Op(
    "ReadVariableOp", _read, {"resource": DATA}, gradient=[passed_through], checks_itself=True, raw=True
)
READ_IF_SET = Op(
    "InitializedValue",
    lambda storage, initial: initial if storage.array is None else storage.array,
    {"ref": DATA, "initial_value": DATA},
    shape=lambda variable, initial: variable,
    gradient=[passed_through],
    checks_itself=True,
    raw=True,
)
ASSIGN = Op(
    "Assign",
    _assign,
    {"ref": DATA, "value": DATA},
    shape=_assigned_shape,
    gradient=NO_GRADIENT,
    stateful=True,
    raw=True,
)
ASSIGN_ADD = replace(ASSIGN, type="AssignAdd", kernel=_update(operator.add), dtypes=dtypes.NUMBERS)
ASSIGN_SUB = replace(ASSIGN, type="AssignSub", kernel=_update(operator.sub), dtypes=dtypes.NUMBERS)
ASSIGN_AT = replace(
    ASSIGN,
    type="ScatterNdUpdate",
    kernel=_assign_at,
    inputs={"ref": DATA, "indices": INDEX, "updates": DATA},
    shape=lambda variable, *others, flat: ops.SCATTER_IN_PLACE.shape(variable, *others, flat=flat, how=""),
    checks_itself=True,
)
ADD_AT = replace(
    ASSIGN_AT,
    type="ScatterNdAdd",
    kernel=partial(_assign_at, how="add"),
    inputs={**ASSIGN_AT.inputs, "indices": WIDE_INDEX},
    dtypes=dtypes.NUMBERS,
)
SUB_AT = replace(ADD_AT, type="ScatterNdSub", kernel=partial(_assign_at, how="subtract"))
V1_READ = replace(READ, type="Identity")
V2_VARIABLE = replace(VARIABLE, type="VarHandleOp")
