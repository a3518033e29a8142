"""Gather a class's answers for the marking page."""

from collections.abc import Sequence

from tflite_edu.classroom.byhand import answers
from tflite_edu.classroom.byhand.answers import ClassAnswer, ClassAnswers, QuestionToMark
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.grading.format import Exercise, Explain, FunctionExercise


def gathered(scoring: Scoring, grades: Sequence[Grade]) -> ClassAnswers:
    counting = [each for each in grades if each.status != "excused" and not each.lateness.is_past_cutoff]
    questions = [
        _question(exercise, [grade for grade in counting if exercise.id in grade.answers])
        for exercise in scoring.counted.exercises
        if exercise.id not in scoring.credited
    ]
    return ClassAnswers(scoring.assignment.fingerprint, scoring.assignment.title, questions)


def _question(exercise: Exercise, grades: Sequence[Grade]) -> QuestionToMark:
    name, is_written = exercise.id, isinstance(exercise, Explain)
    found: dict[str, ClassAnswer] = {}
    for grade in grades:
        key = answers.key(text := grade.answers[name], is_written)
        answer = found.setdefault(
            key, ClassAnswer(key, text, grade.shares.get(name), grade.summaries.get(name, ""))
        )
        answer.count += 1
        answer.students.append(grade.student)
    solution, rubric = "", {}
    if isinstance(exercise, Explain):
        solution, rubric = exercise.solution, exercise.scaled_rubric
    elif isinstance(exercise, FunctionExercise):
        solution = exercise.text_of(exercise.solution)
    # Wrong code comes first. The order says nothing of the students' names.
    ordered = sorted(found.values(), key=lambda each: (each.share == 1, -each.count, each.key))
    return QuestionToMark(
        name, exercise.title, exercise.points or 0, is_written, exercise.prompt, solution, rubric, ordered
    )
