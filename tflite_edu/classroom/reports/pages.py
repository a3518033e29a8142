"""A student's feedback page, and the frame that it shares with the class report."""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib import resources

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.marker import Mark, Marked
from tflite_edu.grading import panel

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_TONES = {"passed": "right", "blank": "blank"}
_RESERVED_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@functools.cache
def _style() -> str:
    package = resources.files("tflite_edu")
    return "".join(
        (package / name).read_text("utf-8") for name in ("grading/panel.css", "classroom/reports/page.css")
    )


def document(title: str, parts: Iterable[str]) -> bytes:
    """One file that needs no other, and in which no script can run."""
    head = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>\n{_style()}</style></head>"
    )
    return "\n".join([head, "<body><main>", *parts, "</main></body></html>\n"]).encode("utf-8", "replace")


def file_names(students: Sequence[str]) -> dict[str, str]:
    """Names that every file system accepts, and that stay apart where case is ignored."""
    stems = {student: re.sub(r"[^\w ().,@-]", "_", student)[:50].strip(". ") or "_" for student in students}
    counts = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if counts[stem.casefold()] > 1 or _RESERVED_BY_WINDOWS.match(stem):
            stems[student] = f"{stem.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:6]}"
    return {student: f"{stem}.html" for student, stem in stems.items()}


def feedback(
    assignment: Assignment, grade: Grade, marked: Marked | None, overrides: Mapping[str, Override]
) -> bytes:
    score = (
        "Not graded"
        if grade.score is None
        else f"{spell(grade.score)} of {spell(assignment.max_score)} points"
    )
    facts = [grade.student, grade.file, "handed in late" * grade.late]
    parts = [
        f"<h1>{escape(assignment.title)}</h1>",
        f'<p class="quiet">{escape(" · ".join(filter(None, facts)))}</p>',
        f'<p class="score">{score}</p>',
        _comment(overrides.get(TOTAL)),
    ]
    if grade.status == "error":
        parts.append(f'<p class="note">Your file could not be graded: {escape(grade.reason)}.</p>')
    for number, exercise in enumerate(assignment.exercises, 1):
        if exercise.id in grade.scores:
            points = f"{spell(grade.scores[exercise.id])} of {spell(exercise.points)}"
            parts.append(f"<h2><div>{number}. {panel.inline(exercise.title)}</div><span>{points}</span></h2>")
        parts.append(_comment(overrides.get(exercise.id)))
        parts += [_verdict(marked.marks[exercise.id])] if marked else []
    return document(f"{assignment.title}: feedback for {grade.student}", parts)


def _comment(override: Override | None) -> str:
    if override is None or not (override.comment or override.score is not None):
        return ""
    opening = "From your instructor:" if override.score is None else "Your instructor set this score."
    return f'<p class="note"><b>{opening}</b> {escape(override.comment)}</p>'


def _verdict(mark: Mark) -> str:
    tone = _TONES.get(mark.outcome, "wrong")
    title = f'<div class="tfe-title">{panel.symbol(tone)} {panel.inline(mark.summary)}</div>'
    shown = " open" * (tone == "wrong")
    answer = f"<details{shown}><summary>Your answer</summary><pre>{escape(mark.answer)}</pre></details>"
    return f'<div class="tfe-panel tfe-{tone}">{title}{mark.details}</div>{answer if mark.answer else ""}'
