"""Exercises that check themselves. These names are public; the modules in this package are internal.

An answer is checked in steps, with plain data between them:

    catalog    finds the exercise, which is written with the classes of `format`
    runner     runs the answer on generated inputs, and reports what it did
    judge      hands that to `predictions` or `functions`, which know what is right and the usual mistakes
    reasons    says why a function is wrong
    feedback   draws the verdict
    notebook   does all that for a learner, and records it in `course.progress`
"""

from tflite_edu.grading.format import BuildGraph, Explain, Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.grading.notebook import check, hint, progress, show_solution

__all__ = [
    "BuildGraph",
    "Explain",
    "Predict",
    "Rebuild",
    "Repair",
    "Write",
    "check",
    "hint",
    "mistake",
    "progress",
    "question",
    "show_solution",
]
