"""Draw a tensor as a grid of cells, which may point at the cells that made them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from tflite_edu.locale import tr
from tflite_edu.widgets.markup import Content, classes, tag

Index = tuple[int, ...]
MOST_CELLS = 100  # Of a larger tensor, only the shape is shown.


@dataclass(frozen=True)
class Cell:
    """How one element is drawn, besides its value."""

    key: str | None = None  # The name by which other cells link to this one.
    copy: bool = False  # Made by broadcasting, or from nothing: drawn dashed.
    mark: str = ""  # A symbol beside the value, so that colour never stands alone.
    says: str | None = None  # Makes the cell pickable; the readout shows this sentence.
    links: Sequence[str] = ()  # Keys of the cells and plot marks to light while it is picked.
    lit: bool = False  # Lit before any script has run.


def number(value: np.generic | float) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    return f"{value:.0f}" if 1e4 <= abs(float(value)) < 1e7 else f"{value:.4g}"


def drawable(shape: Sequence[int], longest_axis: int = 24) -> bool:
    return math.prod(shape) <= MOST_CELLS and max(shape, default=0) <= longest_axis


def subscript(name: str, index: Sequence[int]) -> str:
    return f"{name}{[int(position) for position in index]}" if len(index) else name


def stretched_cells(prefix: str, sources: np.ndarray, picked: Index) -> Callable[[Index], Cell]:
    """Cells for a broadcast tensor, given which stored element stands at each position.

    An element's first appearance has the key `prefix` + its number, and the rest are copies.
    """
    stored = np.zeros(sources.shape, dtype=bool)
    stored.flat[np.unique(sources, return_index=True)[1]] = True

    def cell(index: Index) -> Cell:
        if not stored[index]:
            return Cell(copy=True)
        return Cell(key=f"{prefix}{sources[index]}", lit=bool(sources[index] == sources[picked]))

    return cell


def grid(
    name: str,
    values: np.ndarray,
    cell: Callable[[Index], Cell] = lambda index: Cell(),
    *,
    tone: str = "plain",
    note: str | None = None,
) -> Markup:
    """A tensor of any rank, as one matrix for each index of its leading axes.

    `tone` is "plain", "first", "second" or "result". `note` replaces the shape beside the name.
    """

    def draw_cell(index: Index) -> Markup:
        look = cell(index)
        return tag(
            classes("span.cell", copy=look.copy, lit=look.lit),
            number(values[index]),
            tag("span.mark", look.mark) if look.mark else None,
            role="cell",
            data_key=look.key,
            data_says=look.says,
            data_links=" ".join(look.links) or None,
        )

    def draw_row(leading: Index) -> Markup:
        indices = [(*leading, column) for column in range(values.shape[-1])] if values.ndim else [()]
        return tag("div.row", map(draw_cell, indices), role="row")

    def draw_matrix(leading: Index) -> Markup:
        rows = [(*leading, row) for row in range(values.shape[-2])] if values.ndim > 1 else [()]
        label = f"[{', '.join(map(str, leading))}, :, :]" if leading else ""
        matrix = tag("div.matrix", map(draw_row, rows), role="table", aria_label=name + label)
        return tag("div", tag("p.slice", label) if label else None, matrix)

    body: Content = tag("p.empty", tr("no elements"))
    width = 1
    if values.size:
        body = map(draw_matrix, np.ndindex(values.shape[:-2]))
        width = max(len(number(value)) for value in values.flat)
    return tag(
        f"div.tensor.{tone}",
        tag("p.name", tag("b", name), " ", note or str(list(values.shape))),
        tag("div.slices", body),
        style=f"--tfx-digits: {width}",
    )
