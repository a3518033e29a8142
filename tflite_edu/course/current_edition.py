"""The instructor's edition that is in use, if any: the one being built, or the one that a workspace carries.

Either is a folder that holds only what is published, with an outline. `site/edition/` writes it.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.course import workspace

VARIABLE = "TFLITE_EDU_EDITION"  # Tells a build's processes the folder. Empty for the whole course.
CARRIED = Path(workspace.PRIVATE_FOLDER, "edition")  # Inside a workspace.
CHAPTERS = "chapters"
EXERCISES = "exercises"
OUTLINE = "outline.json"
VERSION = 1
PACKAGED_SET = "tflite_edu/_course/exercises/{}.py"  # Inside a wheel or the page's archive.

_chosen: list[Path | None] = []


@dataclass(frozen=True)
class PageOutline:
    name: str
    title: str
    exercises: list[str]  # The sets and ids in its markers.
    linked: list[str]  # The instructor's files that its text shows or links to.
    data: list[str]  # Those that its code names.


@dataclass(frozen=True)
class Outline:
    title: str
    pages: list[PageOutline]


def carried_by(folder: Path) -> Path | None:
    return folder / CARRIED if (folder / CARRIED).is_dir() else None


@contextlib.contextmanager
def using(edition: Path | None) -> Iterator[None]:
    """Use this edition whatever the current folder is. None is the whole course."""
    _chosen.append(edition)
    try:
        yield
    finally:
        _chosen.pop()


def folder() -> Path | None:
    if _chosen:
        return _chosen[-1]
    if (named := os.environ.get(VARIABLE)) is not None:
        return Path(named) if named else None
    around = workspace.enclosing()
    return carried_by(around) if around else None


def outline() -> Outline | None:
    if (edition := folder()) is None:
        return None
    try:
        stored = files.read_versioned(edition / OUTLINE, VERSION)
        return Outline(stored["title"], [PageOutline(**page) for page in stored["pages"]])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise UserError(
            f"{edition / OUTLINE} is missing or damaged. `tflite-edu lab` writes it again."
        ) from None


def has_page(name: str) -> bool:
    found = outline()
    return found is None or any(page.name == name for page in found.pages)


def sets_in(place: Path) -> dict[str, Path]:
    return {path.stem: path for path in place.glob("[!_.]*.py")}


def set_files() -> dict[str, Path]:
    """Each set of exercises by name. All of ours stay, so that a dropped chapter's notebook still works."""
    edition = folder()
    return sets_in(_paths.EXERCISES) | (sets_in(edition / EXERCISES) if edition else {})


def packaged_sets(names: Iterable[str]) -> dict[str, Path]:
    known = set_files()
    return {PACKAGED_SET.format(name): known[name] for name in names}


def own_files(names: list[str]) -> dict[str, bytes]:
    """The contents of some of the files that the outline lists."""
    edition = folder()
    return {name: (edition / CHAPTERS / name).read_bytes() for name in names} if edition else {}
