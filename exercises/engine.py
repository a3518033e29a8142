"""Inside the engine"""

import re
from itertools import pairwise

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


def passes(did):
    """An answer's ops before `tape.gradient` was called, and its own ops from then on, such as a rule's."""
    start = next((i for i, step in enumerate(did.steps) if step.called == "gradient"), 0)
    return did.steps[:start], [step for step in did.steps[start:] if step.called != "gradient"]


def mentions(steps, name):
    """Whether the line of one of these steps uses the name, other than as a parameter of a lambda."""
    return any(name in re.findall(r"\w+", re.sub(r"lambda[^:]*:", "", step.line)) for step in steps)


class HalfAnOp(Predict):
    """Ops with a missing or wrong part

    Each of these ops has a part that is missing or wrong. What does the code give? The shape that is
    asked for is a static shape.
    """

    engine_only = True
    hints = [
        "While a graph is built, no kernel runs. The default shape rule says that the shape is unchanged.",
        "The engine cannot read a kernel's code. It knows only what the other parts tell it.",
    ]

    @question("shape", mistakes={(2,): "The kernel would give that, but it has not run."})
    def no_shape_rule():
        """The default rule repeats the input's shape, so the static shape is wrong."""
        from tflite_edu import extend

        first_two = extend.Op("FirstTwo", lambda xp, x: x[:2])
        function = tf.function(lambda x: extend.apply(first_two, x))
        return function.get_concrete_function(tf.TensorSpec([5])).outputs[0]

    @question("error", mistakes={"no error": "Which part of this op gives its slope?"})
    def no_gradient_rule():
        """The backward pass reaches an op that has no rule."""
        from tflite_edu import extend

        triple = extend.Op("Triple", lambda xp, x: 3 * x)
        x = tf.Variable(1.0)
        with tf.GradientTape() as tape:
            y = extend.apply(triple, x)
        return tape.gradient(y, x)

    @question(
        "value", mistakes={30: "That is the true slope. But the tape uses the rule, and never checks it."}
    )
    def wrong_gradient_rule():
        """The upstream gradient is 10, and the rule doubles it. Nothing compares a rule with its kernel."""
        from tflite_edu import extend

        rules = [lambda g, y, x: 2 * g]
        triple = extend.Op("Triple", lambda xp, x: 3 * x, gradient=rules)
        x = tf.Variable(1.0)
        with tf.GradientTape() as tape:
            y = 10 * extend.apply(triple, x)
        return tape.gradient(y, x)


class MendTheRule(Repair):
    """A rule that passed its only test

    `sinh` and `cosh` are two elementwise functions. All that you need to know is that the slope of
    `sinh(x)` is `cosh(x)`. This function defines an op for `sinh`, and returns a gradient. The target is
    `weights * sinh(x)`, and the source is `x`. It was tested only with weights of 1. Repair the gradient
    rule.
    """

    engine_only = True
    require = ["MySinh"]
    hints = [
        "How does the rule learn what happened after the op?",
        "A rule returns the upstream gradient `g` times the op's own slope.",
    ]

    def inputs(rng):
        for count in [2, 5]:
            x = rng.uniform(-2, 2, count).round(1).astype(np.float32)
            yield {"x": x, "weights": rng.integers(2, 9, count).astype(np.float32)}

    def starter(x, weights):
        from tflite_edu import extend

        def rule(g, y, x):
            return tf.cosh(x)

        op = extend.Op("MySinh", lambda xp, x: xp.sinh(x), gradient=[rule])
        with tf.GradientTape() as tape:
            tape.watch(x)
            result = weights * extend.apply(op, x)
        return tape.gradient(result, x)

    def solution(x, weights):
        from tflite_edu import extend

        def rule(g, y, x):
            return g * tf.cosh(x)

        op = extend.Op("MySinh", lambda xp, x: xp.sinh(x), gradient=[rule])
        with tf.GradientTape() as tape:
            tape.watch(x)
            result = weights * extend.apply(op, x)
        return tape.gradient(result, x)

    def method(did, x, weights):
        forward, backward = passes(did)
        avoids_the_rule = mentions(backward, "weights") or any(step.type == "Sinh" for step in forward)
        if avoids_the_rule and not mentions(backward, "g"):
            return tr("The rule still does not use the upstream gradient `g`.")
        return None

    @mistake("This takes `cosh` of the op's result, `y`. The slope is `cosh` of its input, `x`.")
    def slope_at_the_result(x, weights):
        from tflite_edu import extend

        op = extend.Op("MySinh", lambda xp, x: xp.sinh(x), gradient=[lambda g, y, x: g * tf.cosh(y)])
        with tf.GradientTape() as tape:
            tape.watch(x)
            result = weights * extend.apply(op, x)
        return tape.gradient(result, x)


class PowerOfTwo(Write):
    """An op of your own

    Define an op of type `"Exp2"` that computes $2^x$ for floats; its kernel can call `xp.exp2`. Give it a
    gradient rule: the slope of $2^x$ is $2^x$ times `np.log(2)`. Then use the op in place of the `...`, so
    that the function returns `y` and the gradient of `tf.sin(y)`. `x` may be float32 or float64.
    """

    difficulty = "medium"
    engine_only = True
    require = ["Exp2"]
    hints = [
        "`extend.Op(type, kernel, gradient=[rule])` defines it, and `extend.apply(op, x)` runs it.",
        "The kernel takes `xp, x`. The rule takes `g, y, x`, and `y` is already the power.",
        "The rule is `g * y * np.log(2)`.",
    ]

    def inputs(rng):
        yield {"x": rng.permutation(np.float32([-1, 0, 3]))}
        yield {"x": rng.uniform(-2, 2, (2, 3))}

    def starter(x):
        from tflite_edu import extend  # noqa: F401

        # Define the op here.

        with tf.GradientTape() as tape:
            tape.watch(x)
            y = ...
            target = tf.sin(y)
        return y, tape.gradient(target, x)

    def solution(x):
        from tflite_edu import extend

        op = extend.Op(
            "Exp2",
            lambda xp, x: xp.exp2(x),
            dtypes=extend.FLOATS,
            gradient=[lambda g, y, x: g * y * np.log(2)],
        )
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = extend.apply(op, x)
            target = tf.sin(y)
        return y, tape.gradient(target, x)

    def method(did, x):
        forward, backward = passes(did)
        if any(step.called == "cos" for step in backward) and not mentions(backward, "g"):
            return tr("The slope of the sine is written by hand. The tape gives it to your rule, as `g`.")
        if any(a.type in ("Pow", "Exp") and b.type == "Sin" for a, b in pairwise(forward)):
            return tr("`y` has to come from your own op.")
        return None

    @mistake(
        "This is the slope of the power alone, without that of the sine. The likely cause is a rule that "
        "does not use the upstream gradient `g`."
    )
    def no_upstream(x):
        from tflite_edu import extend

        op = extend.Op("Exp2", lambda xp, x: xp.exp2(x), gradient=[lambda g, y, x: y * np.log(2)])
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = extend.apply(op, x)
            target = tf.sin(y)
        return y, tape.gradient(target, x)

    @mistake("The gradient lacks a factor of `np.log(2)`. Only `exp` is its own slope.")
    def no_logarithm(x):
        from tflite_edu import extend

        op = extend.Op("Exp2", lambda xp, x: xp.exp2(x), gradient=[lambda g, y, x: g * y])
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = extend.apply(op, x)
            target = tf.sin(y)
        return y, tape.gradient(target, x)

    @mistake("`gradient` takes a list, with one rule for each input: `gradient=[rule]`.")
    def rule_not_in_a_list(x):
        from tflite_edu import extend

        op = extend.Op("Exp2", lambda xp, x: xp.exp2(x), gradient=lambda g, y, x: g * y * np.log(2))
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = extend.apply(op, x)
            target = tf.sin(y)
        return y, tape.gradient(target, x)

    @mistake(
        "An op gets a float32 tensor and a float64 one. The likely cause is a constant such as "
        "`tf.math.log(2.0)`, which is always float32. `np.log(2)` takes the dtype of the other input."
    )
    def float32_constant(x):
        from tflite_edu import extend

        op = extend.Op("Exp2", lambda xp, x: xp.exp2(x), gradient=[lambda g, y, x: g * y * tf.math.log(2.0)])
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = extend.apply(op, x)
            target = tf.sin(y)
        return y, tape.gradient(target, x)


class RoundThrough(Repair):
    """A gradient for rounding

    Some models store their weights as whole numbers. To train such a model, people round the weights, but
    give the rounding a slope of 1 in the backward pass. This function returns the loss and its gradient,
    which is `None`. Change `rounded` so that it gives the same values, and its gradient rule returns the
    upstream gradient unchanged.

    An exercise on gradients did this with `tf.stop_gradient`. This time, try `tf.custom_gradient`.
    """

    difficulty = "medium"
    hints = [
        "Decorate `rounded` with `@tf.custom_gradient`, and return a gradient rule beside the result.",
        "The rule takes only the upstream gradient, and here it returns it unchanged.",
    ]

    def inputs(rng):
        for shape in [(3,), (2, 2)]:
            w = rng.integers(-4, 5, shape) + rng.choice([-0.25, 0.25], shape)
            yield {"w": w.astype(np.float32), "target": rng.integers(5, 9, shape).astype(np.float32)}
        yield {"w": np.float32([0.5, 1.5, 2.5, -1.5]), "target": np.float32([-2, 4, 0, -5])}

    def starter(w, target):
        def rounded(w):
            return tf.round(w)

        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_sum(tf.square(rounded(w) - target))
        return loss, tape.gradient(loss, w)

    def solution(w, target):
        @tf.custom_gradient
        def rounded(w):
            return tf.round(w), lambda g: g

        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_sum(tf.square(rounded(w) - target))
        return loss, tape.gradient(loss, w)

    def method(did, w, target):
        if not any(step.called == "gradient" for step in did.steps):
            return tr("The gradient has to come from the tape.")
        return None

    @mistake(
        "The gradient is all ones, so it says nothing about the loss. A slope of 1 means that the rule "
        "returns `g` times 1."
    )
    def returns_ones(w, target):
        rounded = tf.custom_gradient(lambda w: (tf.round(w), tf.ones_like))
        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_sum(tf.square(rounded(w) - target))
        return loss, tape.gradient(loss, w)


class EveryOther(BuildGraph):
    """A shape rule

    The op below keeps rows 0, 2, 4 and so on of a matrix. Its kernel is right, but its shape rule is not.
    Write the rule, so that each result's static shape says all that can be known. The three inputs are
    symbolic matrices, of shapes `[7, None]`, `[4, 3]` and `[None, 2]`.
    """

    difficulty = "medium"
    engine_only = True
    static_shape = True
    require = ["EveryOther"]
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"a": [7, None], "b": [4, 3], "c": [None, 2]}
    hints = [
        "`shape` is a tuple of two sizes, and so is your result. Seven rows leave four, and four leave two.",
        "If the number of rows is `None`, so is the result's. The columns never change.",
    ]

    def inputs(rng):
        for size in [3, 2]:
            shapes = {"a": (7, size), "b": (4, 3), "c": (size, 2)}
            yield {name: rng.integers(0, 9, shape).astype(np.float32) for name, shape in shapes.items()}

    def starter(a, b, c):
        from tflite_edu import extend

        def rule(shape):
            return shape

        op = extend.Op("EveryOther", lambda xp, x: x[::2], shape=rule)
        return [extend.apply(op, x) for x in (a, b, c)]

    def solution(a, b, c):
        from tflite_edu import extend

        def rule(shape):
            rows, columns = shape
            return (None if rows is None else (rows + 1) // 2, columns)

        op = extend.Op("EveryOther", lambda xp, x: x[::2], shape=rule)
        return [extend.apply(op, x) for x in (a, b, c)]

    def method(did, a, b, c):
        shapes = {step.outputs[0].shape for step in did.steps if step.type == "EveryOther" and not step.ran}
        if not shapes >= {(4, None), (2, 3), (None, 2)}:
            return tr("The static shapes have to come from the op's shape rule.")
        return None

    @mistake(
        "The static shape has one row too few for an odd number. Rows 0, 2, 4 and 6 of seven are four rows."
    )
    def rounds_down(a, b, c):
        from tflite_edu import extend

        op = extend.Op("EveryOther", lambda xp, x: x[::2], shape=lambda s: (s[0] and s[0] // 2, s[1]))
        return [extend.apply(op, x) for x in (a, b, c)]

    @mistake(
        "That is never wrong, but it says too little. If the input's rows are known, so are the result's."
    )
    def gives_up(a, b, c):
        from tflite_edu import extend

        op = extend.Op("EveryOther", lambda xp, x: x[::2], shape=lambda s: (None, s[1]))
        return [extend.apply(op, x) for x in (a, b, c)]

    @mistake("The number of rows may be `None`. Test for that first, and answer `None` too.")
    def computes_with_none(a, b, c):
        from tflite_edu import extend

        op = extend.Op("EveryOther", lambda xp, x: x[::2], shape=lambda s: ((s[0] + 1) // 2, s[1]))
        return [extend.apply(op, x) for x in (a, b, c)]


class Unbroadcast(Write):
    """The gradient rule of `+`

    In `z = x + y`, the slope is 1, so the gradient of `x` is the upstream gradient `g`. But if `x` was
    broadcast, each of its elements was used several times, and gets the sum of the gradients of those uses.
    `g` has the shape of `z`, and `shape` is the shape of `x`, as a Python list. Return the gradient of `x`.

    This is also step 4 of the project on your own gradient tape. If you did that, try it here with no loop
    around an op: one `tf.reduce_sum` and one `tf.reshape` are enough.
    """

    difficulty = "hard"
    hints = [
        "Broadcasting does two things: it adds axes on the left, and it stretches axes of size 1.",
        "Sum over the added axes, to remove them. Sum over the stretched axes with `keepdims=True`.",
        "There are `len(g.shape) - len(shape)` added axes. `axis=[]` sums over nothing.",
    ]

    def inputs(rng):
        pairs = [([2, 3], [3]), ([3, 3], [3, 1]), ([2, 3, 4], [3, 1]), ([2, 2], [2, 2]), ([2, 3], [])]
        for full, shape in [*pairs, ([2, 3, 2], [1, 3, 1]), ([3, 3, 3], [3]), ([1, 2, 1], [1])]:
            yield {"g": rng.integers(-4, 9, full).astype(np.float32), "shape": shape}

    def starter(g, shape):
        return ...

    def solution(g, shape):
        added = list(range(len(g.shape) - len(shape)))
        stretched = [axis for axis, size in enumerate(shape) if size == 1]
        g = tf.reduce_sum(g, axis=added)
        return tf.reduce_sum(g, axis=stretched, keepdims=True)

    @mistake("This undoes the axes that were added on the left. An axis of size 1 is stretched as well.")
    def only_added_axes(g, shape):
        return tf.reduce_sum(g, axis=list(range(len(g.shape) - len(shape))))
