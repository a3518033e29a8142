"""Take one submission from its files to its marks. Nothing that one file holds can stop the class."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from tflite_edu import locale
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import MachineFault, Ungradable
from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.worksheet import Receipt
from tflite_edu.classroom.marking import file_choice
from tflite_edu.classroom.marking.code import SubmittedCode
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.journal import Journal
from tflite_edu.classroom.marking.lateness import LatePolicy
from tflite_edu.classroom.marking.marker import Marker
from tflite_edu.classroom.marking.marks import Mark, MarkedSubmission
from tflite_edu.classroom.running.pool import Cancelled
from tflite_edu.grading import selfcheck
from tflite_edu.grading.format import Exercise, Predict


@dataclass
class Graded:
    grade: Grade  # Before it is scored.
    marked: MarkedSubmission | None = None
    upload: SubmittedFile | None = None
    has_work: bool = False
    earlier: list["Graded"] = field(default_factory=list)  # If it is late, the files that were less so.


@dataclass(frozen=True)
class Grader:
    assignment: Assignment
    marker: Marker
    journal: Journal | None = None
    fresh: bool = False
    policy: LatePolicy = field(default_factory=LatePolicy)

    def grade(self, submission: Submission, is_retry: bool) -> Graded:
        """After a machine's fault, call it again with `is_retry`, while nothing else runs."""
        latest = self._grade(submission, submission.files, is_retry, is_latest=True)
        last, tried = latest.grade, [latest.upload]
        while last.lateness.is_late and not last.is_machines_fault:
            files = [
                file
                for file in (*submission.files, *submission.replaced)
                if file not in tried
                if self.policy.lateness(submission.student, file, False).rank < last.lateness.rank
            ]
            earlier = self._grade(submission, files, is_retry, is_latest=False)
            if earlier.grade.is_machines_fault:
                return earlier
            if not earlier.upload:
                break
            tried.append(earlier.upload)
            # The same work keeps the surest of its times.
            is_less_sure = (
                earlier.grade.work == last.work and earlier.grade.lateness.source < last.lateness.source
            )
            if earlier.marked and earlier.has_work and not is_less_sure:
                latest.earlier.append(earlier)
                last = earlier.grade
        return latest

    def _grade(
        self, submission: Submission, files: Sequence[SubmittedFile], is_retry: bool, is_latest: bool
    ) -> Graded:
        result = Graded(Grade(submission, reason="nothing was handed in", flags=list(submission.flags)))
        grade = result.grade
        if not files:
            return result
        grade.status, grade.file = "error", str(files[0].path)
        try:
            code = self._choose(result, files, is_latest)
            result.marked = self._mark(code, grade, is_retry)
        except Ungradable as problem:
            grade.reason = str(problem)
        except (MachineFault, MemoryError, OSError) as fault:
            grade.is_machines_fault = True
            grade.reason = Reason.MACHINE.format(str(fault) or "it is out of memory")
        except Cancelled:
            raise
        except Exception as error:
            grade.reason = Reason.GRADER.format(f"{type(error).__name__}: {str(error)[:200]}")
        else:
            grade.reason = ""
            grade.take(result.marked)
            grade.flags += code.written.doubts
            grade.answers = code.written.texts | {
                each.id: self._as_read(each, result.marked.marks[each.id], code) for each in code.exercises
            }
        grade.reason = decoding.printable(grade.reason)
        return result

    def _choose(self, result: Graded, files: Sequence[SubmittedFile], is_latest: bool) -> SubmittedCode:
        grade = result.grade
        choice = file_choice.choose(self.assignment, files, grade.submission.name)
        result.upload, grade.file = choice.upload, str(choice.path)
        result.has_work = bool(choice.code and choice.code.is_edited)
        # The latest upload may hold no work. Its time is then not that of this file.
        upload = choice.upload
        is_latest &= not any(
            each.late > upload.late or (upload.kept_from and not each.kept_from) for each in files
        )
        grade.lateness = self.policy.lateness(grade.student, choice.upload, is_latest)
        grade.flags += filter(None, [*choice.flags, grade.lateness.doubt])
        if Receipt(*upload.receipt).is_draft:
            grade.flags.append("Moodle has it as a draft, which was not submitted")
        grade.notes += choice.notes
        text = choice.code.work if choice.code else ""
        grade.work = hashlib.sha256((text or grade.file).encode()).hexdigest()
        if choice.code is None:
            raise Ungradable(choice.problem)
        return choice.code

    def _mark(self, code: SubmittedCode, grade: Grade, is_retry: bool) -> MarkedSubmission:
        if self.journal and not self.fresh and (marked := self.journal.recall(code.identity)):
            grade.resumed = self.journal.was_marked_earlier(code.identity)
            return marked
        marked = self.marker.mark(code, is_retry)
        if self.journal:
            self.journal.remember(code.identity, marked)
        return marked

    def _as_read(self, exercise: Exercise, mark: Mark, code: SubmittedCode) -> str:
        """All that a marker needs. Students share a mark only if all of it is equal."""
        parts = [code.with_helpers(mark.answer)]
        if isinstance(exercise, Predict) and mark.variant:
            pool = self.assignment.wordings[exercise.id][locale.ENGLISH].pool
            parts += [block.text for block in selfcheck.picked_questions(pool, exercise.labels, mark.variant)]
        return "\n\n".join(parts)
