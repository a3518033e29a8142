"""Running a graph. A plan is the list of the nodes that some fetches need, in order, worked out once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import state
from tflite_edu.core.devices import Array
from tflite_edu.core.errors import OpError, Refusal
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.pruning import narrowed
from tflite_edu.core.primitives import input_errors
from tflite_edu.core.primitives.events import Event, announce
from tflite_edu.core.primitives.kernels import read_setting, run_kernel
from tflite_edu.core.primitives.op import Attrs
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor

Memory = dict[Any, Any]  # What each stateful node remembers from one run to the next.
Placer = Callable[[Operation], int | None]  # Chooses a node's GPU, or None for the CPU.


def place(node: Operation) -> int | None:
    return devices.choose(node.device, state.runtime.soft_placement)


class Step:
    """One node of a plan, and the slots in which its inputs and outputs are kept during a run."""

    def __init__(
        self, node: Operation, attrs: Attrs, reads: list[int], writes: list[int], place: Placer
    ) -> None:
        self.node = node
        self.reads = reads
        self.writes = writes
        self.frees: list[int] = []
        names = node._op.input_names(len(reads))
        self.settings = [
            (i, role, names[i]) for i, role in enumerate(node._op.roles(len(reads))) if role.ranks
        ]
        self.attrs = attrs
        self.checked: list[Any] | None = None
        try:
            self.gpu = place(node)
            if node._dtype is not None and node._dtype not in node._op.dtypes:
                raise input_errors.no_kernel(node._op, node._dtype)
        except Refusal as refusal:
            raise self.failure(refusal) from None

    def run(self, inputs: list[Any], memory: Memory) -> Any:
        node = self.node
        op, attrs = node._op, self.attrs
        if op.remembers:
            attrs = {**attrs, "memory": memory.setdefault(node, {"gpu": self.gpu})}
        try:
            for index, role, name in self.settings:
                inputs[index] = read_setting(inputs[index], role, name)
            if op.checks_itself:
                return run_kernel(op, inputs, attrs, node._dtype, node._result, self.gpu)
            # Shapes seldom change from one run to the next, and then need no second check.
            shapes = [getattr(value, "shape", value) for value in inputs]
            result = run_kernel(
                op, inputs, attrs, node._dtype, node._result, self.gpu, shapes == self.checked
            )
            self.checked = shapes
            return result
        except Refusal as refusal:
            raise self.failure(refusal) from None

    def failure(self, refusal: Refusal) -> OpError:
        node = self.node
        source = f"The op '{node.name}' ({node.type}) was made at {node._call_site.describe()}"
        return refusal.error(None, node, f"{refusal.phrase}\n{refusal.why}\n{source}")


class Plan:
    """How to get from the values of `feeds` to those of `fetches`, running `targets` on the way."""

    def __init__(
        self,
        feeds: Sequence[SymbolicTensor],
        fetches: Sequence[SymbolicTensor],
        targets: Sequence[Operation],
        place: Placer,
    ) -> None:
        slots = {id(tensor): slot for slot, tensor in enumerate(feeds)}
        self._start: list[Any] = [None] * (len(feeds) + 1)  # The last is for inputs that go unused.
        self._steps: list[Step] = []
        nodes, _ = narrowed([*fetches, *targets], feeds)
        for node, attrs in nodes.items():
            writes = list(range(len(self._start), len(self._start) + len(node.outputs)))
            self._start += [None] * len(writes)
            reads = [slots[id(x)] if id(x) in slots else len(feeds) for x in node.inputs]
            self._steps.append(Step(node, attrs, reads, writes, place))
            for tensor, slot in zip(node.outputs, writes):
                slots.setdefault(id(tensor), slot)  # A fed output keeps the value that it was fed.
        self._results = [slots[id(tensor)] for tensor in fetches]

        last_use = {slot: step for step in self._steps for slot in (*step.writes, *step.reads)}
        for slot in last_use.keys() - set(self._results):
            last_use[slot].frees.append(slot)

        read = {slot for step in self._steps for slot in step.reads}.union(self._results)
        for step in self._steps:
            if step.node._op.runs_subgraphs:  # It saves its inner values only if a gradient here asks.
                step.attrs = {**step.attrs, "gpu": step.gpu, "save": step.writes[-1] in read}

        self._varying_steps = [step for step in self._steps if step.node.type != "Const"]
        for step in self._steps:
            if step.node.type == "Const":
                self._start[step.writes[0]] = step.run([], {})

    @np.errstate(all="ignore")
    def run(self, fed: Sequence[Array], memory: Memory) -> list[Any]:
        values = self._start.copy()
        values[: len(fed)] = fed
        watched = bool(state.listeners)
        for step in self._steps if watched else self._varying_steps:
            result = step.run([values[slot] for slot in step.reads], memory)
            if type(result) is list:
                for slot, part in zip(step.writes, result):
                    values[slot] = part
            else:
                values[step.writes[0]] = result
            if watched:
                _announce(step, values)
            for slot in step.frees:  # So that a long chain holds only the values still to be used.
                values[slot] = None
        return [values[slot] for slot in self._results]


def _announce(step: Step, values: list[Any]) -> None:
    node = step.node
    inputs = [EagerTensor(values[slot], x.dtype) for slot, x in zip(step.reads, node.inputs)]
    outputs = [EagerTensor(values[slot], x.dtype) for slot, x in zip(step.writes, node.outputs)]
    announce(Event(node._op, inputs, outputs, node._attrs, node))
