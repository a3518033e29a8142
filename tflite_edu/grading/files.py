"""Read and write the files that hold a learner's work, so that none is ever half written or lost."""

import contextlib
import itertools
import json
import os
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_STALE_SECONDS = 5


class NewerFormatError(Exception):
    """The file was written by a later tflite-edu, and must be left alone."""


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """A JSON object of that version. Raises ValueError if the file is damaged."""
    try:
        data = json.loads(path.read_bytes())  # From bytes, json copes with a byte-order mark and UTF-16.
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    found = data.get("version") if isinstance(data, dict) else None
    if isinstance(found, int | float) and found > version:
        raise NewerFormatError(
            f"{path} was written by a newer tflite-edu (format {found}; this one reads {version}). "
            "It has been left as it is: upgrade tflite-edu to use it."
        )
    if found != version:
        raise ValueError("it has no version")
    return data


def write_json(path: Path, data: Any) -> None:
    write(path, (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode())


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def unused_name(folder: Path, stem: str, suffix: str) -> Path:
    stem += time.strftime("-%Y%m%d-%H%M%S")
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := folder / (name + suffix)).exists())


def set_aside(path: Path) -> Path:
    return path.rename(unused_name(path.parent, f"{path.stem}-damaged", path.suffix))


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one kernel at a time update a file. The lock is a folder, which works everywhere, Pyodide too."""
    lock = path.with_name(f".{path.name}.lock")
    deadline = time.monotonic() + _STALE_SECONDS
    while True:
        try:
            lock.mkdir()
            break
        except FileExistsError:
            if time.monotonic() > deadline:  # Its holder was killed, so it is ours now.
                break
            time.sleep(0.01)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            lock.rmdir()
