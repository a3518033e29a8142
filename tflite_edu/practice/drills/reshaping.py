"""Reshape, transpose, and add or remove an axis of size 1."""

import math
from random import Random

from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets.markup import Content

_KEEPS_ORDER = N_(
    "`reshape` keeps the elements in their order, row by row, and only cuts the rows elsewhere."
)
_SWAPS = N_("`transpose` makes each column of a matrix a row, so it changes the order of the elements.")


def write(rng: Random, level: int) -> Draft:
    if rng.random() < 0.3:
        return _values(rng, level)
    shape = sizes(rng, min(level + rng.randint(1, 2), 4) if level > 1 else 2)
    expression, note = rng.choice([_reshape, _reshape, _transpose, _unit_axis])(rng, shape, level)

    def work(run: Execution) -> Content:
        return working.shapes_in(run, "x"), working.notes(note), working.moved_samples(shape, expression)

    return Draft(lines(f"x = tf.ones({shape})", f"result = {expression}"), "shape", work)


def _reshape(rng: Random, shape: list[int], level: int) -> tuple[str, str]:
    count = left = math.prod(shape)
    new = []
    for _ in range(rng.randint(level > 1, min(level, 2)) or rng.choice([0, 1, 1])):
        new.append(rng.choice([size for size in range(2, 13) if left % size == 0] or [1]))
        left //= new[-1]
    if new and rng.random() < 0.25:
        new[0] += 1
    known = math.prod(new)
    new.insert(rng.randint(0, len(new)), -1)
    total = tr("`x` has {} = {} elements, and a reshape keeps them all.", " × ".join(map(str, shape)), count)
    if count % known:
        return f"tf.reshape(x, {new})", sentences(total, tr("No whole number times {} is {}.", known, count))
    return f"tf.reshape(x, {new})", sentences(
        total, tr("The −1 stands for {} / {} = {}.", count, known, count // known)
    )


def _transpose(rng: Random, shape: list[int], level: int) -> tuple[str, str]:
    if level == 1 or rng.random() < 0.2:
        return "tf.transpose(x)", tr("With no `perm`, `transpose` reverses the order of all the axes.")
    perm = rng.sample(range(len(shape)), len(shape))
    if rng.random() < 0.2:
        perm = [1, 0]
    note = tr("Axis `i` of the result is axis `perm[i]` of `x`. `perm` must name every axis once.")
    return f"tf.transpose(x, perm={perm})", note


def _unit_axis(rng: Random, shape: list[int], level: int) -> tuple[str, str]:
    """To have something to squeeze, this may put a 1 in the shape."""
    if rng.random() < 0.5:
        axis = rng.randint(-len(shape) - 1 if level > 1 else 0, len(shape))
        note = tr(
            "`expand_dims` adds an axis of size 1. `axis` is its place in the result, and −1 is the last."
        )
        return f"tf.expand_dims(x, {axis})", note
    for _ in range(min(level, 2)):
        shape.insert(rng.randint(0, len(shape)), 1)
    if rng.random() < 0.4:
        return "tf.squeeze(x)", tr("With no `axis`, `squeeze` removes every axis of size 1.")
    axis = rng.choice([shape.index(1), rng.randrange(len(shape))])
    note = tr(
        "`squeeze` removes only the axis that is named, whose size must be 1. Here it is {}.", shape[axis]
    )
    return f"tf.squeeze(x, axis={axis})", note


def _values(rng: Random, level: int) -> Draft:
    rows, columns = rng.choice([(2, 3), (3, 2), (2, 4), (4, 2)])
    reshaped = f"tf.reshape(x, {rng.choice([[columns, rows], [columns, -1], [-1, rows]])})"
    row = rng.randrange(columns)
    expression = rng.choice(
        [
            [reshaped, "tf.transpose(x)", "tf.reshape(x, [-1])"],
            [f"{reshaped}[{row}]", f"tf.transpose(x)[{row}]", f"{reshaped}[:, 1]"],
            ["tf.reshape(tf.transpose(x), [-1])", f"tf.transpose({reshaped})"],
        ][level - 1]
    )
    said = [tr(note) for op, note in [("reshape", _KEEPS_ORDER), ("transpose", _SWAPS)] if op in expression]
    code = lines(constant("x", numbers(rng, [rows, columns])), f"result = {expression}")
    return Draft(code, "value", lambda run: (working.moved(run, expression, "x"), working.notes(*said)))


SKILL = Skill("reshaping", N_("Reshaping"), N_("Reshape, transpose, expand and squeeze."), write)
