"""Where a variable's value is kept.

An eager variable owns its storage; for a variable of a graph, each session has one. Ops reach it through the
variable's handle, a tensor whose value is the storage itself, so that graphs, traced functions and gradients
can treat a variable as just another input.
"""

from tflite_edu.core import devices
from tflite_edu.core.context import state
from tflite_edu.core.devices import Array
from tflite_edu.core.errors import FailedPreconditionError, Refusal
from tflite_edu.core.values.dims import Dims


class VariableStorage:
    """Holds a variable's current array. An update replaces the array, so earlier reads stay as they were."""

    def __init__(self, name: str, array: Array = None, gpu: int | None = None) -> None:
        self.name = name
        self.array = array
        self.gpu = gpu if array is None else devices.gpu_of(array)  # Where it stays.

    @property
    def shape(self) -> Dims:
        return None if self.array is None else self.array.shape


def uninitialized(storage: VariableStorage) -> Refusal:
    in_2_x = state.runtime.release.resource_variables
    return Refusal(
        f"Could not find variable {storage.name}."
        if in_2_x
        else f"Attempting to use uninitialized value {storage.name}",
        "Each session starts with empty variables. Run tf.global_variables_initializer() in it first, and "
        "make that op after every variable, an optimizer's own included.",
        error=FailedPreconditionError,
    )
