"""AutoGraph and loops"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, mistake, question
from tflite_edu.locale import tr


class WhoDecides(Predict):
    """Python or the graph?

    `notes` gains an entry each time that Python runs an `append`. Give the value of the last line of each.
    """

    hints = [
        "Look at each condition, and at what each `for` loops over. Is it a Python value or a tensor?",
        "With a tensor, each branch and each loop body is traced once. With a Python value, Python decides.",
    ]

    @question("value", mistakes={2: "`x` is a Python number here. Does the graph need the other branch?"})
    def python_condition():
        """Python chooses while tracing, and runs only one branch."""
        notes = []

        @tf.function
        def sign(x):
            if x > 0:
                notes.append("positive")
            else:
                notes.append("not positive")

        sign(5)
        return len(notes)

    @question("value", mistakes={1: "The same graph must also work for a negative tensor."})
    def tensor_condition():
        """The `if` becomes a `tf.cond`, and both branches are traced."""
        notes = []

        @tf.function
        def sign(x):
            if x > 0:
                notes.append("positive")
            else:
                notes.append("not positive")

        sign(tf.constant(5))
        return len(notes)

    @question(
        "value",
        mistakes={
            (12, 12): "The inner loop is over a tensor. How often is its body traced?",
            (1, 12): "The outer loop is over a Python `range`, so it is unrolled.",
            (3, 3): "`assign_add` is an op. It runs in every round of both loops.",
        },
    )
    def loop_in_a_loop():
        """Python makes three loops in the graph. Each is traced once, and runs four rounds."""
        notes, rounds = [], tf.Variable(0)

        @tf.function
        def work():
            for _ in range(3):
                for _ in tf.range(4):
                    notes.append("round")
                    rounds.assign_add(1)

        work()
        return [len(notes), int(rounds)]


class ParkingFee(Repair):
    """A fee for every case

    Parking is free for up to 1 hour. A longer stay costs 2 for each hour of the whole stay, but never more
    than 15. `hours` is a float32 scalar, and the fee must be one too. The checker passes a symbolic tensor.
    This function has two mistakes that stop it from being traced. Repair both.
    """

    release = "2.21"
    placeholders = {"hours": []}
    hints = [
        "Both branches of each `if` are traced. What is `fee` when `hours > 1` is false?",
        "`fee` must have the same dtype after both branches. What dtype does the Python number `15` become?",
    ]

    def inputs(rng):
        for hours in [3, 0.5, 10, 1, 7.25, 1.25, 7.75, rng.integers(5, 28) / 4]:
            yield {"hours": np.float32(hours)}

    def starter(hours):
        @tf.function
        def fee_for(hours):
            if hours > 1:
                fee = hours * 2
            if hours > 7.5:
                fee = 15
            return fee

        return fee_for(hours)

    def solution(hours):
        @tf.function
        def fee_for(hours):
            fee = 0.0
            if hours > 1:
                fee = hours * 2
            if hours > 7.5:
                fee = 15.0
            return fee

        return fee_for(hours)

    @mistake("A stay of up to 1 hour is charged here. It must cost 0.")
    def never_free(hours):
        return tf.minimum(hours * 2, 15.0)

    @mistake("A long stay costs more than 15 here. Keep the upper limit.")
    def no_limit(hours):
        return tf.where(hours > 1, hours * 2, 0.0)


class WaterLevels(Repair):
    """Collect a result from each round

    A tank starts empty. `changes` is a float32 vector, which says how much water is added or taken out on
    each day. The level never goes below 0. Return a float32 vector with the level after each day.

    The checker passes a symbolic vector of shape `[None]`, with at least one element. The levels below are
    computed correctly, but a Python list cannot collect them. Repair that.
    """

    difficulty = "medium"
    release = "2.21"
    placeholders = {"changes": [None]}
    hints = [
        "Use a `tf.TensorArray`. Its size can be a tensor, such as `tf.shape(changes)[0]`.",
        "`write` needs an index. Loop over `tf.range(...)`, and read `changes[day]`.",
        "Keep what `write` returns, and end with `levels.stack()`.",
    ]

    def inputs(rng):
        yield {"changes": np.float32([3, -5, 2])}
        yield {"changes": np.float32([-1.5])}
        yield {"changes": np.float32([2, *(rng.integers(-12, 12, 5) / 2), -40, 1, 0.5])}

    def starter(changes):
        @tf.function
        def follow(changes):
            level = 0.0
            levels = []
            for change in changes:
                level = tf.maximum(level + change, 0.0)
                levels.append(level)
            return tf.stack(levels)

        return follow(changes)

    def solution(changes):
        @tf.function
        def follow(changes):
            days = tf.shape(changes)[0]
            level = 0.0
            levels = tf.TensorArray(tf.float32, size=days)
            for day in tf.range(days):
                level = tf.maximum(level + changes[day], 0.0)
                levels = levels.write(day, level)
            return levels.stack()

        return follow(changes)

    @mistake(
        "Every level is 0. The likely cause is that the result of `write` is not kept. "
        "Use `levels = levels.write(...)`."
    )
    def loses_the_writes(changes):
        @tf.function
        def follow(changes):
            days = tf.shape(changes)[0]
            level = 0.0
            levels = tf.TensorArray(tf.float32, size=days)
            for day in tf.range(days):
                level = tf.maximum(level + changes[day], 0.0)
                levels.write(day, level)
            return levels.stack()

        return follow(changes)

    @mistake("These are the changes themselves. Write `level` to the array, not the change.")
    def writes_the_change(changes):
        return changes

    @mistake(
        "This limits the running total only at the end. After a day on which the tank is empty, the next day "
        "must start from 0, and not from a negative total."
    )
    def limits_afterwards(changes):
        return tf.maximum(tf.cumsum(changes), 0.0)


class StopInTime(Repair):
    """Training that stops early

    `x` and `y` are float32 vectors, and `limit` is a float32 scalar. `train` should fit `w * x` to `y`. It
    should stop as soon as the loss is below `limit`, or else after 20 steps. The function returns `w` and the
    number of steps that were taken, as an int32 tensor.

    It works without the decorator, but fails with it. Repair it. Keep the decorator, and keep the loop inside
    `train`.
    """

    difficulty = "medium"
    hints = [
        "Is `loss < limit` a Python value or a tensor? And who runs this `for` loop?",
        "A `break` that depends on a tensor needs a loop in the graph. Loop over a tensor.",
    ]

    def inputs(rng):
        yield {"x": np.float32([1, 2]), "y": np.float32([2, 4]), "limit": np.float32(0.5)}
        x, slope = np.float32([1, -2, 1]), int(rng.integers(2, 6))
        yield {"x": x, "y": x * slope, "limit": np.float32(99)}
        yield {"x": x / 4, "y": x * slope, "limit": np.float32(0.01)}

    def starter(x, y, limit):
        w = tf.Variable(0.0)

        @tf.function
        def train():
            steps = tf.constant(0)
            for _ in range(20):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(w * x - y))
                if loss < limit:
                    break
                w.assign_sub(0.1 * tape.gradient(loss, w))
                steps += 1
            return steps

        steps = train()
        return w, steps

    def solution(x, y, limit):
        w = tf.Variable(0.0)

        @tf.function
        def train():
            steps = tf.constant(0)
            for _ in tf.range(20):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(w * x - y))
                if loss < limit:
                    break
                w.assign_sub(0.1 * tape.gradient(loss, w))
                steps += 1
            return steps

        steps = train()
        return w, steps

    def method(did, x, y, limit):
        if not any(step.type in ("While", "If") and not step.ran for step in did.steps):
            return tr(
                "The decision to stop is not made in a graph. Keep `@tf.function`, with the loop inside."
            )
        return None

    @mistake("This always takes 20 steps. It must stop as soon as the loss is below `limit`.")
    def never_stops(x, y, limit):
        w = tf.Variable(0.0)
        for _ in range(20):
            w.assign_sub(0.1 * tf.reduce_mean(2 * (w * x - y) * x))
        return w, tf.constant(20)
