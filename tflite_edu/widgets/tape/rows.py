"""The tensors of a forward pass that are worth a row, each with a name of its own."""

import itertools
import reprlib
from collections import Counter
from typing import Any

from tflite_edu import Tensor
from tflite_edu.core import inspection
from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.values import dtypes
from tflite_edu.locale import tr
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import shortened, written
from tflite_edu.widgets.tape.forward import ForwardOp, ForwardPass
from tflite_edu.widgets.tape.recording import TensorRow

MOST_ROWS = 100
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class TensorRows:
    """The sources, what was computed from them, and what the target was computed from."""

    def __init__(self, forward: ForwardPass, tape: Recorder, target: Tensor, sources: list[Tensor]) -> None:
        self.rows: list[TensorRow] = []
        self.row_of: dict[int, int] = {}
        self.plain_reads: set[int] = set()  # Reading a variable is an op, but it shares the variable's row.
        self._forward, self._tape, self._target = forward, tape, target
        self._on_tape = set(tape.steps)
        self._times_used: Counter[str] = Counter()
        self._unnamed = (f"t{count}" for count in itertools.count(1))

        for source in sources:
            self._add_given(source, "source")
        wanted = forward.leading_from(sources) | forward.leading_to(target)
        for op in forward.ops:
            outputs = [y for y in op.event.outputs if id(y) in wanted and y.dtype is not dtypes.variant]
            if outputs and op.event.type != "Const":
                self._add_op(op, outputs)
        self._add_given(target)

    def name_of(self, tensor: Tensor) -> str:
        return self.rows[self.row_of[id(tensor)]]["name"]

    def _add_given(self, tensor: Tensor, unnamed: str = "") -> None:
        """A tensor that no op of this run made."""
        if id(tensor) in self.row_of:
            return
        variable = inspection.variable_of(tensor)
        is_watched = id(tensor) in self._tape.watched
        note = tr("constant, watched" if is_watched else "constant")
        if variable is not None:
            note = tr("variable" if variable.trainable else "variable, not trainable")
            unnamed = variable.name.removesuffix(":0")
        self._add(tensor, unnamed, made="", inputs=[], line=0, note=note, off_tape=False)

    def _add_op(self, op: ForwardOp, outputs: list[Tensor]) -> None:
        event = op.event
        if event.type == "ReadVariableOp" and not self._has_name(outputs[0]):
            self._add_given(event.inputs[0])
            self.row_of[id(outputs[0])] = self.row_of[id(event.inputs[0])]
            self.plain_reads.add(id(outputs[0]))
            return
        arguments = [self._argument(x) for x in event.inputs if not _is_record(x)]
        call = f"{event.type}({shortened(', '.join(arguments), 80)})"
        inputs = [self.row_of[id(x)] for x in event.inputs if id(x) in self.row_of]
        is_off = event not in self._on_tape
        results = [id(y) for y in event.outputs if not _is_record(y)]
        for y in outputs:
            made = f"{call}[{results.index(id(y))}]" if len(results) > 1 else call
            note = tr("not on the tape") if is_off else ""
            self._add(y, "", made=made, inputs=inputs, line=op.line, note=note, off_tape=is_off)

    def _has_name(self, tensor: Tensor) -> bool:
        return id(tensor) in self._forward.names or tensor is self._target

    def _argument(self, x: Any) -> str:
        """A short constant with no name is written in place."""
        if not isinstance(x, Tensor):
            return reprlib.repr(x)
        if id(x) not in self.row_of and inspection.variable_of(x) is None and not self._has_name(x):
            text = written(x)
            if len(text) <= 12 and x.dtype not in dtypes.OPAQUE:  # Those are written in words.
                return text
        self._add_given(x)
        return self.name_of(x)

    def _add(self, tensor: Tensor, unnamed: str, **fields: Any) -> None:
        if len(self.rows) == MOST_ROWS:
            raise InvalidValue(
                tr(
                    "This computation has more than {} tensors, which is all that the tape explorer "
                    "draws.\n"
                    "Try it on a part of the computation.",
                    MOST_ROWS,
                )
            )
        name = self._forward.names.get(id(tensor)) or unnamed
        name = name or ("target" if tensor is self._target else next(self._unnamed))
        self._times_used[name] += 1
        if self._times_used[name] > 1:  # As after `y = y * 2`.
            name += str(self._times_used[name]).translate(_SUBSCRIPTS)
        value = self._forward.first_values.get(id(tensor)) or written(tensor)
        if tensor.dtype not in dtypes.DIFFERENTIABLE:
            fields["note"] = tr(", ", context="note").join(filter(None, [tensor.dtype.name, fields["note"]]))
        self.row_of[id(tensor)] = len(self.rows)
        self.rows.append(TensorRow(name=name, value=value, **fields))  # type: ignore[typeddict-item]


def _is_record(x: Any) -> bool:
    """What a branch or a loop saves for its own gradient."""
    return isinstance(x, Tensor) and x.dtype is dtypes.variant
