"""What a Moodle grading worksheet says of when a student handed in."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timedelta

from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import dates, matching, roster
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import Table

_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


@dataclass(frozen=True)
class Receipt:
    """What a row says. Only an English status can be read."""

    status: str = ""
    modified: str = ""
    stale: str = ""  # Not empty if this time was another file's before.

    @property
    def is_late(self) -> bool:
        return bool(re.search(r"\blate\b", self.status))

    @property
    def is_on_time(self) -> bool:
        return self.status.startswith("Submitted") and not self.is_late

    @property
    def is_draft(self) -> bool:
        return self.status.startswith("Draft")

    @property
    def late_by(self) -> timedelta | None:
        """By Moodle's own due date. It gives two units, and leaves the rest out."""
        if not (span := re.search(r"((?:\d{1,4} [a-z]+ ){1,2})late\b", self.status)):
            return None
        parts = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", span[1])
        return timedelta(seconds=1 + sum(int(count) * _SECONDS[unit] for count, unit in parts))

    @property
    def handed_in(self) -> datetime | None:
        return _moment(self.modified)

    @property
    def has_a_time(self) -> bool:
        return bool(self.handed_in or self.late_by) and not self.stale

    @property
    def extension(self) -> datetime | None:
        granted = re.search(r"Extension granted until:? (.+?)(?: - |$)", self.status)
        return _moment(granted[1]) if granted else None


def _moment(text: str) -> datetime | None:
    try:
        return dates.parse(text) if ":" in text else None
    except ValueError:
        return None


def _receipts(sheet: Table) -> list[Receipt]:
    status, modified = sheet.column("status"), sheet.column("last modified (submission)")
    if modified is None and sheet.column("identifier") is None:
        modified = (roster.maximum_column(sheet) or len(sheet.header)) + 2
    return [
        Receipt(*(row[at] if at is not None and at < len(row) else "" for at in (status, modified)))
        for row in sheet.rows
    ]


def extensions(students: Sequence[Submission], sheet: Table) -> dict[str, datetime]:
    """By student. Each member of a group has their own."""
    receipts, matched = _receipts(sheet), matching.match(roster.people_in(sheet), students)
    return {each.student: until for row, each in matched.items() if (until := receipts[row].extension)}


def stamped(sent: Sequence[Submission], sheet: Table) -> list[Submission]:
    """Each student's latest files with their row's receipt, since a later sheet will not say it again."""
    people, receipts, stamps = roster.people_in(sheet), _receipts(sheet), {}
    for member in matching.whole_class(people, sent, people):
        if member.person:
            receipt = receipts[member.person.row]
            latest = [file for file in member.files if not file.kept_from]
            for file in latest or [file for file in member.files if not file.receipt]:
                is_stale = _was_anothers(receipt, file, [*member.files, *member.replaced])
                stamps[file] = astuple(replace(receipt, stale="stale" if is_stale else ""))
    return [
        replace(each, files=tuple(replace(f, receipt=stamps.get(f, f.receipt)) for f in each.files))
        for each in sent
    ]


def _was_anothers(receipt: Receipt, file: SubmittedFile, others: Sequence[SubmittedFile]) -> bool:
    """Then the sheet is older than the download."""
    kept = [(each, Receipt(*each.receipt)) for each in others if each.kept_from]
    earlier = [each for each, its in kept if its.modified == receipt.modified and not its.stale]
    with contextlib.suppress(Ungradable):
        return bool(receipt.handed_in and earlier) and all(each.read() != file.read() for each in earlier)
    return False
