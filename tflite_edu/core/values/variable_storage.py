"""Where a variable's value is kept.

An eager variable owns its storage; for a variable of a graph, each session has one. Ops reach it through the
variable's handle, a tensor whose value is the storage itself, so that graphs, traced functions and gradients
can treat a variable as just another input.
"""

import sys

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import state
from tflite_edu.core.devices import Array
from tflite_edu.core.errors import FailedPreconditionError, Refusal
from tflite_edu.core.values.dims import Dims
from tflite_edu.locale import tr


class VariableStorage:
    """Holds a variable's current array. An update never changes one that an earlier read still holds."""

    def __init__(self, name: str, array: Array = None, gpu: int | None = None) -> None:
        self.name = name
        self.array = array
        self.gpu = gpu if array is None else devices.gpu_of(array)  # Where it stays.

    @property
    def shape(self) -> Dims:
        return None if self.array is None else self.array.shape

    def is_sole_holder(self) -> bool:
        """Whether the array can be changed in place: no tensor, view or other variable would see it."""
        if not isinstance(self.array, np.ndarray) or self._references() != _UNSHARED._references():
            return False
        flags = self.array.flags
        return flags.owndata and flags.writeable and flags.c_contiguous

    def _references(self) -> int:
        return sys.getrefcount(self.array)


_UNSHARED = VariableStorage("", np.zeros(1))  # What Python counts for a lone holder varies with its version.


def uninitialized(storage: VariableStorage) -> Refusal:
    in_2_x = state.runtime.release.resource_variables
    return Refusal(
        f"Could not find variable {storage.name}."
        if in_2_x
        else f"Attempting to use uninitialized value {storage.name}",
        tr(
            "Each session starts with empty variables. Run tf.global_variables_initializer() in it "
            "first, and make that op after all the variables. An optimizer can add some."
        ),
        error=FailedPreconditionError,
    )
