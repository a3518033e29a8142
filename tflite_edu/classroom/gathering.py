"""Gather a class: this run's files with those of earlier runs, and whose each is."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.history import kept
from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.history.record import GradingRecord
from tflite_edu.classroom.intake import matching, roster, sources, submissions
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.options import GradingOptions
from tflite_edu.classroom.reports.gradebook import Gradebook


class Gathering:
    def __init__(
        self,
        assignment: Assignment,
        options: GradingOptions,
        record: GradingRecord,
        book: Gradebook | None,
        notify: Callable[[str], None],
    ) -> None:
        self._titles, self._options, self._record = assignment.titles, options, record
        self._book, self._notify = book, notify
        self.source = str(options.submissions.resolve()) if options.submissions else record.last_run["source"]
        self.private = [*filter(None, [options.submissions]), options.folder, options.out, *options.sheets]
        in_book = book.people if book else []
        self.people = roster.read(options.roster, notify) if options.roster else in_book
        self._grouped = in_book if any(person.groups for person in in_book) else self.people
        self._class_list = kept.ClassList(self.people, self._grouped, self._titles)
        self._on_any_list = [*self.people, *in_book] if options.roster else in_book

    @contextlib.contextmanager
    def sent(self, previous: PreviousGrades) -> Iterator[list[Submission]]:
        """Their files can be read until the block ends."""
        options = self._options
        earlier = kept.restore(options.out, self._record.submissions)
        with contextlib.ExitStack() as open_zips:
            if options.submissions:
                ignored = [*self.private, options.folder / "instructor", options.folder / "student"]
                found = self._by_student(
                    open_zips.enter_context(sources.opened(options.submissions, ignored))
                )
            else:
                found = kept.as_sent(earlier, self.source)
            if "submissions" not in options.forget:
                if not self._record.assignment:
                    kept.check_unrecorded(found, previous.files, self.source, self._notify)
                found = kept.merged(found, earlier, self.source, self._class_list, self._notify)
            yield self._book.stamped(found) if self._book else found

    def students(self, sent: Sequence[Submission]) -> list[Submission]:
        return matching.whole_class(self.people, sent, self._grouped, self._titles)

    def _by_student(self, handed_in: list[sources.SubmittedFile]) -> list[Submission]:
        if not handed_in:
            raise ClassroomError(f"{self._options.submissions} holds no submissions")
        folders = self._options.folders or self._record.folders.get(self.source, "auto")
        self._record.folders[self.source] = folders
        return submissions.by_student(handed_in, self._titles, self._on_any_list, folders, self._notify)
