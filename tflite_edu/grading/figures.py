"""Draw one value for a panel: a tensor as a grid, with the elements that differ marked."""

import numpy as np
from markupsafe import Markup

from tflite_edu.grading import panel, plain
from tflite_edu.grading.compare import mismatches
from tflite_edu.grading.panel import Block
from tflite_edu.grading.plain import PlainArray
from tflite_edu.locale import tr

_MOST_ROWS, _MOST_COLUMNS, _MOST_ITEMS = 12, 10, 8
_GRID = Markup(
    '<div class="tfe-scroll">'
    '<div class="tfe-grid" style="grid-template-columns: repeat({}, auto)">{}</div></div>'
)


def figure(label: str, value: object, other: object = None, tolerance: float | None = None) -> Block:
    """`value` under a label. Elements that differ from those of `other` are marked."""
    if isinstance(value, PlainArray):
        note = f"{'' if value.is_tensor else 'NumPy '}{value.dtype} {list(value.shape)}"
        marks: np.ndarray = np.zeros(value.shape, bool)
        if isinstance(other, PlainArray) and other.shape == value.shape:
            can_compare = (other.dtype == "string") == (value.dtype == "string")
            marks = mismatches(other, value, tolerance) if can_compare else marks
        return panel.labelled(label, [_grid(value, marks)], note)

    if isinstance(value, dict | list | tuple) and any(
        isinstance(leaf, PlainArray) for leaf in plain.leaves(value)
    ):
        items, others = (v if isinstance(v, dict) else dict(enumerate(_listed(v))) for v in (value, other))
        shown = list(items)[:_MOST_ITEMS]
        return panel.labelled(
            label, [figure(f"[{key!r}]", items[key], others.get(key), tolerance) for key in shown]
        )
    return panel.labelled(label, [panel.preformatted(shorten(repr(value)))])


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[:length] + "..."


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else []


def _grid(array: PlainArray, marks: np.ndarray) -> Block:
    if array.values is None or array.values.size == 0:
        return panel.paragraph(tr("too large to show" if array.values is None else "no elements"), "aside")
    width = array.shape[-1] if array.shape else 1
    values, marks = array.values.reshape(-1, width), marks.reshape(-1, width)

    lines: list[list[str]] = []
    cells = []
    for row in range(min(len(values), _MOST_ROWS)):
        texts = [_element(value) for value in values[row, :_MOST_COLUMNS]]
        if width > _MOST_COLUMNS:
            texts.append("...")
        marked = [*marks[row, :_MOST_COLUMNS], False]
        # From rank 3 up, a gap separates one matrix from the next.
        gap = len(array.shape) > 2 and row > 0 and row % array.shape[-2] == 0
        if gap:
            lines.append([])
        lines.append([text + ("*" if mark else " ") for text, mark in zip(texts, marked)])
        cells += [_cell(text, mark, gap) for text, mark in zip(texts, marked)]

    longest = max(len(text) for line in lines for text in line)
    text = "\n".join(" ".join(text.rjust(longest) for text in line).rstrip() for line in lines)
    markup = _GRID.format(len(lines[0]), Markup().join(cells))
    if len(values) > _MOST_ROWS:
        more = panel.paragraph(tr("and {} more rows", len(values) - _MOST_ROWS), "aside")
        return Block(f"{text}\n{more.text}", markup + more.html)
    return Block(text, markup)


def _cell(text: str, differs: bool, after_a_gap: bool) -> Markup:
    mark = Markup(' class="tfe-differs" title="{}"').format(tr("differs")) if differs else ""
    margin = Markup(' style="margin-top: .6em"' if after_a_gap else "")
    return Markup("<span{}{}>{}</span> ").format(mark, margin, text)


def _element(value: object) -> str:
    if isinstance(value, np.inexact):
        return f"{value.item():.{10 if value.real.dtype == np.float64 else 6}g}"
    return shorten(repr(value), 30) if isinstance(value, bytes) else str(value)
