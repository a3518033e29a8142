"""The small pieces that pictures share: verdicts, errors, legends and rows of tensors."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from tflite_edu.common.words import sentences
from tflite_edu.core.call_site import origin_pattern
from tflite_edu.locale import N_, tr
from tflite_edu.widgets.markup import Content, tag

_WAITING = N_(" · waiting for Python. If it was restarted, run the cell again.")


def title(text: str) -> Markup:
    """The heading of a box. While Python is slow, explorer.css adds a notice, whose English it has itself."""
    notice = tr(_WAITING)
    return tag("p.title", text, data_waiting=None if notice == _WAITING else notice)


def all_listed(items: Iterable[object]) -> str:
    """With the language's own commas."""
    return tr(", ", context="list").join(map(str, items))


def axes_named(axes: Sequence[int]) -> str:
    return tr("axis {}" if len(axes) == 1 else "axes {}", all_listed(axes))


def tick(ok: bool) -> Markup:
    return tag("span.yes" if ok else "span.no", "✓" if ok else "✕", aria_hidden="true")


def verdict(ok: bool, *sentence: Content) -> Markup:
    """What happened, in one sentence. A screen reader announces it when it changes."""
    return tag("p.verdict", tick(ok), " ", sentence, role="status")


def code(text: object) -> Markup:
    return tag("span.code", str(text))


def with_code(sentence: str) -> Content:
    """A sentence in which code stands between backticks."""
    return [code(part) if index % 2 else part for index, part in enumerate(sentence.split("`"))]


def error_box(error: Exception) -> Markup:
    """The engine's error: TensorFlow's own phrase, then the explanation that follows it."""
    return message_box(type(error).__name__, message_of(error))


def message_of(error: Exception) -> str:
    """Without the line that made the op, which here is the explorer's and not the learner's."""
    return origin_pattern().sub("", str(error)).strip()


def message_box(kind: str, message: str) -> Markup:
    phrase, _, explanation = message.partition("\n")
    return tag(
        "div.error",
        tag("p.code", tag("b", kind), ": ", phrase),
        tag("p.explanation", explanation.strip()) if explanation.strip() else None,
    )


def side_by_side(*items: Content) -> Markup:
    """Items in a row that wraps on a narrow screen."""
    return tag("div.beside", items)


def after(symbol: str, tensor: Markup) -> Markup:
    """A tensor with an operator that stays in front of it when the row wraps."""
    return tag("div.term", tag("span.operator", symbol), tensor)


def size(shown: Content, note: str = "", kind: str = "") -> Markup:
    """A cell of an `axis_table`. `kind` is "copy" (dashed), "clash" or "gap" (not drawn)."""
    return tag(f"span.size.{kind}", tag("b", shown), tag("small", note) if note else None, role="cell")


def axis_table(description: str, axes: Sequence[Content], *rows: tuple[str, str, Content]) -> Markup:
    """Shapes with a column for each axis. A row is a tone, a name, and a `size` for each column."""
    headings = (tag("span.heading", axis, role="columnheader") for axis in axes)
    table = tag(
        "div.alignment",
        (
            tag(f"div.row.{tone}", tag("span.heading", name, role="rowheader"), cells, role="row")
            for tone, name, cells in [("plain", tr("axis"), headings), *rows]
        ),
        role="table",
        aria_label=description,
        style=f"--tfx-axes: {len(axes)}",
    )
    return tag("div.scroll", table)


def notes(*sentences: Content) -> Markup:
    """Sentences to stand beside a table."""
    return tag("div.steps", (tag("p", sentence) for sentence in sentences if sentence))


def node_list(description: str, rows: Content) -> Markup:
    """The steps of a run, in a box that scrolls."""
    return tag("div.nodes", rows, role="list", aria_label=description, tabindex=0)


def with_detail(nodes: Markup, detail: Content) -> Markup:
    """A `node_list`, beside what happens at its current step."""
    return tag("div.stepper", nodes, tag("div.detail", detail, aria_live="polite"))


def readout(sentence: str, pickable: str = N_("a result")) -> Markup:
    """Where the picked cell's sentence appears."""
    hint = tag("span.hint", tr("Point at {}, or Tab to one and use the arrow keys.", tr(pickable)))
    return tag("p.readout", tag("span.code.says", sentence, aria_live="polite"), " ", hint)


def legend(*entries: tuple[Content, str]) -> Markup:
    return tag("p.legend", (tag("span", sample, " ", tr(meaning), " ") for sample, meaning in entries))


def too_large(more: str = "") -> Markup:
    return tag(
        "p.empty", sentences(tr("These tensors are too large to draw, but the rule is the same."), more)
    )


COPY_LEGEND = (tag("span.swatch.copy"), N_("repeated by broadcasting"))
