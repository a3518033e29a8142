"""What an instructor sets for an assignment, and what `assign --force` keeps of it."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tflite_edu import locale
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.common import files
from tflite_edu.common.words import counted
from tflite_edu.grading import catalog
from tflite_edu.grading.format import ExerciseError


@dataclass(frozen=True)
class Settings:
    """None, or no entry in `points`, stands for the default."""

    title: str | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    language: str | None = None

    def without(self, given: "Settings") -> "Settings":
        """These stored settings, less those that were given again. `given` may name exercises either way."""
        return Settings(
            self.title if given.title is None else None,
            self.time_limit if given.time_limit is None else None,
            self.memory_limit if given.memory_limit is None else None,
            {
                exercise_id: points
                for exercise_id, points in self.points.items()
                if exercise_id not in given.points and exercise_id.partition(".")[2] not in given.points
            },
            self.language if given.language is None else None,
        )

    def applied_to(self, assignment: Assignment) -> Assignment:
        exercises = tuple(map(copy.copy, assignment.exercises))
        for exercise in exercises:
            exercise.points = self.points.get(exercise.id, exercise.points)
        title, language = self.title or assignment.title, self.language or assignment.language
        changed = replace(assignment, title=title, language=language, exercises=exercises)
        return changed.with_limits(self.time_limit, self.memory_limit)

    def describe(self, assignment: Assignment) -> list[str]:
        """A phrase for each setting that applies to the assignment."""
        phrases = [f'the title "{self.title}"'] if self.title else []
        if self.language:
            phrases.append(f"the language {self.language}")
        if self.time_limit:
            phrases.append(f"the time limit of {counted(self.time_limit, 'second')}")
        if self.memory_limit:
            phrases.append(f"the memory limit of {self.memory_limit} MB")
        return phrases + [
            f"{counted(points, 'point')} for {exercise_id}"
            for exercise_id, points in self.points.items()
            if exercise_id in assignment.points
        ]


def stored_in(folder: Path, default_language: str) -> Settings:
    """The settings of the assignment in `folder` that are not defaults. Damaged ones are left out."""
    try:
        record = files.read_versioned(folder / stored.RECORD, stored.VERSION)
    except (FileNotFoundError, ValueError):
        return Settings()
    title, points = record.get("title"), record.get("points")
    language = str(record.get("language", locale.ENGLISH))
    is_english_anyway = language == default_language == locale.ENGLISH
    seconds, megabytes = _number(record.get("time_limit")), _number(record.get("memory_limit"))
    return Settings(
        title if isinstance(title, str) and title != record.get("name") else None,
        seconds if seconds and seconds != Assignment.time_limit else None,
        int(megabytes) if megabytes and megabytes != Assignment.memory_limit else None,
        {
            exercise_id: value
            for exercise_id, value in (points.items() if isinstance(points, dict) else ())
            if _number(value) is not None and value != _authors_points(folder, exercise_id)
        },
        language if language in locale.LANGUAGES and not is_english_anyway else None,
    )


def _number(value: Any) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < math.inf else None


def _authors_points(folder: Path, exercise_id: str) -> float | None:
    """What the stored copy of the exercise says, if it can be loaded. The record does not say who chose."""
    try:
        group = catalog.load_set(str(stored.source_path(folder, exercise_id.partition(".")[0])))
    except (ExerciseError, OSError):
        return None
    return next((each.points for each in group.exercises if each.id == exercise_id), None)
