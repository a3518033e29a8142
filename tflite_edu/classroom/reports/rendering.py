"""Fill in one of the templates. Jinja escapes every value that is not already `Markup`."""

import jinja2

from tflite_edu import locale
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.grading import panel

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tflite_edu.classroom.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(points=spell, inline=panel.inline)
_TEMPLATES.globals.update(
    symbol=panel.symbol, panel_stylesheet=panel.stylesheet, language=locale.language, tr=locale.tr
)


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode("utf-8", "replace")
