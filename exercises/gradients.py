"""Gradients"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question


def small(rng, *shape):
    """Whole numbers from 1 to 4, with either sign."""
    return (rng.integers(1, 5, shape) * rng.choice([-1, 1], shape)).astype(np.float32)


class ReadTheTape(Predict):
    """Read the tape

    Work out each gradient by hand. Give a number, a list of numbers, or `None`.
    """

    hints = [
        "First ask whether the tape holds a path from the source to the target.",
        "Go backwards, multiplying slopes. A tensor that is used several times gets the sum.",
    ]

    @question("value", mistakes={6: "That is the path through `x * x`. `x` is used in `2 * x` as well."})
    def two_paths():
        """The square sends back 6 and the product 2, and they are added."""
        x = tf.Variable(3.0)
        with tf.GradientTape() as tape:
            y = x * x + 2 * x
        return tape.gradient(y, x)

    @question("value", mistakes={(1, 2, 4): "A gradient has the shape of its source, and `w` is a scalar."})
    def broadcast():
        """`w` is used three times, with slopes 1, 2 and 4."""
        w = tf.Variable(5.0)
        with tf.GradientTape() as tape:
            y = w * tf.constant([1.0, 2.0, 4.0])
        return tape.gradient(y, w)

    @question(
        "value",
        mistakes={
            8: "Look at what `x` is after the second line. Does a tape watch that?",
            "None": "Write Python's `None` itself, without quotation marks.",
        },
    )
    def renamed():
        """`x + 1` is a plain tensor, and nobody asked the tape to watch it."""
        x = tf.Variable(3.0)
        x = x + 1
        with tf.GradientTape() as tape:
            y = x * x
        return tape.gradient(y, x)

    @question(
        "value",
        mistakes={
            (1, 1, 1): "Would a nudge to a clipped element change the result?",
            (0, 0.5, 1): "Those are the values of `y`. How much does each move when `x` is nudged?",
        },
    )
    def clipped():
        """A clip has slope 1 between its bounds, and 0 beyond them."""
        x = tf.Variable([-2.0, 0.5, 3.0])
        with tf.GradientTape() as tape:
            y = tf.clip_by_value(x, 0.0, 1.0)
        return tape.gradient(y, x)


class WaveAndSlope(Write):
    """A curve and its slope

    `x` is a float32 tensor of any shape, not a variable. Return a pair of tensors, each with the shape of
    `x`: the curve `y = x * tf.sin(x)`, and the slope of that curve at each element of `x`.
    """

    hints = [
        "Compute `y` inside `with tf.GradientTape() as tape`, then ask for `tape.gradient(y, x)`.",
        "`x` is not a variable, so call `tape.watch(x)` before you use it.",
    ]

    def inputs(rng):
        for shape in [(3,), (2, 2), ()]:
            yield {"x": small(rng, *shape)}

    def starter(x):
        return ...

    def solution(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = x * tf.sin(x)
        return y, tape.gradient(y, x)

    @mistake(
        "The slope is `sin(x)` alone, so the sine counts as a constant. Probably it was computed where the "
        "tape could not see it."
    )
    def sine_off_the_tape(x):
        sine = tf.sin(x)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = x * sine
        return y, tape.gradient(y, x)


class LineGradients(Repair):
    """Where did the gradients go?

    `x` and `y` are vectors of one length, and `start` holds a value for `w` and one for `b`. This function
    should return the list of the two gradients, for `w` and then `b`, of the mean of
    `(w * x + b - y) ** 2`. It returns `[None, None]`. There is more than one thing to repair.
    """

    difficulty = "medium"
    hints = [
        "Follow the path from `w` to `loss`. Is every step of it an op, and inside the `with` block?",
        "`predicted` is computed before the tape starts, and `np.square` gives an array with no history.",
    ]

    def inputs(rng):
        for count in [2, 5, 1]:
            yield {"x": small(rng, count), "y": small(rng, count) + 0.5, "start": small(rng, 2)}

    def starter(x, y, start):
        w, b = tf.Variable(start[0]), tf.Variable(start[1])
        predicted = w * x + b
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(np.square(predicted - y))
        return tape.gradient(loss, [w, b])

    def solution(x, y, start):
        w, b = tf.Variable(start[0]), tf.Variable(start[1])
        with tf.GradientTape() as tape:
            predicted = w * x + b
            loss = tf.reduce_mean(tf.square(predicted - y))
        return tape.gradient(loss, [w, b])

    @mistake(
        "These are the gradients of the sum of the squared errors, not of their mean. A tape differentiates "
        "the sum when its target is not a scalar."
    )
    def summed(x, y, start):
        w, b = tf.Variable(start[0]), tf.Variable(start[1])
        with tf.GradientTape() as tape:
            loss = tf.square(w * x + b - y)
        return tape.gradient(loss, [w, b])


class EntropyTerms(Repair):
    """The `nan` behind the `where`

    `p` is a vector of probabilities. This function returns the terms `-p * log(p)`, with 0 wherever `p` is
    0, and their gradient. The terms are right, but the gradient holds `nan`. Repair it, so that the gradient
    is 0 where `p` is 0. Nothing else may change, even for a tiny `p`.
    """

    difficulty = "medium"
    hints = [
        "The branch that `where` did not choose is still computed, and still differentiated.",
        "Give `log` a harmless number, such as 1, wherever `p` is 0. That takes a second `tf.where`.",
    ]

    def inputs(rng):
        yield {"p": rng.permutation(np.float32([0, 0.25, 0.75]))}
        yield {"p": rng.permutation(np.float32([0, 0, 1e-30, *rng.dirichlet([2, 2, 2])]))}
        yield {"p": np.float32([1, 0, 1e-35])}

    def starter(p):
        with tf.GradientTape() as tape:
            tape.watch(p)
            terms = tf.where(p > 0, -p * tf.math.log(p), 0.0)
        return terms, tape.gradient(terms, p)

    def solution(p):
        with tf.GradientTape() as tape:
            tape.watch(p)
            harmless = tf.where(p > 0, p, 1.0)
            terms = tf.where(p > 0, -p * tf.math.log(harmless), 0.0)
        return terms, tape.gradient(terms, p)

    @mistake(
        "The `nan` has gone, but a tiny probability now gets the wrong gradient, as if it had been raised to "
        "a floor. Only an exact 0 may be replaced."
    )
    def small_floor(p):
        with tf.GradientTape() as tape:
            tape.watch(p)
            terms = tf.where(p > 0, -p * tf.math.log(tf.maximum(p, 1e-7)), 0.0)
        return terms, tape.gradient(terms, p)

    @mistake(
        "The gradient still holds `nan`. The likely cause is that `log(0)` is computed and then discarded. "
        "It is the input of `log` that must change."
    )
    def discards_twice(p):
        with tf.GradientTape() as tape:
            tape.watch(p)
            terms = -p * tf.where(p > 0, tf.math.log(p), 0.0)
        return terms, tape.gradient(terms, p)

    @mistake(
        "The `nan` has gone, but a tiny `p` gets the wrong gradient, as if a small number had been added to "
        "it."
    )
    def adds_a_little(p):
        with tf.GradientTape() as tape:
            tape.watch(p)
            terms = tf.where(p > 0, -p * tf.math.log(p + 1e-12), 0.0)
        return terms, tape.gradient(terms, p)


class InputSensitivity(BuildGraph):
    """Which feature matters?

    `x` is a symbolic float32 tensor of shape `[None, 3]`, and `w` is a vector of 3 weights. The score of
    each row is `tf.tanh(tf.reduce_sum(row * w))`, where `tanh` bends each number smoothly into the range -1
    to 1. Return a vector of 3: for each feature (column), the slope of a row's score with respect to that
    feature of the row, averaged over all the rows. This is a graph, so `tf.gradients` works here as well as
    a tape.
    """

    difficulty = "medium"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"x": [None, 3]}
    hints = [
        "The source can be any tensor, such as `x`. `tf.gradients` returns a list with an entry for each.",
        "No row affects another's score, so the gradient of all the scores holds each row's own slopes.",
        "That gradient has the shape of `x`. Average it along axis 0.",
    ]

    def inputs(rng):
        for batch in [2, 3, 1, 5]:
            yield {"x": small(rng, batch, 3) / 4, "w": small(rng, 3) / 4}

    def starter(x, w):
        return ...

    def solution(x, w):
        scores = tf.tanh(tf.reduce_sum(x * w, axis=1))
        [slopes] = tf.gradients(scores, [x])
        return tf.reduce_mean(slopes, axis=0)

    @mistake("This is the slope with respect to the weights. The question is about the features, `x`.")
    def of_the_weights(x, w):
        scores = tf.tanh(tf.reduce_sum(x * w, axis=1))
        return tf.gradients(tf.reduce_mean(scores), [w])[0]

    @mistake(
        "These are the slopes of each row, not their average. One cause is that `tf.gradients` returns a "
        "list: axis 0 is then the list's, not the batch's."
    )
    def averages_the_list(x, w):
        scores = tf.tanh(tf.reduce_sum(x * w, axis=1))
        return tf.reduce_mean(tf.gradients(scores, [x]), axis=0)

    @mistake(
        "This is the right result divided by the number of rows. Perhaps it averages twice: over the scores, "
        "and again over their gradients."
    )
    def averages_twice(x, w):
        scores = tf.tanh(tf.reduce_sum(x * w, axis=1))
        return tf.reduce_mean(tf.gradients(tf.reduce_mean(scores), [x])[0], axis=0)


class ClipTogether(Rebuild):
    """Clipping that keeps the direction

    `gradients` is a list of float32 tensors of different shapes, and `limit` is a positive Python float.
    Their joint length is the square root of the sum of the squares of all their elements. If that is above
    `limit`, scale them all by one factor so that it equals `limit`. Otherwise leave them as they are, even
    if they are all zeros. Return the new list, and nothing else.
    """

    difficulty = "hard"
    forbid = ["clip_by_global_norm", "global_norm"]
    hints = [
        "Sum the squares within each tensor, add those sums up, and take one square root at the end.",
        "The factor is `limit / length` for long gradients, and 1 for short ones.",
        "`limit / tf.maximum(length, limit)` is both, and never divides by zero.",
    ]

    def inputs(rng):
        yield {"gradients": [np.float32([3, 4]), np.float32([12])], "limit": 6.5}
        yield {"gradients": [small(rng, 2, 3), small(rng, 3), np.float32(2)], "limit": 2.0}
        yield {"gradients": [small(rng, 2), small(rng, 2, 1)], "limit": 20.0}
        yield {"gradients": [np.zeros(2, np.float32)], "limit": 1.0}
        # Too long together, but not one at a time. Then long enough to clip, but with a small square.
        yield {"gradients": [np.float32([3]), np.float32([-4])], "limit": 4.5}
        yield {"gradients": [np.float32([0.3, -0.4])], "limit": 0.4}

    def starter(gradients, limit):
        return ...

    def solution(gradients, limit):
        squares = [tf.reduce_sum(g * g) for g in gradients]
        length = tf.sqrt(tf.add_n(squares))
        factor = limit / tf.maximum(length, limit)
        return [g * factor for g in gradients]

    @mistake("Each tensor gets a factor of its own, so the direction changes. One factor must serve all.")
    def one_at_a_time(gradients, limit):
        return [tf.clip_by_norm(g, limit) for g in gradients]

    @mistake("This also stretches gradients that were short enough already. The factor is never above 1.")
    def always_rescales(gradients, limit):
        length = tf.sqrt(tf.add_n([tf.reduce_sum(g * g) for g in gradients]))
        return [g * limit / length for g in gradients]

    @mistake(
        "This takes the sum of the tensors' lengths for their joint length. Add the squares, and take one "
        "root at the end."
    )
    def adds_the_lengths(gradients, limit):
        length = tf.add_n([tf.sqrt(tf.reduce_sum(g * g)) for g in gradients])
        return [g * limit / tf.maximum(length, limit) for g in gradients]
