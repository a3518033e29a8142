"""`clip_by_value` on a matrix, beside its curve, in each release."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu import Tensor
from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import Choice, Slider
from tflite_edu.widgets.explorer import Explorer
from tflite_edu.widgets.grids import Cell, Index, grid, number, stretched_cells, subscript
from tflite_edu.widgets.markup import Content, classes, filled, tag
from tflite_edu.widgets.plots import Axes

RELEASES = ("1.6", "1.7", "1.8", "1.9", "1.15", "2.21")
MATRIX = np.array([[-8, -1, 2, 9], [5, -5, 0, -3], [1, 8, -7, 6]], dtype=np.float32)
# The sliders set the first bound. The others stand these distances above it.
OFFSETS: dict[str, int | list[int] | list[list[int]]] = {
    N_("scalar"): 0,
    N_("row"): [0, 1, 2, 3],
    N_("column"): [[0], [1], [2]],
    N_("full"): [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]],
}
AXES = Axes(-13, 13)
INPUTS = np.arange(AXES.least, AXES.most + 1, dtype=np.float32)
EFFECTS = {
    "▲": N_("{}, with min {} and max {}, is raised to {}"),
    "▼": N_("{}, with min {} and max {}, is lowered to {}"),
    "": N_("{}, with min {} and max {}, stays {}"),
}

Curves = dict[str, np.ndarray]


@dataclass(frozen=True)
class Bound:
    """A bound as given, and as the engine stretches it over the matrix."""

    given: np.ndarray
    stretched: np.ndarray
    sources: np.ndarray  # Which of the given elements each stretched one is.


def _evaluate(tf: ModuleType, tensors: list[Tensor]) -> list[np.ndarray]:
    if not hasattr(tf, "Session"):
        return [np.asarray(tensor) for tensor in tensors]
    with tf.Session() as session:
        return [np.asarray(value) for value in session.run(tensors)]


def _bound(tf: ModuleType, first: int, kind: str) -> Bound:
    given = tf.constant(OFFSETS[kind], dtype=tf.float32) + first
    ids = trials.positions(tf, list(np.shape(OFFSETS[kind])))
    stretched = [tensor + tf.zeros(MATRIX.shape, tensor.dtype) for tensor in (given, ids)]
    return Bound(*_evaluate(tf, [given, *stretched]))


def _clip(release: str, lower: Bound, upper: Bound) -> np.ndarray | Exception:
    with tflite_edu.release(release) as tf:
        try:
            return _evaluate(tf, [tf.clip_by_value(MATRIX, lower.given, upper.given)])[0]
        except tf.errors.InvalidArgumentError as error:
            return error


def _curves(tf: ModuleType, lower: Bound, upper: Bound) -> Curves:
    """The output for every input, for each distinct pair of bounds, by the curve's key."""
    pairs = {_curve_key(lower, i): (lower.stretched[i], upper.stretched[i]) for i in np.ndindex(MATRIX.shape)}
    return dict(zip(pairs, _evaluate(tf, [tf.clip_by_value(INPUTS, *pair) for pair in pairs.values()])))


def _curve_key(lower: Bound, index: Index) -> str:
    return f"curve{number(lower.stretched[index])}"


def _element_key(index: Index) -> str:
    return "t{}-{}".format(*index)


def _mark(result: np.ndarray, index: Index) -> str:
    return "▲" if result[index] > MATRIX[index] else "▼" if result[index] < MATRIX[index] else ""


def _plot(curves: Curves, lower: Bound, result: np.ndarray | None, picked: Index | None) -> Markup:
    lit = _curve_key(lower, picked) if picked else None
    lines = [AXES.line(INPUTS, outputs, "curve", key, key == lit) for key, outputs in curves.items()]
    dots = [
        AXES.dot(
            MATRIX[index], result[index], _mark(result, index) or "●", _element_key(index), index == picked
        )
        for index in np.ndindex(MATRIX.shape)
        if result is not None
    ]
    levels = tr("; ").join(
        tr("from {} to {}", number(outputs[0]), number(outputs[-1]), context="curve")
        for outputs in curves.values()
    )
    return AXES.draw(
        AXES.line(INPUTS, INPUTS, "guide"),
        lines,
        dots,
        ticks=range(-10, 11, 5),
        x=tr("element of t"),
        y=tr("clipped value"),
        description=tr("The clipping curve for each pair of bounds. The output runs {}.", levels),
    )


def _clipped(result: np.ndarray, lower: Bound, upper: Bound, curves: Curves) -> Content:
    picked = (0, 0)

    def says(index: Index) -> str:
        low, high = number(lower.stretched[index]), number(upper.stretched[index])
        element = f"{subscript('t', index)} = {number(MATRIX[index])}"
        return tr(EFFECTS[_mark(result, index)], element, low, high, number(result[index]))

    def result_cell(index: Index) -> Cell:
        links = [_element_key(index), f"bound{lower.sources[index]}", _curve_key(lower, index)]
        return Cell(mark=_mark(result, index), says=says(index), links=links, lit=index == picked)

    bound_cells = stretched_cells("bound", lower.sources, picked)
    shape = str(list(lower.given.shape))
    tensors = [
        grid("t", MATRIX, lambda index: Cell(key=_element_key(index), lit=index == picked)),
        grid(tr("result"), result, result_cell, tone="result"),
        grid("min", lower.stretched, bound_cells, tone="first", note=shape),
        grid("max", upper.stretched, bound_cells, tone="second", note=shape),
    ]
    copies = [parts.COPY_LEGEND] if lower.given.shape != MATRIX.shape else []
    return (
        parts.side_by_side(tag("div.pairs", tensors), _plot(curves, lower, result, picked)),
        parts.readout(says(picked)),
        parts.legend(
            ("▲", tr("raised", context="clipped")),
            ("▼", tr("lowered", context="clipped")),
            ("●", tr("unchanged", context="clipped")),
            *copies,
        ),
    )


def _refused(error: Exception, lower: Bound, upper: Bound, curves: Curves) -> Content:
    tensors = [
        grid("t", MATRIX),
        tag("div.tensor", tag("p.name", tag("b", tr("result"))), tag("p.empty", tr("none: the run failed"))),
        grid("min", lower.given, tone="first"),
        grid("max", upper.given, tone="second"),
    ]
    plot = _plot(curves, lower, None, None)
    return parts.side_by_side(tag("div.pairs", tensors), plot), parts.error_box(error)


def _comparison(outcomes: dict[str, np.ndarray | Exception], chosen: str) -> Markup:
    def chip(release: str) -> Markup:
        runs = not isinstance(outcomes[release], Exception)
        text = tr("{} runs" if runs else "{} refuses", release, context="release")
        return tag(classes("span.chip", chosen=release == chosen), parts.tick(runs), f" {text} ")

    return tag("p.chips", tag("span.label", tr("These bounds in each release"), " "), map(chip, outcomes))


def picture(release: str, bounds: str, low: int, high: int) -> Content:
    with tflite_edu.release(release) as tf:
        lower, upper = _bound(tf, low, bounds), _bound(tf, high, bounds)
        curves = _curves(tf, lower, upper)
    outcomes = {each: _clip(each, lower, upper) for each in RELEASES}
    outcome = outcomes[release]
    call = parts.code("clip_by_value(t, min, max)")
    if isinstance(outcome, Exception):
        shape = parts.code(list(lower.given.shape))
        verdict = parts.verdict(
            False, filled(tr("In {}, {} refuses bounds of shape {}."), release, call, shape)
        )
        body = _refused(outcome, lower, upper, curves)
    else:
        marks = [_mark(outcome, index) for index in np.ndindex(MATRIX.shape)]
        counts = marks.count("▲"), len(marks), marks.count("▼")
        moves = tr("In {}, {} moves {} of the {} elements up and {} down.")
        crossed = tr("The lower bound is above the upper one, and nothing warns you.") if low > high else ""
        verdict = parts.verdict(True, filled(sentences(moves, crossed), release, call, *counts))
        body = _clipped(outcome, lower, upper, curves)
    return verdict, body, _comparison(outcomes, release)


EXPLORER = Explorer(
    name="clipping",
    title=N_("Clipping explorer"),
    controls=[
        Choice("release", N_("Release"), RELEASES),
        Choice("bounds", N_("Bounds"), tuple(OFFSETS)),
        Slider("low", N_("Lower bound"), -9, 9),
        Slider("high", N_("Upper bound"), -9, 9),
    ],
    picture=picture,
)
