"""What a reduction or a scan does to a shape, and to the values."""

from random import Random
from typing import Any

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets.explorers import reductions
from tflite_edu.widgets.markup import Content

_OPS = ("reduce_sum", "reduce_max", "reduce_min", "reduce_mean")
_NOTES = {  # By op or flag.
    "reduce_mean": N_("The mean of integers is an integer: the fraction is dropped."),
    "argmax": N_("`argmax` gives the position of the largest value, from 0."),
    "keepdims": N_("`keepdims` leaves an axis of size 1 in place of each that goes."),
    "exclusive": N_("`exclusive` leaves each element out of its own total."),
    "reverse": N_("`reverse` starts the totals from the far end."),
}


def write(rng: Random, level: int) -> Draft:
    return _values(rng, level) if rng.random() < 0.45 else _shapes(rng, level)


def _call(op: str, axis: Any, flags: list[str]) -> str:
    arguments = ["x", *([] if axis is None else [f"axis={axis}"]), *(f"{flag}=True" for flag in flags)]
    return f"tf.{op}({', '.join(arguments)})"


def _shapes(rng: Random, level: int) -> Draft:
    shape = sizes(rng, level + 1, 7)
    rank, op = len(shape), rng.choice(_OPS)
    axis: Any = rng.randrange(-rank if level > 1 else 0, rank)
    chance = rng.random()
    if chance < 0.15:
        axis = rng.choice([rank, -rank - 1]) if level > 1 else rank
    elif chance < 0.25:
        axis = None
    elif chance < 0.6 and level > 1:
        axis = sorted(rng.sample(range(rank), 2))
        if level == 3 and rng.random() < 0.5:
            axis[1] -= rank
    if level == 3 and not isinstance(axis, list):
        op = rng.choice([op, "argmax", "cumsum"])
    keepdims = op in _OPS and rng.random() < 0.4
    code = lines(f"x = tf.ones({shape})", f"result = {_call(op, axis, ['keepdims'] if keepdims else [])}")

    def work(run: Execution) -> Content:
        picture = reductions.picture(op, shape, axis, keepdims=keepdims, exclusive=False, reverse=False)
        return picture, _axis_note(rank) if run.error else None, working.about_samples()

    return Draft(code, "shape", work)


def _axis_note(rank: int) -> Content:
    return working.notes(tr("`x` has rank {}, so an axis is a number from {} to {}.", rank, -rank, rank - 1))


def _values(rng: Random, level: int) -> Draft:
    shape = rng.choice([[2, 3], [3, 2], [2, 4]])
    op = rng.choice([_OPS[:3], (*_OPS, "argmax"), ("reduce_mean", "argmax", "cumsum", "cumsum")][level - 1])
    axis = rng.choice([0, 1, 1, 0, None, 2] if level == 1 else [0, 1, -1, -1, -2, 1, None, 2])
    offered = {"argmax": [], "cumsum": ["exclusive", "reverse"]}.get(op, ["keepdims"] if level > 1 else [])
    flags = [flag for flag in offered if rng.random() < 0.4]
    code = lines(constant("x", numbers(rng, shape)), f"result = {_call(op, axis, flags)}")
    along = axis if axis is not None or op in _OPS else 0
    summing = _call("cumsum" if op == "cumsum" else "reduce_sum", along, flags)

    def work(run: Execution) -> Content:
        picture = working.combined(run, "x", op.removeprefix("reduce_").removeprefix("cum"), summing)
        if run.error:
            return picture, _axis_note(2)
        direction = tr("every element") if along is None else (tr("each column"), tr("each row"))[along % 2]
        if axis is None:
            rule = tr("With no axis, `{}` works on {}.", op, direction)
        else:
            rule = tr("With `axis={}`, `{}` works on {}.", axis, op, direction)
        return picture, working.notes(rule, *(tr(_NOTES[each]) for each in [op, *flags] if each in _NOTES))

    return Draft(code, "value", work)


SKILL = Skill("reductions", N_("Reductions"), N_("Sum, average or scan along an axis."), write)
