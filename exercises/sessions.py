"""Placeholders and sessions"""

import math
from collections import Counter

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


def growth(did, turns):
    """A complaint if one line adds an op to the graph in every round of a long loop."""
    added = Counter((step.line, step.type) for step in did.steps if not step.ran and step.type != "Const")
    if turns > 4 and max(added.values()) >= turns:
        return tr("The graph grows in every round of the loop. Build each op once.")
    return None


class WhatComesBack(Predict):
    """What comes back?

    Give the value that each run returns, or `"error"`. In this exercise, `tf` is release 1.15. So
    `tf.placeholder` is the chapter's `tf1.placeholder`, and `tf.Session()` runs the default graph.
    """

    release = "1.15"
    hints = [
        "Search backwards from the fetch, and stop at each fed tensor. Do you still reach a placeholder?",
        "A feed is for one run, and must have the placeholder's shape.",
    ]

    @question("value", mistakes={"error": "Does `a * 2` need `b`?"})
    def spare_placeholder():
        """`b` is pruned, so it needs no feed."""
        a = tf.placeholder(tf.int32, [])
        b = tf.placeholder(tf.int32, [])
        results = [a * 2, a + b]
        return tf.Session().run(results[0], {a: 3})

    @question("value", mistakes={4: "The session does not remember a feed."})
    def fed_before():
        """The second run reaches `a`, and has no feed."""
        a = tf.placeholder(tf.int32, [])
        session = tf.Session()
        session.run(a * 2, {a: 3})
        return session.run(a + 1)

    @question("value", mistakes={7: "A fed tensor is not computed. The fed value replaces it."})
    def fed_in_the_middle():
        """The feed replaces `b`, so the value of `a` is never used."""
        a = tf.constant(3)
        b = a * 2
        return tf.Session().run(b + 1, {b: 10})

    @question(
        "value",
        mistakes={
            (2, 4): "What rank does the placeholder have, and what rank the feed?",
            ((2, 4),): "Would a session add the missing brackets for you?",
        },
    )
    def one_example():
        """One row of two is `[[1, 2]]`. A feed is never reshaped."""
        rows = tf.placeholder(tf.int32, [None, 2])
        return tf.Session().run(rows * 2, {rows: [1, 2]})


class ToFahrenheit(BuildGraph):
    """Your own placeholder

    In this exercise, `tf` is release 1.15, so `tf.placeholder` is the chapter's `tf1.placeholder`. You may
    write either.

    In the default graph, make a float32 placeholder with `name="celsius"`, for a vector of any length. Return
    the tensor of the same temperatures in Fahrenheit: multiply by 1.8 and add 32. Make no graph or session of
    your own. The checker feeds the placeholder and runs the result.
    """

    static_shape = True
    hints = [
        "`tf.placeholder` takes a dtype, a shape and a name.",
        "A vector of any length has the shape `[None]`.",
    ]

    def inputs(rng):
        yield {"celsius": np.float32([0, 100])}
        yield {"celsius": rng.integers(-40, 40, 5).astype(np.float32)}

    def starter():
        return ...

    def solution():
        celsius = tf.placeholder(tf.float32, [None], name="celsius")
        return celsius * 1.8 + 32

    def method(did, celsius):
        made = [step.outputs[0] for step in did.steps if "Placeholder" in step.type and not step.ran]
        if not any((tensor.dtype, tensor.shape) == ("float32", (None,)) for tensor in made):
            return tr("The placeholder itself should be float32, of shape `[None]`.")
        return None

    @mistake("The shape `[]` is a single number. A vector of any length is `[None]`.")
    def scalar_placeholder():
        return tf.placeholder(tf.float32, [], name="celsius") * 1.8 + 32

    @mistake(
        'No placeholder in the default graph is named `celsius`. That name comes from `name="celsius"`, not '
        "from a Python name."
    )
    def unnamed():
        celsius = tf.placeholder(tf.float32, [None])
        return celsius * 1.8 + 32

    @mistake("A shape of `None`, or no shape, allows any rank. A vector of any length is `[None]`.")
    def any_rank():
        return tf.placeholder(tf.float32, None, name="celsius") * 1.8 + 32


class SquareEach(Repair):
    """It works once

    In this exercise, `tf` is release 1.15, so `tf.placeholder` and `tf.Session` are the chapter's
    `tf1.placeholder` and `tf1.Session`.

    This function should run one graph on each number in the Python list `numbers`, and return the list of
    their squares. It fails at the second number. Repair the loop, so that every square comes from running the
    graph that the first two lines build.
    """

    difficulty = "medium"
    release = "1.15"
    require = ["placeholder"]
    hints = [
        "What does the name `square` refer to when the second round of the loop begins?",
        "Give the fetched number a name of its own.",
    ]

    def inputs(rng):
        yield {"numbers": [2.0, 3.0]}
        yield {"numbers": ((rng.permutation(8)[:6] * 10 - 31) / 10).tolist()}

    def starter(numbers):
        x = tf.placeholder(tf.float32, [])
        square = x * x
        squares = []
        with tf.Session() as session:
            for number in numbers:
                square = session.run(square, {x: number})
                squares.append(square)
        return squares

    def solution(numbers):
        x = tf.placeholder(tf.float32, [])
        square = x * x
        squares = []
        with tf.Session() as session:
            for number in numbers:
                square_value = session.run(square, {x: number})
                squares.append(square_value)
        return squares

    def method(did, numbers):
        products = [step for step in did.steps if step.type in ("Mul", "Square", "Pow")]
        if sum(step.ran for step in products) < len(numbers):
            return tr("The graph has to be run once for each number.")
        if sum(not step.ran for step in products) > 1:
            return tr(
                "Your answer adds another op to the graph for the squares. Run the `square` that "
                "the second line builds, and give the fetched number another name."
            )
        return growth(did, len(numbers))

    def accept(result, numbers):
        squares = np.float32(numbers) ** 2
        if np.shape(result) != squares.shape or not np.allclose(result, squares):
            return tr("The list should hold the square of each number, in order.")
        # Python would square 1.1 in 64 bits, which gives other last digits than the graph's 32.
        if not np.array_equal(np.float64(result), squares):
            return tr("These are not exactly the graph's float32 values. Keep what `session.run` returns.")
        return None

    @mistake(
        "A run needs a placeholder that it was not fed. Every run needs its own feed: the session does not "
        "keep the last one."
    )
    def feeds_once(numbers):
        x = tf.placeholder(tf.float32, [])
        square = x * x
        with tf.Session() as session:
            session.run(square, {x: numbers[0]})
            return [session.run(square) for _ in numbers]


class WhatIsKept(Predict):
    """What is kept?

    In this exercise, `tf` is release 1.15. Give the value that each piece of code returns, or `"error"`.
    """

    difficulty = "medium"
    release = "1.15"
    hints = [
        "An update is an op. It happens once for each run that needs it.",
        "A variable's value belongs to one session. It has no value until the initialiser runs there.",
    ]

    @question("value", mistakes={6: "`assign_add` only adds an op to the graph. Was that op ever run?"})
    def never_run():
        """The update is in the graph, but no run needed it."""
        v = tf.Variable(5)
        v.assign_add(1)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
        return session.run(v)

    @question("value", mistakes={8: "Within one run, an op is computed once, however often it is fetched."})
    def fetched_twice():
        """There are two runs of the update, and each adds 1."""
        v = tf.Variable(5)
        step = v.assign_add(1)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
        session.run([step, step])
        session.run(step)
        return session.run(v)

    @question("value", mistakes={5: "Which session was the initialiser run in?"})
    def new_session():
        """The second session has no value for the variable."""
        v = tf.Variable(5)
        tf.Session().run(tf.global_variables_initializer())
        return tf.Session().run(v)


class RunningMean(Write):
    """The mean so far

    In this exercise, `tf` is release 1.15. You may write `tf.placeholder` and `tf.Session`, or use the
    chapter's `tf1`.

    `batches` is a Python list of lists of floats, of various lengths. Build one graph, with a placeholder
    for a batch, and with variables for the total and the count so far. Then feed it the batches, one in
    each run. Return a list that has, for each batch, the mean of all the numbers in that batch and the
    earlier ones.

    `tf.size(x)` counts the values of a tensor, as an int32.
    """

    difficulty = "hard"
    release = "1.15"
    require = ["assign", "assign_add"]
    hints = [
        "Make both variables floats, and cast the size.",
        "`assign_add` returns the new value. A mean made from those two results runs both updates first.",
        "Initialise once, before the loop. Then run the mean once for each batch.",
    ]

    def inputs(rng):
        yield {"batches": [[1.0, 3.0], [8.0]]}
        yield {"batches": [(rng.integers(-20, 99, size) / 4).tolist() for size in [3, 1, 4, 2, 2, 5]]}

    def starter(batches):
        return ...

    def solution(batches):
        x = tf.placeholder(tf.float32, [None])
        total = tf.Variable(0.0)
        count = tf.Variable(0.0)
        new_total = total.assign_add(tf.reduce_sum(x))
        new_count = count.assign_add(tf.cast(tf.size(x), tf.float32))
        mean = new_total / new_count
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            return [session.run(mean, {x: batch}) for batch in batches]

    def method(did, batches):
        if not any("Placeholder" in step.type for step in did.steps):
            return tr("The batches have to be fed to a placeholder.")
        writes = [step for step in did.steps if "Assign" in step.type and step.called != "__init__"]
        lines_run = {step.line for step in writes if step.ran}
        updated = {step.inputs[0] for step in writes if not step.ran and step.line in lines_run}
        if sum(math.prod(each.shape or ()) for each in updated) < 2:  # One variable may hold both numbers.
            return tr("Both the total and the count have to be kept in variables.")
        return growth(did, len(batches))

    @mistake(
        "This is the mean of each batch alone, so nothing is kept from the earlier ones. A new session, or "
        "running the initialiser again, gives the variables their first values again."
    )
    def starts_afresh(batches):
        x = tf.placeholder(tf.float32, [None])
        total = tf.Variable(0.0)
        mean = total.assign_add(tf.reduce_sum(x)) / tf.cast(tf.size(x), tf.float32)
        means = []
        with tf.Session() as session:
            for batch in batches:
                session.run(tf.global_variables_initializer())
                means.append(session.run(mean, {x: batch}))
        return means

    @mistake("This is the mean of the batches' means, so a short batch counts as much as a long one.")
    def mean_of_means(batches):
        x = tf.placeholder(tf.float32, [None])
        mean = tf.Variable(0.0).assign_add(tf.reduce_mean(x)) / tf.Variable(0.0).assign_add(1.0)
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            return [session.run(mean, {x: batch}) for batch in batches]

    @mistake(
        "Each mean is one batch late, so it is read before that batch's updates. A mean made from the "
        "values that `assign_add` returns always comes after them."
    )
    def reads_too_early(batches):
        x = tf.placeholder(tf.float32, [None])
        total, count = tf.Variable(0.0), tf.Variable(0.0)
        updates = [total.assign_add(tf.reduce_sum(x)), count.assign_add(tf.cast(tf.size(x), tf.float32))]
        mean = total / count
        means = []
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            for batch in batches:
                means.append(session.run(mean))
                session.run(updates, {x: batch})
        return means
