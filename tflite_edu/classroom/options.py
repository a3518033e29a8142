"""What `grade` is asked to do, and the options that carry over from one run to the next."""

import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import dates
from tflite_edu.classroom.intake.layout import Folders
from tflite_edu.classroom.marking.lateness import LatePolicy
from tflite_edu.classroom.marking.resubmissions import Preference

# Each with the way to read it back from its text.
_REMEMBERED: dict[str, Callable[[str], object]] = {
    "roster": Path,
    "gradebook": Path,
    "column": str,
    "due": datetime.fromisoformat,
    "timezone": str,
    "late-penalty": float,
    "grace": float,
    "cutoff": datetime.fromisoformat,
    "extensions": Path,
    "times": Path,
    "resubmitted": str,
    "drop": lambda text: text.split(","),
    "credit": lambda text: text.split(","),
    "time-limit": float,
    "memory-limit": int,
    "extra-credit": bool,
}
_NEED_DUE = ("late-penalty", "grace", "cutoff", "times")
FORGETTABLE = (*_REMEMBERED, "submissions")


@dataclass(frozen=True)
class GradingOptions:
    folder: Path  # The assignment's.
    submissions: Path | None  # None grades the copies that earlier runs kept.
    out: Path
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    due: datetime | None = None
    timezone: str | None = None
    late_penalty: float | None = None
    grace: float | None = None  # Minutes.
    cutoff: datetime | None = None
    extensions: Path | None = None
    times: Path | None = None
    resubmitted: Preference | None = None
    drop: Sequence[str] = ()
    credit: Sequence[str] = ()
    time_limit: float | None = None
    memory_limit: int | None = None
    extra_credit: bool = False
    folders: Folders | None = None
    forget: Collection[str] = ()
    jobs: int | None = None
    sandbox: str = "auto"
    fork: bool = True
    fresh: bool = False

    @property
    def sheets(self) -> list[Path]:
        return list(filter(None, [self.roster, self.gradebook, self.extensions, self.times]))

    def remembered(self) -> dict[str, str]:
        return {name: text for name in _REMEMBERED if (text := _as_text(getattr(self, _attribute(name))))}

    def completed(self, earlier: Mapping[str, str], notify: Callable[[str], None]) -> "GradingOptions":
        """With the earlier run's value for each option that is neither given nor forgotten.

        --drop and --credit add to the earlier ones.
        """
        given = self.remembered()
        settled = {*given.keys() - {"drop", "credit"}, *self.forget}
        if "gradebook" in settled and given.get("gradebook") != earlier.get("gradebook"):
            settled.add("column")  # It was another sheet's.
        if "due" in self.forget and not self.due:
            settled.update(_NEED_DUE)
        taken = {name: text for name, text in earlier.items() if name in _REMEMBERED.keys() - settled}
        for name, text in taken.items():
            if _REMEMBERED[name] is Path and not Path(text).is_file():
                raise ClassroomError(
                    f"the last run had --{name} {text}, which is gone; "
                    f"pass --{name} again, or --forget {name}"
                )
        if taken:
            words = [
                f"--{name}" if name == "extra-credit" else f"--{name} {shlex.quote(text)}"
                for name, text in taken.items()
            ]
            notify(f"As in the last run (--forget NAME drops one): {' '.join(words)}")
        values: dict[str, Any] = {_attribute(name): _REMEMBERED[name](text) for name, text in taken.items()}
        for name, now in [("drop", self.drop), ("credit", self.credit)]:
            values[name] = [
                *(each for each in values.get(name, ()) if each not in {*self.drop, *self.credit}),
                *now,
            ]
        options = replace(self, **values)
        if options.column and not options.gradebook:
            raise ClassroomError("--column needs --gradebook")
        for name in _NEED_DUE:
            if getattr(options, _attribute(name)) and not options.due:
                raise ClassroomError(f"--{name} needs --due")
        return options

    def late_policy(self) -> LatePolicy:
        """Before it knows of any student."""
        try:
            zone = ZoneInfo(self.timezone) if self.timezone else None
        except (LookupError, ValueError, OSError):
            raise ClassroomError(
                f"--timezone: no zone is named {self.timezone!r}; "
                "write it as Europe/Berlin, Asia/Shanghai or UTC"
            ) from None
        try:
            due, cutoff = (each and dates.exactly(each, zone) for each in (self.due, self.cutoff))
        except ValueError as error:
            raise ClassroomError(str(error)) from None
        if due and cutoff and cutoff < due:
            raise ClassroomError("--cutoff is before --due")
        return LatePolicy(zone, due, self.late_penalty or 0, timedelta(minutes=self.grace or 0), cutoff)


def _attribute(option: str) -> str:
    return option.replace("-", "_")


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(value)
    if isinstance(value, float):
        return f"{value:.10g}"
    return (
        "" if value is None or value is False else str(value.resolve() if isinstance(value, Path) else value)
    )
