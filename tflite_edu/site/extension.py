"""The Sphinx extension that `_config.yml` loads. It holds all that is special about the book's build,
so `jupyter-book build book` and `tflite-edu book build` make the same site."""

import functools
import os
import re
from pathlib import Path
from typing import Any

import jupytext
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from tflite_edu.common.errors import UserError
from tflite_edu.course import predictions, toc
from tflite_edu.practice.boxes import STYLE as PRACTICE_STYLE
from tflite_edu.site import checks, kernel, languages, manifest, mathml
from tflite_edu.site.chapter_text import Expander
from tflite_edu.site.live import READ_ONLY_VARIABLE
from tflite_edu.widgets.still import SCRIPT

_STATIC = Path(__file__).parent / "static"
_STAND_IN = Path(__file__).with_name("blocked-storage.js").read_text(encoding="utf-8")


@functools.cache
def _expander(app: Sphinx) -> Expander:
    """One for each build, since it reads every page."""
    return Expander(Path(app.srcdir))


def _expand(app: Sphinx, docname: str, source: list[str]) -> None:
    try:
        texts = _expander(app).beside_the_english(toc.Page(docname, source[0]))
        source[0] = languages.with_english_anchors(*texts)
    except UserError as error:
        logging.getLogger(__name__).warning(str(error), location=docname)


def _set_up_predictions(app: Sphinx, docname: str, source: list[str]) -> None:
    """Tell the kernel of them, as a notebook's set-up cell does, in a cell that the page leaves out."""
    text = source[0]
    first_cell = re.search(r"^```+\{code-cell\}", text, re.MULTILINE)
    if not (first_cell and re.search(rf"^:?{predictions.KEY}:", text, re.MULTILINE)):
        return
    try:
        page = toc.Page(docname, languages.with_shown_headings(text))
        found = predictions.describe(page, jupytext.reads(text, fmt="md:myst").cells)
    except predictions.PredictionError as error:
        logging.getLogger(__name__).warning(str(error), location=docname)
        return
    cell = f"```{{code-cell}}\n:tags: [remove-cell]\n{predictions.set_up_code(found)}\n```\n\n"
    source[0] = text[: first_cell.start()] + cell + text[first_cell.start() :]


def _skip_checks(app: Sphinx, docname: str, source: list[str]) -> None:
    """A check could only judge its starter, and "edit this and check again" is no use on a printed page."""
    source[0] = source[0].replace("\ntags: [check]\n", "\ntags: [check, skip-execution]\n")


def _keep_tables_whole(app: Sphinx, doctree: nodes.document) -> None:
    """As `model.summary()` prints. On a phone, wrapped lines would make it unreadable."""
    for block in doctree.findall(nodes.literal_block):
        if "stream" in block["classes"] and "┏" in block.astext():
            block["classes"].append("unwrapped")


def _read_every_page(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Sphinx cannot see that the engine or an exercise has changed."""
    return sorted(env.found_docs)


def _add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path += [str(_STATIC), str(SCRIPT), str(PRACTICE_STYLE)]


def _survive_blocked_storage(
    app: Sphinx, name: str, template: str, context: dict[str, Any], _: object
) -> None:
    """The theme's first script is inline, and only the meta tags come before it."""
    context["metatags"] = f"{context.get('metatags', '')}\n<script>{_STAND_IN}</script>"


def _adjust_search(app: Sphinx, name: str, *_: object) -> None:
    if name == "search":
        app.add_js_file("search.js", type="module")


def _list_own_files(app: Sphinx) -> None:
    site = Path(app.outdir)
    foreign = manifest.files_in(site) - manifest.read(site)
    app.connect("build-finished", lambda *_: manifest.write(site, manifest.files_in(site) - foreign), 900)


def _remove_old_archive(app: Sphinx) -> None:
    """Sphinx leaves an earlier live build's files in place, and this one holds solutions."""
    name = "_static/live/course.zip"
    if name in manifest.read(Path(app.outdir)):
        Path(app.outdir, name).unlink(missing_ok=True)


def setup(app: Sphinx) -> dict[str, bool]:
    app.keep_going = True  # Sphinx then reports every warning and fails at the end, even without -W.
    app.setup_extension("tflite_edu.site.reference.extension")
    app.setup_extension("tflite_edu.site.presenting")
    app.setup_extension("tflite_edu.site.languages")
    if os.environ.get(READ_ONLY_VARIABLE):
        app.connect("builder-inited", _remove_old_archive)
    else:
        app.setup_extension("tflite_edu.site.live.extension")
    app.add_html_math_renderer("mathml", (mathml.visit_inline, None), (mathml.visit_block, None))
    app.add_css_file(PRACTICE_STYLE.name)
    app.add_js_file("theme.js")
    app.add_js_file("book.js", type="module")
    app.connect("config-inited", _add_static_files)
    app.connect("builder-inited", _list_own_files, 100)
    app.connect("builder-inited", lambda app: kernel.install(Path(app.doctreedir).parent / "kernel"))
    app.connect("env-get-outdated", _read_every_page)
    app.connect("source-read", _expand)
    app.connect("source-read", _set_up_predictions)
    app.connect("source-read", _skip_checks)
    app.connect("doctree-read", _keep_tables_whole)
    app.connect("doctree-read", checks.check_cells)
    app.connect("doctree-read", checks.check_cell_ids)
    app.connect("doctree-read", checks.check_predictions)
    app.connect("html-page-context", _survive_blocked_storage)
    app.connect("html-page-context", _adjust_search)
    app.connect("build-finished", checks.check_hosts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
