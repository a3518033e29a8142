"""A learner's own copy of the course, which can be brought up to date without losing their edits."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu.cli import CommandError
from tflite_edu.grading import files
from tflite_edu.grading.store import PRIVATE_FOLDER, find_workspace

VERSION = 1
DEFAULT_NAME = "tflite-edu-workspace"
FOLDER_HELP = f"the workspace (default: the one that you are in, or {DEFAULT_NAME} in your home folder)"


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # Edited by the learner, and changed in the course.
    notices: list[str] = field(default_factory=list)


def locate(folder: Path | None) -> Path:
    return (folder.expanduser() if folder else find_workspace() or Path.home() / DEFAULT_NAME).resolve()


def lay_out(folder: Path, course: Mapping[str, bytes], reset: str | None = None) -> Changes:
    """Bring the folder up to date with the course's files. Only `reset` may replace one that was edited."""
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file; a workspace needs a folder")
    changes = Changes()
    manifest = folder / PRIVATE_FOLDER / "workspace.json"
    given = _read_manifest(manifest, changes)
    manifest.parent.mkdir(parents=True, exist_ok=True)

    for name, contents in course.items():
        path, latest = folder / name, _fingerprint(name, contents)
        current = _fingerprint(name, path.read_bytes()) if path.exists() else None
        if current is None:
            changes.added.append(name)
        elif name == reset:
            backup = files.unused_name(folder / "backups", path.stem, path.suffix)
            files.write(backup, path.read_bytes())
            changes.notices.append(f"Reset {name}. Your version is now {backup.relative_to(folder)}.")
        elif current == latest:
            given[name] = latest
            continue
        elif current == given.get(name):
            changes.refreshed.append(name)
        else:
            changes.outdated += [name] * (given.get(name) != latest)
            continue
        files.write(path, contents)
        given[name] = latest

    files.write_json(manifest, {"version": VERSION, "files": given})
    return changes


def _read_manifest(path: Path, changes: Changes) -> dict[str, str]:
    """The fingerprint that each file had when the learner was given it."""
    try:
        given = files.read_versioned(path, VERSION).get("files")
        if not isinstance(given, dict):
            raise ValueError("it lists no files")
    except FileNotFoundError:
        return {}
    except files.NewerFormatError as error:
        raise CommandError(str(error)) from error
    except ValueError as error:
        kept = files.set_aside(path)
        changes.notices.append(f"{path.name} was damaged ({error}), and has been set aside as {kept}.")
        return {}
    return given


def _fingerprint(name: str, contents: bytes) -> str:
    """For a notebook, only the cells' text counts: running it, or leaving an empty cell, is not an edit."""
    if name.endswith(".ipynb"):
        try:
            cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(contents)["cells"]]
            contents = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
        except (ValueError, KeyError, TypeError, RecursionError):
            pass  # It then matches nothing, and is kept like any other edit.
    return hashlib.sha256(contents).hexdigest()
