"""Whether an answer that behaves as a known mistake does has really made that mistake."""

import re
from collections.abc import Sequence

from tflite_edu.grading.outcomes import Outcome

# Different spellings of one idea leave these behind, or not.
_INCIDENTAL = {
    *("Const", "Identity", "ReadVariableOp", "Shape", "Size", "Rank", "Pack", "Unpack"),
    *("Reshape", "ExpandDims", "Squeeze", "StridedSlice", "Fill", "ZerosLike", "OnesLike"),
}


def is_contradicted(actual: Sequence[Outcome], mistake: Sequence[Outcome]) -> bool:
    """An error or a `None` has many causes, so the details must agree too."""
    for ours, theirs in zip(actual, mistake):
        if ours.broken_path[:1] != theirs.broken_path[:1] and theirs.broken_path:
            return True
        # A handed-out notebook keeps only the first line of a mistake's error.
        if ours.error and theirs.error and theirs.error.explanation:
            if _without_names(ours.error.explanation) != _without_names(theirs.error.explanation):
                return True
            if ours.error.in_the_answer != theirs.error.in_the_answer:
                return True
    return False


def is_confirmed(actual: Sequence[Outcome], mistake: Sequence[Outcome], solution: Sequence[Outcome]) -> bool:
    """The answer has the ops that set the mistake apart from the solution, and lacks those that it lacks."""
    ours, wrong, right = map(_op_types, (actual, mistake, solution))
    added, dropped = wrong - right, right - wrong
    return added <= ours and not (dropped and dropped <= ours)


def is_a_detour(repaired: Sequence[Outcome], actual: Sequence[Outcome], solution: Sequence[Outcome]) -> bool:
    """A repair that brings in an op which the solution does not need may pass only by luck."""
    return not _op_types(repaired) <= _op_types(actual) | _op_types(solution) | {"Cast", "Transpose"}


def _op_types(outcomes: Sequence[Outcome]) -> set[str]:
    return {name for each in outcomes for name in each.used or () if name[:1].isupper()} - _INCIDENTAL


def _without_names(text: str) -> str:
    return re.sub(r"`\w+`|_\d+", "", " ".join(text.split()))
