"""An assignment as the instructor's folder stores it: copies of the exercises, points and the secret seed."""

import ast
import copy
import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tflite_edu import locale
from tflite_edu.classroom.assignment import wording
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.common import files
from tflite_edu.grading import catalog
from tflite_edu.grading.format import Exercise, Explain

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
    language: str = locale.ENGLISH  # Of all that students read.
    wordings: wording.Wordings = field(default_factory=dict)  # For marking. `load` fills them in.

    @property
    def points(self) -> dict[str, float]:
        return {exercise.id: exercise.points or 0 for exercise in self.exercises}

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 6)

    @property
    def checked(self) -> list[Exercise]:
        """Those that are marked by running them."""
        return [exercise for exercise in self.exercises if not isinstance(exercise, Explain)]

    @property
    def written(self) -> list[Explain]:
        return [exercise for exercise in self.exercises if isinstance(exercise, Explain)]

    @property
    def fingerprint(self) -> str:
        """It tells assignments apart, and does not give the seed away."""
        return hashlib.sha256(f"folder {self.secret}".encode()).hexdigest()

    @property
    def titles(self) -> list[str]:
        """The names after which a student may call a file."""
        return [self.name, self.title, *(exercise.name for exercise in self.exercises)]

    def with_limits(self, seconds: float | None, megabytes: int | None) -> "Assignment":
        """None keeps a limit as it is."""
        return replace(
            self, time_limit=seconds or self.time_limit, memory_limit=megabytes or self.memory_limit
        )

    def only(self, exercises: Iterable[Exercise]) -> "Assignment":
        return replace(self, exercises=tuple(exercises))

    def definition(self, exercise: Exercise) -> str:
        """A digest of its file, without the comments and the other exercises."""
        others = {type(each).__name__ for each in self.exercises} - {
            base.__name__ for base in type(exercise).__mro__
        }
        tree = ast.parse(self.sources[exercise.set_name])
        text = "\n".join(ast.unparse(node) for node in tree.body if getattr(node, "name", "") not in others)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def set_title(self, exercise: Exercise) -> str:
        docstring = ast.get_docstring(ast.parse(self.sources[exercise.set_name])) or exercise.set_name
        return docstring.partition("\n")[0].rstrip(".")

    def seeds(self, exercise: Exercise, use: str = "grading") -> list[int]:
        """Hashed, so that one exercise's inputs say nothing about another's."""
        texts = [f"{self.secret} {use} {exercise.id} {draw}" for draw in range(_DRAWS)]
        return [int.from_bytes(hashlib.sha256(text.encode()).digest()[:16]) for text in texts]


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
    if assignment.language != locale.ENGLISH:
        record["language"] = assignment.language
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
        sources = {each.set_name: source_path(folder, each.set_name).read_bytes() for each in exercises}
        name, title, secret = (str(record[key]) for key in ("name", "title", "seed"))
        seconds, megabytes = float(record["time_limit"]), int(record["memory_limit"])
        language = locale.parse(record.get("language", locale.ENGLISH))
        if not (exercises and 0 < seconds < math.inf and megabytes > 0):
            raise ValueError("it needs exercises, and limits above 0")
    except KeyError as error:
        raise ClassroomError(f"{path} is damaged: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise ClassroomError(f"{path} is damaged: {error}") from error
    wordings = wording.in_every_language(exercises)
    return Assignment(name, title, secret, exercises, sources, seconds, megabytes, language, wordings)


def secret_in(folder: Path) -> str:
    """The seed of the assignment that is already there, if there is one."""
    try:
        return str(files.read_versioned(folder / RECORD, VERSION).get("seed", ""))
    except (FileNotFoundError, ValueError):
        return ""


def source_path(folder: Path, set_name: str) -> Path:
    return folder / _SOURCES / f"{set_name}.py"


def _exercise(folder: Path, exercise_id: str, points: float) -> Exercise:
    if not 0 <= points < math.inf:
        raise ValueError(f"the points of {exercise_id} must be 0 or more")
    for exercise in catalog.load_set(str(source_path(folder, exercise_id.partition(".")[0]))).exercises:
        if exercise.id == exercise_id:
            exercise = copy.copy(exercise)
            exercise.points = points
            return exercise
    raise ValueError(f"{exercise_id} is not in {_SOURCES}")
