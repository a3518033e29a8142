"""A tensor's elements written out: one matrix for each index of its leading axes."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from markupsafe import Markup

from tflite_edu.common.words import counted
from tflite_edu.locale import tr
from tflite_edu.pictures import parts, pixels
from tflite_edu.pictures.reading import TensorFacts
from tflite_edu.widgets.grids import Index
from tflite_edu.widgets.markup import Content, classes, tag

MOST_ROWS, MOST_COLUMNS, MOST_BLOCKS, MOST_CELLS = 16, 16, 24, 256
_LONGEST_VECTOR = 32


def fits(shape: tuple[int, ...]) -> bool:
    """Whether all of a tensor of this shape can be written out."""
    if len(shape) < 2:
        return math.prod(shape) <= _LONGEST_VECTOR
    *leading, rows, columns = shape
    small = rows <= MOST_ROWS and columns <= MOST_COLUMNS and math.prod(leading) <= MOST_BLOCKS
    return small and math.prod(shape) <= MOST_CELLS


def block_label(leading: Index, rest: int = 2) -> str:
    return f"[{', '.join([*map(str, leading), *':' * rest])}]"


def in_groups(blocks: list[tuple[Index, Content]]) -> Markup:
    """Blocks whose indices differ only along the last leading axis share a row."""
    rows = itertools.groupby(blocks, lambda block: block[0][:-1])
    return tag("div.pic-groups", (tag("div.pic-group", (html for _, html in row)) for _, row in rows))


class ElementTable:
    """A dense, ragged or sparse tensor. After `draw`, `notes` says what the picture does not show."""

    def __init__(self, facts: TensorFacts, mark: np.ndarray | None) -> None:
        assert facts.values is not None and facts.shape is not None
        self._facts, self._values, self._shape, self._mark = facts, facts.values, facts.shape, mark
        self._stored: dict[Index, Any] | None = None
        if facts.indices is not None:
            self._stored = dict(zip(map(tuple, facts.indices.tolist()), facts.values))
        self._most_columns = _LONGEST_VECTOR if len(self._shape) == 1 else MOST_COLUMNS
        self._largest = 0.0  # Of the magnitudes that are drawn.
        self.notes: list[str] = []
        self.lines: list[str] = []  # The same elements as text.

    def _ragged_position(self, index: Index) -> int:
        position = index[0]
        for splits, offset in zip(self._facts.splits, index[1:]):
            position = int(splits[position]) + offset
        return position

    def _length(self, leading: Index) -> int:
        if 0 < len(leading) <= len(self._facts.splits):
            splits, position = self._facts.splits[len(leading) - 1], self._ragged_position(leading)
            return int(splits[position + 1] - splits[position])
        return self._shape[len(leading)] or 0

    def _element(self, index: Index) -> Any:
        if self._stored is not None:
            return self._stored.get(index)
        if self._facts.splits:
            return self._values[self._ragged_position(index), *index[len(self._facts.splits) + 1 :]]
        return self._values[index]

    def _blocks(self, leading: Index = ()) -> Iterator[Index]:
        if len(leading) >= len(self._shape) - 2 or not self._length(leading):
            yield leading
        else:
            for position in range(self._length(leading)):
                yield from self._blocks((*leading, position))

    def _rows(self, block: Index) -> dict[Index, list[Index]]:
        """Each row that is drawn, and the indices of its cells."""
        if not self._shape:
            return {(): [()]}
        rows = [(*block, row) for row in range(min(self._length(block), MOST_ROWS))]
        return {
            row: [(*row, column) for column in range(min(self._length(row), self._most_columns))]
            for row in (rows if len(self._shape) > 1 else [()])
        }

    def draw(self) -> Markup:
        blocks: dict[Index, dict[Index, list[Index]]] = {}
        cells: list[Index] = []
        for block in self._blocks():
            if len(blocks) == MOST_BLOCKS or len(cells) >= MOST_CELLS:
                self.notes.append(tr("Only the first {} can be drawn.", counted(len(blocks), "block")))
                break
            blocks[block] = self._rows(block)
            cells += itertools.chain(*blocks[block].values())
        if self._values.dtype.kind in "biuf":
            shown = np.array([each for each in map(self._element, cells) if each is not None], np.float64)
            self._largest = pixels.finite_range(abs(shown))[1]
        return in_groups([(block, self._matrix(block, rows)) for block, rows in blocks.items()])

    def _matrix(self, block: Index, rows: dict[Index, list[Index]]) -> Markup:
        rank = len(self._shape)
        label = block_label(block, rank - len(block)) if block else ""
        self.lines += [label] if label else []
        width = max(map(len, rows.values()), default=0)
        corner = tag("span", role="cell") if rank > 1 else None
        numbers = (tag("span.pic-index", column, role="columnheader") for column in range(width))
        body = [tag("div", corner, numbers, role="row")] if rank and width else []
        body += [self._row(row, cells) for row, cells in rows.items()]
        if rank > 1 and self._length(block) > MOST_ROWS:
            self.notes.append(tr("Only the first {} rows are drawn.", MOST_ROWS))
            body.append(tag("div", corner, tag("span.pic-index", "⋮", role="cell"), role="row"))
        table = tag("div.pic-table", body, role="table", aria_label=label or tr("Elements"))
        # A table that may not fit must scroll by keyboard too.
        is_wide = any(parts.text_width(line) + 2 * width > 30 for line in self.lines[-len(rows) :])
        scroller = tag("div.pic-scroll", table, tabindex=0 if is_wide else None)
        empty = tag("div.pic-note", tr("no rows"))
        return tag("div", tag("div.pic-slice", label) if label else None, scroller if rows else empty)

    def _row(self, row: Index, indices: list[Index]) -> Markup:
        elements = [self._element(index) for index in indices]
        texts = [
            "·" if each is None and self._stored is not None else parts.written(each) for each in elements
        ]
        cells = list(map(self._cell, indices, elements, texts))
        if self._shape and self._length(row) > len(indices):
            self.notes.append(tr("Only the first {} elements of a row are drawn.", len(indices)))
            texts.append("…")
            cells.append(tag("span.pic-index", "…", role="cell"))
        self.lines.append(f"[{' '.join(texts)}]" if self._shape else texts[0])
        header = tag("span.pic-index", row[-1], role="rowheader") if row else None
        return tag(
            "div",
            header,
            cells or tag("span.pic-index", tr("empty", context="picture"), role="cell"),
            role="row",
        )

    def _cell(self, index: Index, value: Any, text: str) -> Markup:
        is_number = isinstance(value, np.number | np.bool_)
        is_special = is_number and not np.isfinite(value)
        is_marked = self._mark is not None and self._mark[index]
        tint = None
        if is_number and self._largest and not is_special and self._mark is None:
            tint = f"--t:{abs(float(value)) / self._largest * 30 + 4:.0f}%"
        exact = None
        if isinstance(value, np.inexact) and not is_special and complex(text) != complex(str(value)):
            exact = str(value)
            self.notes.append(tr("Values are rounded."))
        looks = {
            "pic-absent": value is None,
            "pic-special": is_special,
            "pic-negative": is_number and text.startswith("-") and tint,
            "pic-marked": is_marked,
        }
        content = tag("mark", text) if is_marked else text
        return tag(classes("span.pic-cell", **looks), content, role="cell", style=tint, title=exact)
