"""The classes and decorators that exercises are written with. docs/exercises.md describes them."""

from tflite_edu.grading.format.exercise import LATEST, Exercise, ExerciseError, Question, mistake, question
from tflite_edu.grading.format.function_kinds import (
    BuildGraph,
    FunctionExercise,
    Rebuild,
    Repair,
    Write,
    spelt,
)
from tflite_edu.grading.format.question_kinds import Explain, Predict

__all__ = [
    "LATEST",
    "BuildGraph",
    "Exercise",
    "ExerciseError",
    "Explain",
    "FunctionExercise",
    "Predict",
    "Question",
    "Rebuild",
    "Repair",
    "Write",
    "mistake",
    "question",
    "spelt",
]
