"""Moving 1.x code to 2.x"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, mistake, question
from tflite_edu.locale import tr


class OldAndNew(Predict):
    """Old and new

    Give the value of each result. In the questions for release 1.15, `tf` is that release.
    """

    hints = [
        "In 1.x, `==` does not look at the values, and an update happens only when it is run.",
        "`tf.gradients` returns a list, even for one source. The slope of `x * x` is `2 * x`.",
    ]

    @question("value", release="1.15", mistakes={True: "These are two Python objects."})
    def old_equality():
        """In 1.x, `==` asks whether two tensors are the same object."""
        return tf.constant(2) == tf.constant(2)

    @question(
        "value",
        release="1.15",
        mistakes={16: "Does the run need both updates?", 5: "The fetched tensor is the result of an update."},
    )
    def old_update():
        """The run needs only the second update, so the first never runs."""
        v = tf.Variable(5)
        v.assign_add(1)
        last = v.assign_add(10)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
        return session.run(last)

    @question("value", mistakes={15: "In eager code, each op runs as soon as Python reaches it."})
    def new_update():
        """Both lines now change the variable."""
        v = tf.Variable(5)
        v.assign_add(1)
        last = v.assign_add(10)
        return last.numpy()

    @question("value", release="1.15", mistakes={6: "That is the slope. In what form is it returned?"})
    def old_gradient():
        """The result is a list, with one gradient for each source."""
        x = tf.placeholder(tf.float32, [])
        return tf.Session().run(tf.gradients(x * x, [x]), {x: 3})


class NewNames(Repair):
    """Names that are gone

    `eggs` is an int32 matrix, with a row for each farm and a column for each day. `size` is a Python integer:
    the number of eggs in a box. This 1.x function counts the full boxes of each day. It returns each count as
    a fraction of its farm's total, in float32. Make it give the same result in 2.x.

    `tf.to_float` was a cast to float32. `reduction_indices` and `keep_dims` are the old names of two
    arguments that you know.
    """

    forbid = ["div", "to_float"]
    hints = [
        "`tf.div` of integers rounds down. Which operator does that?",
        "Use `//`, then `tf.cast(..., tf.float32)`, and then `axis=1, keepdims=True`.",
    ]

    def inputs(rng):
        yield {"eggs": np.int32([[7, 20], [13, 12]]), "size": 6}
        for shape, size in [((3, 4), 10), ((1, 3), 4), ((3, 3), 12)]:
            yield {"eggs": rng.integers(size, 90, shape).astype(np.int32), "size": size}

    def starter(eggs, size):
        boxes = tf.to_float(tf.div(eggs, size))
        totals = tf.reduce_sum(boxes, reduction_indices=1, keep_dims=True)
        return tf.div(boxes, totals)

    def solution(eggs, size):
        boxes = tf.cast(eggs // size, tf.float32)
        totals = tf.reduce_sum(boxes, axis=1, keepdims=True)
        return boxes / totals

    @mistake("This also counts boxes that are not full. For integers, `tf.div` rounds down, as `//` does.")
    def true_division_twice(eggs, size):
        boxes = tf.cast(eggs / size, tf.float32)
        return boxes / tf.reduce_sum(boxes, axis=1, keepdims=True)

    @mistake("The fractions are rounded down. The second `tf.div` divides floats, so it is `/`.")
    def floor_division_twice(eggs, size):
        boxes = tf.cast(eggs // size, tf.float32)
        return boxes // tf.reduce_sum(boxes, axis=1, keepdims=True)

    @mistake("The totals are a vector, so they are aligned with the columns. `keep_dims` is now `keepdims`.")
    def drops_the_axis(eggs, size):
        boxes = tf.cast(eggs // size, tf.float32)
        return boxes / tf.reduce_sum(boxes, axis=1)


class KeepOrDrop(Repair):
    """Keep or drop?

    `x` is a float32 tensor, and `keep_prob` is a Python float above 0 and at most 1. In 1.x, this function
    kept each element with the probability `keep_prob`, and divided it by `keep_prob`. The other elements
    became 0. Make it do that in 2.x.
    """

    hints = [
        "In 2.x, the second argument of `tf.nn.dropout` is `rate`: the fraction to drop.",
        "If you keep 0.8 of the elements, you drop 0.2 of them.",
    ]

    def inputs(rng):
        for shape, keep_prob in [((2000,), 0.8), ((40, 50), 0.25), ((3,), 1.0)]:
            yield {"x": rng.integers(1, 9, shape).astype(np.float32), "keep_prob": keep_prob}

    def starter(x, keep_prob):
        return tf.nn.dropout(x, keep_prob)

    def solution(x, keep_prob):
        return tf.nn.dropout(x, rate=1 - keep_prob)

    def accept(result, x, keep_prob):
        kept = result != 0
        if abs(kept.mean() - keep_prob) > 0.08:  # More than eight standard deviations.
            return tr("This keeps {:.2f} of the elements, and should keep about {}.", kept.mean(), keep_prob)
        if not np.allclose(result[kept], x[kept] / keep_prob, rtol=1e-4):
            return tr("Each element that is kept should be divided by `keep_prob`, exactly once.")
        return None

    @mistake("`tf.nn.dropout` already divides the elements that it keeps. This divides them a second time.")
    def divides_again(x, keep_prob):
        return tf.nn.dropout(x, 1 - keep_prob, seed=1) / keep_prob


class StartAdam(Repair):
    """A variable that you did not make

    In this exercise, `tf` is release 1.15. The function should take `steps` steps of Adam, which move `w`
    towards the float32 vector `target`, and return the last value of `w` as a NumPy array. It worked with
    plain gradient descent, but it fails with Adam. Repair it, and keep Adam.
    """

    difficulty = "medium"
    release = "1.15"
    hints = [
        "Read the name of the variable in the error. Which line makes that variable?",
        "An initialiser covers only the variables that exist when it is made.",
    ]

    def inputs(rng):
        yield {"target": np.float32([1, -2]), "steps": 3}
        yield {"target": np.float32(rng.permutation([0.4, -0.7, 3])), "steps": 6}

    def starter(target, steps):
        w = tf.Variable(tf.zeros(target.shape))
        initialise = tf.global_variables_initializer()
        loss = tf.reduce_sum(tf.square(w - target))
        train_op = tf.train.AdamOptimizer(0.25).minimize(loss)
        with tf.Session() as session:
            session.run(initialise)
            for _ in range(steps):
                session.run(train_op)
            return session.run(w)

    def solution(target, steps):
        w = tf.Variable(tf.zeros(target.shape))
        loss = tf.reduce_sum(tf.square(w - target))
        train_op = tf.train.AdamOptimizer(0.25).minimize(loss)
        initialise = tf.global_variables_initializer()
        with tf.Session() as session:
            session.run(initialise)
            for _ in range(steps):
                session.run(train_op)
            return session.run(w)

    @mistake("This is the result of one step. Running the initialiser again also makes `w` zero again.")
    def initialises_at_each_step(target, steps):
        w = tf.Variable(tf.zeros(target.shape))
        train_op = tf.train.AdamOptimizer(0.25).minimize(tf.reduce_sum(tf.square(w - target)))
        with tf.Session() as session:
            for _ in range(steps):
                session.run(tf.global_variables_initializer())
                session.run(train_op)
            return session.run(w)

    @mistake("These are the steps of plain gradient descent. Keep Adam, and initialise its variables too.")
    def replaces_adam(target, steps):
        w = tf.Variable(tf.zeros(target.shape))
        train_op = tf.train.GradientDescentOptimizer(0.25).minimize(tf.reduce_sum(tf.square(w - target)))
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            for _ in range(steps):
                session.run(train_op)
            return session.run(w)


class ShareTheWeight(Repair):
    """One weight, used twice

    In this exercise, `tf` is release 1.15. `a` and `b` are float32 vectors of 3 elements. Both calls of
    `score` should use the *same* variable. The function returns a list with the gradient of each trainable
    variable, so that list should have one tensor. The second call fails. Repair the function.
    """

    difficulty = "medium"
    release = "1.15"
    hints = [
        "`get_variable` refuses a name that is in use, unless the scope allows it to find variables.",
        "The first call must make the variable, and the second must find it. Which `reuse` does both?",
    ]

    def inputs(rng):
        yield {"a": np.float32([1, 2, 3]), "b": np.float32([0, 1, 0])}
        yield {"a": np.float32(rng.integers(3, 9, 3)), "b": np.float32(rng.integers(-5, 0, 3))}

    def starter(a, b):
        def score(x):
            with tf.variable_scope("score"):
                w = tf.get_variable("w", initializer=[1.0, 2.0, 3.0])
            return tf.reduce_sum(w * x)

        loss = tf.square(score(a) - score(b))
        return tf.gradients(loss, tf.trainable_variables())

    def solution(a, b):
        def score(x):
            with tf.variable_scope("score", reuse=tf.AUTO_REUSE):
                w = tf.get_variable("w", initializer=[1.0, 2.0, 3.0])
            return tf.reduce_sum(w * x)

        loss = tf.square(score(a) - score(b))
        return tf.gradients(loss, tf.trainable_variables())

    @mistake(
        "The second call asks for a name that is in use. Its variable scope has to allow that: see `reuse`."
    )
    def never_reuses(a, b):
        def score(x):
            with tf.variable_scope("score"):
                w = tf.get_variable("w", initializer=[1.0, 2.0, 3.0])
            return tf.reduce_sum(w * x)

        return tf.gradients(tf.square(score(a) - score(b)), tf.trainable_variables())

    @mistake("With `reuse=True`, `get_variable` only finds variables. The first call has none to find.")
    def always_reuses(a, b):
        def score(x):
            with tf.variable_scope("score", reuse=True):
                w = tf.get_variable("w", initializer=[1.0, 2.0, 3.0])
            return tf.reduce_sum(w * x)

        return tf.gradients(tf.square(score(a) - score(b)), tf.trainable_variables())

    @mistake("There are two gradients, so each call has made a variable of its own. They should share one.")
    def two_variables(a, b):
        def score(x):
            return tf.reduce_sum(tf.Variable([1.0, 2.0, 3.0]) * x)

        return tf.gradients(tf.square(score(a) - score(b)), tf.trainable_variables())


class WithoutASession(Repair):
    """A whole script

    This 1.x function fits a line to points. `xs` and `ys` are float32 vectors, and `steps` is a Python
    integer. It returns a list of Python floats: the loss *before* each update. Rewrite it for 2.x, with no
    placeholder and no session, so that it returns the same numbers.

    `tf.losses.mean_squared_error(a, b)` was the mean of `(a - b) ** 2`. The 2.x form of this optimizer is
    `tf.keras.optimizers.SGD(0.1, momentum=0.5)`.
    """

    difficulty = "hard"
    tolerance = 1e-4
    forbid = ["placeholder"]
    hints = [
        "Make the variables and the optimizer once, before the loop. Check the first value of each variable.",
        "In each step, compute the loss inside a `tf.GradientTape`, and keep `float(loss)`.",
        "Then call `optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))`.",
    ]

    def inputs(rng):
        yield {"xs": np.float32([0, 1]), "ys": np.float32([2, 5]), "steps": 3}
        xs = np.float32(rng.permutation(9)[:5] / 4 - 1)
        yield {"xs": xs, "ys": np.float32(rng.integers(2, 9, 5)), "steps": 5}

    def starter(xs, ys, steps):
        x = tf.placeholder(tf.float32, [None])
        y = tf.placeholder(tf.float32, [None])
        w = tf.get_variable("w", [], initializer=tf.ones_initializer())
        b = tf.get_variable("b", [], initializer=tf.zeros_initializer())
        loss = tf.losses.mean_squared_error(y, w * x + b)
        train_op = tf.train.MomentumOptimizer(0.1, 0.5).minimize(loss)
        losses = []
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            for _ in range(steps):
                value, _ = session.run([loss, train_op], {x: xs, y: ys})
                losses.append(float(value))
        return losses

    def solution(xs, ys, steps):
        w, b = tf.Variable(1.0), tf.Variable(0.0)
        optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.5)
        losses = []
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((ys - (w * xs + b)) ** 2)
            optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
            losses.append(float(loss))
        return losses

    @mistake(
        "These are the losses without momentum. One cause is a new optimizer in each step, which remembers "
        "no earlier gradient."
    )
    def new_optimizer_each_step(xs, ys, steps):
        w, b = tf.Variable(1.0), tf.Variable(0.0)
        losses = []
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((ys - (w * xs + b)) ** 2)
            optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.5)
            optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
            losses.append(float(loss))
        return losses

    @mistake(
        "The loss never changes. Make the variables once, before the loop, and update them in each step."
    )
    def never_learns(xs, ys, steps):
        return [float(tf.reduce_mean((ys - xs) ** 2))] * steps

    @mistake(
        "These are the losses after each update. Keep the loss that the tape recorded, before the update."
    )
    def measures_afterwards(xs, ys, steps):
        w, b = tf.Variable(1.0), tf.Variable(0.0)
        optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.5)
        losses = []
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((ys - (w * xs + b)) ** 2)
            optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
            losses.append(float(tf.reduce_mean((ys - (w * xs + b)) ** 2)))
        return losses

    @mistake("These are the losses when `w` starts at 0. In the old code it starts at 1.")
    def starts_from_zero(xs, ys, steps):
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.5)
        losses = []
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((ys - (w * xs + b)) ** 2)
            optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
            losses.append(float(loss))
        return losses

    @mistake("A Keras optimizer has no `minimize`. Compute the loss in a tape, and call `apply_gradients`.")
    def keeps_minimize(xs, ys, steps):
        w, b = tf.Variable(1.0), tf.Variable(0.0)
        tf.keras.optimizers.SGD(0.1, momentum=0.5).minimize(tf.reduce_mean((ys - (w * xs + b)) ** 2))

    @mistake("`tf.Variable` needs the first value itself, not a rule for it. Write `tf.Variable(1.0)`.")
    def rule_as_a_value(xs, ys, steps):
        return tf.Variable(tf.ones_initializer())
