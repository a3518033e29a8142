"""This package as a wheel, for a site or an instructor to supply. It is not on PyPI.

The wheel is made from the installed files, so that it needs no checkout, no build tool and no network.
"""

import base64
import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from tflite_edu import _paths, locale
from tflite_edu.common import files
from tflite_edu.course import current_edition

# As in pyproject.toml. A test fails if they differ.
VERSION = "0.1.0"
PYTHON = ">=3.11"
REQUIREMENTS = [
    "numpy>=2.1",
    "scipy>=1.14",
    "ml_dtypes>=0.5",
    "chardet>=7.8",
    "diastatic-malt==2.15.3",
    "filelock>=3.13.1",
    "Jinja2>=3.1",
    "MarkupSafe>=2.1.2",
    "nbformat>=5.7",
    "polib>=1.2",
    "psutil>=5.9.4",
    "PyYAML>=6.0.1",
    "tqdm>=4.66",
    "tzdata; sys_platform == 'win32'",
]
NAME = f"tflite_edu-{VERSION}-py3-none-any.whl"

_PACKAGE = Path(__file__).parents[1]
_SAMPLE_EDITION = _PACKAGE / "site" / "edition" / "sample"  # An instructor may have kept its private set.
_INFO = f"tflite_edu-{VERSION}.dist-info"
_METADATA = [
    "Metadata-Version: 2.1",
    "Name: tflite-edu",
    f"Version: {VERSION}",
    "License: MIT AND CC-BY-4.0 AND CC0-1.0",
    f"Requires-Python: {PYTHON}",
    *(f"Requires-Dist: {each}" for each in REQUIREMENTS),
]
_DESCRIPTIONS = {
    "METADATA": _METADATA,
    "WHEEL": ["Wheel-Version: 1.0", "Generator: tflite-edu", "Root-Is-Purelib: true", "Tag: py3-none-any"],
    "entry_points.txt": ["[console_scripts]", "tflite-edu = tflite_edu.cli.main:main"],
}


def contents(sets: Collection[str] = ()) -> bytes:
    """It has no chapters, and only these sets of exercises: a set's file holds its solutions."""
    paths = {
        f"tflite_edu/{relative.as_posix()}": path
        for path in _PACKAGE.rglob("*")
        if path.is_file()
        and not path.is_relative_to(_SAMPLE_EDITION)
        and not _translates_what_is_left_out(path, sets)
        and not {"_course", "__pycache__"} & set((relative := path.relative_to(_PACKAGE)).parts)
    }
    paths["tflite_edu/_course/LICENSE"] = _paths.COURSE / "LICENSE"
    paths |= current_edition.packaged_sets(sets)
    members = {name: path.read_bytes() for name, path in paths.items()}
    members |= {f"{_INFO}/{name}": _lines(lines) for name, lines in _DESCRIPTIONS.items()}
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in sorted(members.items())]
    return files.zip_bytes(members | {f"{_INFO}/RECORD": _lines([*record, f"{_INFO}/RECORD,,"])})


def _translates_what_is_left_out(path: Path, sets: Collection[str]) -> bool:
    if path.suffix != ".po":
        return False
    kind = path.relative_to(locale.FOLDER).parts[1]
    return kind == "book" or (kind == "exercises" and path.stem not in sets)


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
