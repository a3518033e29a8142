"""Which products make each element of a `matmul` or an `einsum`. The first is a case of the second."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu import Tensor
from tflite_edu.core import errors
from tflite_edu.locale import N_, tr
from tflite_edu.ops.linalg.products import parse_equation
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import Field, InvalidValue, ShapeField, Switch
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.formulas import formula
from tflite_edu.widgets.grids import Cell, Index, grid, number, subscript
from tflite_edu.widgets.markup import Content, filled

OPERANDS = {"a": "first", "b": "second"}  # Each with its tone.
BATCH = "."  # In a term, this stands for "...".


@dataclass(frozen=True)
class Equation:
    terms: list[str]
    result: str

    def __str__(self) -> str:
        return f"{','.join(self.terms)}->{self.result}".replace(BATCH, "...")

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys("".join(self.terms)))

    @property
    def summed(self) -> str:
        return "".join(label for label in self.labels if label not in self.result and label != BATCH)


def _as_einsum(shapes: list[list[int]], transpose_a: bool, transpose_b: bool) -> Equation:
    batches = [BATCH if len(shape) > 2 else "" for shape in shapes]
    terms = [batches[0] + ("ji" if transpose_a else "ij"), batches[1] + ("kj" if transpose_b else "jk")]
    return Equation(terms, max(batches) + "ik")


def _sizes(term: str, shape: list[int]) -> dict[str, int | str] | None:
    """The size that a term gives each of its labels, or None if it does not fit the shape."""
    before, batch, after = term.partition(BATCH)
    end = len(shape) - len(after)
    if end < len(before) or (not batch and len(shape) != len(term)):
        return None
    sizes: dict[str, int | str] = dict(zip(before + after, shape[: len(before)] + shape[end:]))
    return {**sizes, BATCH: str(shape[len(before) : end])} if batch else sizes


def _axis_table(equation: Equation, shapes: list[list[int]], result: list[int] | None) -> Markup | None:
    operands = [sizes for pair in zip(equation.terms, shapes) if (sizes := _sizes(*pair)) is not None]
    if len(operands) < len(shapes) or not equation.labels:
        return None

    def operand_cell(sizes: dict[str, int | str], label: str) -> Markup:
        if label not in sizes:
            return parts.size("", kind="gap")
        others = {each[label] for each in operands if label in each} - {sizes[label]}
        clashes = others and result is None and label != BATCH
        return parts.size(sizes[label], f"≠ {others.pop()}", "clash") if clashes else parts.size(sizes[label])

    rows = [
        (tone, name, [operand_cell(sizes, label) for label in equation.labels])
        for (name, tone), sizes in zip(OPERANDS.items(), operands)
    ]
    if result is not None:
        kept, gone = _sizes(equation.result, result) or {}, parts.size("", tr("summed"), "copy")
        rows.append(
            ("result", tr("result"), [parts.size(kept[x]) if x in kept else gone for x in equation.labels])
        )
    return parts.axis_table(
        tr("The size of each label"), [x.replace(BATCH, "...") for x in equation.labels], *rows
    )


def _factors(tf: ModuleType, equation: Equation, inputs: list[np.ndarray]) -> list[np.ndarray]:
    """For each operand, the position of its factor in every product: the same einsum, with nothing summed."""
    unsummed = str(Equation(equation.terms, equation.result + equation.summed))

    def positions_in(chosen: np.ndarray) -> np.ndarray:
        operands = (
            trials.positions(tf, x.shape) if x is chosen else tf.ones(x.shape, tf.int32) for x in inputs
        )
        return np.asarray(tf.einsum(unsummed, *operands))

    return [positions_in(x) for x in inputs]


def _operands(inputs: list[np.ndarray], lit: Collection[str] = ()) -> list[Markup]:
    def draw(name: str, values: np.ndarray) -> Markup:
        keys = {index: f"{name}{place}" for place, index in enumerate(np.ndindex(values.shape))}
        return grid(name, values, lambda i: Cell(key=keys[i], lit=keys[i] in lit), tone=OPERANDS[name])

    return list(map(draw, OPERANDS, inputs))


def _elements(tf: ModuleType, equation: Equation, inputs: list[np.ndarray], result: np.ndarray) -> Content:
    factors, picked = _factors(tf, equation, inputs), (0,) * result.ndim

    def links(index: Index) -> list[str]:
        return [f"{name}{at}" for name, places in zip(OPERANDS, factors) for at in np.unique(places[index])]

    def says(index: Index) -> str:
        values = [x.ravel()[np.ravel(places[index])] for x, places in zip(inputs, factors)]
        products = ["×".join(map(number, each)) for each in zip(*values)]
        return f"{subscript(tr('result'), index)} = {formula('sum', products, number(result[index]))}"

    def result_cell(index: Index) -> Cell:
        return Cell(says=says(index), links=links(index), lit=index == picked)

    tensors = parts.side_by_side(
        _operands(inputs, links(picked) if result.size else ()),
        parts.after("→", grid(tr("result"), result, result_cell, tone="result")),
    )
    return tensors, parts.readout(says(picked)) if result.size else None


def _notes(equation: Equation, is_matmul: bool) -> Markup:
    summed = tr(" and ", context="pair").join(equation.summed)
    summing = tr(
        "The result lacks {}, so that is summed over." if summed else "No letter is summed over.", summed
    )
    return parts.notes(
        filled(tr("This is {}."), parts.code(f'einsum("{equation}", a, b)')) if is_matmul else None,
        tr("A letter names an axis, and must have one size wherever it appears."),
        summing,
        tr("The axes under ... are a batch, and broadcast.") if BATCH in equation.labels else None,
    )


def _uses_b(state: Mapping[str, Any]) -> bool:
    return state["equation"] is None or "," in state["equation"]


def picture(a: list[int], b: list[int], equation: str | None, **transposes: bool) -> Content:
    shapes = [a, b] if _uses_b({"equation": equation}) else [a]
    labelled: Equation | None
    if equation is None:
        call = f"matmul(a, b{''.join(f', {flag}=True' for flag, on in transposes.items() if on)})"
        labelled = _as_einsum(shapes, **transposes)
    else:
        call = f'einsum("{equation}", {", ".join(list(OPERANDS)[: len(shapes)])})'
        try:
            labelled = Equation(*parse_equation(equation, len(shapes)))
        except errors.Refusal:  # The sample run reports it.
            labelled = None

    with tflite_edu.release(trials.RELEASE) as tf:

        def multiply(*operands: Tensor) -> Tensor:
            return tf.matmul(*operands, **transposes) if equation is None else tf.einsum(equation, *operands)

        run = trials.attempt(tf, multiply, *shapes)
        given = parts.code(a), [(tr(" and ", context="pair"), parts.code(shape)) for shape in shapes[1:]]
        if run.error or labelled is None:
            return (
                parts.verdict(False, filled(tr("{} fails for {}."), parts.code(call), given)),
                _axis_table(labelled, shapes, None) if labelled else None,
                parts.side_by_side(_operands(run.inputs)) if run.inputs else None,
                parts.error_box(run.error) if run.error else None,
            )
        elements = (
            parts.too_large() if run.result is None else _elements(tf, labelled, run.inputs, run.result)
        )
    turns = filled(tr("{} turns {} into {}."), parts.code(call), given, parts.code(run.shape))
    return (
        parts.verdict(True, turns),
        parts.side_by_side(_axis_table(labelled, shapes, run.shape), _notes(labelled, equation is None)),
        elements,
    )


class ProductExplorer(Explorer):
    def read(self, values: Mapping[str, Any]) -> State:
        """`b` may be None while it is not used. Its field still needs a shape, for when it is."""
        if values.get("b", ()) is not None:
            return super().read(values)
        state = super().read({**values, "b": values["a"]})
        if _uses_b(state):
            raise InvalidValue(
                tr("Shape of b cannot be None: only an equation with one operand does without b.")
            )
        return state


def _example(a: list[int], b: list[int], equation: str | None = None, transpose_b: bool = False) -> State:
    return {"a": a, "b": b, "equation": equation, "transpose_a": False, "transpose_b": transpose_b}


EXPLORER = ProductExplorer(
    name="matmul",
    title=N_("Matmul and einsum explorer"),
    controls=[
        ShapeField("a", N_("Shape of a")),
        ShapeField("b", N_("Shape of b"), when=_uses_b),
        Field("equation", N_("Einsum equation"), blank=N_("none: matmul")),
        Switch("transpose_a", "transpose_a", when=lambda state: state["equation"] is None),
        Switch("transpose_b", "transpose_b", when=lambda state: state["equation"] is None),
    ],
    picture=picture,
    examples={
        "matmul": _example([2, 3], [3, 2]),
        N_("a clash"): _example([2, 3], [2, 3]),
        N_("transposed"): _example([2, 3], [2, 3], transpose_b=True),
        N_("a batch"): _example([2, 2, 3], [3, 2]),
        N_("dot"): _example([4], [4], "i,i->"),
        N_("outer"): _example([3], [4], "i,j->ij"),
        N_("trace"): _example([3, 3], [3, 3], "ii->"),
    },
)
