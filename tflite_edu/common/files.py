"""Read and write stored files, so that none is ever half written or lost."""

import io
import itertools
import json
import os
import secrets
import time
import zipfile
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from tflite_edu.common.errors import UserError
from tflite_edu.locale import tr


class NewerFormatError(UserError):
    """The file was written by a later tflite-edu, and must be left alone."""


def read_versioned(path: Path, version: int, older: Container[int] = ()) -> dict[str, Any]:
    """A JSON object of that version, or of an `older` one. Raises ValueError if the file is damaged."""
    try:
        data = json.loads(path.read_bytes())  # From bytes, json copes with a byte-order mark and UTF-16.
    except RecursionError as error:
        raise ValueError(tr("it is nested too deeply")) from error
    return versioned(data, path, version, older)


def versioned(data: Any, path: Path, version: int, older: Container[int] = ()) -> dict[str, Any]:
    found = data.get("version") if isinstance(data, dict) else None
    if isinstance(found, int | float) and found > version:
        raise NewerFormatError(
            tr(
                "{} was written by a newer tflite-edu (format {}; this one reads {}). It has been left "
                "as it is: upgrade tflite-edu to use it.",
                path,
                found,
                version,
            )
        )
    if found != version and found not in older:
        raise ValueError(tr("it has no version"))
    return data


def json_bytes(data: object) -> bytes:
    # JSON from a browser can hold half of a surrogate pair. The handler writes it as JSON's own escape.
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, so that a browser's copy stays valid across builds."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_json(path: Path, data: object) -> None:
    write(path, json_bytes(data))


def write(path: Path, contents: bytes) -> None:
    """Make or replace a file in one step. A reader sees the old contents or the new, even after a crash."""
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
