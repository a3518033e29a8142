"""Write a drill's questions as a file of exercises, from which each student gets their own.

The assignment keeps that file, so an upgrade cannot change the questions between handing out and grading.
"""

import hashlib
import itertools
import textwrap
from collections.abc import Sequence
from pathlib import Path

from tflite_edu import practice
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assignment import wording
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.course.mastery import LEVELS
from tflite_edu.practice.drills import DRILLS

PREFIX = "drill:"
_FOR_EACH_LEVEL, _MOST_DRAWS = 20, 200
_OPENING = '''\
"""{title}"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, question


class {name}(Predict):
    """{prefix}{title}

    {prompt}
    """

    hints = ["The book's Practice page has this drill, with the working."]
    points = {levels}
    pick = {levels}
'''


def as_files(wanted: Sequence[str], folder: Path, scratch: Path) -> list[str]:
    """`wanted`, with a file in `scratch` for each drill. One that the assignment's folder has is kept."""
    found = []
    for each in wanted:
        if each.startswith(PREFIX):
            if (skill := each.removeprefix(PREFIX)) not in DRILLS:
                raise ClassroomError(f"there is no drill {skill!r}; the skills are {', '.join(DRILLS)}")
            earlier = stored.source_path(folder, wording.DRILL_SET + skill.replace("-", "_"))
            source = (
                earlier.read_bytes() if earlier.is_file() else _source(skill, folder.resolve().name).encode()
            )
            (scratch / earlier.name).write_bytes(source)
            each = str(scratch / earlier.name)
        found.append(each)
    return found


def _source(skill: str, assignment: str) -> str:
    """In the order of the levels, so that each student gets one question of each."""
    first = int.from_bytes(hashlib.sha256(assignment.encode()).digest()[:2]) * LEVELS * _MOST_DRAWS
    levels = [_distinct(skill, first + level) for level in range(LEVELS)]
    size = min(map(len, levels))
    name = f"{skill.title().replace('-', '')}Drill"
    words = {"prefix": wording.DRILL_TITLE, "title": DRILLS[skill].title, "prompt": wording.DRILL_PROMPT}
    parts = [_OPENING.format(name=name, levels=LEVELS, **words)]
    for number, asked in enumerate(itertools.chain(*(level[:size] for level in levels)), 1):
        body = textwrap.indent(f"{asked.code.strip()}\nreturn result", " " * 8)
        parts.append(f'    @question("{asked.kind}")\n    def variant_{number}():\n{body}\n')
    return "\n".join(parts)


def _distinct(skill: str, first: int) -> list[practice.DrillQuestion]:
    found: dict[str, practice.DrillQuestion] = {}
    for seed in range(first, first + LEVELS * _MOST_DRAWS, LEVELS):
        asked = practice.question(skill, seed)
        found.setdefault(asked.code, asked)
        if len(found) == _FOR_EACH_LEVEL:
            break
    return list(found.values())
