"""Grade a class: gather its submissions, mark them, and write everything that comes of it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.byhand import log
from tflite_edu.classroom.byhand.handmarks import HandMarks
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.gathering import Gathering
from tflite_edu.classroom.history import kept, record as records, results as stored_results, stale_overrides
from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.intake import dates, names, overrides, student_dates
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking import parallel, resubmissions, start, variant_ids
from tflite_edu.classroom.marking.grade import EXCUSED_IN_SHEET, Grade
from tflite_edu.classroom.marking.grader import Graded, Grader
from tflite_edu.classroom.marking.journal import Journal
from tflite_edu.classroom.marking.lateness import LatePolicy
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.options import GradingOptions
from tflite_edu.classroom.publishing import GradedClass, Notices, Overrides, Publisher
from tflite_edu.classroom.reports import feedback_page
from tflite_edu.classroom.reports.gradebook import Gradebook
from tflite_edu.common.words import listed

STRANGER = "not on the roster"

# Given the results as they are finished, and their number. It passes them on, and may show progress.
Track = Callable[[Iterator[Graded], int], Iterable[Graded]]


def run(
    assignment: Assignment, options: GradingOptions, say: Callable[[str], None], track: Track
) -> GradedClass:
    if options.submissions and options.submissions.resolve() == options.out.resolve():
        raise ClassroomError("--out must not be the folder of submissions")
    with records.locked(options.out):
        while True:
            batch = _Batch(assignment, options, say)
            graded = batch.run(track)
            if not batch.overrides_have_changed():
                return graded
            say("overrides.csv was edited during the run, so it is read again.")
            options = replace(options, fresh=False)


class _Batch:
    """One pass over the class. All that could refuse it is read before anything is written."""

    def __init__(self, assignment: Assignment, options: GradingOptions, say: Callable[[str], None]) -> None:
        self._out, self._notify = options.out, Notices(say)
        self._previous = PreviousGrades(self._out)
        self._record = records.load(self._out, assignment, self._previous)
        self._earlier_results = stored_results.load(self._out)
        self._options = options = _with_ids(options, assignment).completed(self._record.options, self._notify)
        self._assignment = assignment.with_limits(options.time_limit, options.memory_limit)
        self._policy = options.late_policy()
        self._overrides, self._overrides_read = self._out / "overrides.csv", b""
        self._scoring = Scoring(
            self._assignment, options.drop, options.credit, extra_credit=options.extra_credit
        )
        if not (counted := self._scoring.counted).exercises:
            raise ClassroomError("--drop would leave no exercise")
        self._book = None
        if options.gradebook:
            titles = [assignment.name, assignment.title]
            self._book = Gradebook(options.gradebook, titles, counted.max_score, options.column, self._notify)
        elif (self._out / "gradebook.csv").exists() and "gradebook" not in options.forget:
            raise ClassroomError(
                f"{self._out / 'gradebook.csv'} would be left out of date; "
                "pass --gradebook, or --forget gradebook"
            )
        self._class = Gathering(self._assignment, options, self._record, self._book, self._notify)

    def overrides_have_changed(self) -> bool:
        return self._overrides.is_file() and self._overrides.read_bytes() != self._overrides_read

    def run(self, track: Track) -> GradedClass:
        options, assignment = self._options, self._assignment
        with self._class.sent(self._previous) as sent:
            students = self._class.students(sent)
            confinement = start.confinement(options.sandbox, self._class.private)
            date_sheets = stored_results.digests(filter(None, [options.extensions, options.times]))
            self._policy = self._with_dates(students)
            overrides.create(self._overrides)
            hand_work = stored_results.hand_work(self._out)
            by_hand = self._read_overrides(students)
            self._scoring = replace(self._scoring, hand_marks=self._read_hand_marks())
            if confinement.obstacle:
                self._notify(start.NOT_ISOLATED.format(confinement.obstacle))
            self._remember(sent)

            journal = Journal(self._out, assignment, isolated=bool(confinement.prefix))
            publisher = Publisher(self._out, self._scoring, journal.grader, by_hand, self._notify)
            pages = feedback_page.file_names([each.student for each in students])
            excused = self._book.excused(students) if self._book else set()
            with start.marking(assignment, confinement, options.fork) as marker:
                grader = Grader(assignment, marker, journal, options.fresh, self._policy)
                with contextlib.closing(parallel.grade_all(grader, students, options.jobs)) as finished:
                    grades = [
                        self._finish(result, publisher, pages, excused)
                        for result in track(finished, len(students))
                    ]
        grades.sort(key=lambda grade: (grade.student.casefold(), grade.student))
        stale_overrides.review(grades, by_hand, self._scoring.counted, self._record, self._previous)
        variant_ids.review(grades)
        self._say_what_is_unknown(grades)
        results = publisher.results(grades, self._previous, self._earlier_results)
        results.hand_work, results.date_sheets = hand_work, date_sheets
        graded = publisher.publish(
            grades, results, self._book, has_dates=bool(options.due or options.extensions)
        )
        self._record.save(self._out)
        return graded

    def _with_dates(self, students: Sequence[Submission]) -> LatePolicy:
        policy, options = self._policy, self._options
        extensions, times = (
            student_dates.read(path, column, students, policy.due, policy.zone, self._notify) if path else {}
            for path, column in [(options.extensions, "due"), (options.times, "submitted")]
        )
        if policy.due:
            self._notify(policy.describe())
        granted = self._book.extensions(students) if self._book else {}
        extensions = {
            student: dates.in_zone(until, policy.zone) for student, until in granted.items()
        } | extensions
        return replace(policy, extensions=extensions, times=times, students=students)

    def _read_overrides(self, students: Sequence[Submission]) -> Overrides:
        self._overrides_read = self._overrides.read_bytes()
        found = overrides.read(self._overrides, students, self._record.exercises, self._notify)
        counting = {*self._scoring.counted.points, overrides.TOTAL}
        if idle := sorted({name for rows in found.values() for name in rows} - counting):
            self._notify(f"The overrides of {listed(idle)} do not count, as that is no longer graded.")
        return {
            student: {name: row for name, row in rows.items() if name in counting}
            for student, rows in found.items()
        }

    def _read_hand_marks(self) -> HandMarks:
        entries = log.read(log.paths(self._out), self._assignment.fingerprint)
        marks = HandMarks(entries, {each.id: each.scaled_rubric for each in self._assignment.written})
        for name in self._scoring.counted.points:
            for versions in marks.disputed_items(name):
                markers = " and by ".join(each.by for each in versions)
                self._notify(
                    f"An item of the rubric of {name} was changed by {markers}. "
                    "The last of these counts until you choose one in `tflite-edu mark`."
                )
        return marks

    def _remember(self, sent: Sequence[Submission]) -> None:
        record, options = self._record, self._options
        record.assignment, record.options = records.identity(self._assignment), options.remembered()
        record.submissions = kept.store(self._out, self._class.source, sent)
        record.last_run = {
            "folder": str(options.folder.resolve()),
            "source": self._class.source,
            "sandbox": options.sandbox,
            "fork": options.fork,
        }
        if options.due or "due" in options.forget:
            record.late = {}
        record.save(self._out)
        kept.remove_unused(self._out, record.submissions)

    def _finish(
        self, latest: Graded, publisher: Publisher, pages: dict[str, str], excused: set[str]
    ) -> Grade:
        """Add what does not come from the code, and write the student's feedback."""
        preference = self._options.resubmitted or ("better" if self._policy.percent else "newest")
        result = resubmissions.choose(latest, preference, self._scoring)
        grade = result.grade
        if given := self._policy.times.get(grade.student):
            grade.flags += stale_overrides.of_time(latest.grade, given, self._record)
        by_hand = publisher.overrides.get(grade.student, {})
        if result.upload and self._record.late.get(grade.student) == grade.file:
            grade.lateness = replace(grade.lateness, is_late=True)
        if grade.submission.group:
            grade.notes.append(f"group: {grade.submission.group}")
        self._scoring.settle(grade, by_hand)
        if self._policy.excuses(grade.student):
            grade.excuse()
            if overrides.TOTAL in by_hand and by_hand[overrides.TOTAL].score is not None:
                grade.flags.append("the student is excused, so the override of the total does not count")
        elif grade.student in excused:
            grade.notes.append(EXCUSED_IN_SHEET)
        if self._class.people and not grade.submission.person:
            grade.notes.append(STRANGER)
        if grade.submission.files or by_hand:
            grade.page = pages[grade.student]
            if by_hand and self._previous.graded_other_work(grade, result.marked):
                self._record.work.setdefault(grade.student, stale_overrides.UNRECORDED)
            publisher.write_feedback(result)
        return grade

    def _say_what_is_unknown(self, grades: Sequence[Grade]) -> None:
        undated = [
            grade.student
            for grade in grades
            if grade.file and grade.lateness.hours is None and not grade.lateness.is_late
            if grade.status != "excused"
        ]
        if self._policy.due and undated:
            self._notify(
                f"It is not known when these handed in, so they count as on time: {listed(undated)}. "
                "A download is dated when it is made. Pass Moodle's worksheet as --gradebook, or --times."
            )


def _with_ids(options: GradingOptions, assignment: Assignment) -> GradingOptions:
    known = names.of_exercises(assignment.points)
    drop, credit = (
        list(
            dict.fromkeys(known.find(name, option, "exercise") for each in given for name in each.split(","))
        )
        for option, given in [("--drop", options.drop), ("--credit", options.credit)]
    )
    if both := set(drop) & set(credit):
        raise ClassroomError(f"{min(both)} cannot be both dropped and credited")
    return replace(options, drop=drop, credit=credit)
