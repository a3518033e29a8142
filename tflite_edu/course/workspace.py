"""A learner's own copy of the course, which can be brought up to date without losing their edits."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu import _paths, locale
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.common.words import listed
from tflite_edu.locale import tr

VERSION = 1
DEFAULT_NAME = "tflite-edu-workspace"
PRIVATE_FOLDER = ".tflite-edu"  # Its presence makes a folder a workspace.
WORKSPACE_VARIABLE = "TFLITE_EDU_WORKSPACE"
BACKUPS = "backups"
_MANIFEST = Path(PRIVATE_FOLDER, "workspace.json")
_SETTINGS = Path(PRIVATE_FOLDER, "settings.json")


class WorkspaceError(UserError):
    """A workspace cannot be laid out or opened as asked."""


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # Edited by the learner, and changed in the course.
    notices: list[str] = field(default_factory=list)
    is_changing_language: bool = False  # Until `remember_language` is called.


def is_workspace(folder: Path) -> bool:
    return os.path.isdir(folder / PRIVATE_FOLDER)


def enclosing() -> Path | None:
    """The workspace that holds the current folder, or else the one that JupyterLab was started on."""
    places = [Path(named)] if (named := os.environ.get(WORKSPACE_VARIABLE)) else []
    with contextlib.suppress(OSError):  # The current folder may have been deleted.
        places = [Path.cwd(), *Path.cwd().parents, *places]
    return next(filter(is_workspace, places), None)


def locate(folder: Path | None) -> Path:
    return (folder.expanduser() if folder else enclosing() or Path.home() / DEFAULT_NAME).resolve()


def language(folder: Path) -> str:
    """The language that the workspace's notebooks were laid out in."""
    try:
        return _read_settings(folder)[0]
    except ValueError:  # The next `lab` says so, and writes it again.
        return locale.ENGLISH


def remember_language(folder: Path) -> None:
    """End a change of language that `lay_out` began."""
    files.write_json(folder / _SETTINGS, {"version": VERSION, "language": locale.language()})


def _read_settings(folder: Path) -> tuple[str, bool]:
    """The language, and whether the change to it is unfinished. Raises ValueError if the file is damaged."""
    try:
        settings = files.read_versioned(folder / _SETTINGS, VERSION)
    except (FileNotFoundError, NotADirectoryError):
        return locale.ENGLISH, False
    return locale.parse(str(settings.get("language"))), bool(settings.get("unfinished"))


def _begin_language(folder: Path, changes: Changes) -> None:
    """A change is recorded before any notebook is touched, so that the next run can finish it."""
    try:
        if _read_settings(folder) == (locale.language(), False):
            return
    except ValueError as error:
        changes.notices.append(_set_aside(folder / _SETTINGS, error))
    changes.is_changing_language = True
    files.write_json(
        folder / _SETTINGS, {"version": VERSION, "language": locale.language(), "unfinished": True}
    )


def _language_notices(folder: Path, left_out: Iterable[str]) -> Iterator[str]:
    others = "|".join(code for code in locale.LANGUAGES if code != locale.language())
    yield tr(
        "This workspace's language is now {}. To change it, use `tflite-edu lab --language {}`.",
        locale.LANGUAGES[locale.language()],
        others,
    )
    if names := sorted(name for name in left_out if name.endswith(".ipynb") and (folder / name).exists()):
        yield tr("These notebooks are no longer in the course, and stay as they were: {}.", listed(names))


def find_chapter(wanted: str, course: Iterable[str]) -> str:
    """The notebook that a learner means, among the course's files."""
    chapters = {Path(name).stem.lower(): name for name in course if name.endswith(".ipynb")}
    stem = Path(wanted).name.removesuffix(".ipynb").removesuffix(".md").lower()
    if stem not in chapters:
        raise WorkspaceError(
            tr("there is no chapter {!r}. The chapters are:\n  ", wanted) + "\n  ".join(chapters)
        )
    return chapters[stem]


def lay_out(folder: Path, course: Mapping[str, bytes], reset: str | None = None) -> Changes:
    """Bring the folder up to date with the course's files. Only `reset` may replace one that was edited."""
    if folder.is_relative_to(_paths.BOOK):
        raise WorkspaceError(
            tr("{} holds the course's own files; choose another folder for your workspace", folder)
        )
    if folder.exists() and not folder.is_dir():
        raise WorkspaceError(tr("{} is a file; a workspace needs a folder", folder))
    changes = Changes()
    manifest = folder / _MANIFEST
    given = _read_manifest(manifest, changes)
    is_new = not is_workspace(folder)
    manifest.parent.mkdir(parents=True, exist_ok=True)
    _begin_language(folder, changes)
    if changes.is_changing_language and not is_new:
        changes.notices += _language_notices(folder, given.keys() - course.keys())

    for name, contents in course.items():
        path, latest = folder / name, _fingerprint(name, contents)
        current = _fingerprint(name, path.read_bytes()) if path.exists() else None
        if current is None:
            changes.added.append(name)
        elif name == reset:
            changes.notices.append(tr("Reset {}. Your version is now {}.", name, back_up(folder, name)))
        elif current == latest:
            given[name] = latest
            continue
        elif current == given.get(name):
            changes.refreshed.append(name)
        else:
            if given.get(name) != latest:
                changes.outdated.append(name)
            continue
        files.write(path, contents)
        given[name] = latest

    files.write_json(manifest, {"version": VERSION, "files": given})
    return changes


def back_up(folder: Path, name: str) -> Path:
    """Copy one of the workspace's files into its backups. Returns the copy's path within the workspace."""
    path = folder / name
    backup = files.unused_name(folder / BACKUPS, path.stem, path.suffix)
    files.write(backup, path.read_bytes())
    return backup.relative_to(folder)


def replace(folder: Path, name: str, given: bytes, edited: bytes) -> None:
    """Put a new edition of a file in place, with the learner's edits made to it."""
    manifest = folder / _MANIFEST
    fingerprints = _read_manifest(manifest, Changes()) | {name: _fingerprint(name, given)}
    files.write(folder / name, edited)
    files.write_json(manifest, {"version": VERSION, "files": fingerprints})


def _read_manifest(path: Path, changes: Changes) -> dict[str, str]:
    """The fingerprint that each file had when the learner was given it."""
    try:
        given = files.read_versioned(path, VERSION).get("files")
        if not isinstance(given, dict):
            raise ValueError(tr("it lists no files"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        changes.notices.append(_set_aside(path, error))
        return {}
    return given


def _set_aside(path: Path, error: ValueError) -> str:
    return tr("{} was damaged ({}), and has been set aside as {}.", path.name, error, files.set_aside(path))


def _fingerprint(name: str, contents: bytes) -> str:
    """For a notebook, only the cells' text counts: running it, or leaving an empty cell, is not an edit."""
    if name.endswith(".ipynb"):
        try:
            cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(contents)["cells"]]
            contents = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
        except (ValueError, KeyError, TypeError, RecursionError):
            pass  # It then matches nothing, and is kept like any other edit.
    return hashlib.sha256(contents).hexdigest()
