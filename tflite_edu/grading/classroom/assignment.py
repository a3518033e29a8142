"""An assignment as the instructor's folder stores it: copies of the exercises, points and the secret seed."""

import copy
import hashlib
import math
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.common import files
from tflite_edu.grading import catalog, runner, verify
from tflite_edu.grading.classroom.errors import ClassroomError
from tflite_edu.grading.format import Exercise
from tflite_edu.grading.judge import Judge

VERSION = 1
PUBLIC_SEEDS = (0,)
RECORD = Path("instructor", "assignment.json")
_SOURCES = Path("instructor", "exercises")
_DRAWS = 3  # How many times each exercise's `inputs` is called for grading.


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    secret: str
    exercises: tuple[Exercise, ...]
    sources: Mapping[str, bytes]  # Each set's file, by the set's name.
    time_limit: float = 10
    memory_limit: int = 1024

    @property
    def points(self) -> dict[str, float]:
        return {exercise.id: exercise.points or 0 for exercise in self.exercises}

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 6)

    def seeds(self, exercise: Exercise, use: str = "grading") -> list[int]:
        """Hashed, so that one exercise's inputs say nothing about another's."""
        texts = [f"{self.secret} {use} {exercise.id} {draw}" for draw in range(_DRAWS)]
        return [int.from_bytes(hashlib.sha256(text.encode()).digest()[:16]) for text in texts]


def choose(name: str, title: str, wanted: Sequence[str], points: Mapping[str, float]) -> Assignment:
    """A new assignment from set names, ids and files. `points` may name exercises by id or by name."""
    sources: dict[str, bytes] = {}
    exercises: dict[str, Exercise] = {}
    for each in wanted:
        for exercise in catalog.select([each]):
            path = Path(each) if each.endswith(".py") else _paths.EXERCISES / f"{exercise.set_name}.py"
            if sources.setdefault(exercise.set_name, path.read_bytes()) != path.read_bytes():
                raise ClassroomError(f"two sets are named {exercise.set_name}; rename your file")
            first = exercises.setdefault(exercise.name, copy.copy(exercise))
            if first.id != exercise.id:
                raise ClassroomError(
                    f"{first.id} and {exercise.id} both ask for `{exercise.name}`, "
                    "so they cannot share a notebook; list exercises by id and leave one out"
                )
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
    raise ClassroomError("\n".join(["nothing was written, because these exercises are unsound:", *problems]))


def slow_solutions(assignment: Assignment) -> dict[str, float]:
    """The seconds of each solution that leaves a student's slower, but right, answer too little time."""
    seconds = {}
    for exercise in assignment.exercises:
        judge = Judge(exercise, assignment.seeds(exercise))
        start = time.process_time()
        runner.run_text(judge.task, judge.solution_text)
        seconds[exercise.id] = time.process_time() - start
    return {name: taken for name, taken in seconds.items() if taken > assignment.time_limit / 5}


def save(assignment: Assignment, folder: Path) -> None:
    for name, contents in assignment.sources.items():
        files.write(folder / _SOURCES / f"{name}.py", contents)
    record = {
        "version": VERSION,
        "name": assignment.name,
        "title": assignment.title,
        "seed": assignment.secret,
        "time_limit": assignment.time_limit,
        "memory_limit": assignment.memory_limit,
        "points": assignment.points,
    }
    files.write_json(folder / RECORD, record)


def load(folder: Path) -> Assignment:
    if (folder / RECORD.name).is_file() and folder.resolve().name == RECORD.parent.name:
        folder = folder.resolve().parent
    path = folder / RECORD
    if not path.is_file():
        raise ClassroomError(f"{folder} has no {RECORD}; name the folder that `tflite-edu assign` wrote")
    try:
        record = files.read_versioned(path, VERSION)
        exercises = tuple(_exercise(folder, *entry) for entry in record["points"].items())
        sources = {each.set_name: _source(folder, each.set_name).read_bytes() for each in exercises}
        name, title, secret = (str(record[key]) for key in ("name", "title", "seed"))
        seconds, megabytes = float(record["time_limit"]), int(record["memory_limit"])
        if not (exercises and 0 < seconds < math.inf and megabytes > 0):
            raise ValueError("it needs exercises, and limits above 0")
    except KeyError as error:
        raise ClassroomError(f"{path} is damaged: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise ClassroomError(f"{path} is damaged: {error}") from error
    return Assignment(name, title, secret, exercises, sources, seconds, megabytes)


def secret_in(folder: Path) -> str:
    """The seed of the assignment that is already there, if there is one."""
    try:
        return str(files.read_versioned(folder / RECORD, VERSION).get("seed", ""))
    except (FileNotFoundError, ValueError):
        return ""


def _source(folder: Path, set_name: str) -> Path:
    return folder / _SOURCES / f"{set_name}.py"


def _exercise(folder: Path, exercise_id: str, points: float) -> Exercise:
    if not 0 <= points < math.inf:
        raise ValueError(f"the points of {exercise_id} must be 0 or more")
    for exercise in catalog.load_set(str(_source(folder, exercise_id.partition(".")[0]))).exercises:
        if exercise.id == exercise_id:
            exercise = copy.copy(exercise)
            exercise.points = points
            return exercise
    raise ValueError(f"{exercise_id} is not in {_SOURCES}")
