"""The shape and the values of a sum of two tensors."""

from random import Random

import numpy as np
from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets import parts
from tflite_edu.widgets.explorers import broadcasting
from tflite_edu.widgets.grids import grid, stretched_cells
from tflite_edu.widgets.markup import Content

_RULE = N_(
    "Line the shapes up on the right. In each column the sizes must be equal, or one of them must be 1."
)


def write(rng: Random, level: int) -> Draft:
    if rng.random() < 0.25:
        return _values(rng, level)
    return _derived(rng) if level == 3 and rng.random() < 0.5 else _shapes(rng, level)


def _shapes(rng: Random, level: int) -> Draft:
    full = sizes(rng, level + 1, 7)
    a = [1 if level > 1 and rng.random() < 0.3 else size for size in full]
    b = [1 if ours > 1 and rng.random() < 0.35 else size for ours, size in zip(a, full)]
    rank = rng.randint(1, len(b))
    b = b[-rank:]
    if rng.random() < 0.35:  # The two usual slips: lining up on the left, and a size that divides.
        b = rng.choice([full[: max(rank - 1, 1)], [*b[:-1], full[-1] * 2], b[::-1]])
    elif level == 1 and rng.random() < 0.3:
        a, b = [full[0], 1], full[1:]
    a, b = rng.sample([a, b], 2)
    return Draft(lines(f"a = tf.ones({a})", f"b = tf.ones({b})", "result = a + b"), "shape", _explored)


def _derived(rng: Random) -> Draft:
    shape = sizes(rng, rng.choice([2, 3]))
    axis = rng.randrange(len(shape))
    index = [":" if at == axis else "tf.newaxis" for at in range(len(shape))]
    b = rng.choice(
        [
            f"tf.reduce_mean(a, axis={axis})",
            f"tf.reduce_mean(a, axis={axis}, keepdims=True)",
            f"tf.ones([{rng.choice(shape)}])[{', '.join(index)}]",
            f"tf.expand_dims(a, {rng.randint(0, len(shape))})",
        ]
    )
    return Draft(lines(f"a = tf.ones({shape})", f"b = {b}", "result = a + b"), "shape", _explored)


def _explored(run: Execution) -> Content:
    return broadcasting.picture(run.shape("a"), run.shape("b")), working.about_samples()


def _values(rng: Random, level: int) -> Draft:
    rows, columns = rng.choice([(2, 2), (2, 3), (3, 2)])
    a_shape = rng.choice([[[columns], [rows, columns]], [[rows, columns]], [[rows, 1], [rows]]][level - 1])
    b_shape = rng.choice(
        [[[], [columns]], [[rows, 1], [rows], [1, columns]], [[columns, 1], [columns]]][level - 1]
    )
    a, b = numbers(rng, a_shape, range(10, 100, 10)), numbers(rng, b_shape)
    return Draft(lines(constant("a", a), constant("b", b), "result = a + b"), "value", _stretched)


def _stretched(run: Execution) -> Content:
    if run.error:
        return _explored(run)
    tf, result = run.names["tf"], run.array()

    def operand(name: str, tone: str) -> Markup:
        values = run.array(name)
        positions = np.arange(values.size, dtype=np.int32).reshape(values.shape)
        sources = np.asarray(tf.broadcast_to(positions, result.shape))
        cells = stretched_cells(name, sources, (0,) * result.ndim)
        note = f"{run.shape(name)} → {run.shape()}" if values.shape != result.shape else None
        return grid(name, values.ravel()[sources], cells, tone=tone, note=note)

    total = parts.after("=", grid("result", result, tone="result"))
    tensors = parts.side_by_side(operand("a", "first"), parts.after("+", operand("b", "second")), total)
    return working.notes(tr(_RULE)), tensors, parts.legend(parts.COPY_LEGEND)


SKILL = Skill("broadcasting", N_("Broadcasting"), N_("Add two tensors whose shapes differ."), write)
