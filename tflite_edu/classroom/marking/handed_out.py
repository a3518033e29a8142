"""What a student's notebook says of the assignment as they had it. It may have been mended since.

A student can forge this, so it never decides a mark.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any

from tflite_edu.classroom.assignment.wording import Wordings
from tflite_edu.classroom.intake.cells import SourceCell
from tflite_edu.common.files import NewerFormatError
from tflite_edu.grading import selfcheck
from tflite_edu.grading.format import Exercise, FunctionExercise, Predict
from tflite_edu.grading.functions import FunctionKey
from tflite_edu.grading.judge import Judge

_PACKED = re.compile(r'self_checks\("""([\w+/=\s]+)"""')


class HandedOut:
    def __init__(self, cells: Sequence[SourceCell], wordings: Wordings) -> None:
        self._wordings = wordings
        packed = next(filter(None, (_PACKED.search(cell.text) for cell in cells)), None)
        self._entries = _unpacked(packed[1]) if packed else {}

    def lacks(self, exercise: Exercise) -> bool:
        return bool(self._entries) and exercise.name not in self._entries

    def prompt(self, exercise: Exercise) -> str:
        """Of a written question."""
        return str(self._entries.get(exercise.name, {}).get("prompt", ""))

    def has_check(self, exercise: Exercise, public: Judge) -> bool | None:
        """Whether their check is today's. None if the file does not tell."""
        if (entry := self._entries.get(exercise.name)) is None:
            return None
        try:
            if isinstance(exercise, Predict):
                pools = [each.pool for each in self._wordings.get(exercise.id, {}).values()] or [{}]
                return entry["questions"] == exercise.labels and entry.get("pool", {}) in pools
            assert isinstance(exercise, FunctionExercise) and isinstance(public.key, FunctionKey)
            terms = entry["terms"]
            theirs = [terms["release"], terms["forbid"], terms["require"], terms["rules"]["tolerance"]]
            return (
                repr(entry["task"]["cases"]) == repr(selfcheck.as_stored(public.task["cases"]))
                and theirs
                == [exercise.release, list(exercise.forbid), list(exercise.require), exercise.tolerance]
                and all(public.key.fits(*each) for each in enumerate(selfcheck.solution_outcomes(entry)))
            )
        except (LookupError, TypeError, ValueError, AttributeError):
            return None


@functools.lru_cache(maxsize=4)  # A class shares one or two.
def _unpacked(text: str) -> dict[str, dict[str, Any]]:
    try:
        return {name: dict(entry) for name, entry in selfcheck.unpack(text)["exercises"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, NewerFormatError):
        return {}
