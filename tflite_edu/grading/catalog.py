"""Find sets of exercises by name or path, and exercises by id."""

import difflib
import functools
import importlib.util
import re
import sys
import traceback
import zipfile
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tflite_edu import _paths, locale
from tflite_edu.common.sources import remember_source
from tflite_edu.course import current_edition, toc
from tflite_edu.grading.format import Exercise, ExerciseError
from tflite_edu.locale import N_, tr

MARKER = re.compile(r"<!--\s*exercises:(.*?)-->")
_WHEEL_ADVICE = N_(
    'If this notebook is from a course\'s website, download "Package (.whl)" from the top of its chapter, '
    "and put that file in the notebook's folder."
)


@dataclass(frozen=True)
class ExerciseSet:
    name: str
    title: str
    exercises: tuple[Exercise, ...]


def set_names() -> list[str]:
    return sorted(current_edition.set_files())


def load_set(name: str) -> ExerciseSet:
    """One of the course's sets, or the set in a file whose path ends in .py."""
    if name.endswith(".py"):
        path = Path(name).resolve()
        if not path.is_file():
            raise ExerciseError(tr("there is no file {}", name))
    elif name in set_names():
        path = current_edition.set_files()[name]
    elif found := _in_wheel(name):
        return found
    elif not set_names():
        raise ExerciseError(
            tr(
                "this copy of tflite-edu has no exercises: it came with an assignment, or from a read-only "
                "book. Install the whole course from the project's repository, as its README says."
            )
            + f"\n{tr(_WHEEL_ADVICE)}"
        )
    else:
        advice = f"\n{tr(_WHEEL_ADVICE)}" if "ipykernel" in sys.modules else ""
        raise ExerciseError(
            tr("there is no set of exercises named {!r}; {}", name, _choices(name, set_names())) + advice
        )
    return _load(path, path.read_bytes())


def _in_wheel(name: str) -> ExerciseSet | None:
    """A downloaded notebook installs nothing where some tflite-edu is installed, which may lack its set."""
    member = current_edition.PACKAGED_SET.format(name)
    for wheel in sorted(Path().glob("tflite_edu-*.whl"), key=lambda path: -path.stat().st_mtime):
        try:
            with zipfile.ZipFile(wheel) as archive:
                contents = archive.read(member)
        except (KeyError, zipfile.BadZipFile):
            continue
        path = wheel.resolve() / member
        remember_source(str(path), importlib.util.decode_source(contents))
        return _load(path, contents)
    return None


def course() -> list[ExerciseSet]:
    """The course's sets, in the order in which the book meets them."""
    placed = [name.partition(".")[0] for _, _, names in _placed() for name in names]
    known = set_names()
    others = [] if current_edition.folder() else known
    return [load_set(name) for name in dict.fromkeys([*placed, *others]) if name in known]


def by_chapter() -> list[ExerciseSet]:
    """The exercises as a learner meets them, under titles in the current language.

    A copy of the package without the book has only its sets.
    """
    chapters = [
        ExerciseSet(page, locale.translated(title, f"book/{page}"), tuple(select(names)))
        for page, title, names in _placed()
        if names
    ]
    return chapters or [
        replace(group, title=locale.translated(group.title, f"exercises/{group.name}")) for group in course()
    ]


def _placed() -> list[tuple[str, str, list[str]]]:
    """Each page's name and title, and what its markers name."""
    if outline := current_edition.outline():
        return [(page.name, page.title, page.exercises) for page in outline.pages]
    pages = toc.pages(_paths.BOOK) if (_paths.BOOK / toc.FILE).is_file() else []
    return [(page.name, page.title, marked(page)) for page in pages]


def marked(page: toc.Page) -> list[str]:
    return " ".join(MARKER.findall(page.text)).split()


def find(exercise_id: str) -> Exercise:
    set_name, dot, _ = exercise_id.partition(".")
    sets = [load_set(set_name)] if dot else course()
    exercises = {exercise.id: exercise for group in sets for exercise in group.exercises}
    if exercise_id not in exercises:
        raise ExerciseError(
            tr("there is no exercise {!r}; {}", exercise_id, _choices(exercise_id, exercises))
        )
    return exercises[exercise_id]


def select(names: Iterable[str]) -> list[Exercise]:
    """The exercises that a mix of set names, files and ids stands for, each once."""
    chosen: list[Exercise] = []
    for name in names:
        is_id = "." in name and not name.endswith(".py")
        chosen += [find(name)] if is_id else load_set(name).exercises
    return list(dict.fromkeys(chosen))


def _choices(name: str, known: Collection[str]) -> str:
    close = [each for each in known if each.endswith(f".{name}")] or difflib.get_close_matches(name, known, 1)
    return tr("did you mean {!r}?", close[0]) if close else tr("`tflite-edu exercises` lists them")


@functools.cache
def _load(path: Path, contents: bytes) -> ExerciseSet:
    if not re.fullmatch(r"\w[\w-]*", path.stem):
        raise ExerciseError(
            f"{path.name}: a set's name may hold only letters, digits, _ and -; rename the file"
        )
    spec = importlib.util.spec_from_file_location(f"tflite_edu_exercises_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        exec(compile(contents, str(path), "exec"), vars(module))
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f"{path.name}, line {lines[-1]}" if lines else path.name
        raise ExerciseError(f"{place}: {type(error).__name__}: {error}") from error

    exercises = tuple(
        cls(path.stem)
        for name, cls in vars(module).items()
        if isinstance(cls, type) and issubclass(cls, Exercise)
        if cls.__module__ == spec.name and not name.startswith("_")
    )
    if not exercises:
        raise ExerciseError(f"{path.name} defines no exercise")
    title = (module.__doc__ or "").strip().partition("\n")[0].rstrip(".")
    return ExerciseSet(path.stem, title or path.stem, exercises)
