"""A notebook's Markdown as HTML, with its formulas and code. The page removes any script from it."""

from collections.abc import Mapping

import pygments
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def _formula(latex: str, options: Mapping[str, bool]) -> str:
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors have no common base.
        return f"<code>{escape(latex)}</code>"


def _code(source: str, language: str, _: str) -> str:
    """An empty result leaves the code plain."""
    is_python = language in ("python", "py", "ipython3")
    return pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)) if is_python else ""


_PARSER = (
    MarkdownIt("commonmark", {"highlight": _code})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_formula)
)


def to_html(text: str) -> str:
    return _PARSER.render(text)


def heading(text: str) -> str:
    """The words of the first heading, if there is one."""
    tokens = _PARSER.parse(text)
    inside = next((after for token, after in zip(tokens, tokens[1:]) if token.type == "heading_open"), None)
    return "".join(part.content for part in inside.children or []) if inside else ""
