"""Some rows of a variable, so that one update rule serves whole gradients and `IndexedSlices` alike."""

from typing import Any

from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.core.variables.variable import Variable
from tflite_edu.ops.array import indexing


class Rows(Operand):
    """Reads and updates like a variable. No index may occur twice."""

    def __init__(self, variable: Variable, indices: Tensor) -> None:
        self.variable = variable
        self.indices = indices
        self.dtype = variable.dtype

    def _as_tensor(self) -> Tensor:
        return indexing.gather(self.variable, self.indices)

    def assign(self, value: Tensor) -> Tensor:
        """Gives the new rows."""
        return indexing.gather(self.variable.scatter_update(IndexedSlices(value, self.indices)), self.indices)

    def assign_add(self, delta: Tensor) -> Tensor:
        return self.assign(self + delta)

    def assign_sub(self, delta: Tensor) -> Any:
        """Gives the whole variable, as the last step of an update needs."""
        return self.variable.scatter_sub(IndexedSlices(delta, self.indices))
