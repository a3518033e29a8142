"""A Sphinx extension that offers each chapter as a notebook, and the wheel that such a notebook installs."""

import os
from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx

from tflite_edu.common import files
from tflite_edu.course import current_edition, wheel
from tflite_edu.locale import tr
from tflite_edu.site import URL_VARIABLE
from tflite_edu.site.live.extension import published_sets
from tflite_edu.site.notebooks import course_files

FOLDER = "notebooks"
_LINKS = Markup(
    '<div class="chapter-tools"><a class="notebook" href="{}" download>{}</a> '
    '<a class="wheel" href="{}" download title="{}">{}</a>{}</div>'
)
_FILES_LINK = Markup(' <a class="files" href="{}" download title="{}">{}</a>')


def _own_files() -> dict[str, list[str]]:
    """By page of an edition: the pictures and data that its notebook needs beside it."""
    outline = current_edition.outline()
    pages = outline.pages if outline else []
    return {page.name: names for page in pages if (names := page.linked + page.data)}


def _write_notebooks(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.statuscode or app.builder.format != "html":
        return
    site_url = os.environ.get(URL_VARIABLE) or app.config.html_baseurl
    wheel_url = f"{site_url.rstrip('/')}/{FOLDER}/{wheel.NAME}" if site_url else ""
    package = {wheel.NAME: wheel.contents(published_sets(app.env))}
    for page, names in _own_files().items():
        package[f"{page}-files.zip"] = files.zip_bytes(current_edition.own_files(names))
    for name, contents in (course_files(Path(app.srcdir), wheel_url) | package).items():
        files.write(Path(app.outdir, FOLDER, name), contents)


def _add_link(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and any(node.get("nb_element") == "cell_code" for node in doctree.findall(nodes.container)):
        notebook, package, own = (
            context["pathto"](f"{FOLDER}/{each}", True)
            for each in (f"{name}.ipynb", wheel.NAME, f"{name}-files.zip")
        )
        zipped = _FILES_LINK.format(
            own, tr("Unpack this in the folder of the notebook"), tr("Pictures and data (.zip)")
        )
        links = _LINKS.format(
            notebook,
            tr("Download as a notebook"),
            package,
            tr("For a notebook that cannot reach this site"),
            tr("Package (.whl)"),
            zipped if name in _own_files() else "",
        )
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{links}", 1)
        app.add_js_file("download.js", type="module")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", _add_link)
    app.connect("build-finished", _write_notebooks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
