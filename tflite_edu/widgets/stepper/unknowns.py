"""Why a static shape has gaps. An op's own shape rule is asked again, with one input unknown at a time."""

from collections.abc import Iterator
from typing import Any

from tflite_edu.common.words import sentences
from tflite_edu.core import inspection
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.primitives.kernels import read_setting
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import SymbolicTensor
from tflite_edu.locale import N_, tr

Gap = int | None  # An axis of unknown size, or None for an unknown rank.
_INSIDE = {
    "If": N_("the branches inside {} do not fix it"),
    "While": N_("the rounds inside {} do not fix it"),
}


def _gaps(shape: Dims) -> list[Gap]:
    return [None] if shape is None else [axis for axis, size in enumerate(shape) if size is None]


def _because(gap: Gap, reason: str) -> str:
    if gap is None:
        return tr("The rank is unknown because {}.", reason)
    return tr("Axis {} is unknown because {}.", gap, reason)


def _one_gap_at_a_time(node: Operation, run: Event) -> Iterator[tuple[int, Gap, list[Any]]]:
    """For each gap in an input: the shape rule's arguments as in this run, but for that one gap."""
    roles = run.op.roles(len(run.inputs))
    actual: list[Any] = [
        read_setting(inspection.contents(x), role, "") if role.ranks else inspection.static_shape(x)
        for x, role in zip(run.inputs, roles)
    ]
    for index, (static, known) in enumerate(zip(constant_folding.static_inputs(node), actual)):
        if static == known:
            continue
        for gap in [None] if roles[index].ranks or known is None else _gaps(static):
            with_gap = static if gap is None else (*known[:gap], None, *known[gap + 1 :])
            yield index, gap, [*actual[:index], with_gap, *actual[index + 1 :]]
    yield -1, None, actual


class Unknowns:
    """Explains tensors in the order in which they run, and so can follow a gap back to where it began."""

    def __init__(self) -> None:
        self._roots: dict[tuple[str, Gap], str] = {}

    def of_fed(self, tensor: SymbolicTensor) -> list[str]:
        return [self._left_open(tensor, gap) for gap in _gaps(inspection.static_shape(tensor))]

    def of_computed(self, tensor: SymbolicTensor, run: Event) -> list[str]:
        return [self._explain(tensor, gap, run) for gap in _gaps(inspection.static_shape(tensor))]

    def _begins(self, tensor: SymbolicTensor, gap: Gap, reason: str) -> str:
        self._roots[tensor.name, gap] = reason
        return _because(gap, reason)

    def _left_open(self, tensor: SymbolicTensor, gap: Gap) -> str:
        if gap is None:
            return self._begins(tensor, gap, tr("{} can be given any shape", tensor.op.name))
        return self._begins(tensor, gap, tr("{} can be given any size on axis {}", tensor.op.name, gap))

    def _explain(self, tensor: SymbolicTensor, gap: Gap, run: Event) -> str:
        node = tensor.op

        def stays_unknown(arguments: list[Any]) -> bool:
            shapes = run.op.shape(*arguments, **run.attrs)
            shape = shapes[tensor.value_index] if isinstance(shapes, list) else shapes
            return shape is None or gap in _gaps(shape)

        if "shape" in run.attrs:
            return self._left_open(tensor, gap)
        if run.op.runs_subgraphs:
            inside = _INSIDE.get(node.type, N_("the ops inside {} do not fix it"))
            return self._begins(tensor, gap, tr(inside, node.name))
        *trials, (_, _, certain) = _one_gap_at_a_time(node, run)
        if stays_unknown(certain):
            reason = tr("{} works it out from values, not only from shapes", node.name)
            return self._begins(tensor, gap, reason)
        if not trials:
            reason = tr("{} was made before its inputs' shapes were set", node.name)
            return self._begins(tensor, gap, reason)
        # If no gap is enough alone, as when two inputs must agree, then the first is named.
        index, cause, _ = next((trial for trial in trials if stays_unknown(trial[2])), trials[0])
        source = node.inputs[index]
        if run.op.roles(len(run.inputs))[index].ranks:
            reason = tr("{} takes it from the value of {}, which only a run computes", node.name, source.name)
            return self._begins(tensor, gap, reason)
        root = self._roots.get((source.name, cause), tr("{} lacks it", source.name))
        self._roots[tensor.name, gap] = root
        if cause is None:
            reason = tr("it depends on the rank of {}", source.name)
        else:
            reason = tr("it depends on axis {} of {}", cause, source.name)
        return sentences(_because(gap, reason), tr("The first cause: {}.", root))
