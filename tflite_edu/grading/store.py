"""A learner's progress, kept in `progress.json` at the top of their workspace."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tflite_edu.grading import files

VERSION = 1
PRIVATE_FOLDER = ".tflite-edu"  # Its presence makes a folder a workspace.
WORKSPACE_VARIABLE = "TFLITE_EDU_WORKSPACE"


@dataclass
class Entry:
    solved: bool = False
    attempts: int = 0
    hints: int = 0
    solution_seen: bool = False


def find_workspace() -> Path | None:
    """The workspace that holds the current folder, or else the one that JupyterLab was started on."""
    places = [Path(named)] if (named := os.environ.get(WORKSPACE_VARIABLE)) else []
    with contextlib.suppress(OSError):  # The current folder may have been deleted.
        places = [Path.cwd(), *Path.cwd().parents, *places]
    return next((place for place in places if os.path.isdir(place / PRIVATE_FOLDER)), None)


class Store:
    """With no workspace, progress lasts as long as this object. `notices` are for the learner."""

    def __init__(self, workspace: Path | None) -> None:
        self.path = workspace / "progress.json" if workspace else None
        self.notices: list[str] = []
        self._entries: dict[str, Entry] = {}

    def read(self) -> dict[str, Entry]:
        if self.path is not None:
            try:
                self._entries = parse(files.read_versioned(self.path, VERSION))
            except FileNotFoundError:
                self._entries = {}
            except ValueError as error:
                kept = files.set_aside(self.path)
                self.notices.append(
                    f"{self.path.name} was damaged ({error}), and has been set aside as {kept.name}."
                )
                self._entries = {}
        return self._entries

    @contextlib.contextmanager
    def editing(self, exercise_id: str) -> Iterator[Entry]:
        with files.locked(self.path) if self.path else contextlib.nullcontext():
            entries = self.read()
            yield entries.setdefault(exercise_id, Entry())
            if self.path:
                exercises = {name: dataclasses.asdict(entry) for name, entry in sorted(entries.items())}
                files.write_json(self.path, {"version": VERSION, "exercises": exercises})


def parse(data: dict[str, Any]) -> dict[str, Entry]:
    if not isinstance(data.get("exercises"), dict):
        raise ValueError("it lists no exercises")
    defaults = dataclasses.asdict(Entry())
    entries = {}
    for name, fields in data["exercises"].items():
        if not (name.isprintable() and isinstance(fields, dict)):
            raise ValueError(f"the entry {name!r} is not valid")
        values = {key: fields.get(key, default) for key, default in defaults.items()}
        if any(type(value) is not type(defaults[key]) or value < 0 for key, value in values.items()):
            raise ValueError(f"the entry {name!r} is not valid")
        entries[name] = Entry(**values)
    return entries
