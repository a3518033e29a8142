"""A student's feedback page, and the name of its file."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.marks import MarkedSubmission
from tflite_edu.classroom.reports.rendering import render

_RESERVED_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def file_names(students: Sequence[str]) -> dict[str, str]:
    """Names that every file system accepts, and that stay apart where case is ignored."""
    stems = {student: re.sub(r"[^\w ().,@-]", "_", student)[:50].strip(". ") or "_" for student in students}
    counts = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if counts[stem.casefold()] > 1 or _RESERVED_BY_WINDOWS.match(stem):
            stems[student] = f"{stem.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:6]}"
    return {student: f"{stem}.html" for student, stem in stems.items()}


def dumps(
    assignment: Assignment, grade: Grade, marked: MarkedSubmission | None, overrides: Mapping[str, Override]
) -> bytes:
    overall = overrides.get(TOTAL)
    return render(
        "feedback.html",
        assignment=assignment,
        grade=grade,
        marked=marked,
        overrides=overrides,
        overall=overall,
    )
