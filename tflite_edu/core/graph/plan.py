"""Running a graph. A plan is the list of the nodes that some fetches need, in order, worked out once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tflite_edu.core.context import state
from tflite_edu.core.devices import Array
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.optimizing import Schedule, optimized, with_shortcuts
from tflite_edu.core.graph.pruning import narrowed
from tflite_edu.core.graph.steps import Memory, Placer, Step
from tflite_edu.core.primitives.events import sees_traces
from tflite_edu.core.values.tensor import SymbolicTensor


class Plan:
    """How to get from the values of `feeds` to those of `fetches`, running `targets` on the way."""

    def __init__(
        self,
        feeds: Sequence[SymbolicTensor],
        fetches: Sequence[SymbolicTensor | None],
        targets: Sequence[Operation],
        place: Placer,
    ) -> None:
        self._feeds = feeds
        self._first: Schedule | None = None  # For the first run that is not watched.
        self._later: Schedule | None = None
        slots = {id(tensor): slot for slot, tensor in enumerate(feeds)}
        empty = len(feeds)  # This slot stays None, for unused inputs and for a fetch of None.
        self._slot_count = empty + 1
        self._steps: list[Step] = []
        nodes, _ = narrowed([each for each in (*fetches, *targets) if each is not None], feeds)
        for node, attrs in nodes.items():
            writes = list(range(self._slot_count, self._slot_count + len(node.outputs)))
            self._slot_count += len(writes)
            self._steps.append(
                Step(node, attrs, [slots.get(id(x), empty) for x in node.inputs], writes, place)
            )
            for tensor, slot in zip(node.outputs, writes):
                slots.setdefault(id(tensor), slot)  # A fed output keeps the value that it was fed.
        self._results = [empty if tensor is None else slots[id(tensor)] for tensor in fetches]

        last_use = {slot: step for step in self._steps for slot in (*step.writes, *step.reads)}
        for slot in last_use.keys() - set(self._results):
            last_use[slot].frees.append(slot)

        read = {slot for step in self._steps for slot in step.reads}.union(self._results)
        for step in self._steps:
            if step.node._op.runs_subgraphs:  # It saves its inner values only if a gradient here asks.
                step.attrs = {**step.attrs, "gpu": step.gpu, "save": step.writes[-1] in read}

    @cached_property
    def _as_written(self) -> Schedule:
        """For a run that is watched, so that every node is seen."""
        steps: list[Any] = [(step.run_and_announce, step.frees) for step in self._steps]
        return Schedule([None] * self._slot_count, steps, self._results)

    def _next_schedule(self) -> Schedule:
        if self._first is None:
            self._first = optimized(self._steps, self._feeds, self._results, self._slot_count)
            return self._first
        self._later = with_shortcuts(self._first)
        return self._later

    def compute(self, fed: Sequence[Array], memory: Memory) -> list[Any]:
        is_watched = state.listeners and any(map(sees_traces, state.listeners))
        start, steps, results = self._as_written if is_watched else self._later or self._next_schedule()
        values = start.copy()
        values[: len(fed)] = fed
        for run, frees in steps:
            run(values, memory)
            for slot in frees:  # So that a long chain holds only the values still to be used.
                values[slot] = None
        return [values[slot] for slot in results]

    # 1 / 0 is no cause for a warning. A loop's kernel, where NumPy is quiet already, calls `compute`.
    run = np.errstate(all="ignore")(compute)
