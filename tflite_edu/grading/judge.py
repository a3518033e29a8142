"""Reach a verdict from an attempt's plain data. No code of the learner's runs here.

A key holds what is right: a `PredictionKey` for a prediction, and a `FunctionKey` for every other kind.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

from tflite_edu.grading import functions, outcomes, plain, predictions, runner
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.compare import describe
from tflite_edu.grading.format import Exercise, ExerciseError, FunctionExercise, Predict
from tflite_edu.grading.verdict import Verdict
from tflite_edu.locale import tr

PRACTICE_SEEDS = (0, 1)  # Fixed, so that a failing input stays the same while the learner works on it.


class Judge:
    """Judges any number of attempts at `task`, running the solution and the known mistakes only once."""

    def __init__(self, exercise: Exercise, seeds: Sequence[int] = PRACTICE_SEEDS, backend: Backend = ENGINE):
        self._exercise, self._seeds = exercise, seeds
        self.task = runner.task_for(exercise, seeds)
        self.key: predictions.PredictionKey | functions.FunctionKey
        if isinstance(exercise, Predict):
            self.key = predictions.PredictionKey(exercise, backend)
        elif isinstance(exercise, FunctionExercise):
            self.key = functions.key_for(exercise, self.task, backend)
        else:
            raise ExerciseError(f"{exercise.id} is answered in words, so only a person can mark it")

    @property
    def solution_text(self) -> str:
        return self.key.solution_text

    def verdict(self, attempt: Any) -> Verdict:
        verdict, exercise = read_and_judge(self.task, self.key, attempt), self._exercise
        if not (isinstance(exercise, FunctionExercise) and isinstance(self.key, functions.FunctionKey)):
            return verdict
        is_offered = exercise.groups or any(known.credit for known in exercise.mistakes.values())
        if not is_offered or verdict.status not in ("wrong", "raised") or "value" in attempt:
            return verdict
        groups = [group for seed in self._seeds for group, _ in exercise.grouped_cases(seed)]
        credit = self.key.credit(list(map(outcomes.read, attempt["outcomes"])), exercise, groups)
        return dataclasses.replace(verdict, credit=credit)


def read_and_judge(
    task: runner.Task, key: predictions.PredictionKey | functions.FunctionKey, attempt: Any
) -> Verdict:
    """The attempt may come from a student's process, so nothing about its form is trusted."""
    name, earlier = task["name"], None
    try:
        match attempt:
            case {"missing": True}:
                summary = tr(
                    "Nothing is named `{}` yet. Run the cell with your answer first. "
                    "It must use that name, and raise no error.",
                    name,
                )
                return Verdict("missing", summary)
            case {"value": data}:
                answer = plain.decode(data)
            case {"outcomes": list(data)} if len(data) == len(task["cases"] or ()) > 0:
                answer = [outcomes.read(outcome) for outcome in data]
                if isinstance(more := attempt.get("earlier_outcomes"), list) and len(more) == len(data):
                    earlier = [outcomes.read(outcome) for outcome in more]
            case _:
                raise ValueError("not an attempt")
    except (ValueError, RecursionError):
        return Verdict("unreadable", tr("The record of what this answer did cannot be read."))

    if isinstance(key, predictions.PredictionKey):
        return key.verdict(answer)
    if "value" in attempt:
        return Verdict("wrong", tr("`{}` should be a function, but it is {}.", name, describe(answer)))
    if (
        earlier
        and (release := task.get("earlier_release"))
        and not key.passes(answer)
        and key.passes(earlier)
    ):
        return Verdict(
            "passed",
            tr(
                "Your answer gives the right result in TensorFlow {}, which this exercise accepts too. "
                "In {} it raises an error.",
                release,
                task["release"],
            ),
        )
    return key.verdict(answer, attempt.get("fingerprint"))
