"""Grade a class: gather its submissions, mark them, and write everything that comes of it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.history import kept, record as records, stale_overrides
from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.intake import matching, overrides, roster, sources, submissions
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking import parallel, start
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded, Grader
from tflite_edu.classroom.marking.journal import Journal
from tflite_edu.classroom.options import GradingOptions
from tflite_edu.classroom.reports import class_report, feedback_page, gradesheet
from tflite_edu.classroom.reports.gradebook import Gradebook
from tflite_edu.common import files

STRANGER = "not on the roster"

# Given the results as they are finished, and their number. It passes them on, and may show progress.
Track = Callable[[Iterator[Graded], int], Iterable[Graded]]


def run(
    assignment: Assignment, options: GradingOptions, say: Callable[[str], None], track: Track
) -> tuple[list[Grade], bool]:
    """The grades, and whether there is a gradebook to upload."""
    if options.submissions.resolve() == options.out.resolve():
        raise ClassroomError("--out must not be the folder of submissions")
    with records.locked(options.out):
        while True:
            batch = _Batch(assignment, options, say)
            grades = batch.run(track)
            if not batch.overrides_have_changed():
                return grades, batch.book is not None
            say("overrides.csv was edited during the run, so it is read again.")
            options = replace(options, fresh=False)


class _Batch:
    """One pass over the class. All that could refuse it is read before anything is written."""

    def __init__(self, assignment: Assignment, options: GradingOptions, say: Callable[[str], None]) -> None:
        self._out, self._say = options.out, say
        self._notices: list[str] = []
        self._previous = PreviousGrades(self._out)
        self._record = records.load(self._out, assignment, self._previous)
        self._options = options = options.completed(self._record.options, self._notify)
        self._assignment = assignment.with_limits(options.time_limit, options.memory_limit)
        self._source = str(options.submissions.resolve())
        self._overrides, self._overrides_read = self._out / "overrides.csv", b""
        self.book = None
        if options.gradebook:
            self.book = Gradebook(options.gradebook, assignment, options.column, self._notify)
        elif (self._out / "gradebook.csv").exists() and "gradebook" not in options.forget:
            raise ClassroomError(
                f"{self._out / 'gradebook.csv'} would be left out of date; "
                "pass --gradebook, or --forget gradebook"
            )
        in_book = self.book.people if self.book else []
        self._people = roster.read(options.roster, self._notify) if options.roster else in_book
        self._grouped = in_book if any(person.groups for person in in_book) else self._people
        self._on_any_list = [*self._people, *in_book] if options.roster else in_book

    def _notify(self, notice: str) -> None:
        """Say it now, and again in the report."""
        self._notices.append(notice)
        self._say(notice)

    def overrides_have_changed(self) -> bool:
        return self._overrides.is_file() and self._overrides.read_bytes() != self._overrides_read

    def run(self, track: Track) -> list[Grade]:
        options, assignment = self._options, self._assignment
        private = [
            options.folder,
            options.submissions,
            self._out,
            *filter(None, [options.roster, options.gradebook]),
        ]
        handouts = [options.folder / "instructor", options.folder / "student"]
        with sources.opened(options.submissions, [*private, *handouts]) as handed_in:
            sent = self._with_earlier(self._by_student(handed_in))
            students = matching.whole_class(self._people, sent, self._grouped)
            confinement = start.confinement(options.sandbox, private)
            overrides.create(self._overrides)
            self._overrides_read = self._overrides.read_bytes()
            by_hand = overrides.read(self._overrides, students, assignment.points, self._notify)
            if confinement.obstacle:
                self._notify(start.NOT_ISOLATED.format(confinement.obstacle))
            self._remember(sent)

            journal = Journal(self._out, assignment, isolated=bool(confinement.prefix))
            pages = feedback_page.file_names([each.student for each in students])
            late = self.book.late(students) if self.book else set()
            with start.marking(assignment, confinement, options.fork) as marker:
                results = parallel.grade_all(
                    Grader(assignment, marker, journal, options.fresh), students, options.jobs
                )
                with contextlib.closing(results):
                    grades = [
                        self._finish(result, by_hand.get(result.grade.student, {}), pages, late)
                        for result in track(results, len(students))
                    ]
        grades.sort(key=lambda grade: (grade.student.casefold(), grade.student))
        stale_overrides.review(grades, by_hand, self._record, self._previous)
        self._publish(grades, journal)
        return grades

    def _by_student(self, handed_in: list[SubmittedFile]) -> list[Submission]:
        if not handed_in:
            raise ClassroomError(f"{self._options.submissions} holds no submissions")
        folders = self._record.folders[self._source] = self._options.folders or self._record.folders.get(
            self._source, "auto"
        )
        return submissions.by_student(
            handed_in, self._assignment.titles, self._on_any_list, folders, self._notify
        )

    def _with_earlier(self, sent: list[Submission]) -> list[Submission]:
        if "submissions" in self._options.forget:
            return sent
        if not self._record.assignment:
            kept.check_unrecorded(sent, self._previous.files, self._source, self._notify)
        earlier = kept.restore(self._out, self._record.submissions)
        return kept.merged(sent, earlier, self._source, self._people, self._notify)

    def _remember(self, sent: Sequence[Submission]) -> None:
        record, options = self._record, self._options
        record.assignment, record.options = records.identity(self._assignment), options.remembered()
        record.submissions = kept.store(self._out, self._source, sent)
        if options.due or "due" in options.forget:
            record.late = {}
        record.save(self._out)
        kept.remove_unused(self._out, record.submissions)

    def _finish(
        self, result: Graded, by_hand: dict[str, overrides.Override], pages: dict[str, str], late: set[str]
    ) -> Grade:
        """Add what does not come from the code, and write the student's feedback."""
        grade, upload, due = result.grade, result.upload, self._options.due
        if upload:
            is_overdue = bool(due and upload.modified and upload.modified > due)
            was_late = self._record.late.get(grade.student) == grade.file
            grade.late = upload.late or is_overdue or was_late or grade.student in late
        if grade.submission.group:
            grade.notes.append(f"group: {grade.submission.group}")
        grade.settle(by_hand, self._assignment.points, self._options.extra_credit)
        if self._people and not grade.submission.person:
            grade.notes.append(STRANGER)
        if grade.submission.files or by_hand:
            grade.page = pages[grade.student]
            if by_hand and self._previous.graded_other_work(grade, result.marked):
                self._record.work.setdefault(grade.student, stale_overrides.UNRECORDED)
            page = feedback_page.dumps(self._assignment, grade, result.marked, by_hand)
            files.write(self._out / "feedback" / grade.page, page)
        return grade

    def _publish(self, grades: Sequence[Grade], journal: Journal) -> None:
        if changes := self._previous.changes(grades):
            self._notify("\n  ".join(["Scores that have changed since the last run:", *changes]))
        sheets = {"grades.csv": gradesheet.dumps(self._assignment, grades)}
        if self.book:
            sheets["gradebook.csv"], remarks = self.book.filled(grades)
            if remarks:
                self._notify("\n  ".join(["In gradebook.csv:", *remarks]))
        elif (stale := self._out / "gradebook.csv").exists():
            renamed = stale.rename(files.unused_name(self._out, "gradebook-out-of-date", ".csv"))
            self._say(f"The earlier gradebook.csv is now {renamed.name}.")
        for name, contents in sheets.items():
            if edited := journal.publish(name, contents):
                self._say(
                    f"{name} had been edited, and is kept as {edited.name}. "
                    "Put your own scores in overrides.csv."
                )
        journal.replace_pages(grade.page for grade in grades if grade.page)
        files.write(self._out / "report.html", class_report.dumps(self._assignment, grades, self._notices))
        self._record.save(self._out)
