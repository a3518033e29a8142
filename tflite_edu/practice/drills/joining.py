"""Concatenate, stack, split and tile."""

from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers, sizes
from tflite_edu.widgets.markup import Content

_RULES = {
    "concat": N_(
        "`concat` adds up the sizes on one axis that exists. On every other axis they must be equal."
    ),
    "stack": N_(
        "`stack` makes a new axis at `axis`, with one place for each tensor. The shapes must be equal."
    ),
    "split": N_("`split` cuts one axis into equal parts, so the number of parts must divide its size."),
    "unstack": N_("`unstack` gives one tensor for each place on an axis, and that axis goes."),
    "tile": N_("`tile` repeats the whole tensor along each axis. It needs one count for each axis."),
}


def write(rng: Random, level: int) -> Draft:
    asks_value = rng.random() < 0.3
    op = rng.choice(["concat", "stack", "concat", "stack", "tile", "split", "unstack"][: 2 * level + 1])
    a = rng.choice([[2], [3], [1, 2], [2, 2]]) if asks_value else sizes(rng, 3 if level > 1 else 2, 8)
    axis = rng.randrange(-len(a) if level > 1 else 0, len(a) + (op == "stack"))
    shapes = {"a": a}
    if op in ("concat", "stack"):
        shapes["b"] = list(a)
        if rng.random() < (0.7 if op == "concat" else 0.2):
            changed = axis % len(a) if rng.random() < 0.7 else rng.randrange(len(a))
            shapes["b"][changed] += 1 if asks_value else rng.randint(1, 3)
        joined = "a, b, a" if level > 1 and not asks_value and rng.random() < 0.4 else "a, b"
        expression = f"tf.{op}([{joined}], axis={axis})"
    elif op == "tile":
        counts = [rng.randint(1, 2 if asks_value else 3) for _ in a]
        counts[axis] = 2
        expression = f"tf.tile(a, {counts[1:] if len(a) > 1 and rng.random() < 0.2 else counts})"
    else:
        expression = f"tf.{op}(a, {f'{rng.choice([2, 2, 3])}, ' if op == 'split' else ''}axis={axis})[-1]"

    if asks_value:
        choices = {"a": range(1, 10), "b": range(10, 100, 10)}
        made = [constant(name, numbers(rng, shape, choices[name])) for name, shape in shapes.items()]
    else:
        made = [f"{name} = tf.ones({shape})" for name, shape in shapes.items()]

    def work(run: Execution) -> Content:
        picture = working.moved(run, expression, *shapes) if asks_value else working.shapes_in(run, *shapes)
        return picture, working.notes(tr(_RULES[op]))

    return Draft(lines(*made, f"result = {expression}"), "value" if asks_value else "shape", work)


SKILL = Skill("joining", N_("Joining"), N_("Concatenate, stack, split and tile."), write)
