"""Which elements a reduction or a scan combines, and what becomes of each axis."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu import Tensor
from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import AxisField, Menu, ShapeField, Switch
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.formulas import formula
from tflite_edu.widgets.grids import Cell, Index, grid, number, subscript
from tflite_edu.widgets.markup import Content, filled, tag

REDUCTIONS = ("reduce_sum", "reduce_prod", "reduce_mean", "reduce_max", "reduce_min")
SCANS = ("cumsum", "cumprod")
SCANNED = {  # By `reverse` and `exclusive`.
    (False, False): N_("Each result combines what lies before it on {}, and the element itself."),
    (False, True): N_("Each result combines what lies before it on {}, but not the element itself."),
    (True, False): N_("Each result combines what lies after it on {}, and the element itself."),
    (True, True): N_("Each result combines what lies after it on {}, but not the element itself."),
}


@dataclass(frozen=True)
class ReductionCall:
    op: str
    axis: int | list[int] | None
    flags: dict[str, bool]  # Those that the op takes, and that are on.

    def __str__(self) -> str:
        axis = [] if self.axis is None else [f"axis={self.axis}"]
        return f"{self.op}({', '.join(['x', *axis, *(f'{flag}=True' for flag in self.flags)])})"

    def apply(self, tf: ModuleType, x: Tensor) -> Tensor:
        axis = {} if self.axis is None else {"axis": self.axis}
        return getattr(tf.math, self.op)(x, **axis, **self.flags)

    def axes(self, rank: int) -> list[int]:
        """The axes that an accepted call works along, counted from 0."""
        if self.axis is None:
            return list(range(rank)) if self.op in REDUCTIONS else [0]
        return sorted({int(axis) % rank for axis in np.ravel(self.axis)})


def _members(tf: ModuleType, call: ReductionCall, x: np.ndarray, result: np.ndarray) -> np.ndarray:
    """For each result, a 1 for each element of x that went into it: the same call on one-hot vectors."""
    one_hot = tf.reshape(tf.eye(x.size), [*x.shape, x.size])
    axes = call.axes(x.ndim)
    summed = tf.cumsum(one_hot, axes[0], **call.flags) if call.op in SCANS else tf.reduce_sum(one_hot, axes)
    return np.asarray(summed).reshape(*result.shape, x.size)


def _elements(tf: ModuleType, call: ReductionCall, x: np.ndarray, result: np.ndarray) -> Content:
    members = _members(tf, call, x, result)
    picked = max(np.ndindex(result.shape), key=lambda index: members[index].sum(), default=None)
    how = call.op.removeprefix("reduce_").removeprefix("cum")

    def says(index: Index) -> str:
        terms = [number(value) for value in x.ravel()[members[index] > 0]]
        return f"{subscript(tr('result'), index)} = {formula(how, terms, number(result[index]))}"

    def source_cell(index: Index) -> Cell:
        place = np.ravel_multi_index(index, x.shape) if index else 0
        return Cell(key=f"x{place}", lit=picked is not None and bool(members[picked][place]))

    def result_cell(index: Index) -> Cell:
        links = [f"x{place}" for place in np.flatnonzero(members[index])]
        return Cell(says=says(index), links=links, lit=index == picked, copy=not links)

    tensors = parts.side_by_side(
        grid("x", x, source_cell, tone="first"),
        parts.after("→", grid(tr("result"), result, result_cell, tone="result")),
    )
    if picked is None:
        return tensors
    legend = parts.legend((tag("span.swatch.copy"), tr("made from no elements")))
    return tensors, parts.readout(says(picked)), None if members.any(axis=-1).all() else legend


def _axis_table(call: ReductionCall, shape: list[int], result: list[int]) -> Markup:
    worked, left = call.axes(len(shape)), iter(result)
    removes = len(result) < len(shape)
    after = [
        parts.size("", tr("gone"), "copy") if removes and axis in worked else parts.size(next(left))
        for axis in range(len(shape))
    ]
    arrows = {len(shape) - 2: " ↓", len(shape) - 1: " →"}  # The way in which each axis is drawn.
    return parts.axis_table(
        tr("What happens to each axis"),
        [f"{axis}{arrows.get(axis, '')}" for axis in range(len(shape))],
        ("first", "x", map(parts.size, shape)),
        ("result", tr("result"), after),
    )


def _effect(call: ReductionCall, along: str) -> str:
    if call.op in SCANS:
        combined = SCANNED["reverse" in call.flags, "exclusive" in call.flags]
        return sentences(tr("A scan keeps the shape."), tr(combined, along))
    if call.op == "argmax":
        return tr("Each result is a position on {}, which goes. Of equal values, the first is taken.", along)
    fate = tr("What is combined disappears from the shape.")
    if call.flags:
        fate = tr("keepdims leaves size 1 there, so the result broadcasts against x.")
    return sentences(tr("Elements that differ only on {} are combined.", along), fate)


def _notes(call: ReductionCall, rank: int) -> Markup:
    axes = call.axes(rank)
    if not axes:
        return parts.notes(
            tr("An empty list names no axis, so nothing is combined. None would name them all.")
        )
    default = tr("With no axis given, {} takes axis 0.", call.op)
    if call.op in REDUCTIONS:
        default = tr("With no axis given, {} takes every axis.", call.op)
    return parts.notes(default if call.axis is None else None, _effect(call, parts.axes_named(axes)))


def picture(op: str, shape: list[int], axis: int | list[int] | None, **switches: bool) -> Content:
    taken = [each.name for each in SWITCHES if each.when({"op": op})]
    call = ReductionCall(op, axis, {flag: True for flag in taken if switches[flag]})
    with tflite_edu.release(trials.RELEASE) as tf:
        run = trials.attempt(tf, lambda x: call.apply(tf, x), shape)
        if run.error:
            fails = filled(tr("{} fails for the shape {}."), parts.code(call), parts.code(shape))
            return (
                parts.verdict(False, fails),
                [grid("x", x, tone="first") for x in run.inputs],
                parts.error_box(run.error),
            )
        elements = parts.too_large() if run.result is None else _elements(tf, call, run.inputs[0], run.result)
    turns = filled(tr("{} turns {} into {}."), parts.code(call), parts.code(shape), parts.code(run.shape))
    axes = (
        parts.side_by_side(_axis_table(call, shape, run.shape), _notes(call, len(shape))) if shape else None
    )
    return parts.verdict(True, turns), axes, elements


def _example(op: str, shape: list[int], axis: int | list[int], *on: str) -> State:
    return {"op": op, "shape": shape, "axis": axis, **{each.name: each.name in on for each in SWITCHES}}


SWITCHES = [
    Switch("keepdims", "keepdims", when=lambda state: state["op"] in REDUCTIONS),
    Switch("exclusive", "exclusive", when=lambda state: state["op"] in SCANS),
    Switch("reverse", "reverse", when=lambda state: state["op"] in SCANS),
]
EXPLORER = Explorer(
    name="reductions",
    title=N_("Reduction and scan explorer"),
    controls=[
        Menu("op", N_("Op"), (*REDUCTIONS, "argmax", *SCANS)),
        ShapeField("shape", N_("Shape of x")),
        AxisField("axis", N_("Axis"), blank="None"),
        *SWITCHES,
    ],
    picture=picture,
    examples={
        N_("column sums"): _example("reduce_sum", [2, 3], 0),
        N_("row means, kept"): _example("reduce_mean", [2, 3], 1, "keepdims"),
        N_("two axes"): _example("reduce_max", [2, 2, 3], [0, 2]),
        N_("running total"): _example("cumsum", [5], 0),
        N_("all that follows"): _example("cumsum", [2, 4], 1, "exclusive", "reverse"),
    },
)
