"""An instructor's own edition of the course. Internal: docs/edition.md describes the folder.

starting    writes a new course folder, from `sample/`
contents    reads its edition.yml
publishing  chooses the sets, pictures and data that the listed chapters name. Nothing else leaves the folder
links       turns links to dropped chapters into plain text
assembly    makes an ordinary book of all that in a scratch folder, for a build or a workspace
carrying    lays a workspace out, and keeps a copy of what is published inside it
"""

from pathlib import Path

from tflite_edu.common.errors import UserError


class EditionError(UserError):
    """A course folder cannot be made or used as it is."""


def error_at(path: Path, line: int, problem: str) -> EditionError:
    return EditionError(f"{path}, line {line}: {problem}")


def error_in(path: Path, text: str, position: int, problem: str) -> EditionError:
    return error_at(path, text.count("\n", 0, position) + 1, problem)
