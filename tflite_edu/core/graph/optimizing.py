"""Doing once what is the same in every run of a plan. The graph is not changed, and nor is any result."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy import asarray

from tflite_edu.core.devices import machine
from tflite_edu.core.errors import OpError, Refusal
from tflite_edu.core.graph.steps import Memory, Step
from tflite_edu.core.primitives.kernels import read_setting
from tflite_edu.core.primitives.op import handed_on
from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import NARROW_FLOATS, OPAQUE
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor

_LARGEST = 2**20  # Elements. A folded value lasts as long as its plan, so a huge one is made afresh.

Run = Callable[[list[Any], Memory], None]


class Schedule(NamedTuple):
    start: list[Any]  # What each slot holds before the first step.
    steps: list[tuple[Any, list[int]]]  # A `Step` or another `Run`, with the slots to free after it.
    results: list[int]


def optimized(
    steps: Sequence[Step], feeds: Sequence[SymbolicTensor], results: list[int], size: int
) -> Schedule:
    """The same work as `steps`, which use `size` slots, with less to do in each run."""
    start: list[Any] = [None] * size
    for slot, tensor in enumerate(feeds):
        outer = tensor._captured
        if isinstance(outer, EagerTensor) and outer._variable is None and outer.dtype not in OPAQUE:
            start[slot] = outer._value  # A tensor never changes, so one that is captured is a constant.

    # A function's results pass through Identity nodes, which need not run.
    read = {slot for step in steps for slot in step.reads}
    aliases = {s.writes[0]: s for s in steps if s.node._op.kernel is handed_on and s.writes[0] not in read}
    results = [aliases[slot].reads[0] if slot in aliases else slot for slot in results]
    skipped, kept = set(aliases.values()), set(results)

    remaining = []
    still_read: set[int] = set()
    for step in steps:
        frees = [slot for slot in step.frees if slot not in kept]
        if _fold(step, start):
            for slot in set(frees) - still_read:
                start[slot] = None
        elif step not in skipped:
            still_read.update(step.reads)
            remaining.append((step, frees))
    return Schedule(start, remaining, results)


def with_shortcuts(schedule: Schedule) -> Schedule:
    """They take time to set up, which a plan that runs only once would not win back."""
    start = schedule.start.copy()
    steps = [(_direct(step, start) or step.__call__, frees) for step, frees in schedule.steps]
    return Schedule(start, steps, schedule.results)


def _fold(step: Step, constants: list[Any]) -> bool:
    """Constant folding: if a step's inputs are constants, run it now, and its results are constants too."""
    op, inputs = step.node._op, [constants[slot] for slot in step.reads]
    if op.stateful or op.raw or any(value is None for value in inputs):
        return False
    limit = max([_LARGEST, *(value.size for value in inputs)])
    sizes = [dims.count(y._dims) for y in step.node.outputs]
    if op.type != "Const" and any(size is None or size > limit for size in sizes):
        return False
    try:
        step(constants, {})
    except OpError:  # Each run reports it, after the effects of the steps before it.
        return False
    return True


def _direct(step: Step, constants: list[Any]) -> Run | None:
    """A shortcut for a step, where that comes down to one call of the kernel on the CPU."""
    node, op = step.node, step.node._op
    is_plain = not (op.stateful or op.remembers or node._dtype in NARROW_FLOATS or type(node._result) is list)
    if machine.gpu_count or not is_plain or not step.reads:
        return None
    reads = step.reads.copy()
    for index, role, name in step.settings:  # Each is read now, into a further slot.
        if (setting := constants[reads[index]]) is None:
            return None
        try:
            constants.append(read_setting(setting, role, name))
        except Refusal:
            return None
        reads[index] = len(constants) - 1
    return _DirectStep(step, reads).run


class _DirectStep:
    def __init__(self, step: Step, reads: list[int]) -> None:
        op = step.node._op
        self.step, self.write, self.checks_itself = step, step.writes[0], op.checks_itself
        self.read = itemgetter(*reads) if len(reads) > 1 else itemgetter(slice(reads[0], reads[0] + 1))
        self.kernel = partial(op.kernel, **step.attrs) if op.raw else partial(op.kernel, np, **step.attrs)
        self.dtype = None if op.raw else step.node._result._numpy

    def run(self, values: list[Any], memory: Memory) -> None:
        inputs = self.read(values)
        if self.checks_itself or [getattr(value, "shape", value) for value in inputs] == self.step.checked:
            try:
                result = self.kernel(*inputs)
                values[self.write] = result if self.dtype is None else asarray(result, self.dtype)
                return
            except Exception:  # The kernel has no effects, so the plain way can try again, and explain.
                pass
        self.step(values, memory)
