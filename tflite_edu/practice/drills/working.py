"""The pictures that the skills share. The engine computes every number in them."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from tflite_edu.locale import tr
from tflite_edu.practice.drills.drafts import Execution
from tflite_edu.practice.forms import inline
from tflite_edu.widgets import parts
from tflite_edu.widgets.formulas import formula
from tflite_edu.widgets.grids import Cell, Index, drawable, grid, number, subscript
from tflite_edu.widgets.markup import Content, tag

_MOST_CELLS = 48


def about_samples() -> Markup:
    return tag("p.empty", tr("The shapes are the question's. Any numbers are samples."))


def notes(*sentences: str | None) -> Content:
    return [tag("p", inline(each)) for each in sentences if each]


def steps(headings: Sequence[str], *rows: Sequence[str]) -> Markup:
    """A table of text, with `backticks` around code."""
    head = tag("div.step", (tag("b", each, role="columnheader") for each in headings), role="row")
    body = (
        tag("div.step", (tag("span", inline(each), role="cell") for each in row), role="row") for row in rows
    )
    return tag("div.table", head, body, role="table", style=f"--tfx-columns: {len(headings)}")


def shapes(named: Mapping[str, Sequence[int | None]], axes: Sequence[str] = ()) -> Markup | None:
    """Shapes one above another. An unknown size is dashed."""
    rank = max(map(len, named.values()))

    def cells(shape: Sequence[int | None]) -> list[Markup]:
        drawn = [parts.size(str(size), kind="copy" if size is None else "") for size in shape]
        return drawn + [parts.size("", kind="gap")] * (rank - len(shape))

    rows = (
        ("result" if name == "result" else "second" if position else "first", name, cells(shape))
        for position, (name, shape) in enumerate(named.items())
    )
    return parts.axis_table(tr("The shapes, axis by axis"), axes or range(rank), *rows) if rank else None


def shapes_in(run: Execution, *names: str) -> Markup | None:
    """The shapes of those of these tensors that the code got far enough to make."""
    return shapes({name: run.shape(name) for name in (*names, "result") if name in run.names})


def moved(run: Execution, expression: str, *names: str) -> Content:
    """Where each element of the result came from, for an op that only moves elements.

    The expression is run again on tensors whose elements are their own positions.
    """
    inputs = {name: run.array(name) for name in names}
    drawn = [*inputs.values(), *([] if run.error else [run.array()])]
    if not all(each.size <= _MOST_CELLS and drawable(each.shape) for each in drawn):
        return None
    if run.error:
        return parts.side_by_side(grid(name, values, tone="first") for name, values in inputs.items())
    places = [(name, index) for name, values in inputs.items() for index in np.ndindex(values.shape)]
    positions = {
        name: run.names["tf"].reshape([at for at, place in enumerate(places) if place[0] == name], each.shape)
        for name, each in inputs.items()
    }
    sources, result = np.asarray(run.evaluate(expression, **positions)), run.array()

    def says(index: Index) -> str:
        return (
            f"{subscript('result', index)} = {subscript(*places[sources[index]])} = {number(result[index])}"
        )

    used = {places[at] for at in sources.flat}
    return _linked(inputs, result, lambda index: [places[sources[index]]], says, used)


def moved_samples(shape: list[int], expression: str) -> Content:
    """`moved`, for a question whose `x` is all ones: with 0, 1, 2 and so on in their place."""
    run = Execution(f"x = tf.reshape(tf.range({math.prod(shape)}), {shape})\nresult = {expression}")
    picture = moved(run, expression, "x")
    return (picture, about_samples()) if picture else None


def combined(run: Execution, name: str, how: str, summing: str) -> Content:
    """Which elements make each element of the result. `summing` is the question's expression as a sum."""
    values = run.array(name)
    if run.error:
        return grid(name, values, tone="first")
    result, tf = run.array(), run.names["tf"]
    reaches = {}
    for index in np.ndindex(values.shape):
        one_hot = np.zeros(values.shape, np.float32)
        one_hot[index] = 1
        reaches[index] = np.asarray(run.evaluate(summing, **{name: tf.constant(one_hot)})) > 0

    def members(index: Index) -> list[tuple[str, Index]]:
        return [(name, source) for source, reached in reaches.items() if reached[index]]

    def says(index: Index) -> str:
        terms = [number(values[source]) for _, source in members(index)]
        return f"{subscript('result', index)} = {formula(how, terms, number(result[index]))}"

    used = {(name, source) for source, reached in reaches.items() if reached.any()}
    return _linked({name: values}, result, members, says, used)


def _linked(
    inputs: Mapping[str, np.ndarray],
    result: np.ndarray,
    sources: Callable[[Index], list[tuple[str, Index]]],
    says: Callable[[Index], str],
    used: set[tuple[str, Index]],
) -> Content:
    picked = max(np.ndindex(result.shape), key=lambda index: len(sources(index)), default=None)
    lit = [] if picked is None else sources(picked)

    def key(name: str, index: Index) -> str:
        return "-".join([name, *map(str, index)])

    def operand(name: str, tone: str) -> Markup:
        def cell(index: Index) -> Cell:
            return Cell(key=key(name, index), lit=(name, index) in lit, copy=(name, index) not in used)

        return grid(name, inputs[name], cell, tone=tone)

    def result_cell(index: Index) -> Cell:
        return Cell(says=says(index), links=[key(*each) for each in sources(index)], lit=index == picked)

    has_unused = len(used) < sum(each.size for each in inputs.values())
    return (
        parts.side_by_side(
            map(operand, inputs, ("first", "second")),
            parts.after("→", grid("result", result, result_cell, tone="result")),
        ),
        None if picked is None else parts.readout(says(picked)),
        parts.legend((tag("span.swatch.copy"), tr("not in the result"))) if has_unused else None,
    )
