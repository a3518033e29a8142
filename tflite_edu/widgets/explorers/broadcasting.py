"""How two shapes line up, which axes stretch, and which elements meet in `a + b`."""

import math
from dataclasses import dataclass
from types import ModuleType

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu import Tensor
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import ShapeField
from tflite_edu.widgets.explorer import Explorer
from tflite_edu.widgets.grids import Cell, Index, drawable, grid, stretched_cells, subscript
from tflite_edu.widgets.markup import Content, filled, tag

LONGEST_AXIS = 10  # Three tensors of one shape stand in a row.


@dataclass(frozen=True)
class Axis:
    position: int  # Counted from the right: -1 is the last.
    a: int | None  # None where the shape has no such axis.
    b: int | None
    result: int | None  # None where the sizes clash.

    def stretches(self, size: int | None) -> bool:
        return self.result not in (None, 1) and size in (None, 1)


def _align(tf: ModuleType, a: list[int], b: list[int]) -> list[Axis]:
    """Ask the engine about each axis alone. Placeholders hold no data, so any size will do."""
    axes = []
    with tf.Graph().as_default():
        for position in range(-max(len(a), len(b)), 0):
            sizes = [shape[position] if -position <= len(shape) else None for shape in (a, b)]
            x, y = (tf.compat.v1.placeholder(tf.int32, [] if size is None else [size]) for size in sizes)
            try:
                [result] = (x + y).shape.as_list()
            except ValueError:
                result = None
            axes.append(Axis(position, sizes[0], sizes[1], result))
    return axes


def _alignment(axes: list[Axis]) -> Markup:
    def size_cell(axis: Axis, size: int | None) -> Markup:
        if axis.result is None:
            return parts.size(size, f"≠ {axis.b if size == axis.a else axis.a}", "clash")
        shown = size if size is not None else tag("span.absent", "(1)")
        return parts.size(shown, f"→ {axis.result}", "copy") if axis.stretches(size) else parts.size(shown)

    return parts.axis_table(
        tr("The shapes, aligned from the right"),
        [axis.position for axis in axes],
        ("first", "a", (size_cell(axis, axis.a) for axis in axes)),
        ("second", "b", (size_cell(axis, axis.b) for axis in axes)),
        (
            "result",
            "a + b",
            (parts.size(tr("clash") if axis.result is None else axis.result) for axis in axes),
        ),
    )


def _explain(axis: Axis) -> str:
    if axis.result is None:
        return tr("{} and {} differ, and neither is 1.", axis.a, axis.b)
    for name, size in (("a", axis.a), ("b", axis.b)):
        if size is None and axis.stretches(size):
            return tr("{} has no such axis, so it counts as 1 and stretches to {}.", name, axis.result)
        if size is None:
            return tr("{} has no such axis, so it counts as 1.", name)
        if axis.stretches(size):
            return tr("{} stretches from 1 to {}.", name, axis.result)
    return tr("both are {}, so nothing stretches.", axis.result)


def _drawable(shape: list[int]) -> bool:
    return drawable(shape, LONGEST_AXIS)


def _elements(tf: ModuleType, a: list[int], b: list[int]) -> Content:
    a_ids, b_ids = trials.positions(tf, a), trials.positions(tf, b)
    # With a in tens and b in units, a sum's digits show which two elements made it.
    x, y = (a_ids + 1) * 10 ** len(str(math.prod(b))), b_ids + 1
    try:
        total = x + y
    except tf.errors.InvalidArgumentError as error:
        return _inputs(x, y), parts.error_box(error)
    zeros, sums = tf.zeros_like(total), np.asarray(total)
    if not sums.size:
        return _inputs(x, y, parts.after("=", grid("a + b", sums, tone="result")))

    shapes = {"a": a, "b": b}
    values = {"a": np.asarray(x + zeros), "b": np.asarray(y + zeros)}
    sources = {"a": np.asarray(a_ids + zeros), "b": np.asarray(b_ids + zeros)}
    picked = tuple(size - 1 for size in sums.shape)

    def says(index: Index) -> str:
        terms = (subscript(name, np.unravel_index(sources[name][index], shapes[name])) for name in "ab")
        numbers = f"{values['a'][index]} + {values['b'][index]} = {sums[index]}"
        return f"{subscript('(a + b)', index)} = {' + '.join(terms)} = {numbers}"

    def operand(name: str, tone: str) -> Markup:
        stretched = "" if shapes[name] == list(sums.shape) else f" → {list(sums.shape)}"
        cells = stretched_cells(name, sources[name], picked)
        return grid(name, values[name], cells, tone=tone, note=f"{shapes[name]}{stretched}")

    def sum_cell(index: Index) -> Cell:
        return Cell(says=says(index), links=[f"{n}{sources[n][index]}" for n in "ab"], lit=index == picked)

    return (
        parts.side_by_side(
            operand("a", "first"),
            parts.after("+", operand("b", "second")),
            parts.after("=", grid("a + b", sums, sum_cell, tone="result")),
        ),
        parts.readout(says(picked)),
        parts.legend((tag("span.swatch"), tr("stored")), parts.COPY_LEGEND),
    )


def _inputs(x: Tensor, y: Tensor, *more: Markup) -> Markup:
    first, second = grid("a", np.asarray(x), tone="first"), grid("b", np.asarray(y), tone="second")
    return parts.side_by_side(first, parts.after("+", second), more)


def picture(a: list[int], b: list[int]) -> Content:
    with tflite_edu.release(trials.RELEASE) as tf:
        axes = _align(tf, a, b)
        result = [axis.result for axis in axes if axis.result is not None]
        clashes = [axis.position for axis in reversed(axes) if axis.result is None]
        if _drawable(a) and _drawable(b) and (clashes or _drawable(result)):
            elements = _elements(tf, a, b)
        else:
            count = "" if clashes else tr("The result has {:,} elements.", math.prod(result))
            elements = parts.too_large(count)

    both = (parts.code(a), parts.code(b))
    if not clashes:
        said = filled(tr("{} and {} broadcast to {}."), *both, parts.code(result))
    else:
        said = filled(
            tr("{} and {} do not broadcast: the sizes differ on {}."), *both, parts.axes_named(clashes)
        )
    verdict = parts.verdict(not clashes, said)
    if not axes:
        return verdict, tag("p.empty", tr("Two scalars have no axes to line up.")), elements
    steps = ((tag("b", tr("Axis {}: ", axis.position)), _explain(axis)) for axis in reversed(axes))
    return verdict, parts.side_by_side(_alignment(axes), parts.notes(*steps)), elements


EXPLORER = Explorer(
    name="broadcasting",
    title=N_("Broadcasting explorer"),
    controls=[ShapeField("a", N_("Shape of a")), ShapeField("b", N_("Shape of b"))],
    picture=picture,
    examples={
        N_("matrix + scalar"): {"a": [2, 3], "b": []},
        N_("matrix + row"): {"a": [2, 3], "b": [3]},
        N_("column + row"): {"a": [3, 1], "b": [4]},
        N_("three axes"): {"a": [2, 1, 3], "b": [2, 1]},
        N_("a clash"): {"a": [2, 3], "b": [2]},
    },
)
