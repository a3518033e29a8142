"""Grade a class: mark its submissions in parallel, and write everything that comes of it."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tflite_edu.common import files
from tflite_edu.grading.classroom import (
    cells,
    gradesheet,
    intake,
    overrides,
    pages,
    pool,
    report,
    roster,
    sandbox,
)
from tflite_edu.grading.classroom.assignment import Assignment
from tflite_edu.grading.classroom.errors import ClassroomError, Ungradable
from tflite_edu.grading.classroom.gradebook import Gradebook
from tflite_edu.grading.classroom.gradesheet import Grade
from tflite_edu.grading.classroom.intake import File, Submission
from tflite_edu.grading.classroom.journal import Journal
from tflite_edu.grading.classroom.marking import Marked, Marker
from tflite_edu.grading.classroom.overrides import Override
from tflite_edu.grading.classroom.program import Code
from tflite_edu.grading.classroom.tables import dumps

STRANGER = "not on the roster"
NOT_ISOLATED = (
    "Students' code is not isolated ({}). It can use the network, and read or change your files, including "
    "the solutions, the seed, other submissions and the grades. Answers that reach for the solutions are "
    "flagged."
)


@dataclass(frozen=True)
class Options:
    folder: Path  # The assignment's.
    submissions: Path
    out: Path
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    due: datetime | None = None
    jobs: int | None = None
    sandbox: str = "auto"
    fork: bool = True
    fresh: bool = False


def run(
    assignment: Assignment, options: Options, say: Callable[[str], None], progress: Callable[[int, int], None]
) -> list[Grade]:
    out = options.out
    if options.submissions.resolve() == out.resolve():
        raise ClassroomError("--out must not be the folder of submissions")
    book = Gradebook(options.gradebook, assignment, options.column) if options.gradebook else None
    people = roster.read(options.roster) if options.roster else book.people if book else []
    private = [options.folder, options.submissions, out, *filter(None, [options.roster, options.gradebook])]
    handouts = [options.folder / "instructor", options.folder / "student"]
    with intake.opened(options.submissions, assignment.name, [*private, *handouts]) as submissions:
        if not submissions:
            raise ClassroomError(f"{options.submissions} holds no submissions")
        absent, strangers = _compare(people, submissions)
        students = [each.student for each in [*submissions, *absent]]
        by_hand = _overrides(out / "overrides.csv", students, assignment)
        with marking(assignment, options.sandbox, options.fork, private) as (marker, workers, notices):
            for notice in notices:
                say(notice)
            journal = Journal(out, assignment, isolated=workers.isolated)
            late = book.late(submissions) if book else set()
            desk = _Desk(assignment, options, marker, journal, by_hand, pages.file_names(students), late)
            grades = _in_parallel(desk.grade, submissions, options.jobs, workers, progress)
        grades += [desk.grade(each) for each in absent]

    grades.sort(key=lambda grade: (grade.student.casefold(), grade.student))
    for grade in grades:
        grade.notes += [STRANGER] * (grade.student in strangers)
    sheets = {"grades.csv": gradesheet.dumps(assignment, grades)}
    if book:
        sheets["gradebook.csv"], remarks = book.filled(grades)
        if remarks:
            notices.append("\n  ".join(["In gradebook.csv:", *remarks]))
            say(notices[-1])
    for name, contents in sheets.items():
        if kept := journal.publish(name, contents):
            say(f"{name} had been edited, and is kept as {kept.name}. Put your own scores in overrides.csv.")
    journal.replace_pages(grade.page for grade in grades if grade.page)
    files.write(out / "report.html", report.dumps(assignment, grades, notices))
    return grades


@contextlib.contextmanager
def marking(
    assignment: Assignment, isolation: str, fork: bool, private: Sequence[Path]
) -> Iterator[tuple[Marker, pool.Pool, list[str]]]:
    """A marker, its processes, and notices of what they cannot guard against here."""
    prefix, obstacle = ([], "--sandbox off") if isolation == "off" else sandbox.find(private)
    if obstacle and isolation == "require":
        raise ClassroomError(f"--sandbox require: {obstacle}")
    notices = [NOT_ISOLATED.format(obstacle)] if obstacle else []
    if not pool.limits_memory():
        notices.append("Memory is not limited. On this system that needs `pip install psutil`.")
    workers = pool.Pool(
        prefix, fork and sys.platform == "linux", assignment.time_limit, assignment.memory_limit
    )
    with contextlib.closing(workers):
        yield Marker(assignment, workers), workers, notices


def choose(assignment: Assignment, candidates: Sequence[File]) -> tuple[File, Code]:
    """The first file with work in it, or else the first that is this assignment. Raises Ungradable."""
    untouched, problems = None, []
    for file in candidates:
        try:
            code = Code(cells.read(file.path.name, file.read()), assignment.exercises)
            if not code.has_answers:
                raise Ungradable("the file defines none of this assignment's answers; is it the right one?")
        except Ungradable as problem:
            problems.append(problem)
            continue
        if code.is_edited:
            return file, code
        untouched = untouched or (file, code)
    if untouched is None:
        raise problems[0] if problems else Ungradable("no file was handed in")
    return untouched


@dataclass(frozen=True)
class _Desk:
    """Takes one submission from its files to its grade and its feedback page."""

    assignment: Assignment
    options: Options
    marker: Marker
    journal: Journal
    by_hand: Mapping[str, Mapping[str, Override]]
    page_names: Mapping[str, str]
    late: set[str]

    def grade(self, submission: Submission) -> Grade:
        grade = Grade(submission, reason="" if submission.files else "nothing was handed in")
        marked = self._mark(grade) if submission.files else None
        if marked:
            grade.take(marked, self.assignment.points)
        by_hand = self.by_hand.get(grade.student, {})
        grade.settle(by_hand)
        if submission.files or by_hand:
            grade.page = self.page_names[grade.student]
            page = pages.feedback(self.assignment, grade, marked, by_hand)
            files.write(self.options.out / "feedback" / grade.page, page)
        return grade

    def _mark(self, grade: Grade) -> Marked | None:
        candidates, marked = grade.submission.files, None
        file = candidates[0]
        try:
            file, code = choose(self.assignment, candidates)
        except Ungradable as problem:
            grade.status, grade.reason = "error", str(problem)
        else:
            marked = None if self.options.fresh else self.journal.recall(code.identity)
            grade.resumed = marked is not None and self.journal.was_marked_earlier(code.identity)
            if marked is None:
                self.journal.remember(code.identity, marked := self.marker.mark(code))
        due = self.options.due
        grade.file = str(file.path)
        grade.late = (
            file.late or grade.student in self.late or bool(due and file.modified and file.modified > due)
        )
        if file is not candidates[0]:
            grade.flags.append(
                f"graded an earlier file, since {candidates[0].path.name} has no readable work"
            )
        if others := [each.path.name for each in candidates if each is not file]:
            grade.notes.append(f"also sent: {', '.join(others[:5])}{', ...' * (len(others) > 5)}")
        return marked


def _compare(
    people: Sequence[roster.Person], sent: Sequence[Submission]
) -> tuple[list[Submission], set[str]]:
    """Those on the roster who sent nothing, and those who sent something but are not on it."""
    matched = roster.match(people, sent)
    taken, absent = {each.student for each in sent}, []
    for person in people:
        if person.row not in matched:
            student = person.name
            while student in taken:
                student += f" ({person.id or 'roster'})"
            taken.add(student)
            absent.append(Submission(student, person.name, person.platform, person.id))
    strangers = {each.student for each in sent} - {each.student for each in matched.values()}
    return absent, strangers if people else set()


def _overrides(path: Path, students: Sequence[str], assignment: Assignment) -> dict[str, dict[str, Override]]:
    if not path.exists():
        files.write(path, dumps([overrides.COLUMNS]))
    return overrides.read(path, students, assignment.points)


def _in_parallel(
    grade: Callable[[Submission], Grade],
    submissions: Sequence[Submission],
    jobs: int | None,
    workers: pool.Pool,
    progress: Callable[[int, int], None],
) -> list[Grade]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    grades: list[Grade] = []
    progress(0, len(submissions))
    with ThreadPoolExecutor(jobs or min(cores, 8)) as threads:
        try:
            for future in as_completed([threads.submit(grade, each) for each in submissions]):
                grades.append(future.result())
                progress(len(grades), len(submissions))
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.cancel()
            raise
    return grades
