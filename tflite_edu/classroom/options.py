"""What `grade` is asked to do, and the options that carry over from one run to the next."""

import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake.layout import Folders

# Each with the way to read it back from its text.
_REMEMBERED: dict[str, Callable[[str], object]] = {
    "roster": Path,
    "gradebook": Path,
    "column": str,
    "due": datetime.fromisoformat,
    "time-limit": float,
    "memory-limit": int,
    "extra-credit": bool,
}
FORGETTABLE = (*_REMEMBERED, "submissions")


@dataclass(frozen=True)
class GradingOptions:
    folder: Path  # The assignment's.
    submissions: Path
    out: Path
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    due: datetime | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    extra_credit: bool = False
    folders: Folders | None = None
    forget: Collection[str] = ()
    jobs: int | None = None
    sandbox: str = "auto"
    fork: bool = True
    fresh: bool = False

    def remembered(self) -> dict[str, str]:
        values = {name: getattr(self, _attribute(name)) for name in _REMEMBERED}
        return {
            name: str(value.resolve() if isinstance(value, Path) else value)
            for name, value in values.items()
            if value
        }

    def completed(self, earlier: Mapping[str, str], notify: Callable[[str], None]) -> "GradingOptions":
        """With the earlier run's value for each option that is neither given nor forgotten."""
        given = self.remembered()
        settled = {*given, *self.forget}
        if "gradebook" in settled and given.get("gradebook") != earlier.get("gradebook"):
            settled.add("column")  # It was another sheet's.
        taken = {name: text for name, text in earlier.items() if name in _REMEMBERED.keys() - settled}
        for name in taken.keys() & {"roster", "gradebook"}:
            if not Path(taken[name]).is_file():
                raise ClassroomError(
                    f"the last run had --{name} {taken[name]}, which is gone; "
                    f"pass --{name} again, or --forget {name}"
                )
        if taken:
            words = [
                f"--{name}" if name == "extra-credit" else f"--{name} {shlex.quote(text)}"
                for name, text in taken.items()
            ]
            notify(f"As in the last run (--forget NAME drops one): {' '.join(words)}")
        values: dict[str, Any] = {_attribute(name): _REMEMBERED[name](text) for name, text in taken.items()}
        options = replace(self, **values)
        if options.column and not options.gradebook:
            raise ClassroomError("--column needs --gradebook")
        return options


def _attribute(option: str) -> str:
    return option.replace("-", "_")
