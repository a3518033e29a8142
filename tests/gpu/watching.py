"""Two questions about code that ran with a GPU: did its results stay there, and did any data leave?"""

import os
from contextlib import contextmanager
from itertools import takewhile

import tflite_edu
from tflite_edu.core.context import state
from tflite_edu.core.primitives.events import listening
from tflite_edu.core.variables.variable_ops import READ

_OPS = os.path.join(os.path.dirname(tflite_edu.__file__), "ops", "")
_NOT_AN_ARRAY = ("string", "variant")

# The engine's functions that may read a tensor back.
_MAY_DOWNLOAD = {
    "read_setting",  # An axis or a shape.
    "partial_value",  # The same, while a graph is built.
    "numpy_function",
    "_print",
    "_print_and_pass_on",
    "_listed",  # The values that a failed check shows.
    "_explained",
    "_compute_with_a_gpu_present",  # The input of an op on the CPU. `strays` checks which ops those are.
}
# Kernels that may. TensorFlow too keeps a TensorArray's indices on the CPU, and calls Python there.
_KERNELS_THAT_MAY_DOWNLOAD = {"_places", "_numpy_kernel"}
# A dataset hands on a fed value untouched.
_ON_THE_CPU = ("EditDistance", "PyFunc", "PyFuncStateless", "IteratorGetNext")


def _is_numeric(tensor):
    return tensor.dtype.name not in _NOT_AN_ARRAY and hasattr(tensor._value, "dtype")


@contextmanager
def strays():
    """Collect the ops whose numeric results were not on the GPU, though nothing asked for the CPU."""
    found = []

    def check(event):
        if not event.ran or event.type in _ON_THE_CPU:
            return
        if "CPU" in (event.node.device if event.node else state.device):
            return
        inputs = [x for x in event.inputs if isinstance(x, tflite_edu.Tensor)]
        if any(x.dtype == tflite_edu.string for x in [*inputs, *event.outputs]):
            return
        if event.op.raw and any(_is_numeric(x) and "CPU" in x.device for x in inputs):
            return  # A branch or a loop may hand on a fed value untouched.
        if event.op.kernel is READ.kernel and inputs[0]._value.gpu is None:
            return  # A variable that is fed.
        found.extend(event.type for y in event.outputs if _is_numeric(y) and "GPU" not in y.device)

    with listening(check):
        yield found


def leaks(downloads):
    """The downloads that neither the user asked for, nor are a shape, a count or the answer to a check."""
    found = []
    for size, dtype, callers in downloads:
        engine = list(takewhile(lambda code: not code.co_filename.startswith("<"), callers))
        names = [code.co_name for code in engine]
        in_an_op = any(code.co_filename.startswith(_OPS) for code in engine) and "__repr__" not in names
        is_flag_or_count = size == 1 and dtype.kind in "biu"
        is_asked_for = "to_numpy" in names and not in_an_op
        is_excused = "_compute" not in names and _MAY_DOWNLOAD & set(names)
        is_excused = is_excused or _KERNELS_THAT_MAY_DOWNLOAD & set(names)
        if not (is_flag_or_count or is_asked_for or is_excused):
            found.append(f"{size} x {dtype} in {' < '.join(names[1:6])}")
    return found
