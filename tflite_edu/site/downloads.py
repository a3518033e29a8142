"""A Sphinx extension that offers each chapter as the notebook that `tflite-edu lab` would lay out."""

from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx

from tflite_edu.common import files
from tflite_edu.site.notebooks import course_files

FOLDER = "notebooks"
_LINK = Markup('<div class="chapter-tools"><a href="{}" download>Download as a notebook</a></div>')


def _write_notebooks(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.statuscode or app.builder.format != "html":
        return
    for name, contents in course_files(Path(app.srcdir)).items():
        files.write(Path(app.outdir, FOLDER, name), contents)


def _add_link(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and any(node.get("nb_element") == "cell_code" for node in doctree.findall(nodes.container)):
        link = _LINK.format(context["pathto"](f"{FOLDER}/{name}.ipynb", True))
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{link}", 1)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", _add_link)
    app.connect("build-finished", _write_notebooks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
