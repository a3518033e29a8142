"""The reference's part in the Sphinx build: its pages, its names in the search, and the source files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils.nodes import make_id
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx

from tflite_edu.site.reference import pages
from tflite_edu.site.reference.entries import source_file
from tflite_edu.site.reference.moved import MOVED

_STYLES = Path(__file__).with_name("reference.css")
_NAME = re.compile(r">tf\.[\w.]+<")
_FORMATTER = HtmlFormatter(linespans="line")
_LISTING = Markup('<h1>{title}</h1>\n<div class="source-listing">{listing}</div>')
_MOVED = Markup('<h1>{old}</h1>\n<p>This code is now in <a href="{address}">{new}</a>.</p>')
_REFRESH = Markup('<meta http-equiv="refresh" content="0; url={address}">')


def _expand(app: Sphinx, docname: str, source: list[str]) -> None:
    for entry in pages.placed(source[0]):
        # The search then leads from any release's name straight to the entry.
        names = {*entry.names, *entry.old_names, *entry.oldest_names}
        kind = "class" if isinstance(entry.value, type) else "function"
        for name in [entry.title] if entry.is_our_own else sorted(f"tf.{name}" for name in names):
            app.env.domains["py"].note_object(name, kind, make_id(entry.title))
    source[0] = pages.expand(source[0], Path(app.srcdir))


def _title(module: str) -> str:
    return f"tflite_edu/{module.replace('.', '/')}.py"


def _source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    modules = {entry.module for entry in pages.homes(Path(app.srcdir))}
    for module in sorted(modules):
        listing = highlight(source_file(module).read_text("utf-8"), PythonLexer(), _FORMATTER)
        body = _LISTING.format(title=_title(module), listing=Markup(listing))
        yield f"{pages.SOURCES}/{module}", {"title": _title(module), "body": body}, "page.html"
    for old, new in MOVED.items():
        if new in modules:
            fields = {"old": _title(old), "new": _title(new), "address": f"{new}.html"}
            body, refresh = _MOVED.format(**fields), _REFRESH.format(**fields)
            yield (
                f"{pages.SOURCES}/{old}",
                {"title": _title(old), "body": body, "metatags": refresh},
                "page.html",
            )


def _let_names_wrap(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """A long name in the narrow list of contents then breaks after a dot, and not inside a word."""
    if "toc" in context:
        context["toc"] = _NAME.sub(lambda name: name[0].replace(".", ".<wbr>"), context["toc"])


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", lambda app, config: config.html_static_path.append(str(_STYLES)))
    app.add_css_file(_STYLES.name)
    app.connect("source-read", _expand)
    app.connect("html-collect-pages", _source_pages)
    app.connect("html-page-context", _let_names_wrap)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
