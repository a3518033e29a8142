"""The live book's part in the Sphinx build. Everything that it adds is under _static/live."""

import dataclasses
import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

from tflite_edu import locale
from tflite_edu.common import files
from tflite_edu.course import current_edition, routes
from tflite_edu.playground import frame
from tflite_edu.site import SiteError, languages
from tflite_edu.site.live import archive, assets, pages
from tflite_edu.widgets.still import STYLE

FOLDER = "live"


def _add_files(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    try:
        assets.copy_to(Path(app.outdir, "_static", FOLDER))
    except SiteError as error:
        raise ExtensionError(str(error)) from None


def published_sets(env: BuildEnvironment) -> set[str]:
    """The sets of exercises whose files, and so whose solutions, the site holds. A read-only one has none."""
    pages = [env.metadata[page].get("live_cells", []) for page in env.found_docs]
    return archive.sets_used(cell["source"] for cells in pages for cell in cells)


def _add_archive(app: Sphinx, env: BuildEnvironment) -> None:
    """This waits until every page has been read, to know which sets of exercises the book uses."""
    if app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static", FOLDER)
    outline = current_edition.outline()
    data = (
        current_edition.own_files([name for page in outline.pages for name in page.data]) if outline else {}
    )
    files.write(folder / "course.zip", archive.course_archive(published_sets(env), data))
    if (language := locale.language()) != locale.ENGLISH:
        files.write(folder / f"{language}.zip", archive.language_archive(language, published_sets(env)))

    listed = [dataclasses.asdict(route) for route in routes.read(Path(app.srcdir))]
    shared = {"downloads": assets.downloads(folder), "routes": listed, "folder": languages.folder()}
    app.connect("html-page-context", functools.partial(_add_to_page, shared))


def _note_cells(app: Sphinx, doctree: nodes.document) -> None:
    """The playground takes the place of a cell with its tag, so the page does not run that cell."""
    cells = pages.mark_cells(doctree)
    containers = doctree.findall(nodes.container)
    replaced = {name for node in containers if "tag_playground" in node["classes"] for name in node["ids"]}
    metadata = app.env.metadata[app.env.docname]
    metadata["live_cells"] = [cell for cell in cells if cell["id"] not in replaced]
    metadata["has_playground"] = bool(replaced)


def _add_to_page(
    shared: Mapping[str, object], app: Sphinx, name: str, template: str, context: dict[str, Any], _: object
) -> None:
    cells = {page: app.env.metadata[page].get("live_cells", []) for page in sorted(app.env.found_docs)}
    chapters = {
        page: [cell["exercise"] for cell in found if cell["role"] == "answer"]
        for page, found in cells.items()
    }
    book = {"page": name, "home": app.config.root_doc, "chapters": chapters, **shared}
    if cells.get(name):
        book |= {"cells": cells[name], "explorers": pages.live_explorers(context["body"])}
        app.add_css_file(f"{FOLDER}/{STYLE.name}")
        app.add_js_file(f"{FOLDER}/chapter.js", type="module")
    if app.env.metadata.get(name, {}).get("has_playground"):
        book["playground"] = frame.live()
        for style in (STYLE.name, frame.STYLE.name, "playground.css"):
            app.add_css_file(f"{FOLDER}/{style}")
        app.add_js_file(f"{FOLDER}/playground.js", type="module")
    app.add_js_file(f"{FOLDER}/contents.js", type="module")
    app.add_js_file(
        None, body=json.dumps(book).replace("<", "\\u003c"), type="application/json", id="live-book"
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file(f"{FOLDER}/live.css")
    app.connect("builder-inited", _add_files)
    app.connect("doctree-read", _note_cells)
    app.connect("env-updated", _add_archive)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
