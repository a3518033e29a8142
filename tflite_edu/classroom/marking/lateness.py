"""How late a file is, and what that costs."""

import enum
import functools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo

from tflite_edu.classroom.intake import dates, platforms
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.worksheet import Receipt

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_GIVE_TIME = "--times gives the real time"


class TimeSource(enum.IntEnum):
    """The surest is last."""

    NONE = enum.auto()
    FILE = enum.auto()
    PLATFORM = enum.auto()
    INSTRUCTOR = enum.auto()


@dataclass(frozen=True)
class Lateness:
    is_late: bool = False
    hours: float | None = None  # None if the time is not known.
    days: int = 0  # Begun.
    cost: float = 0  # As a share of the maximum.
    is_past_cutoff: bool = False
    source: TimeSource = TimeSource.NONE
    doubt: str = ""

    @property
    def rounded_hours(self) -> float | None:
        """Upwards, so that a second past 24 hours does not read as 24."""
        return None if self.hours is None else math.ceil(round(self.hours * 100, 6)) / 100

    @property
    def rank(self) -> tuple[bool, float, bool]:
        return self.is_past_cutoff, self.cost, self.is_late


@dataclass(frozen=True)
class LatePolicy:
    """All its moments are in UTC."""

    zone: tzinfo | None = None  # Of the times that name none. None is this computer's.
    due: datetime | None = None
    percent: float = 0  # For each day begun.
    grace: timedelta = timedelta()
    cutoff: datetime | None = None
    extensions: Mapping[str, datetime | None] = field(default_factory=dict)  # None excuses.
    times: Mapping[str, datetime | None] = field(default_factory=dict)
    students: Sequence[Submission] = ()

    @property
    def has_costs(self) -> bool:
        return bool(self.percent or self.cutoff)

    def excuses(self, student: str) -> bool:
        return student in self.extensions and self.extensions[student] is None

    def lateness(self, student: str, file: SubmittedFile, is_latest: bool = True) -> Lateness:
        """--times speaks of a student's latest file."""
        receipt = Receipt(*file.receipt)
        if (due := self.extensions.get(student) or self.due) is None:
            return Lateness(file.late or receipt.is_late)
        if given := self.times.get(student) if is_latest else None:
            return self._at(given, due, TimeSource.INSTRUCTOR)
        return self._by_receipt(receipt, due) or self._by_file(file, due)

    def _by_receipt(self, receipt: Receipt, due: datetime) -> Lateness | None:
        moodles_due = dates.in_zone(receipt.extension or self.due or due, self.zone)
        by_status = moodles_due + receipt.late_by if receipt.late_by else None
        if not (moment := dates.in_zone(receipt.handed_in, self.zone) if receipt.handed_in else by_status):
            return None
        found = self._at(moment, due, TimeSource.PLATFORM)
        if receipt.stale:
            doubt = (
                "its file has changed, but its time in the worksheet has not; download the worksheet again"
            )
            return replace(found, source=TimeSource.NONE, doubt=doubt)
        # The time leaves out the seconds, and the status may leave out the minutes.
        differs = by_status and not -2 * _MINUTE < moment - by_status < _HOUR
        if differs or (found.is_late and receipt.is_on_time and moment > moodles_due):
            doubt = f"Moodle says {receipt.status!r}, which does not fit --due; check it and --timezone"
            return replace(found, doubt=doubt)
        return found

    def _by_file(self, file: SubmittedFile, due: datetime) -> Lateness:
        origin, is_marked = platforms.origin(file), file.late or Receipt(*file.receipt).is_late
        dated = self._date(file) if not origin or self._has_real_dates[file.kept_from] else None
        found = self._at(dated, due, TimeSource.FILE) if dated else Lateness()
        if origin and origin.platform == "canvas" and not is_marked:
            doubt = f"its date is late, but Canvas did not mark it so, and it is on time; {_GIVE_TIME}"
            return Lateness(hours=0, source=TimeSource.PLATFORM, doubt=doubt if found.is_late else "")
        if is_marked and not (dated and dated > (self.due or due)):
            return self._undated(due, "Canvas" if file.late else "Moodle")
        if found.cost and (origin or self._were_copied[file.kept_from]):
            doubt = f"its penalty goes by the file's date, which may be that of a copy; {_GIVE_TIME}"
            return replace(found, doubt=doubt)
        return found

    def _at(self, moment: datetime, due: datetime, source: TimeSource) -> Lateness:
        hours = max((moment - due) / _HOUR, 0)
        if moment <= due + self.grace:
            return Lateness(hours=hours, source=source)
        days = math.ceil((moment - due) / _DAY)
        is_past_cutoff = bool(self.cutoff and moment > self.cutoff)
        cost = 1 if is_past_cutoff else min(days * self.percent / 100, 1)
        return Lateness(True, hours, days, cost, is_past_cutoff, source)

    def _undated(self, due: datetime, platform: str) -> Lateness:
        """It gets the least penalty that it can deserve."""
        days = int(due == self.due and not self.grace)
        cost = days * self.percent / 100
        charged = "one day is charged" if cost else "nothing is charged"
        doubt = f"{platform} says that it is late, but not by how much, so {charged}; {_GIVE_TIME}"
        return Lateness(True, None, days, cost, doubt=doubt if self.has_costs else "")

    def _date(self, file: SubmittedFile) -> datetime | None:
        return file.instant or (file.modified and dates.in_zone(file.modified, self.zone))

    @functools.cached_property
    def _dates(self) -> dict[str, list[datetime]]:
        """By the folder or zip that the files came in."""
        found = defaultdict(list)
        for each in self.students:
            for file in each.files:
                if date := self._date(file):
                    found[file.kept_from].append(date)
        return found

    @functools.cached_property
    def _has_real_dates(self) -> dict[str, bool]:
        """A download may date every file by the moment at which it was made."""
        real = {name: bool(self.due and min(found) <= self.due) for name, found in self._dates.items()}
        return defaultdict(bool, real)

    @functools.cached_property
    def _were_copied(self) -> dict[str, bool]:
        together = {
            name: len(found) > 1 and max(found) - min(found) < _MINUTE for name, found in self._dates.items()
        }
        return defaultdict(bool, together)

    def describe(self) -> str:
        assert self.due is not None
        text = f"Due {dates.spell(self.due, self.zone)}"
        if self.cutoff:
            text += f", with a cut-off at {dates.spell(self.cutoff, self.zone)}"
        zone = self.zone or "this computer's zone; --timezone names another"
        return f"{text}. A time without an offset is read in {zone}."
