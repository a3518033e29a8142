"""Why a gradient is None. Each reason is read from the run. Names are between backticks."""

from collections.abc import Iterator
from dataclasses import dataclass

from tflite_edu import Tensor
from tflite_edu.common.words import sentences
from tflite_edu.core import inspection
from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.primitives.events import Event, Listener
from tflite_edu.core.primitives.op import NO_GRADIENT
from tflite_edu.core.values.dtypes import DIFFERENTIABLE
from tflite_edu.locale import N_, tr
from tflite_edu.widgets.tape.backward import RuleCall
from tflite_edu.widgets.tape.forward import ForwardOp, ForwardPass
from tflite_edu.widgets.tape.rows import TensorRows

ONLY_FLOATS = N_("Only floats and complex numbers have gradients.")


@dataclass(frozen=True)
class BrokenPaths:
    forward: ForwardPass
    listener: Listener  # The tape's.
    tape: Recorder  # What it held before it answered.
    calls: dict[Event, RuleCall]
    rows: TensorRows
    target: Tensor

    def of(self, source: Tensor) -> Iterator[tuple[str, Tensor]]:
        """Each reason, with the tensor at which the path breaks."""
        name, variable = self.rows.name_of(source), inspection.variable_of(source)
        if source.dtype not in DIFFERENTIABLE:
            yield sentences(tr("`{}` has dtype {}.", name, source.dtype.name), tr(ONLY_FLOATS)), source
            return
        is_watched = id(source) in self.tape.watched or (variable is not None and variable.trainable)
        if not is_watched:
            if variable is None:
                cause = tr("The tape does not watch `{}`, which is a tensor, not a variable.", name)
            else:
                cause = tr("The tape does not watch `{}`, which is not trainable.", name)
            yield sentences(cause, tr("Call `tape.watch({})` first.", name)), source
        if id(source) in self.forward.leading_to(self.target):
            yield from self._breaks(source, is_watched)
        else:
            yield self._no_path(source)

    def _breaks(self, source: Tensor, is_watched: bool) -> Iterator[tuple[str, Tensor]]:
        """Follow each path from the source towards the target, as far as its first break."""
        on_the_way, unbroken = self.forward.leading_to(self.target), {id(source)}
        for op in self.forward.ops:
            outputs = [y for y in op.event.outputs if id(y) in on_the_way and id(y) in self.rows.row_of]
            if not outputs or unbroken.isdisjoint(map(id, op.event.inputs)):
                continue
            is_read = id(outputs[0]) in self.rows.plain_reads
            if reason := "" if is_read else self._break_at(op, outputs, unbroken, is_watched):
                yield reason, outputs[0]
            else:
                unbroken.update(id(y) for y in outputs if y.dtype in DIFFERENTIABLE)

    def _break_at(self, op: ForwardOp, outputs: list[Tensor], unbroken: set[int], is_watched: bool) -> str:
        event, name = op.event, self.rows.name_of(outputs[0])
        if event.type == "StopGradient":
            return tr(
                "The path goes through `tf.stop_gradient`, so the walk treats `{}` as a constant.", name
            )
        if not any(y.dtype in DIFFERENTIABLE for y in outputs):
            cause = tr("The path goes through `{}`, whose dtype is {}.", name, outputs[0].dtype.name)
            return sentences(cause, tr(ONLY_FLOATS))
        arriving = [index for index, x in enumerate(event.inputs) if id(x) in unbroken]
        if (call := self.calls.get(event)) and all(call.wanted[index] for index in arriving):
            hands_on = any(call.gradients[index] is not None for index in arriving)
        else:
            hands_on = event.op.gradient != NO_GRADIENT or event.op.backward is not None
        if not hands_on:
            return tr(
                "The path goes through `{}`. Its op, {}, passes no gradient along this path.",
                name,
                event.type,
            )
        if is_watched and self.listener not in op.listeners:
            return tr(
                "`{}` was computed while the tape was not recording. Compute it inside the `with` block.",
                name,
            )
        if is_watched and event not in self.tape.steps:
            return tr("`{}` was computed before `tape.watch`, so it is not on the tape. Watch first.", name)
        return ""

    def _no_path(self, source: Tensor) -> tuple[str, Tensor]:
        name, target = self.rows.name_of(source), self.rows.name_of(self.target)
        reason = tr("No ops of this run lead from `{}` to `{}`.", name, target)
        derived = self.forward.leading_from([source])
        for tensor, line in self.forward.left:
            if id(tensor) in derived and tensor is not self.target:
                value = self.rows.name_of(tensor)
                left = tr("The value of `{}` left TensorFlow.", value)
                if line:
                    left = tr("The value of `{}` left TensorFlow on line {}.", value, line)
                lost = tr("The tape cannot follow what NumPy or Python computes from it.")
                return sentences(reason, left, lost), tensor
        guesses = tr(
            "Perhaps `{}` was not used, was used before the tape began, or was copied into a constant or a "
            "variable.",
            name,
        )
        return sentences(reason, guesses), source
