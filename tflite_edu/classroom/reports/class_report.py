"""The class report: how the scores fell, what was hard, and what needs the instructor."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.reports.rendering import render
from tflite_edu.grading.format import Exercise, Explain

_MOST_MISCONCEPTIONS = 12


@dataclass(frozen=True)
class ExerciseRow:
    exercise: Exercise
    share_right: float
    mean: float
    failures: dict[str, int]  # How many students failed in each way, or are waiting.


@dataclass(frozen=True)
class MisconceptionRow:
    students: int
    title: str  # The exercise's.
    text: str


def dumps(scoring: Scoring, grades: Sequence[Grade], notices: Sequence[str], similar_pairs: int) -> bytes:
    assignment = scoring.counted
    graded = [grade for grade in grades if grade.status in ("graded", "pending")]
    scores = [grade.score for grade in grades if grade.score is not None and not grade.is_withheld]
    exercises = [
        _exercise_row(exercise, graded)
        for exercise in assignment.exercises
        if exercise.id not in scoring.credited and any(exercise.id in grade.scores for grade in graded)
    ]
    return render(
        "report.html",
        title=assignment.title,
        similar_pairs=similar_pairs,
        grades=grades,
        notices=notices,
        figures=_figures(grades, scores, assignment.max_score),
        to_look_at=[
            grade for grade in grades if grade.flags or (grade.status == "error" and grade.score is None)
        ],
        tenths=_tenths(scores, assignment.max_score),
        exercises=sorted(exercises, key=lambda row: row.share_right),
        misconceptions=_misconceptions(assignment, graded),
    )


def _figures(grades: Sequence[Grade], scores: Sequence[float], most: float) -> dict[str, str]:
    """The headline numbers, by their labels."""
    counts = Counter(grade.status for grade in grades)
    figures = {"graded": str(counts["graded"])}
    if scores:
        figures[f"mean, of {spell(most)}"] = spell(round(statistics.mean(scores), 1))
        figures["median"] = spell(round(statistics.median(scores), 1))
    late = sum(grade.lateness.is_late for grade in grades)
    others = {"pending": counts["pending"], "not gradable": counts["error"], "missing": counts["missing"]}
    others |= {"excused": counts["excused"], "late": late}
    return figures | {label: str(count) for label, count in others.items() if count}


def _tenths(scores: Sequence[float], most: float) -> list[int]:
    """How many students are in each tenth of the points."""
    if not (scores and most):
        return []
    counts = Counter(min(int(10 * score / most + 1e-9), 9) for score in scores)
    return [counts[tenth] for tenth in range(10)]


def _exercise_row(exercise: Exercise, graded: Sequence[Grade]) -> ExerciseRow:
    scores = [grade.scores[exercise.id] for grade in graded if exercise.id in grade.scores]
    if isinstance(exercise, Explain):
        right = sum(score >= (exercise.points or 0) for score in scores)
        failures = {"lost points": len(scores) - right, "not marked": len(graded) - len(scores)}
    else:
        outcomes = Counter(grade.outcomes[exercise.id] for grade in graded)
        right, wrong, blank = outcomes["passed"], outcomes["wrong"], outcomes["blank"]
        failures = {
            "wrong": wrong,
            "unanswered": blank,
            "did not finish": len(graded) - right - wrong - blank,
        }
    return ExerciseRow(exercise, right / len(scores), statistics.mean(scores), failures)


def _misconceptions(assignment: Assignment, graded: Sequence[Grade]) -> list[MisconceptionRow]:
    titles = {exercise.id: exercise.title for exercise in assignment.exercises}
    counts = Counter(
        found for grade in graded for found in dict.fromkeys(grade.misconceptions) if found[0] in titles
    )
    return [
        MisconceptionRow(count, titles[exercise_id], text)
        for (exercise_id, text), count in counts.most_common(_MOST_MISCONCEPTIONS)
    ]
