"""One assignment's grades, as a term needs them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.history import record as records, results as stored_results
from tflite_edu.classroom.history.results import ClassResults
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.marking.grade import EXCUSED_IN_SHEET
from tflite_edu.classroom.reports.outputs import Outputs

_COLUMNS = ("student", "status", "score", "max_score", "late", "flags", "notes", "id")
# Why a row has no score. Of these, only missing work counts as 0.
_STATUSES = {"missing": "missing", "excused": "excused", "pending": "not marked", "error": "not gradable"}


@dataclass(frozen=True, eq=False)
class SheetRow:
    student: str
    person: Person
    percent: float | None
    absence: str  # Why there is no percentage.
    is_late: bool
    is_flagged: bool
    scores: dict[str, float]


@dataclass(frozen=True)
class GradedAssignment:
    name: str
    folder: Path
    rows: list[SheetRow]
    results: ClassResults


def read(out: Path, notify: Callable[[str], None]) -> GradedAssignment:
    if not (path := out / "grades.csv").is_file():
        raise ClassroomError(f"{out} has no grades.csv; name the --out folders of `tflite-edu grade`")
    results, record = stored_results.load(out), records.read(out)
    if not results.is_up_to_date(out):
        raise ClassroomError(
            f"{out} has marks, overrides or dates that are not in its grades yet; "
            f'run tflite-edu regrade "{out}"'
        )
    table = tables.read(
        path, lambda row, _: set(map(tables.key, _COLUMNS[:4])) <= set(map(tables.key, row)), notify
    )
    if not table.header:
        raise ClassroomError(f"{path}, line 1: it needs the headings student, status, score and max_score")
    if Outputs(out).is_edited(path.name):
        notify(f"{path} has been edited, and is read as it is. The next `grade` will not keep the edits.")
    exercises = [name for name in table.header if name in results.exercises]
    rows: dict[str, SheetRow] = {}
    for where, cells in table.records(*_COLUMNS, *exercises):
        row = _row(dict(zip([*_COLUMNS, *exercises], cells)), results, where)
        if rows.setdefault(row.student, row) is not row:
            raise ClassroomError(f"{where} is a second row for {row.student}")
    name = record.assignment["name"] if record else out.resolve().name
    return GradedAssignment(name, out, list(rows.values()), results)


def _row(cells: dict[str, str], results: ClassResults, where: str) -> SheetRow:
    student, status = cells["student"], cells["status"]
    score, most = tables.number(cells["score"]), tables.number(cells["max_score"])
    if not student:
        raise ClassroomError(f"{where} names no student")
    if status not in ("graded", *_STATUSES):
        raise ClassroomError(f"{where}: the status {status!r} is none of graded, {', '.join(_STATUSES)}")
    if not most or most < 0:
        raise ClassroomError(f"{where}: the max_score {cells['max_score']!r} is not a number above 0")
    if (cells["score"] or status not in _STATUSES) and (score is None or score < 0):
        raise ClassroomError(f"{where}: the score {cells['score']!r} is not a number of points, 0 or more")
    absence = _STATUSES[status] if score is None else ""
    if EXCUSED_IN_SHEET in cells["notes"]:
        absence = "excused"
    elif student in results.withheld:
        absence = "overridden above its points"
    facts = results.people.get(student, {"name": student, "platform": "", "id": cells["id"], "aliases": ()})
    person = Person(facts["name"], facts["platform"], facts["id"], tuple(facts["aliases"]), 0)
    scores = {
        name: value for name in results.exercises if (value := tables.number(cells.get(name, ""))) is not None
    }
    percent = None if absence or score is None else 100 * score / most
    return SheetRow(student, person, percent, absence, bool(cells["late"]), bool(cells["flags"]), scores)
