"""How segment ids send the rows of a matrix to the rows of a result."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import Menu, NumbersField, Slider
from tflite_edu.widgets.explorer import Explorer
from tflite_edu.widgets.formulas import formula
from tflite_edu.widgets.grids import Cell, Index, grid, number, subscript
from tflite_edu.widgets.markup import Content, filled, tag

OPS = [f"{kind}segment_{how}" for kind in ("", "unsorted_") for how in ("sum", "prod", "mean", "max", "min")]
COLUMNS = 2
DROPPED, EMPTY = "✕", "∅"


def _is_unsorted(op: str) -> bool:
    return op.startswith("unsorted")


def _rows_named(rows: Sequence[int]) -> str:
    return tr("row {}" if len(rows) == 1 else "rows {}", parts.all_listed(rows), context="segments")


def _notes(op: str, empty: Sequence[int], dropped: Sequence[int]) -> Markup:
    count = tr("The largest id, plus one, is the number of rows there.")
    if _is_unsorted(op):
        count = tr("num_segments sets the number of rows there.")
    segments = tr("segment {}" if len(empty) == 1 else "segments {}", parts.all_listed(empty))
    return parts.notes(
        sentences(tr("The rows with id i make row i of the result."), count),
        (EMPTY, " ", tr("No row goes to {}, which the op fills in.", segments)) if empty else None,
        (DROPPED, " ", tr("A negative id drops {}.", _rows_named(dropped))) if dropped else None,
    )


def _inputs(data: np.ndarray, ids: list[int], dropped: Sequence[int] = (), lit: Sequence[int] = ()) -> Markup:
    """The ids as a column, each beside its row."""

    def id_cell(index: Index) -> Cell:
        row = index[0]
        return Cell(
            key=f"id{row}", lit=row in lit, copy=row in dropped, mark=DROPPED if row in dropped else ""
        )

    def data_cell(index: Index) -> Cell:
        row, column = index
        return Cell(key=f"data{row}-{column}", lit=row in lit and column == 0, copy=row in dropped)

    return tag(
        "div.together",
        grid("ids", np.reshape(ids, (-1, 1)), id_cell, tone="second", note=str([len(ids)])),
        grid("data", data, data_cell, tone="first"),
    )


def _grouped(op: str, data: np.ndarray, ids: list[int], result: np.ndarray, members: np.ndarray) -> Content:
    """`members[segment, row]` is 1 where the engine put that row in that segment."""
    rows = [np.flatnonzero(segment).tolist() for segment in members]
    dropped = np.flatnonzero(members.sum(axis=0) == 0).tolist()
    empty = [segment for segment, found in enumerate(rows) if not found]

    def says(index: Index) -> str:
        segment, column = index
        terms = [number(value) for value in data[rows[segment], column]]
        found = formula(op.rpartition("_")[2], terms, number(result[index]))
        place = subscript(tr("result"), index)
        if not terms:
            return tr("Id {} is on no row, so {} = {}", segment, place, found)
        return tr("Id {} is on {}, so {} = {}", segment, _rows_named(rows[segment]), place, found)

    def result_cell(index: Index) -> Cell:
        segment, column = index
        links = [key for row in rows[segment] for key in (f"id{row}", f"data{row}-{column}")]
        return Cell(
            says=says(index), links=links, lit=index == (0, 0), copy=not links, mark="" if links else EMPTY
        )

    return (
        parts.side_by_side(
            _inputs(data, ids, dropped, rows[0] if rows else ()),
            parts.after("→", grid(tr("result"), result, result_cell, tone="result")),
            _notes(op, empty, dropped),
        ),
        parts.readout(says((0, 0))) if result.size else None,
    )


def picture(op: str, ids: list[int], num_segments: int) -> Content:
    count = [num_segments] if _is_unsorted(op) else []
    call = parts.code(f"{op}({', '.join(map(str, ['data', 'ids', *count]))})")
    with tflite_edu.release(trials.RELEASE) as tf:
        id_tensor = tf.constant(ids, tf.int32)
        run = trials.attempt(tf, lambda x: getattr(tf.math, op)(x, id_tensor, *count), [len(ids), COLUMNS])
        [data] = run.inputs
        if run.error:
            verdict = parts.verdict(False, filled(tr("{} refuses the ids {}."), call, parts.code(ids)))
            return verdict, _inputs(data, ids), parts.error_box(run.error)
        assert run.result is not None  # The controls allow nothing too large to draw.
        members = tf.math.unsorted_segment_sum(tf.eye(len(ids)), id_tensor, len(run.result))
    turns = filled(tr("{} turns {} into {}."), call, parts.code(list(data.shape)), parts.code(run.shape))
    return parts.verdict(True, turns), _grouped(op, data, ids, run.result, np.asarray(members))


EXPLORER = Explorer(
    name="segments",
    title=N_("Segment explorer"),
    controls=[
        Menu("op", N_("Op"), OPS),
        NumbersField("ids", N_("Segment ids"), most=10, largest=9),
        Slider("num_segments", "num_segments", 0, 10, when=lambda state: _is_unsorted(state["op"])),
    ],
    picture=picture,
    examples={
        N_("sorted"): {"op": "segment_sum", "ids": [0, 0, 1, 2, 2]},
        N_("a skipped id"): {"op": "segment_prod", "ids": [0, 0, 2, 2]},
        N_("out of order"): {"op": "segment_sum", "ids": [1, 0, 1, 0]},
        N_("unsorted"): {"op": "unsorted_segment_sum", "ids": [1, 0, 1, 0], "num_segments": 2},
        N_("a dropped row"): {"op": "unsorted_segment_mean", "ids": [0, -1, 0, 1], "num_segments": 2},
        N_("an empty maximum"): {"op": "unsorted_segment_max", "ids": [2, 0, 2], "num_segments": 3},
    },
)
