"""Pick elements by their indices."""

from random import Random

from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets.markup import Content

_OUT_OF_RANGE = N_(
    "On a CPU, an index must be from 0 to the size of its axis minus 1. Unlike a slice, `gather` "
    "and `gather_nd` do not count from the end."
)


def write(rng: Random, level: int) -> Draft:
    asks_value = rng.random() < 0.6
    if asks_value:
        shape = (
            [rng.randint(4, 6)] if level == 1 and rng.random() < 0.7 else rng.choice([[3, 2], [2, 3], [3, 3]])
        )
        first = constant("x", numbers(rng, shape, range(10, 100, 10)))
    else:
        shape = sizes(rng, min(level + 1, 3), 7)
        first = f"x = tf.ones({shape})"
    form = rng.choice(
        [[_along_an_axis], [_along_an_axis, _along_an_axis, _nd], [_along_an_axis, _nd, _batched]][level - 1]
    )
    indices, expression, rule = form(rng, shape, level, asks_value)

    def work(run: Execution) -> Content:
        picture = (
            working.moved(run, expression, "x") if asks_value else working.shapes_in(run, "x", "indices")
        )
        return picture, working.notes(tr(_OUT_OF_RANGE) if run.error else rule)

    code = lines(first, constant("indices", indices), f"result = {expression}")
    return Draft(code, "value" if asks_value else "shape", work)


def _indices(rng: Random, size: int, count: int, may_fail: float = 0.18) -> list[int]:
    drawn = rng.choices(range(size), k=count)
    if rng.random() < may_fail:
        drawn[rng.randrange(count)] = rng.choice([size, -1])
    return drawn


def _along_an_axis(rng: Random, shape: list[int], level: int, asks_value: bool) -> tuple[object, str, str]:
    axis = rng.randrange(len(shape)) if level > 1 else 0
    is_small = asks_value and len(shape) > 1
    drawn = _indices(rng, shape[axis], 2 if is_small else 4)
    forms: list[object] = [drawn, drawn[:3], drawn[:1], drawn[0]][: level + 2]
    if level > 1 and not is_small:
        forms += [[drawn[:2], drawn[2:]], [drawn[:3]]]
    rule = tr(
        "Each index picks one place on axis {}. In the shape, that axis is replaced by the whole "
        "shape of `indices`, so a scalar index removes it.",
        axis,
    )
    return rng.choice(forms), f"tf.gather(x, indices{f', axis={axis}' if axis else ''})", rule


def _nd(rng: Random, shape: list[int], level: int, asks_value: bool) -> tuple[object, str, str]:
    depth = rng.choice([2, 2, 1, len(shape)])
    most = (3 if depth > 1 else 2) if asks_value else 4
    count = rng.randint(2, most)
    columns = [_indices(rng, size, count, 0.09) for size in shape[:depth]]
    if depth == 1:
        address = tr("Each row of `indices` is one address, on the first axis of `x`.")
    else:
        address = tr("Each row of `indices` is one address, on the first {} axes of `x`.", depth)
    rule = sentences(
        address,
        tr("The result has one place for each address, and then the axes that the address does not reach."),
    )
    return [list(row) for row in zip(*columns)], "tf.gather_nd(x, indices)", rule


def _batched(rng: Random, shape: list[int], level: int, asks_value: bool) -> tuple[object, str, str]:
    count = rng.randint(1, 2)
    rows = [_indices(rng, shape[1], count, 0.05) for _ in range(shape[0])]
    indices = [row[0] for row in rows] if rng.random() < 0.5 or shape[0] > 4 else rows
    rule = tr("With `batch_dims=1`, `x[i]` is gathered with `indices[i]` alone, so axis 0 appears only once.")
    return indices, "tf.gather(x, indices, batch_dims=1)", rule


SKILL = Skill("gather", N_("Gather"), N_("Pick elements and rows by their indices."), write)
