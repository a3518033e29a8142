"""Gather the files of a homework page."""

import shutil
from pathlib import Path

import jinja2
import nbformat
from markupsafe import Markup

from tflite_edu import _paths, locale
from tflite_edu.practice import boxes
from tflite_edu.site import SiteError, manifest
from tflite_edu.site.homework import cells
from tflite_edu.site.live import archive, assets
from tflite_edu.widgets import still

_HERE = Path(__file__).parent
_SHARED = [
    _HERE.parent / "static" / "save-file.js",
    _HERE.parent / "static" / "words.js",
    _HERE.parent / "static" / "languages.css",
    _paths.BOOK / "_static" / "book.css",
    still.SCRIPT,
    boxes.STYLE,
]
_PAGE = "homework"  # Where the live book's scripts expect a chapter's name.


def fill(folder: Path, notebook: bytes, name: str) -> None:
    handout = _read(notebook, name)
    static = folder / "static"  # GitHub Pages may leave out a folder whose name starts with `_`.
    assets.copy_to(static / "live")
    (static / "live" / "course.zip").write_bytes(archive.course_archive([]))
    if (language := locale.language()) != locale.ENGLISH:
        (static / "live" / f"{language}.zip").write_bytes(archive.language_archive(language, []))
    shutil.copytree(_HERE / "static", static / "homework", copy_function=shutil.copyfile)
    for path in _SHARED:
        shutil.copyfile(path, static / path.name)

    book = {
        "page": _PAGE,
        "home": _PAGE,
        "chapters": {_PAGE: []},
        "assignment": name,
        "downloads": assets.downloads(static / "live"),
        "cells": cells.describe(handout.cells),
        "notebook": handout,
    }
    template = jinja2.Template((_HERE / "page.html").read_text("utf-8"), autoescape=True)
    page = template.render(
        title=cells.title(handout.cells) or name,
        book=book,
        language=language,
        messages=locale.script_messages(),
        tr=lambda message: Markup(locale.tr(message)),  # The template's messages hold HTML.
    )
    (folder / "index.html").write_bytes(page.encode("utf-8", "replace"))
    manifest.write(folder, manifest.files_in(folder))


def _read(notebook: bytes, name: str) -> nbformat.NotebookNode:
    try:
        handout = nbformat.reads(notebook.decode(), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise SiteError(f"the handout of {name} is not a notebook: {error}") from None
    for cell in handout.cells:
        if cell.cell_type == "code":  # The grader then runs the cells from the top, as the page does.
            cell.update(execution_count=None, outputs=[])
    return handout
