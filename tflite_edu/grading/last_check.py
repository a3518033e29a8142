"""The last failed check of each exercise in this kernel."""

import dataclasses
from typing import Any

from tflite_edu.grading import panel
from tflite_edu.grading.panel import Block, Result
from tflite_edu.locale import N_, tr

_REMINDER = N_(
    "This is the same code as at your last check. "
    "If you have changed it, run the cell with your answer first, and then check again."
)
_failures: dict[str, tuple[object, Result]] = {}


def note(name: str, attempt: dict[str, Any], result: Result) -> bool:
    """Whether this check failed as the last one did, on the same code."""
    before, _ = _failures.pop(name, (None, None))
    code = repr((attempt.get("fingerprint"), attempt.get("value"), result.title))
    if not result.passed:
        _failures[name] = code, result
    return not result.passed and code == before


def with_reminder(result: Result) -> Result:
    return dataclasses.replace(result, blocks=(panel.paragraph(tr(_REMINDER), "note"), *result.blocks))


def failure(name: str) -> list[Block]:
    """Its feedback. A notebook shows only a cell's last value, so a hint would otherwise hide it."""
    if name not in _failures:
        return []
    _, result = _failures[name]
    return [panel.labelled(tr("Your last check said"), [panel.paragraph(result.title), *result.blocks])]
