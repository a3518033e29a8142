"""A student's feedback, as a page or in the form of the file that they sent, and the name of its file."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tflite_edu.classroom.assignment import wording
from tflite_edu.classroom.byhand.handmarks import HandMark
from tflite_edu.classroom.intake import reasons
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking import prose
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.marks import Mark, MarkedSubmission
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.reports.rendering import render
from tflite_edu.common.words import counted, sentences
from tflite_edu.grading.format import Exercise
from tflite_edu.locale import N_, tr

_RESERVED_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_NO_SCORE = {"pending": N_("Not fully marked yet"), "excused": N_("Excused")}


def file_names(students: Sequence[str]) -> dict[str, str]:
    """Names that every file system accepts, and that stay apart where case is ignored."""
    stems = {student: re.sub(r"[^\w ().,@-]", "_", student)[:50].strip(". ") or "_" for student in students}
    counts = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if counts[stem.casefold()] > 1 or _RESERVED_BY_WINDOWS.match(stem):
            stems[student] = f"{stem.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:6]}"
    return {student: f"{stem}.html" for student, stem in stems.items()}


@dataclass(frozen=True)
class FeedbackNote:
    lead: str
    text: str = ""

    @property
    def gap(self) -> str:
        """Chinese has no space after its own punctuation."""
        return "" if self.lead.endswith(("。", "：")) else " "


@dataclass
class FeedbackSection:
    heading: str
    points: str
    notes: list[FeedbackNote] = field(default_factory=list)
    mark: Mark | None = None
    items: list[tuple[bool, str]] = field(default_factory=list)  # Of the rubric, and whether each was given.
    words: str = ""  # A written answer.


@dataclass(frozen=True)
class Feedback:
    title: str
    student: str
    about: str
    score: str
    notes: list[FeedbackNote]
    sections: list[FeedbackSection]

    def as_page(self) -> bytes:
        return render("feedback.html", title=self.title, feedback=self)

    def as_text(self) -> str:
        return "\n\n\n".join(f"{heading}\n\n{body}".strip() for heading, body in self._parts()) + "\n"

    def as_notebook(self) -> bytes:
        """All but the headings is fenced, so that nobody's text is read as Markdown or HTML."""
        from nbformat.v4 import new_markdown_cell  # Slow to load, and only Canvas needs it.

        from tflite_edu.course import ipynb

        cells = []
        for number, (heading, body) in enumerate(self._parts()):
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
            fenced = f"\n\n{fence}text\n{body}\n{fence}" if body else ""
            cells.append(new_markdown_cell(f"{'##' if number else '#'} {heading}{fenced}"))
        return ipynb.dumps(cells)

    def _parts(self) -> list[tuple[str, str]]:
        def joined(notes: Sequence[FeedbackNote], *more: str) -> str:
            return "\n\n".join(
                filter(None, [*(f"{note.lead}{note.gap}{note.text}".strip() for note in notes), *more])
            )

        parts = [
            (
                tr("{}: {}", self.title, self.score, context="feedback"),
                joined([FeedbackNote(f"{self.student} ·", self.about), *self.notes]),
            )
        ]
        for each in self.sections:
            verdict = [each.mark.summary, each.mark.text] if each.mark else []
            items = "\n".join(f"[{'x' if is_given else ' '}] {text}" for is_given, text in each.items)
            answer = each.mark.answer if each.mark else each.words
            body = joined(each.notes, *verdict, items, answer and tr("Your answer:") + f"\n{answer}")
            parts.append((tr("{} ({})", each.heading, each.points, context="feedback"), body))
        return parts


def of(
    scoring: Scoring, grade: Grade, marked: MarkedSubmission | None, overrides: Mapping[str, Override]
) -> Feedback:
    most = scoring.counted.max_score
    score = tr(_NO_SCORE.get(grade.status, N_("Not graded")))
    if grade.score is not None:
        score = tr("{} of {} points", spell(grade.score), spell(most))
    notes = _penalty(grade, most) + _override(overrides.get(TOTAL))
    if grade.status == "error":
        reason = tr("{}.", reasons.translated(grade.reason))
        notes.append(FeedbackNote(tr("Your file could not be graded:"), reason))
    sections = [
        _section(number, exercise, scoring, grade, marked, overrides.get(exercise.id))
        for number, exercise in enumerate(scoring.assignment.exercises, 1)
        if marked or exercise.id in overrides
    ]
    about = " · ".join(filter(None, [grade.file, tr("handed in late") if grade.lateness.is_late else ""]))
    return Feedback(scoring.assignment.title, grade.student, about, score, notes, sections)


def _penalty(grade: Grade, most: float) -> list[FeedbackNote]:
    late = grade.lateness
    if not late.cost or (grade.score is not None and grade.score == grade.before_penalty):
        return []
    when = tr("Late.") if late.rounded_hours is None else tr("{} late.", counted(late.rounded_hours, "hour"))
    points = counted(round(late.cost * most, 4), "point")
    taken = tr("The penalty for {} begun is {}.", counted(late.days, "day"), points)
    cost = tr("That is after the cut-off.") if late.is_past_cutoff else taken
    if grade.before_penalty is not None:
        cost = sentences(cost, tr("On time, your mark would be {}.", spell(grade.before_penalty)))
    return [FeedbackNote(when, cost)]


def _override(override: Override | None) -> list[FeedbackNote]:
    if override and override.score is not None:
        return [FeedbackNote(tr("Your instructor set this score."), override.comment)]
    if override and override.comment:
        return [FeedbackNote(tr("From your instructor:"), override.comment)]
    return []


def _section(
    number: int,
    exercise: Exercise,
    scoring: Scoring,
    grade: Grade,
    marked: MarkedSubmission | None,
    override: Override | None,
) -> FeedbackSection:
    name, heading = exercise.id, f"{number}. {wording.title(exercise)}"
    if name in scoring.dropped:
        note = FeedbackNote(tr("This exercise counts for nobody."))
        return FeedbackSection(heading, tr("dropped", context="feedback"), [note])
    points = tr("not marked")
    if name in grade.scores:
        points = tr("{} of {}", spell(grade.scores[name]), spell(exercise.points), context="feedback")
    section = FeedbackSection(heading, points, _override(override))
    if name in scoring.credited:
        section.notes.append(FeedbackNote(tr("Everyone who handed in gets these points.")))
        return section
    section.mark = marked.marks.get(name) if marked else None
    section.words = "" if section.mark else prose.translated(grade.answers.get(name, ""))
    if by_hand := grade.hand_marks.get(name):
        section.items = _items(by_hand, is_written=not section.mark)
        if by_hand.comment:
            section.notes.append(FeedbackNote(tr("From your marker:"), by_hand.comment))
    return section


def _items(mark: HandMark, is_written: bool) -> list[tuple[bool, str]]:
    items = [(True, tr("{} ({})", text, f"{points:+g}", context="feedback")) for points, text in mark.earned]
    if mark.adjust:
        items.append((True, tr("Adjusted by your marker ({})", f"{mark.adjust:+g}")))
    return items + [(False, tr("Missing: {}", text)) for _, text in mark.missed if is_written]
