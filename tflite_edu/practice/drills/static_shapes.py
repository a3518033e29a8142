"""What a graph knows of a shape before it runs."""

import contextlib
from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import REFUSALS, Draft, Execution, Skill, lines, sizes
from tflite_edu.widgets.markup import Content

Step = tuple[str, str]  # An expression of `x`, and the rule for its static shape.


def write(rng: Random, level: int) -> Draft:
    known = sizes(rng, 2 if level == 1 else rng.choice([2, 3]), 8)
    shape: list[int | None] = list(known)
    shape[0 if level == 1 else rng.choice([0, 0, 1])] = None
    families = [_moving, _fitting, _counting][: level + 1]
    expression, rule = rng.choice(rng.choice(families)(rng, known))
    second = rng.choice(_SECOND_STEPS) if level == 3 and rng.random() < 0.6 else None
    body = [f"    y = {expression}", f"    return {second[0]}"] if second else [f"    return {expression}"]
    code = lines(
        "@tf.function",
        "def f(x):",
        *body,
        f"spec = tf.TensorSpec({shape})",
        "traced = f.get_concrete_function(spec)",
        "result = traced.outputs[0]",
    )

    def work(run: Execution) -> Content:
        shapes, rules = {"x": shape}, [rule]
        if second:
            with contextlib.suppress(*REFUSALS):  # The first step may be the one that fails.
                first = run.evaluate(f"tf.function(lambda x: {expression}, autograph=False)")
                shapes["y"] = first.get_concrete_function(run.names["spec"]).outputs[0].shape.as_list()
                rules.append(tr(second[1]))
        if not run.error:
            shapes["result"] = run.shape()
        scalars = [
            tr("`{}` is a scalar, so it has no axes.", name) for name, each in shapes.items() if not each
        ]
        unknown = tr("`None` is a size that is not known until the graph runs.")
        return working.shapes(shapes), working.notes(*rules, *scalars, unknown)

    return Draft(code, "shape", work)


def _moving(rng: Random, known: list[int]) -> list[Step]:
    axis = rng.randrange(len(known))
    return [
        ("tf.transpose(x)", tr("`transpose` reverses the axes. An unknown size moves like any other.")),
        (f"tf.reduce_sum(x, axis={axis})", tr("The reduced axis goes, whether or not its size is known.")),
        (
            f"tf.reduce_max(x, {axis}, keepdims=True)",
            tr("The reduced axis has size 1, whatever it had before."),
        ),
        (
            f"tf.concat([x, x], axis={axis})",
            tr("The sizes on that axis add up. Unknown plus unknown is unknown."),
        ),
        (
            f"tf.stack([x, x], axis={axis})",
            tr("The new axis has one place for each tensor, so its size is known."),
        ),
        (f"tf.expand_dims(x, {axis})", tr("The new axis has size 1.")),
        (rng.choice(["x[0]", "x[:, 0]"]), tr("An index removes its axis, whether or not its size is known.")),
    ]


def _fitting(rng: Random, known: list[int]) -> list[Step]:
    last = known[-1] + rng.choice([0, 0, 1])
    other = [*known[:-1], last][rng.randrange(len(known)) :]
    return [
        (
            f"x + tf.ones({other})",
            tr(
                "Known sizes are checked while building: they must be equal, or 1. An unknown size "
                "that meets a known one above 1 can only give that size."
            ),
        ),
        (
            f"x @ tf.ones({[last, rng.randint(2, 9)]})",
            tr("The inner sizes go. If both are known they are checked while building, and must be equal."),
        ),
        (
            f"tf.ensure_shape(x, {[*known[:-1], rng.choice([None, last])]})",
            tr("`ensure_shape` keeps each size that either side knows. Two known sizes must be equal."),
        ),
    ]


def _counting(rng: Random, known: list[int]) -> list[Step]:
    left_over = tr("The −1 is worked out from the number of elements, which is not known.")
    return [
        ("tf.reshape(x, [-1])", left_over),
        (f"tf.reshape(x, {rng.sample([-1, known[-1]], 2)})", left_over),
        (
            f"tf.reshape(x, {known[::-1]})",
            tr("The sizes are given, so they are known. The run checks the count."),
        ),
        (
            "tf.shape(x)",
            tr("`tf.shape` gives a vector with one element for each axis, and the rank is known."),
        ),
        ("x[:2]", tr("A slice stops at the end of its axis, so its length is known only if that size is.")),
        ("x[x > 0]", tr("A mask gives a vector, whose length depends on the values.")),
        (f"tf.gather(x, {[0] * rng.randint(2, 4)})", tr("Axis 0 gets one place for each index.")),
        (
            f"tf.tile(x, {[rng.randint(2, 3) for _ in known]})",
            tr("Each size is multiplied. Unknown stays unknown."),
        ),
    ]


_SECOND_STEPS = [
    ("tf.transpose(y)", N_("Then `transpose` reverses the axes.")),
    ("tf.reshape(y, [-1])", N_("Then the length of the flat vector is known only if every size is.")),
    ("tf.concat([y, y], axis=-1)", N_("Then the last size doubles, if it is known.")),
    ("tf.reduce_sum(y, axis=0)", N_("Then axis 0 goes.")),
    ("tf.stack([y, y], axis=-1)", N_("Then a last axis of size 2 is added.")),
]
SKILL = Skill(
    "static-shapes", N_("Static shapes"), N_("Say what a graph knows of a shape. `None` is unknown."), write
)
