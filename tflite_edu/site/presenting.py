"""A Sphinx extension that lets a chapter be shown a section at a time. static/presenting/ does the work."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

_LOOK_UP_PAGES = {"reference", "names", "glossary"}


def _is_chapter(app: Sphinx, name: str, doctree: nodes.document) -> bool:
    containers = list(doctree.findall(nodes.container))
    if any("tag_playground" in node["classes"] for node in containers):
        return False  # It keeps code in the part of the address where a presentation keeps its place.
    if any(node.get("nb_element") == "cell_code" for node in containers):
        return True
    return name != app.config.root_doc and name.partition("/")[0] not in _LOOK_UP_PAGES


def _add_to_page(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and _is_chapter(app, name, doctree):
        app.add_css_file("presenting/buttons.css", priority=900)  # After the book's own styles.
        app.add_css_file("presenting/presenting.css", priority=900, id="presenting-styles")
        app.add_js_file("presenting/start.js")
        app.add_js_file("presenting/entry.js", type="module")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", _add_to_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
