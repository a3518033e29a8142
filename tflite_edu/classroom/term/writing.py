"""Write a term's folder: term.csv, the report, and the platform's sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import roster, tables
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.grade import Grade, Status
from tflite_edu.classroom.publishing import Notices
from tflite_edu.classroom.reports.gradebook import Gradebook
from tflite_edu.classroom.reports.outputs import Outputs
from tflite_edu.classroom.term import linking, report, sheets as graded_sheets, totals
from tflite_edu.classroom.term.sheets import GradedAssignment
from tflite_edu.classroom.term.totals import TermGrade
from tflite_edu.common import files
from tflite_edu.common.words import listed

_COLUMN_TITLES = ["Term", "Term total"]


@dataclass(frozen=True)
class TermOptions:
    graded: Sequence[Path]
    out: Path
    weights: Sequence[tuple[str, float]] = ()
    drop_lowest: int = 0
    pass_mark: float = 60
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None


def write(options: TermOptions, say: Callable[[str], None]) -> list[TermGrade]:
    out, notify = options.out, Notices(say)
    if (out / "grades.csv").exists():
        raise ClassroomError(f"{out} holds one assignment's grades; choose another --out")
    if options.column and not options.gradebook:
        raise ClassroomError("--column needs --gradebook")
    sheets = _named([graded_sheets.read(folder, notify) for folder in options.graded])
    weights = totals.weights(sheets, options.weights)
    if options.drop_lowest >= (counting := sum(map(bool, weights.values()))):
        raise ClassroomError(f"--drop-lowest {options.drop_lowest} would leave none of {counting}")
    book = options.gradebook and Gradebook(options.gradebook, _COLUMN_TITLES, 100, options.column, notify)
    people = roster.read(options.roster, notify) if options.roster else book.people if book else []
    grades = [totals.of(each, weights, options.drop_lowest) for each in linking.link(sheets, people)]
    grades.sort(key=lambda grade: grade.student.name.casefold())
    _say_doubts(grades, sheets, notify)

    outputs = Outputs(out)
    written = {"term.csv": _sheet(grades, list(weights))}
    if book:
        written["gradebook.csv"], remarks = book.filled(list(map(_as_grade, grades)))
        if remarks:
            notify("In gradebook.csv:", remarks)
    elif stale := outputs.retire("gradebook.csv"):
        say(f"The earlier gradebook.csv is now {stale.name}.")
    for name, contents in written.items():
        if edited := outputs.publish(name, contents):
            say(f"{name} had been edited, and is kept as {edited.name}.")
    files.write(
        out / "report.html",
        report.dumps(grades, sheets, weights, options.drop_lowest, options.pass_mark, notify.said),
    )
    return grades


def _named(sheets: Sequence[GradedAssignment]) -> list[GradedAssignment]:
    """By their assignments' names, or by their folders' if two of those are equal."""
    for names in ([each.name for each in sheets], [each.folder.resolve().name for each in sheets]):
        if len({*names, "student", "total", "notes"}) == len(sheets) + 3:
            return [replace(sheet, name=name) for sheet, name in zip(sheets, names)]
    raise ClassroomError("two of these folders would give one column; name each once, or rename one")


def _say_doubts(grades: Sequence[TermGrade], sheets: Sequence[GradedAssignment], notify: Notices) -> None:
    if doubles := [f"{g.student.name}: {listed(g.student.may_be)}" for g in grades if g.student.may_be]:
        notify(
            "These may be one person under two names, so they have no total. Grade with --roster:", doubles
        )
    for sheet in sheets:
        if absent := [grade.student.name for grade in grades if sheet.name not in grade.student.rows]:
            notify(f"Not listed in {sheet.name}, which counts as 0: {listed(absent)}.")
        if flagged := [row.student for row in sheet.rows if row.is_flagged]:
            notify(f"Flagged in {sheet.folder / 'grades.csv'}: {listed(flagged)}.")


def _sheet(grades: Sequence[TermGrade], names: Sequence[str]) -> bytes:
    rows = [[grade.student.name, *grade.cells(names), "; ".join(grade.notes)] for grade in grades]
    return tables.dumps([["student", *names, "total", "notes"], *rows])


def _as_grade(grade: TermGrade) -> Grade:
    """As the platform's sheet is filled in from. Only Canvas's ids hold from one assignment to the next."""
    known_as = grade.student.known_as
    aliases = tuple(alias for person in known_as for alias in linking.lasting_aliases(person))
    canvas = next((person.id for person in known_as if person.platform == "canvas"), "")
    person = replace(known_as[0], aliases=aliases)
    submission = Submission(
        grade.student.name, person.name, "canvas" if canvas else "", canvas, person=person
    )
    status: Status = "pending" if grade.is_pending else "excused" if grade.total is None else "graded"
    return Grade(submission, status, score=grade.total)
