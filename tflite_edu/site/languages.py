"""A Sphinx extension for a site that has, or is, a translation. Each language is a build of its own."""

import json
import os
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config

from tflite_edu import locale
from tflite_edu.course import passages
from tflite_edu.locale import N_
from tflite_edu.site import LANGUAGES_VARIABLE
from tflite_edu.site.translation.searching import SearchChinese
from tflite_edu.site.translation.settings import SPHINX_NAMES

_SHOWN = "shown-heading"
_THEME_LACKS = (  # The catalogues of Sphinx and its theme leave these in English.
    N_("Toggle primary sidebar"),
    N_("Toggle secondary sidebar"),
    N_("Toggle hidden content"),
    N_("Link to this heading"),
    N_("Search this book..."),
    N_("Color mode"),
)


def _all() -> list[str]:
    return os.environ.get(LANGUAGES_VARIABLE, "").split() or [locale.language()]


def folder(language: str = "") -> str:
    """Where a language's pages are in the site: at first, those that are being built."""
    language = language or locale.language()
    return "" if language == _all()[0] else f"{language}/"


def with_english_anchors(text: str, english: str) -> str:
    """Keep each English heading, which gives its section the same address in every language.

    The translation follows it, and takes its place once the page has been parsed. Its fence is of tildes,
    since a heading may hold backticks.
    """
    if text == english:
        return text
    lines = text.split("\n")
    for (at, shown), (_, original) in zip(passages.headings(text), passages.headings(english), strict=True):
        if shown != original and lines[at].startswith("#"):
            level = lines[at].partition(" ")[0]
            lines[at] = f"{level} {original}\n\n~~~{{rubric}} {shown}\n:class: {_SHOWN}\n~~~\n"
    return "\n".join(lines)


def with_shown_headings(text: str) -> str:
    """The reverse of `with_english_anchors`."""
    return re.sub(rf"(?m)^(#+) .*\n\n~~~\{{rubric\}} (.*)\n:class: {_SHOWN}\n~~~$", r"\1 \2", text)


def _show_translations(app: Sphinx, doctree: nodes.document) -> None:
    for rubric in list(doctree.findall(nodes.rubric)):
        if _SHOWN in rubric["classes"]:
            title = rubric.parent.next_node(nodes.title)
            title[:] = rubric.children
            rubric.parent.remove(rubric)
    for toctree in doctree.findall(addnodes.toctree):
        if toctree.get("caption"):
            toctree["caption"] = locale.label(toctree["caption"])


def _configure(app: Sphinx, config: Config) -> None:
    if len(_all()) > 1:
        config.templates_path.append(str(Path(__file__).with_name("templates")))
        config.html_theme_options["article_header_end"] = ["language-switch", "article-header-buttons"]
        app.add_js_file("language-switch.js", type="module")
    if len(_all()) > 1 or locale.language() != locale.ENGLISH:
        app.add_css_file("languages.css", priority=900)
    if messages := locale.script_messages():
        body = json.dumps(messages, ensure_ascii=False).replace("<", "\\u003c")
        app.add_js_file(None, body=body, type="application/json", id="messages")


def _add_switch(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    to_root = "../" * f"{folder()}{name}".count("/")
    context["other_languages"] = [
        (SPHINX_NAMES[each].replace("_", "-"), locale.LANGUAGES[each], f"{to_root}{folder(each)}{name}.html")
        for each in _all()
        if each != locale.language()
    ]


def _translate_theme(app: Sphinx, failure: Exception | None) -> None:
    if failure or locale.language() == locale.ENGLISH:
        return
    attribute = re.compile(f'(?<==")(?:{"|".join(map(re.escape, _THEME_LACKS))})(?=")')
    for path in Path(app.outdir).rglob("*.html"):
        page = attribute.sub(lambda found: locale.tr(found[0]), path.read_text("utf-8"))
        path.write_text(page, "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_search_language(SearchChinese)
    app.connect("config-inited", _configure)
    app.connect("doctree-read", _show_translations, 100)  # Before Sphinx collects the titles.
    app.connect("html-page-context", _add_switch)
    app.connect("build-finished", _translate_theme)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
