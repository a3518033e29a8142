"""Which files of an output folder are ours to replace. Someone may have edited one."""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path

from tflite_edu.classroom.marking import journal
from tflite_edu.common import files


class Outputs:
    def __init__(self, out: Path) -> None:
        self._out, self._index = out, out / journal.FOLDER / "index.json"
        self._written: dict[str, list[str]] = {}
        with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            self._written = dict(files.read_versioned(self._index, journal.VERSION)["written"])

    def is_edited(self, name: str) -> bool:
        return name in self._written and _digest((self._out / name).read_bytes()) not in self._written[name]

    def retire(self, name: str) -> Path | None:
        """Rename a file that this run does not write, so that nobody uploads it. Returns its new path."""
        if not (path := self._out / name).exists():
            return None
        return path.rename(files.unused_name(self._out, f"{path.stem}-out-of-date", path.suffix))

    def publish(self, name: str, contents: bytes) -> Path | None:
        """Write a sheet. If someone has edited the one that is there, keep theirs too, and say where."""
        path, kept = self._out / name, None
        ours = [_digest(contents)]
        if path.is_file():
            present = path.read_bytes()
            if _digest(present) in [*ours, *self._written.get(name, [])]:
                ours.append(_digest(present))  # It stays in place if this run is interrupted now.
            else:
                files.write(kept := files.unused_name(self._out, f"{path.stem}-edited", path.suffix), present)
        self._record({name: ours})
        files.write(path, contents)
        return kept

    def replace_pages(self, names: Iterable[str]) -> None:
        """Remove our feedback pages for students who are no longer in the class."""
        current = set(names)
        for path in (self._out / "feedback").glob("*.html"):
            if path.name not in current and path.name in self._written.get("feedback", []):
                path.unlink()
        self._record({"feedback": sorted(current)})

    def _record(self, written: dict[str, list[str]]) -> None:
        self._written |= written
        files.write_json(self._index, {"version": journal.VERSION, "written": self._written})


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
