"""What a Moodle grading worksheet says of when a student handed in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tflite_edu.classroom.intake import dates, matching, roster
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import Table

_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


@dataclass(frozen=True)
class Receipt:
    """Two cells of a row. Only an English status can be read."""

    status: str = ""
    modified: str = ""

    @property
    def is_late(self) -> bool:
        return bool(re.search(r"\blate\b", self.status))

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
    def extension(self) -> datetime | None:
        granted = re.search(r"Extension granted until:? (.+?)(?: - |$)", self.status)
        return _moment(granted[1]) if granted else None


def _moment(text: str) -> datetime | None:
    try:
        return dates.parse(text) if ":" in text else None
    except ValueError:
        return None


def stamped(sent: Sequence[Submission], sheet: Table) -> list[Submission]:
    """Each student's latest files with their row's receipt, since a later sheet will not say it again."""
    status, modified = sheet.column("status"), sheet.column("last modified (submission)")
    if modified is None and sheet.column("identifier") is None:
        modified = (roster.maximum_column(sheet) or len(sheet.header)) + 2
    people, receipts = roster.people_in(sheet), {}
    for member in matching.whole_class(people, sent, people):
        if member.person:
            row = sheet.rows[member.person.row]
            cells = tuple(row[at] if at is not None and at < len(row) else "" for at in (status, modified))
            latest = [file for file in member.files if not file.kept_from]
            for file in latest or [file for file in member.files if not file.receipt]:
                receipts[file] = cells
    return [
        replace(each, files=tuple(replace(f, receipt=receipts.get(f, f.receipt)) for f in each.files))
        for each in sent
    ]
