"""One step of a plan: running a node on the values of a run, which are kept in a list of numbered slots."""

from collections.abc import Callable
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.call_site import MADE_AT
from tflite_edu.core.errors import OpError, Refusal
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.primitives.kernels import read_setting, run_kernel
from tflite_edu.core.primitives.op import Attrs
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.locale import tr

Memory = dict[Any, Any]  # What each stateful node remembers from one run to the next.
Placer = Callable[[Operation], int | None]  # Chooses a node's GPU, or None for the CPU.


def place(node: Operation) -> int | None:
    return devices.choose(node.device)


class Step:
    """A node, and the slots of its inputs and its outputs."""

    def __init__(
        self, node: Operation, attrs: Attrs, reads: list[int], writes: list[int], place: Placer
    ) -> None:
        self.node = node
        self.attrs = attrs
        self.reads = reads
        self.writes = writes
        self.frees: list[int] = []  # The slots that no later step reads.
        names, roles = node._op.input_names(len(reads)), node._op.roles(len(reads))
        self.settings = [(i, role, names[i]) for i, role in enumerate(roles) if role.ranks]
        self.checked: list[Any] | None = None
        try:
            self.gpu = place(node)
            if node._dtype is not None and node._dtype not in node._op.dtypes:
                raise input_errors.no_kernel(node._op, node._dtype)
        except Refusal as refusal:
            raise self._failure(refusal) from None

    def __call__(self, values: list[Any], memory: Memory) -> None:
        node = self.node
        op, attrs = node._op, self.attrs
        inputs = [values[slot] for slot in self.reads]
        if op.remembers:
            attrs = {**attrs, "memory": memory.setdefault(node, {"gpu": self.gpu})}
        try:
            for index, role, name in self.settings:
                inputs[index] = read_setting(inputs[index], role, name)
            # Shapes seldom change from one run to the next, and then need no second check.
            shapes = None if op.checks_itself else [getattr(value, "shape", value) for value in inputs]
            result = run_kernel(
                op, inputs, attrs, node._dtype, node._result, self.gpu, shapes == self.checked
            )
            self.checked = shapes
        except Refusal as refusal:
            raise self._failure(refusal) from None
        if type(node._result) is list:
            for slot, part in zip(self.writes, result):
                values[slot] = part
        else:
            values[self.writes[0]] = result

    def run_and_announce(self, values: list[Any], memory: Memory) -> None:
        self(values, memory)
        node = self.node
        inputs = [EagerTensor(values[slot], x.dtype) for slot, x in zip(self.reads, node.inputs)]
        outputs = [EagerTensor(values[slot], x.dtype) for slot, x in zip(self.writes, node.outputs)]
        announce(Event(node._op, inputs, outputs, node._attrs, node))

    def _failure(self, refusal: Refusal) -> OpError:
        node = self.node
        source = tr(MADE_AT, node.name, node.type, node._call_site.describe())
        return refusal.error(None, node, f"{refusal.phrase}\n{refusal.why}\n{source}")
