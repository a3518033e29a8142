"""Where each element goes in `reshape`, which keeps their order, and in `transpose`, which need not."""

from collections.abc import Callable

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import NumbersField, ShapeField
from tflite_edu.widgets.explorer import Explorer
from tflite_edu.widgets.grids import Cell, Index, grid, subscript
from tflite_edu.widgets.markup import Content, classes, filled, tag
from tflite_edu.widgets.trials import SampleRun

TONES = {"reshaped": "result", "transposed": "second"}
MOST_IN_ORDER = 24


def _shown(name: str) -> str:
    """The name of one of the two results."""
    return tr("reshaped" if name == "reshaped" else "transposed", context="tensor")


def _order(values: np.ndarray, picked: int) -> Markup:
    """The elements as they are read: row by row."""
    first = values.ravel()[:MOST_IN_ORDER].tolist()
    numbers = ((tag(classes("span", lit=n == picked), n, data_key=f"x{n}"), " ") for n in first)
    return tag(
        "p.order",
        tag("span.label", tr("In order"), " "),
        numbers,
        "…" if values.size > MOST_IN_ORDER else None,
    )


def _column(name: str, values: np.ndarray, cell: Callable[[Index], Cell], tone: str, picked: int) -> Markup:
    return tag(f"div.column.{tone}", grid(name, values, cell, tone=tone), _order(values, picked))


def _elements(x: np.ndarray, results: dict[str, np.ndarray]) -> Content:
    picked = min(1, x.size - 1)  # Element 0 never moves.
    tensors = {"x": x} | {_shown(name): values for name, values in results.items()}

    def says(element: int) -> str:
        here, *there = (subscript(n, np.argwhere(v == element)[0]) for n, v in tensors.items())
        if not there:
            return f"{here} = {element}"
        return tr(
            "{} = {} goes to {} and to {}" if there[1:] else "{} = {} goes to {}", here, element, *there
        )

    def source_cell(index: Index) -> Cell:
        return Cell(says=says(x[index]), links=[f"x{x[index]}"], lit=bool(x[index] == picked))

    def result_column(name: str, values: np.ndarray) -> Markup:
        def cell(index: Index) -> Cell:
            return Cell(key=f"x{values[index]}", lit=bool(values[index] == picked))

        return _column(_shown(name), values, cell, TONES[name], picked)

    columns = _column("x", x, source_cell, "first", picked), map(result_column, results, results.values())
    readout = parts.readout(says(picked), N_("an element of x")) if x.size else None
    return parts.side_by_side(columns), readout


def _outcome(call: str, run: SampleRun) -> Content:
    said = filled(
        tr("{} fails." if run.error else "{} has shape {}."), parts.code(call), parts.code(run.shape)
    )
    return tag("span.line", parts.tick(not run.error), " ", said, " ")


def _comparison(reshaped: np.ndarray, transposed: np.ndarray) -> str:
    if np.array_equal(reshaped.ravel(), transposed.ravel()):
        return tr("In this case the transpose keeps the order too, so a reshape could do its work.")
    if reshaped.shape == transposed.shape:
        return tr("The two shapes are equal, but the tensors are not: no shape check tells them apart.")
    return tr(
        "A reshape keeps the order, and only cuts the rows elsewhere. This transpose changes the order."
    )


def picture(shape: list[int], new_shape: list[int], perm: list[int] | None) -> Content:
    with tflite_edu.release(trials.RELEASE) as tf:
        reshape = trials.attempt(tf, lambda x: tf.reshape(x, new_shape), shape, sample=trials.positions)
        transpose = trials.attempt(tf, lambda x: tf.transpose(x, perm), shape, sample=trials.positions)
    both = {"reshaped": reshape, "transposed": transpose}
    results = {name: run.result for name, run in both.items() if run.result is not None}
    undrawn = [name for name, run in both.items() if name not in results and not run.error]
    outcomes = (
        _outcome(f"reshape(x, {new_shape})", reshape),
        _outcome("transpose(x)" if perm is None else f"transpose(x, {perm})", transpose),
    )
    if reshape.inputs:
        too_long = [
            tag("p.empty", tr("The {} tensor is too long to draw.", _shown(name))) for name in undrawn
        ]
        elements: Content = _elements(reshape.inputs[0], results), too_long
    else:
        elements = parts.too_large()
    return (
        tag("p.verdict", outcomes, role="status"),
        elements,
        tag("p", _comparison(*results.values())) if len(results) == len(both) else None,
        [parts.error_box(run.error) for run in both.values() if run.error],
    )


EXPLORER = Explorer(
    name="reshaping",
    title=N_("Reshape and transpose explorer"),
    controls=[
        ShapeField("shape", N_("Shape of x")),
        NumbersField("new_shape", N_("Reshape to"), largest=10**9),
        NumbersField("perm", N_("Transpose by"), blank=N_("None: reversed")),
    ],
    picture=picture,
    examples={
        N_("lookalikes"): {"shape": [2, 3], "new_shape": [3, 2], "perm": None},
        N_("flatten"): {"shape": [2, 3], "new_shape": [-1], "perm": None},
        N_("row to column"): {"shape": [1, 4], "new_shape": [4, 1], "perm": None},
        N_("channels first"): {"shape": [2, 2, 3], "new_shape": [3, 2, 2], "perm": [2, 0, 1]},
        N_("no fit"): {"shape": [2, 3], "new_shape": [4, -1], "perm": None},
    },
)
