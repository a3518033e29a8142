"""Turn LaTeX into MathML at build time. Browsers draw that themselves, with no script to fetch."""

from docutils import nodes
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

_log = logging.getLogger(__name__)


def _mathml(node: nodes.Element, display: str) -> str:
    latex = node.astext()
    try:
        markup = convert(latex, display=display)
    except Exception as error:  # The converter's errors have no common base.
        _log.warning(f"cannot read the formula {latex!r}: {type(error).__name__}", location=node)
        return escape(latex)
    if ">\\" in markup.replace(">\\<", ""):  # The converter passes a command that it lacks through as text.
        _log.warning(f"the formula {latex!r} has an unknown command", location=node)
    return markup


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(_mathml(node, "inline"))
    raise nodes.SkipNode


def visit_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    writer.body.append(writer.starttag(node, "div", CLASS="math"))
    if node.get("number"):
        writer.body.append(
            Markup('<span class="eqno">({})</span>').format(get_node_equation_number(writer, node))
        )
    writer.body.append(f"{_mathml(node, 'block')}</div>\n")
    raise nodes.SkipNode
