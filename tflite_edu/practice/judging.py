"""One thing that a learner is asked, its true answer, and the judgement of theirs.

The truth is kept as the text that a learner would type, so both are read in the same way.
"""

import cmath
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tflite_edu.locale import N_, tr
from tflite_edu.practice.reading import ERROR, UNKNOWN_RANK, Numeral, UnreadableAnswer, plain, read
from tflite_edu.widgets.parts import message_of

KINDS = ("choice", "shape", "dtype", "value")
_SUBJECTS = {
    "shape": N_("The shape of `{}`"),
    "dtype": N_("The dtype of `{}`"),
    "value": N_("The value of `{}`"),
}
_FLOAT32_NOISE = 1e-6


@dataclass(frozen=True)
class Judgement:
    right: bool
    remark: str = ""  # How a wrong answer differs, where that is more than the two answers show.


@dataclass(frozen=True)
class Ask:
    kind: str
    label: str  # With `backticks` around code.
    truth: str  # In English, as are the options. forms.py translates them when it shows them.
    error: str = ""  # The class and the message, if the code raised one.
    options: list[str] = field(default_factory=list)
    why: str = ""  # Shown after a miss.

    def judge(self, typed: str) -> Judgement:
        """Raises UnreadableAnswer, which is not a miss."""
        if self.kind == "choice":
            if typed not in self.options:
                raise UnreadableAnswer(tr("Choose one. A guess is fine."))
            return Judgement(typed == self.truth)
        truth = read(self.kind, self.truth)
        has_words = truth != ERROR and any(isinstance(each, str) for each in _flat(truth))
        answer = read(self.kind, typed, words=has_words)
        if ERROR in (truth, answer):
            return Judgement(truth == answer, tr("The code raises no error.") if truth != ERROR else "")
        if self.kind == "shape":
            return Judgement(truth == answer, _shape_remark(answer, truth))
        if self.kind == "dtype":
            return Judgement(truth == answer)
        if isinstance(truth, Numeral) and isinstance(answer, list) and plain(typed).lstrip("+-")[0].isalnum():
            raise UnreadableAnswer(
                tr("Write one number as 1200.5, with no comma. Put several in [brackets].")
            )
        return Judgement(True) if _same(answer, truth) else Judgement(False, _value_remark(answer, truth))


def truth_of(kind: str, result: Any) -> str:
    """The shape, dtype or value of a result. A shape or a dtype may also be the result itself."""
    if kind == "dtype":
        dtype = getattr(result, "dtype", result)
        return str(getattr(dtype, "base_dtype", dtype).name)
    if kind == "shape":
        shape = getattr(result, "shape", result)
        if getattr(shape, "rank", 0) is None:
            return UNKNOWN_RANK
        return str(tuple(shape.as_list() if hasattr(shape, "as_list") else shape))
    return _written(result)


def subject(kind: str, expression: str) -> str:
    """Such as "The shape of `x`"."""
    return tr(_SUBJECTS[kind], expression)


def error_text(error: Exception) -> str:
    return f"{type(error).__name__}: {message_of(error)}"


def _written(value: Any) -> str:
    if hasattr(value, "numpy"):
        value = value.numpy()
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str):
        return repr(str(value))
    if value is not None and not isinstance(value, int | float | complex | np.generic):
        raise TypeError(f"nobody can type the value of a {type(value).__name__}")
    return "0.0" if str(value) == "-0.0" else str(value)


def _flat(value: Any) -> list[Any]:
    return [leaf for each in value for leaf in _flat(each)] if isinstance(value, list) else [value]


def _same(answer: Any, truth: Any) -> bool:
    if isinstance(answer, list) and isinstance(truth, list):
        return len(answer) == len(truth) and all(map(_same, answer, truth))
    if not (isinstance(answer, Numeral) and isinstance(truth, Numeral)):
        return type(answer) is type(truth) and answer == truth
    if not (cmath.isfinite(answer.value) and cmath.isfinite(truth.value)):
        return str(answer.value) == str(truth.value)
    if isinstance(truth.value, int):
        return answer.value == truth.value
    # Beyond 2 ** 24, the gap between two whole numbers may be the lesson.
    both_whole = all(each.value == int(each.value.real) for each in (answer, truth))
    noise = 0 if both_whole else _FLOAT32_NOISE * abs(truth.value)
    return abs(answer.value - truth.value) <= answer.rounding + noise


def _shape_remark(answer: Any, truth: Any) -> str:
    if answer == truth or UNKNOWN_RANK in (answer, truth):
        return ""
    if len(answer) != len(truth):
        if [size for size in answer if size != 1] == [size for size in truth if size != 1]:
            return tr("The two differ only in axes of size 1. Such an axis still counts.")
        return tr("The result has rank {}, and your shape has rank {}.", len(truth), len(answer))
    if sorted(answer, key=str) == sorted(truth, key=str):
        return tr("You have the right sizes in another order.")
    axes = [str(axis) for axis, sizes in enumerate(zip(answer, truth)) if sizes[0] != sizes[1]]
    return tr("Only axis {} differs.", axes[0]) if len(axes) == 1 < len(truth) else ""


def _value_remark(answer: Any, truth: Any) -> str:
    ours, theirs = _flat(answer), _flat(truth)
    if _same(ours, theirs):
        return tr("You have the right elements, but not the right shape. Each axis has its own brackets.")
    if len(ours) != len(theirs):
        return tr("The number of elements is {}, and you gave {}.", len(theirs), len(ours))
    differing = sum(not _same(*pair) for pair in zip(ours, theirs))
    return tr("Only one element differs.") if differing == 1 < len(theirs) else ""
