"""Choose an assignment's exercises and its seed, and prove them sound."""

import copy
import secrets
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.course import current_edition
from tflite_edu.grading import catalog, constant_answer, runner, standalone, verify
from tflite_edu.grading.format import Exercise, Explain
from tflite_edu.grading.judge import Judge


def choose(name: str, title: str, wanted: Sequence[str], points: Mapping[str, float]) -> Assignment:
    """A new assignment from set names, ids and files. `points` may name exercises by id or by name."""
    if problems := [
        f"  {each}: {text}" for each in dict.fromkeys(wanted) for text in standalone.problems(each)
    ]:
        raise _unsound(problems)
    sources: dict[str, bytes] = {}
    exercises: dict[str, Exercise] = {}
    for each in wanted:
        for exercise in catalog.select([each]):
            path = Path(each) if each.endswith(".py") else current_edition.set_files()[exercise.set_name]
            if sources.setdefault(exercise.set_name, path.read_bytes()) != path.read_bytes():
                raise ClassroomError(f"two sets are named {exercise.set_name}; rename your file")
            first = exercises.setdefault(exercise.name, copy.copy(exercise))
            if first.id != exercise.id:
                raise ClassroomError(
                    f"{first.id} and {exercise.id} both ask for `{exercise.name}`, "
                    "so they cannot share a notebook; list exercises by id and leave one out"
                )
    titles = Counter(exercise.title for exercise in exercises.values())
    for exercise in exercises.values():
        if isinstance(exercise, Explain) and titles[exercise.title] > 1:
            raise ClassroomError(f"{exercise.id} needs a title of its own, by which its answers are found")
    for label, value in points.items():
        found = [exercise for exercise in exercises.values() if label in (exercise.id, exercise.name)]
        if not found:
            raise ClassroomError(f"--points: {label!r} is none of these exercises: {', '.join(exercises)}")
        found[0].points = value
    return Assignment(name, title, secrets.token_hex(16), tuple(exercises.values()), sources)


def proven(assignment: Assignment, may_redraw: bool) -> Assignment:
    """The assignment, once solutions pass and starters and mistakes fail on the very inputs it will use."""
    for _ in range(5 if may_redraw else 1):  # On a rare draw, two mistakes give the same results.
        problems = [
            f"  {exercise.id}: {problem.partition(' (seed ')[0]}"
            for exercise in assignment.exercises
            for problem in verify.problems(exercise, [assignment.seeds(exercise)])
        ]
        if not problems:
            return assignment
        assignment = replace(assignment, secret=secrets.token_hex(16))
    raise _unsound(problems)


def _unsound(problems: Sequence[str]) -> ClassroomError:
    return ClassroomError("\n".join(["nothing was written, because these exercises are unsound:", *problems]))


def passed_by_a_constant(assignment: Assignment) -> list[str]:
    """The ids of the exercises whose grading inputs an answer may ignore."""
    return [each.id for each in assignment.exercises if constant_answer.passes(each, assignment.seeds(each))]


def slow_solutions(assignment: Assignment) -> dict[str, float]:
    """The seconds of each solution that leaves a student's slower, but right, answer too little time."""
    seconds = {}
    for exercise in assignment.checked:
        judge = Judge(exercise, assignment.seeds(exercise))
        start = time.process_time()
        runner.run_text(judge.task, judge.solution_text)
        seconds[exercise.id] = time.process_time() - start
    return {name: taken for name, taken in seconds.items() if taken > assignment.time_limit / 5}
