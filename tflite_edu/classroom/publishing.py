"""Write what comes of one run into the output folder."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu.classroom.history import changes
from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.history.results import ClassResults
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.intake.overrides import Override
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.reports import (
    class_report,
    feedback_page,
    feedback_zip,
    gradesheet,
    similarity,
    to_mark,
)
from tflite_edu.classroom.reports.gradebook import Gradebook
from tflite_edu.classroom.reports.outputs import Outputs
from tflite_edu.common import files

Overrides = Mapping[str, Mapping[str, Override]]  # By student and exercise.


@dataclass
class Notices:
    """Each is said at once, and again in the report."""

    say: Callable[[str], None]
    said: list[str] = field(default_factory=list)

    def __call__(self, notice: str, details: Sequence[str] = ()) -> None:
        self.said.append("\n  ".join([notice, *details]))
        self.say(self.said[-1])


@dataclass(frozen=True)
class GradedClass:
    grades: list[Grade]
    max_score: float
    uploads: list[Path]
    similar_pairs: int


@dataclass
class Publisher:
    out: Path
    scoring: Scoring
    grader: str  # The journal's digest of it.
    overrides: Overrides
    notify: Notices
    _zip: feedback_zip.FeedbackZip = field(default_factory=feedback_zip.FeedbackZip)

    def write_feedback(self, result: Graded) -> None:
        """In the current language."""
        grade = result.grade
        feedback = feedback_page.of(self.scoring, grade, result.marked, self.overrides.get(grade.student, {}))
        files.write(self.out / "feedback" / grade.page, feedback.as_page())
        self._zip.add(grade, feedback)

    def results(
        self, grades: Sequence[Grade], previous: PreviousGrades, earlier: ClassResults
    ) -> ClassResults:
        """With the changes, which it also says."""
        counted, assignment = self.scoring.counted, self.scoring.assignment
        definitions = {each.id: assignment.definition(each) for each in counted.exercises}
        mistakes = Counter(found for grade in grades for found in dict.fromkeys(grade.misconceptions))
        results = ClassResults(
            counted.title,
            {
                each.id: {"title": each.title, "skill": assignment.set_title(each), "points": each.points}
                for each in counted.exercises
            },
            list(self.scoring.credited),
            [(name, text, count) for (name, text), count in mistakes.most_common()],
            withheld=[grade.student for grade in grades if grade.is_withheld],
            changes=list(earlier.changes),
        )
        lines = []
        for grade in grades:
            student, person = grade.student, grade.submission.person
            known = person or grade.submission
            name = known.name if person or known.platform else student  # With the section of a namesake.
            facts = {"name": name, "platform": known.platform, "id": known.id}
            results.people[student] = facts | {"aliases": person.aliases if person else ()}
            results.grounds[student] = changes.grounds(
                grade, self.scoring, self.overrides.get(student, {}), definitions, self.grader
            )
            if found := changes.since(
                previous, grade, earlier.grounds.get(student, {}), results.grounds[student]
            ):
                lines.append(changes.summary(found))
                results.changes += [change.row() for change in found]
        if lines:
            self.notify("Scores that have changed since the last run, which changes.csv keeps:", lines)
        return results

    def publish(
        self, grades: list[Grade], results: ClassResults, book: Gradebook | None, has_dates: bool
    ) -> GradedClass:
        counted = self.scoring.counted
        outputs = Outputs(self.out)
        uploads = self._uploads(grades, book, outputs)
        sheets = {"grades.csv": gradesheet.dumps(counted, grades, has_dates), **uploads}
        if results.changes:
            sheets["changes.csv"] = tables.dumps([changes.COLUMNS, *results.changes])
        for name, contents in sheets.items():
            if edited := outputs.publish(name, contents):
                advice = " Put your own scores in overrides.csv." if name.endswith(".csv") else ""
                self.notify.say(f"{name} had been edited, and is kept as {edited.name}.{advice}")
        results.save(self.out)
        outputs.replace_pages(grade.page for grade in grades if grade.page)
        to_mark.gathered(self.scoring, grades).save(self.out)
        pairs, similar = similarity.pairs(counted, grades)
        files.write(self.out / similarity.NAME, similarity.dumps(counted, pairs, similar))
        files.write(
            self.out / "report.html", class_report.dumps(self.scoring, grades, self.notify.said, similar)
        )
        return GradedClass(grades, counted.max_score, [self.out / name for name in uploads], similar)

    def _uploads(self, grades: Sequence[Grade], book: Gradebook | None, outputs: Outputs) -> dict[str, bytes]:
        made = {
            "gradebook.csv": book.filled(grades) if book else (None, []),
            feedback_zip.NAME: self._zip.packed() if self._zip.is_for_a_platform else (None, []),
        }
        for name, (contents, remarks) in made.items():
            if remarks:
                self.notify(f"In {name}:", remarks)
            if contents is None and (renamed := outputs.retire(name)):
                self.notify.say(f"The earlier {name} is now {renamed.name}.")
        return {name: contents for name, (contents, _) in made.items() if contents is not None}
