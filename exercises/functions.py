"""tf.function"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


class WhatIsFrozen(Predict):
    """Python or op?

    Give the value of the last line of each.
    """

    hints = [
        "Python's lines run only while the function is traced. Ops run on every call.",
        "A Python value that the trace reads becomes a constant in the graph.",
    ]

    @question("value", mistakes={20: "The graph was built while `settings` said 2. Does it look again?"})
    def setting():
        """The first call made the 2 a constant in the graph."""
        settings = {"scale": 2}
        scaled = tf.function(lambda x: x * settings["scale"])
        scaled(tf.constant(1))
        settings["scale"] = 5
        return scaled(tf.constant(4))

    @question("value", mistakes={8: "This time `x` has another shape. Does the first trace fit?"})
    def setting_and_new_shape():
        """The new shape causes a new trace, which reads the new setting."""
        settings = {"scale": 2}
        scaled = tf.function(lambda x: x * settings["scale"])
        scaled(tf.constant([1, 1]))
        settings["scale"] = 5
        return scaled(tf.constant(4))

    @question(
        "value",
        mistakes={(3, 3): "`append` is not an op.", (1, 1): "`assign_add` is an op, so it is in the graph."},
    )
    def two_counters():
        """The list grows once, during the trace. The variable grows on every call."""
        notes, calls = [], tf.Variable(0)

        @tf.function
        def visit():
            notes.append("here")
            calls.assign_add(1)

        for _ in range(3):
            visit()
        return [len(notes), int(calls)]


class ShareOfTotal(Repair):
    """No value yet

    `amounts` is a float32 vector of positive numbers, of any length. This function divides each amount by
    the total of all the amounts. It works with eager execution. But the checker calls it inside a
    `tf.function`, and there it fails. Repair it.
    """

    release = "2.21"
    placeholders = {"amounts": [None]}
    hints = [
        "While the function is traced, `amounts` is a symbolic tensor. It has no value to give to NumPy.",
        "Find the total with an op. Which reduction adds up a tensor?",
    ]

    def inputs(rng):
        yield {"amounts": np.float32([1, 3])}
        for count in [5, 1, 3]:
            yield {"amounts": (rng.integers(1, 40, count) / 4).astype(np.float32)}

    def starter(amounts):
        total = amounts.numpy().sum()
        return amounts / total

    def solution(amounts):
        total = tf.reduce_sum(amounts)
        return amounts / total

    @mistake("This divides by the mean. The shares must add up to 1, so divide by the total.")
    def by_the_mean(amounts):
        return amounts / tf.reduce_mean(amounts)

    @mistake("NumPy needs values, and a symbolic tensor has none. Use an op in place of NumPy's function.")
    def numpy_function(amounts):
        return amounts / np.sum(amounts)


class CountTheTraces(Predict):
    """Count the traces

    `traces` gains one entry each time that the function is traced. How long is it at the end?
    """

    difficulty = "medium"
    hints = [
        "Tensors share a trace if they have the same dtype and shape.",
        "Python numbers share a trace only if they have the same value.",
    ]

    @question("value", mistakes={1: "Each is a Python value.", 4: "The second 1 reuses a trace."})
    def python_numbers():
        """One trace for each different value: 1, 2 and 3."""
        traces = []
        note = tf.function(lambda x: traces.append(x))
        for n in [1, 2, 1, 3]:
            note(n)
        return len(traces)

    @question("value", mistakes={3: "The values of tensors do not matter here."})
    def tensors():
        """All four are int32 scalars."""
        traces = []
        note = tf.function(lambda x: traces.append(x))
        for n in [1, 2, 1, 3]:
            note(tf.constant(n))
        return len(traces)

    @question("value", mistakes={1: "The last batch is shorter.", 3: "The first two have one shape."})
    def batches():
        """Ten rows make batches of 4, 4 and 2, which is two shapes."""
        traces = []
        note = tf.function(lambda x: traces.append(x))
        data = tf.zeros([10, 3])
        for start in range(0, 10, 4):
            note(data[start : start + 4])
        return len(traces)


class RunningTotals(Repair):
    """A total that does not grow

    `amounts` is a float32 vector. This function should return a list of scalar tensors, with the running
    total after each amount, and then the number of times that Python ran the body of `add`. Without the
    decorator the totals are right. Repair them so that the body still runs only once, and leave `runs` as
    it is.
    """

    difficulty = "medium"
    hints = [
        "What was in `state` when `add` was traced? The graph adds to that number at every call.",
        "Keep the total in a `tf.Variable`, made outside `add`, and change it with `assign_add`.",
    ]

    def inputs(rng):
        for count in [3, 1, 5]:
            yield {"amounts": rng.integers(1, 9, count).astype(np.float32)}
        yield {"amounts": np.float32([2.5, -4, 0.25, 7, -1])}

    def starter(amounts):
        state = {"total": 0.0}
        runs = []

        @tf.function
        def add(amount):
            runs.append("add")
            state["total"] = state["total"] + amount
            return state["total"]

        return [add(amount) for amount in amounts], len(runs)

    def solution(amounts):
        total = tf.Variable(0.0)
        runs = []

        @tf.function
        def add(amount):
            runs.append("add")
            return total.assign_add(amount)

        return [add(amount) for amount in amounts], len(runs)

    def method(did, amounts):
        if did.traces == 0:
            return tr("No function was traced. Keep `@tf.function` on `add`.")
        if did.traces >= len(amounts) > 3:
            return tr("The count says 1, but Python ran the body of a `tf.function` {} times.", did.traces)
        return None

    @mistake(
        "Each call still starts from 0, so the total is not kept. Between calls, a trace keeps only what "
        "`assign` or `assign_add` has stored in a variable."
    )
    def never_assigned(amounts):
        total = tf.Variable(0.0)
        add = tf.function(lambda amount: total + amount)
        return [add(amount) for amount in amounts], 1

    @mistake("A `tf.function` cannot make a new variable at each call. Make it once, outside `add`.")
    def variable_inside(amounts):
        @tf.function
        def add(amount):
            return tf.Variable(0.0).assign_add(amount)

        return [add(amount) for amount in amounts], 1

    @mistake(
        "The totals are right, but the count says that Python ran the body for every amount. Either `add` is "
        "not a `tf.function`, or each call traces it again."
    )
    def undecorated(amounts):
        return tf.unstack(tf.cumsum(amounts)), len(amounts)


class TraceOnce(Repair):
    """One trace for every batch

    `batches` is a list of float32 matrices with 3 columns and any number of rows. This function returns the
    mean row of each batch, and the number of times that `mean_row` was traced. The means are right. Change
    `mean_row` and its decorator so that it is traced only once. Keep the lines that use `traces`.
    """

    difficulty = "medium"
    hints = [
        "Give `tf.function` an `input_signature`: a list with a `tf.TensorSpec` for each argument.",
        "With `None` for the number of rows, `batch.shape[0]` is `None`. Which op gives a mean?",
    ]

    def inputs(rng):
        for sizes in [(2, 1), (3, 4, 3, 2, 5)]:
            yield {"batches": [rng.integers(0, 9, (rows, 3)).astype(np.float32) for rows in sizes]}

    def starter(batches):
        traces = []

        @tf.function
        def mean_row(batch):
            traces.append(batch.shape)
            return tf.reduce_sum(batch, axis=0) / batch.shape[0]

        return [mean_row(batch) for batch in batches], len(traces)

    def solution(batches):
        traces = []

        @tf.function(input_signature=[tf.TensorSpec([None, 3], tf.float32)])
        def mean_row(batch):
            traces.append(batch.shape)
            return tf.reduce_mean(batch, axis=0)

        return [mean_row(batch) for batch in batches], len(traces)

    def method(did, batches):
        if did.traces == 0:
            return tr("The count says 1, but no function was traced. Keep `@tf.function` on `mean_row`.")
        traced_shapes = {tensor.shape for step in did.steps if not step.ran for tensor in step.inputs}
        if did.traces > 1 and batches[0].shape in traced_shapes:
            return tr(
                "The count says 1, but there were {} traces. Keep the lines that use `traces`.", did.traces
            )
        return None

    @mistake(
        "This computes with `None`. The likely cause is `batch.shape[0]`, which is `None` when the signature "
        "has `None` there. `tf.reduce_mean` does not need the number of rows."
    )
    def static_count(batches):
        @tf.function(input_signature=[tf.TensorSpec([None, 3], tf.float32)])
        def mean_row(batch):
            return tf.reduce_sum(batch, axis=0) / batch.shape[0]

        return [mean_row(batch) for batch in batches], 1

    @mistake("There is still a trace for each new number of rows. An `input_signature` can allow any number.")
    def no_signature(batches):
        return [tf.reduce_mean(batch, axis=0) for batch in batches], len({len(batch) for batch in batches})

    @mistake(
        "There are two traces. The likely cause is `reduce_retracing`, which allows any size only after it "
        "has seen the size change."
    )
    def relaxes_late(batches):
        traces = []

        @tf.function(reduce_retracing=True)
        def mean_row(batch):
            traces.append(batch.shape)
            return tf.reduce_mean(batch, axis=0)

        return [mean_row(batch) for batch in batches], len(traces)


class DailyPrices(Repair):
    """The same rate every day

    `prices` is a float32 vector. `rates` is a list of Python floats, with one exchange rate for each day.
    This function should return a list that has `prices * rate` for each day, and then the number of times
    that `convert` was traced. But every day gets the first rate. Repair it, so that the results are right and
    `convert` is still traced only once. Keep the decorator, and the lines that use `traces`.
    """

    difficulty = "hard"
    hints = [
        "`rate` is a Python value, so the trace holds the first one as a constant.",
        "Make `rate` an argument. Which kind of argument can change its value without a new trace?",
        "Pass `tf.constant(rate)`.",
    ]

    def inputs(rng):
        yield {"prices": np.float32([10, 20]), "rates": [2.0, 3.0]}
        for count, days in [(3, 5), (1, 4)]:
            rates = (rng.permutation(9)[:days] + 1) / 4
            yield {"prices": rng.integers(1, 20, count).astype(np.float32), "rates": rates.tolist()}

    def starter(prices, rates):
        traces = []

        @tf.function
        def convert(prices):
            traces.append("convert")
            return prices * rate

        results = []
        for rate in rates:  # noqa: B007
            results.append(convert(prices))
        return results, len(traces)

    def solution(prices, rates):
        traces = []

        @tf.function
        def convert(prices, rate):
            traces.append("convert")
            return prices * rate

        results = []
        for rate in rates:
            results.append(convert(prices, tf.constant(rate)))
        return results, len(traces)

    def method(did, prices, rates):
        if did.traces == 0:
            return tr("The count says 1, but no function was traced. Keep `@tf.function` on `convert`.")
        if did.traces >= len(rates) > 3:
            return tr(
                "The count says 1, but there were {} traces. Keep the lines that use `traces`.", did.traces
            )
        return None

    @mistake(
        "Every day still gets the first rate. The trace keeps what the name `rate` meant at the first call. "
        "Pass the rate as a tensor argument, or `assign` it to one variable."
    )
    def constant_inside(prices, rates):
        return [prices * tf.constant(rates[0]) for _ in rates], 1

    @mistake(
        "The prices are right, but Python ran `convert` for every day. A `tf.function` is traced again for "
        "each new Python number, but not for each new tensor of the same shape and dtype."
    )
    def python_argument(prices, rates):
        traces = []

        @tf.function
        def convert(prices, rate):
            traces.append("convert")
            return prices * rate

        return [convert(prices, rate) for rate in rates], len(traces)


class LastOrDefault(BuildGraph):
    """A branch that must not run

    `readings` is a symbolic float32 vector of shape `[None]`, and `default` is a float32 scalar tensor.
    Return the last reading, or `default` if the vector is empty. Python cannot see the length. Your function
    is traced with AutoGraph off, so a Python `if` is not converted.
    """

    difficulty = "medium"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"readings": [None]}
    hints = [
        "`tf.size(readings) > 0` is a tensor, so the choice has to be an op.",
        "`readings[-1]` fails on an empty vector. Which op runs only the branch that it chooses?",
        "Only the ops that are made inside the functions given to `tf.cond` belong to a branch.",
    ]

    def inputs(rng):
        for count in [3, 0, 1]:
            yield {
                "readings": rng.integers(1, 9, count).astype(np.float32),
                "default": np.float32(-count - 1),
            }
        for readings in [[4, -9], [5, 0], []]:
            yield {"readings": np.float32(readings), "default": np.float32(2.5)}

    def starter(readings, default):
        return ...

    def solution(readings, default):
        return tf.cond(
            tf.size(readings) > 0,
            lambda: readings[-1],
            lambda: default,
        )

    @mistake(
        "The last reading is taken even when the vector is empty. `tf.where` computes both sides, and "
        "`tf.cond` skips only the ops that are made inside its functions."
    )
    def computes_both(readings, default):
        return tf.where(tf.size(readings) > 0, readings[-1], default)

    @mistake(
        "Python needs `True` or `False` here, as for `if` or `and`. But while the function is traced, a "
        "tensor has no value. The choice has to be an op, such as `tf.cond`."
    )
    def python_if(readings, default):
        return readings[-1] if tf.size(readings) > 0 else default


class CollatzSteps(Write):
    """A loop inside the graph

    If a number is even, divide it by 2. If it is odd, multiply it by 3 and add 1. From 6, this gives 3, 10,
    5, 16, 8, 4, 2 and 1, which is 8 steps. Complete `count_steps`, so that it gives the number of steps from
    `n` to 1 as an int32 scalar: 0 if `n` is 1 already. `n` is a positive int32 scalar. Keep the decorator,
    and use `tf.while_loop`.
    """

    difficulty = "hard"
    hints = [
        "Two values change in the loop: the number, and the count of steps.",
        "`tf.while_loop(test, body, (n, tf.constant(0)))` returns both of them at the end.",
        "In the body, choose with `tf.where` or `tf.cond`. `n // 2` stays an integer, and `n / 2` does not.",
    ]

    def inputs(rng):
        for start in [6, 1, rng.integers(7, 27), 27]:
            yield {"start": np.int32(start)}

    def starter(start):
        @tf.function(autograph=False)
        def count_steps(n):
            return tf.constant(-1)  # Replace this.

        return count_steps(start)

    def solution(start):
        @tf.function(autograph=False)
        def count_steps(n):
            def body(n, steps):
                return tf.where(n % 2 == 0, n // 2, 3 * n + 1), steps + 1

            _, steps = tf.while_loop(lambda n, steps: n > 1, body, (n, 0))
            return steps

        return count_steps(start)

    def method(did, start):
        if not any(step.called == "while_loop" and not step.ran for step in did.steps):
            return tr("The count has to come from `tf.while_loop` inside the `tf.function`.")
        if start == 27 and sum(step.ran for step in did.steps) < 111:  # From 27 it takes 111 steps.
            return tr("The steps have to be taken by the loop inside the graph.")
        return None

    @mistake(
        "With AutoGraph off, Python's `while` and `if` need a value that they cannot get. A loop has to be "
        "`tf.while_loop`, and a choice `tf.where` or `tf.cond`."
    )
    def python_while(start):
        @tf.function(autograph=False)
        def count_steps(n):
            while n > 1:
                n = n // 2
            return n

        return count_steps(start)

    @mistake(
        "This returns the last number as well as the count, as `tf.while_loop` does. Return only the count."
    )
    def returns_both(start):
        @tf.function(autograph=False)
        def count_steps(n):
            def body(n, steps):
                return tf.where(n % 2 == 0, n // 2, 3 * n + 1), steps + 1

            return tf.while_loop(lambda n, steps: n > 1, body, (n, 0))

        return count_steps(start)

    @mistake(
        "A float64 and an int32 are mixed here. The likely cause is `n / 2`, which is a float even for an "
        "integer `n`. `n // 2` stays an integer."
    )
    def true_division(start):
        @tf.function(autograph=False)
        def count_steps(n):
            def body(n, steps):
                return tf.where(n % 2 == 0, n / 2, 3 * n + 1), steps + 1

            return tf.while_loop(lambda n, steps: n > 1, body, (n, 0))[1]

        return count_steps(start)
