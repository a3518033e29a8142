"""The Python of this project that the page downloads, as course.zip."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import markupsafe

from tflite_edu import _paths, locale
from tflite_edu.common.files import zip_bytes
from tflite_edu.course import current_edition
from tflite_edu.grading import catalog

_PACKAGE = Path(__file__).parents[2]
# What the page never runs. A test imports all the rest there.
_LEFT_OUT = (
    "_course/",
    "classroom/",
    "cli/",
    "course/install_cell.py",
    "course/ipynb.py",
    "course/kernel.py",
    "course/lab.py",
    "course/notebooks.py",
    "course/passages.py",
    "course/predictions.py",
    "course/travel.py",
    "course/wheel.py",
    "grading/standalone",
    "scripts/running.py",
    "site/",
    "widgets/notebook.py",
)
_WIDGET_MODULE = re.compile(r"(practice|playground)/(.*/)?notebook\.py")  # These import anywidget.
_SITE_MODULES = [
    "__init__.py",
    "live/__init__.py",
    "live/data_files.py",
    "live/integers.py",
    "live/rewinding.py",
    "live/shell.py",
    "live/tracebacks.py",
]
_QUOTED_ID = re.compile(r"""["']((\w[\w-]*)\.\w+)["']""")


def sets_used(cells: Iterable[str]) -> set[str]:
    """The sets of which these code cells name an exercise, as each check cell does."""
    known = catalog.set_names()
    return {
        name
        for source in cells
        for exercise_id, name in _QUOTED_ID.findall(source)
        if name in known and any(each.id == exercise_id for each in catalog.load_set(name).exercises)
    }


def language_archive(language: str, sets: Iterable[str]) -> bytes:
    """The catalogues that the page's Python needs, compiled, since it has no reader of .po files."""
    names = [locale.MESSAGES, locale.LABELS, *(f"exercises/{name}" for name in sorted(sets))]
    return zip_bytes(
        {f"tflite_edu/locale/{language}/{name}.mo": locale.compiled(language, name) for name in names}
    )


def course_archive(sets: Iterable[str], data: Mapping[str, bytes] | None = None) -> bytes:
    """The engine, the explorers, the checker and these sets, laid out as in an installed package.

    A set's file holds its solutions, so one that the book does not use must stay out.
    `data` is the files that an edition's cells read.
    """
    found = [
        path.relative_to(_PACKAGE).as_posix()
        for path in _PACKAGE.rglob("*")
        if path.suffix in (".py", ".css", ".json", ".csv") or path.name == "NOTICE"
    ]
    names = [name for name in found if not (name.startswith(_LEFT_OUT) or _WIDGET_MODULE.fullmatch(name))]
    names += [f"site/{name}" for name in _SITE_MODULES]
    files = {f"tflite_edu/{name}": _PACKAGE / name for name in names}
    files |= current_edition.packaged_sets(sets)
    # MarkupSafe has no wheel for a browser, but it works without its C extension.
    files |= {f"markupsafe/{path.name}": path for path in Path(markupsafe.__file__).parent.glob("*.py")}
    members = {
        f"tflite_edu/_course/{_paths.PAGE_DATA.name}/{name}": each for name, each in (data or {}).items()
    }
    return zip_bytes(members | {name: path.read_bytes() for name, path in files.items()})
