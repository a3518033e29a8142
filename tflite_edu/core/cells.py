"""Where a variable's value is kept, and the ops that read and change it.

An eager variable owns its cell; for a variable of a graph, each session has one. Ops reach the cell through
the variable's handle, a tensor whose value is the cell itself, so that graphs, traced functions and gradients
can treat a variable as just another input.
"""

import operator
import threading
from collections.abc import Callable
from dataclasses import replace

from tflite_edu.core import devices, dims, dtypes
from tflite_edu.core.context import state
from tflite_edu.core.dims import Dims
from tflite_edu.core.errors import FailedPreconditionError, Refusal, out_of_memory
from tflite_edu.core.op import DATA, NO_GRADIENT, Op, from_attr, passed_through
from tflite_edu.core.tensor import Array

_ONE_UPDATE_AT_A_TIME = threading.Lock()  # Or two threads could read the same value, and one sum be lost.


class Cell:
    """Holds a variable's current array. An update replaces the array, so earlier reads stay as they were."""

    def __init__(self, name: str, array: Array = None, gpu: int | None = None) -> None:
        self.name = name
        self.array = array
        self.gpu = gpu if array is None else devices.gpu_of(array)  # Where it stays.

    @property
    def shape(self) -> Dims:
        return None if self.array is None else self.array.shape


def uninitialized(cell: Cell) -> Refusal:
    in_2_x = state.world.release.resource_variables
    return Refusal(
        f"Could not find variable {cell.name}."
        if in_2_x
        else f"Attempting to use uninitialized value {cell.name}",
        "Each session starts with empty variables. Run tf.global_variables_initializer() in it first, and "
        "make that op after every variable, an optimizer's own included.",
        error=FailedPreconditionError,
    )


def _read(cell: Cell) -> Array:
    if cell.array is None:
        raise uninitialized(cell)
    return cell.array


def _assign(cell: Cell, value: Array, validate_shape: bool) -> Array:
    try:
        with _ONE_UPDATE_AT_A_TIME:
            cell.array = devices.moved(value, cell.gpu)
            return cell.array
    except MemoryError:
        raise out_of_memory(value.shape) from None


def _update(change: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    def kernel(cell: Cell, value: Array, validate_shape: bool) -> Array:
        try:
            with _ONE_UPDATE_AT_A_TIME, devices.computing_on(cell.gpu) as xp:
                cell.array = xp.asarray(change(_read(cell), devices.moved(value, cell.gpu)))
                return cell.array
        except MemoryError:
            raise out_of_memory(value.shape) from None

    return kernel


def _assigned_shape(variable: Dims, value: Dims, validate_shape: bool) -> Dims:
    """The value must have the variable's shape; it is not broadcast."""
    if not validate_shape or variable == value:
        return value
    phrase = "Cannot update variable with shape {} using a Tensor with shape {}, shapes must be equal."
    why = "A variable keeps its shape, and the value is not broadcast. Use tf.broadcast_to or tf.reshape."
    return dims.merge(variable, value, why, phrase.format(dims.show(variable), dims.show(value)))


VARIABLE = Op(
    "VariableV2",
    lambda dtype, shape, shared_name, memory: memory.setdefault("cell", Cell(shared_name, gpu=memory["gpu"])),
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
    lambda cell, initial: initial if cell.array is None else cell.array,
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
V1_READ = replace(READ, type="Identity")
V2_VARIABLE = replace(VARIABLE, type="VarHandleOp")
