"""Grade a class: mark its submissions in parallel, and write everything that comes of it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError, Ungradable
from tflite_edu.classroom.intake import overrides, roster
from tflite_edu.classroom.intake.overrides import Override
from tflite_edu.classroom.intake.submissions import Submission, opened
from tflite_edu.classroom.marking import start
from tflite_edu.classroom.marking.file_choice import choose_file
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.journal import Journal
from tflite_edu.classroom.marking.marker import MarkedSubmission, Marker
from tflite_edu.classroom.reports import class_report, feedback_page, gradesheet
from tflite_edu.classroom.reports.gradebook import Gradebook
from tflite_edu.classroom.running import pool
from tflite_edu.common import files

STRANGER = "not on the roster"

# Given the grades as they are finished, and their number. It passes them on, and may show progress.
Track = Callable[[Iterator[Grade], int], Iterable[Grade]]


@dataclass(frozen=True)
class GradingOptions:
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
    assignment: Assignment, options: GradingOptions, say: Callable[[str], None], track: Track
) -> list[Grade]:
    out = options.out
    notices: list[str] = []

    def notify(notice: str) -> None:
        """Say it now, and again in the report."""
        notices.append(notice)
        say(notice)

    if options.submissions.resolve() == out.resolve():
        raise ClassroomError("--out must not be the folder of submissions")
    book = Gradebook(options.gradebook, assignment, options.column, notify) if options.gradebook else None
    people = roster.read(options.roster, notify) if options.roster else book.people if book else []
    private = [options.folder, options.submissions, out, *filter(None, [options.roster, options.gradebook])]
    handouts = [options.folder / "instructor", options.folder / "student"]
    with opened(options.submissions, assignment.name, [*private, *handouts]) as submissions:
        if not submissions:
            raise ClassroomError(f"{options.submissions} holds no submissions")
        absent, strangers = _compare(people, submissions)
        students = [each.student for each in [*submissions, *absent]]
        overrides.create(out / "overrides.csv")
        by_hand = overrides.read(out / "overrides.csv", students, assignment.points, notify)
        with start.marking(assignment, options.sandbox, options.fork, private, notify) as marker:
            journal = Journal(out, assignment, isolated=marker.pool.isolated)
            late = book.late(submissions) if book else set()
            grader = _SubmissionGrader(
                assignment, options, marker, journal, by_hand, feedback_page.file_names(students), late
            )
            grades = _in_parallel(grader.grade, submissions, options.jobs, marker.pool, track)
        grades += [grader.grade(each) for each in absent]

    grades.sort(key=lambda grade: (grade.student.casefold(), grade.student))
    for grade in grades:
        if grade.student in strangers:
            grade.notes.append(STRANGER)
    sheets = {"grades.csv": gradesheet.dumps(assignment, grades)}
    if book:
        sheets["gradebook.csv"], remarks = book.filled(grades)
        if remarks:
            notify("\n  ".join(["In gradebook.csv:", *remarks]))
    for name, contents in sheets.items():
        if kept := journal.publish(name, contents):
            say(f"{name} had been edited, and is kept as {kept.name}. Put your own scores in overrides.csv.")
    journal.replace_pages(grade.page for grade in grades if grade.page)
    files.write(out / "report.html", class_report.dumps(assignment, grades, notices))
    return grades


@dataclass(frozen=True)
class _SubmissionGrader:
    """Takes one submission from its files to its grade and its feedback page."""

    assignment: Assignment
    options: GradingOptions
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
            page = feedback_page.dumps(self.assignment, grade, marked, by_hand)
            files.write(self.options.out / "feedback" / grade.page, page)
        return grade

    def _mark(self, grade: Grade) -> MarkedSubmission | None:
        candidates, marked = grade.submission.files, None
        file = candidates[0]
        try:
            file, code = choose_file(self.assignment, candidates)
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
            more = ", ..." if len(others) > 5 else ""
            grade.notes.append(f"also sent: {', '.join(others[:5])}{more}")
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


def _in_parallel(
    grade: Callable[[Submission], Grade],
    submissions: Sequence[Submission],
    jobs: int | None,
    workers: pool.Pool,
    track: Track,
) -> list[Grade]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with ThreadPoolExecutor(jobs or min(cores, 8)) as threads:
        try:
            futures = [threads.submit(grade, each) for each in submissions]
            return list(track((future.result() for future in as_completed(futures)), len(futures)))
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.cancel()
            raise
