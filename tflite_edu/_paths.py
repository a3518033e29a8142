"""Where the course's own files are: inside an installed package, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

COURSE = _PACKAGE / "_course" if (_PACKAGE / "_course").is_dir() else _PACKAGE.parent
BOOK = COURSE / "book"
EXERCISES = COURSE / "exercises"
BOOK_CONFIG = COURSE / "_config.yml"
PAGE_DATA = COURSE / "data"  # Only in the live page of an edition whose cells read files.
