"""Indices, slices, steps, new axes and the ellipsis."""

from random import Random

from tflite_edu.common.words import counted
from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets.markup import Content


def write(rng: Random, level: int) -> Draft:
    asks_value = rng.random() < 0.45
    if asks_value:
        shape = [rng.randint(5, 7)] if rng.random() < 0.9 - 0.25 * level else rng.choice([[3, 3], [3, 4]])
        first = constant("x", numbers(rng, shape, range(10, 40)))
    else:
        shape = sizes(rng, level + 1, 8)
        first = f"x = tf.ones({shape})"
    items = [_item(rng, size, level) for size in shape]
    if level == 3 and not asks_value and rng.random() < 0.6:
        start = rng.randrange(len(items) - 1)
        items[start : start + 2] = ["..."]
    elif len(items) > 1 and rng.random() < 0.25:
        items.pop()
    if level > 1 and not asks_value and rng.random() < 0.35:
        items.insert(rng.randint(0, len(items)), "tf.newaxis")
    expression = f"x[{', '.join(items)}]"

    def work(run: Execution) -> Content:
        table = working.steps(
            [tr("Part", context="drill"), tr("Axis of x"), tr("What it does")], *_explained(run, items, shape)
        )
        if asks_value:
            return table, working.moved(run, expression, "x")
        return table, working.moved_samples(shape, expression) or working.shapes_in(run, "x")

    return Draft(lines(first, f"result = {expression}"), "value" if asks_value else "shape", work)


def _item(rng: Random, size: int, level: int) -> str:
    if rng.random() < 0.07:
        return str(rng.choice([size, size + 1, -size - 1][: level + 1]))
    start = rng.randrange(size - 1)
    stop = rng.randint(start + 1, size)
    items = [f"{start}", f"{stop - 1}", ":", f"{start}:{stop}", f"{start + 1}:", f":{stop}"]
    if level > 1:
        items += [f"{start - size}", f"{start - size + 1}:", ":-1", f"{start}:{size + 3}", f"{start}::2"]
    if level > 2:
        items += ["::-1", "::-2", f"{stop}:{start}:-1", f"{start}:{start + 1}"]
    return rng.choice(items)


def _explained(run: Execution, items: list[str], shape: list[int]) -> list[list[str]]:
    rows, axis = [], 0
    named = sum(item not in ("...", "tf.newaxis") for item in items)
    for item in items:
        if item == "tf.newaxis":
            rows.append([f"`{item}`", tr("none", context="drill"), tr("Adds an axis of size 1.")])
        elif item == "...":
            skipped = range(axis, axis + len(shape) - named)
            rows.append(
                ["`...`", ", ".join(map(str, skipped)), tr("Keeps the axes that no other part names.")]
            )
            axis = skipped.stop
        else:
            rows.append(
                [f"`{item}`", tr("{}, of size {}", axis, shape[axis]), _effect(run, item, shape[axis])]
            )
            axis += 1
    return rows + [
        [tr("none", context="drill"), tr("{}, of size {}", at, shape[at]), tr("Is kept whole.")]
        for at in range(axis, len(shape))
    ]


def _effect(run: Execution, item: str, size: int) -> str:
    if ":" not in item and not -size <= int(item) < size:
        return tr("Fails: an index here is from {} to {}.", -size, size - 1)
    taken = run.evaluate(f"tf.range({size})[{item}]").numpy().tolist()
    if ":" not in item:
        return tr("Takes position {}, and removes the axis.", taken)
    return tr("Takes {}, `{}`, and keeps the axis.", counted(len(taken), "position"), taken)


SKILL = Skill("slicing", N_("Slicing"), N_("Take a part of a tensor with indices and slices."), write)
