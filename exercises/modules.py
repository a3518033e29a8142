"""Modules and checkpoints"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question
from tflite_edu.locale import N_, tr

_NOT_RESTORED = N_("No value came from a checkpoint. Load the values from the file, with `restore`.")


def _reads_a_checkpoint(did):
    restoring = [step for step in did.steps if step.called in ("restore", "read", "restore_or_initialize")]
    return any(x.dtype == "float32" for step in restoring for x in step.inputs)  # The save counter is int64.


class CountTheVariables(Predict):
    """What does the module find?

    Give the value of the last line of each.
    """

    hints = [
        "A module searches its attributes, and the lists, dictionaries and modules in them.",
        "It counts only `tf.Variable` objects, and each of them once.",
    ]

    @question("value", mistakes={1: "A module also searches the dictionaries and lists in its attributes."})
    def containers():
        """One variable is an attribute, and two are in a list inside a dictionary."""
        model = tf.Module()
        model.scale = tf.Variable(1.0)
        model.parts = {"shifts": [tf.Variable(0.0), tf.Variable(0.0)]}
        return len(model.variables)

    @question("value", mistakes={2: "What kind of object is `tf.Variable(...) * 0.1`?"})
    def scaled():
        """Multiplying a variable gives a tensor, so `w` is not found and would never be trained."""
        model = tf.Module()
        model.w = tf.Variable(tf.ones([3, 2])) * 0.1
        model.b = tf.Variable(tf.zeros([2]))
        return len(model.variables)

    @question(
        "value",
        mistakes={(4, 2): "Both attributes hold the same module.", (2, 2): "`calls` is not trainable."},
    )
    def shared():
        """The layer's two variables count once, and only one of them is trainable."""
        layer, model = tf.Module(), tf.Module()
        layer.w = tf.Variable(1.0)
        layer.calls = tf.Variable(0, trainable=False)
        model.first = layer
        model.second = layer
        return [len(model.variables), len(model.trainable_variables)]


class RescaleLayer(Write):
    """Your own module

    Complete the class `Rescale`. A call returns `x * scale + shift`, and adds 1 to `calls`. It has three
    variables, with these attribute names:

    - `scale`: a float32 vector of `size` elements, each of which starts as 2.
    - `shift`: a float32 vector of `size` elements, each of which starts as 1.
    - `calls`: an int32 scalar that starts as 0. Training must not change it.

    `x` is a float32 matrix. Keep the lines below the class, which test it.
    """

    hints = [
        "Make the variables in `__init__`, and store each one as an attribute: `self.scale = ...`.",
        "Put the whole first value inside `tf.Variable(...)`. Give `calls` the option `trainable=False`.",
        "Change `calls` with `assign_add`.",
    ]

    def inputs(rng):
        for shape in [(2, 2), (1, 3), (3, 1)]:
            yield {"x": rng.integers(-4, 9, shape).astype(np.float32)}

    def starter(x):
        class Rescale(tf.Module):
            def __init__(self, size):
                super().__init__()
                # Make the variables here.

            def __call__(self, x):
                return ...

        layer = Rescale(x.shape[1])
        twice = layer(layer(x))
        return twice, layer.calls, list(layer.trainable_variables)

    def solution(x):
        class Rescale(tf.Module):
            def __init__(self, size):
                super().__init__()
                self.scale = tf.Variable(tf.fill([size], 2.0))
                self.shift = tf.Variable(tf.ones([size]))
                self.calls = tf.Variable(0, trainable=False)

            def __call__(self, x):
                self.calls.assign_add(1)
                return x * self.scale + self.shift

        layer = Rescale(x.shape[1])
        twice = layer(layer(x))
        return twice, layer.calls, list(layer.trainable_variables)

    def method(did, x):
        if None in did.returned[1:]:
            return tr("`calls` has the right value, but it is not a variable. Change it with `assign_add`.")
        return None

    @mistake("`calls` is still 0. Add 1 to it in `__call__`, with `assign_add`.")
    def never_counts(x):
        scale, shift = tf.Variable(tf.fill(x.shape[1:], 2.0)), tf.Variable(tf.ones(x.shape[1:]))
        return (x * scale + shift) * scale + shift, tf.Variable(0, trainable=False), [scale, shift]

    @mistake("`calls` is among the trainable variables. Make it with `trainable=False`.")
    def trainable_count(x):
        layer = tf.Module()
        layer.scale = tf.Variable(tf.fill(x.shape[1:], 2.0))
        layer.shift = tf.Variable(tf.ones(x.shape[1:]))
        layer.calls = tf.Variable(2)
        return (x * 2 + 1) * 2 + 1, layer.calls, list(layer.trainable_variables)

    @mistake(
        "The module does not find `scale`. It must be a variable, and the result of an op on a variable, "
        "such as `tf.Variable(...) * 2`, is only a tensor."
    )
    def scale_is_a_tensor(x):
        layer = tf.Module()
        layer.scale = tf.Variable(tf.ones(x.shape[1:])) * 2
        layer.shift = tf.Variable(tf.ones(x.shape[1:]))
        layer.calls = tf.Variable(2, trainable=False)
        return (x * 2 + 1) * 2 + 1, layer.calls, list(layer.trainable_variables)


class WhatIsRestored(Predict):
    """What is restored?

    Give the value of the last line of each, or `"error"` if the code raises one.
    """

    difficulty = "medium"
    hints = [
        "A checkpoint holds the values that variables had at the moment of `save`, and nothing else.",
        "A value goes to the variable with the same key: the keyword, and then the attribute names.",
    ]

    @question("value", mistakes={(1, 1): "`model.epoch` is a Python number. Is it in the checkpoint?"})
    def python_number():
        """The variable goes back to 1. The Python number was never saved."""
        import tempfile

        model = tf.Module()
        model.w, model.epoch = tf.Variable(1), 1
        checkpoint = tf.train.Checkpoint(model=model)
        with tempfile.TemporaryDirectory() as folder:
            path = checkpoint.save(folder + "/run")
            model.w.assign(5)
            model.epoch = 5
            checkpoint.restore(path)
        return [int(model.w), model.epoch]

    @question("value", mistakes={(1, 2): "The values follow the keywords, not the names in your program."})
    def other_keywords():
        """`first` holds 1 and `second` holds 2. At the restore, `first` is `b`."""
        import tempfile

        a, b = tf.Variable(1), tf.Variable(2)
        with tempfile.TemporaryDirectory() as folder:
            path = tf.train.Checkpoint(first=a, second=b).save(folder + "/run")
            tf.train.Checkpoint(first=b, second=a).restore(path)
        return [int(a), int(b)]

    @question("value", mistakes={"error": "`path` is `None` here. Does `restore` refuse that?"})
    def empty_folder():
        """`latest_checkpoint` gives `None`, and `restore(None)` does nothing."""
        import tempfile

        w = tf.Variable(3)
        with tempfile.TemporaryDirectory() as folder:
            path = tf.train.latest_checkpoint(folder)
            tf.train.Checkpoint(w=w).restore(path)
        return int(w)


class StuckLoss(Repair):
    """The loss never falls

    `x` is a float32 matrix, and `y` has one column. This function trains a layer for 5 steps, and returns a
    list with the loss of each step. There is no error, but all five losses are the same. Repair the class.
    The layer must still take its size from its input, and its weights must still start as zeros.
    """

    difficulty = "medium"
    hints = [
        "A step changes `self.w`. What does the next call do to `self.w`?",
        "Set `self.w = None` in `__init__`, and make the variables only while it is `None`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([[1], [2]]), "y": np.float32([[3], [5]])}
        x = rng.uniform(-1, 1, (4, 3)).round(1).astype(np.float32)
        yield {"x": x, "y": x @ np.float32([[2], [-1], [1]]) + 3}

    def starter(x, y):
        class Linear(tf.Module):
            def __init__(self):
                super().__init__()

            def __call__(self, x):
                self.w = tf.Variable(tf.zeros([x.shape[1], 1]))
                self.b = tf.Variable(0.0)
                return x @ self.w + self.b

        model, losses = Linear(), []
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(model(x) - y))
            weights = model.trainable_variables
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                weight.assign_sub(0.1 * gradient)
            losses.append(loss)
        return losses

    def solution(x, y):
        class Linear(tf.Module):
            def __init__(self):
                super().__init__()
                self.w = None

            def __call__(self, x):
                if self.w is None:
                    self.w = tf.Variable(tf.zeros([x.shape[1], 1]))
                    self.b = tf.Variable(0.0)
                return x @ self.w + self.b

        model, losses = Linear(), []
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(model(x) - y))
            weights = model.trainable_variables
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                weight.assign_sub(0.1 * gradient)
            losses.append(loss)
        return losses

    @mistake("`w` learns now, but the bias is 0 at every step. Make `self.b` only once too.")
    def new_bias_each_time(x, y):
        w, losses = tf.Variable(tf.zeros([x.shape[1], 1])), []
        for _ in range(5):
            b = tf.Variable(0.0)
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(x @ w + b - y))
            w.assign_sub(0.1 * tape.gradient(loss, w))
            losses.append(loss)
        return losses


class LoadOldNames(Repair):
    """A checkpoint with old names

    An old program saved a model whose attributes were `w` and `b`. The new model calls them `weights` and
    `bias`. This function should load the old file into the new model, but it returns zeros. Repair it by
    changing only the marked line. You may write several lines in its place. The values must come from the
    file, through `restore`.

    It may help to know that a `Checkpoint` can hold another one. `Checkpoint(a=Checkpoint(b=v))` gives the
    variable `v` the key `a/b`.
    """

    difficulty = "medium"
    hints = [
        "Write down the two keys in the file. Each is the keyword, and then the attribute name.",
        "Make an object whose attributes `w` and `b` are the new model's variables, and restore into that.",
        "Its keyword must be the one that was used for saving.",
    ]

    def inputs(rng):
        for size in [2, 3]:
            yield {"w": rng.integers(1, 9, size).astype(np.float32), "b": np.float32(-rng.integers(1, 9))}

    def starter(w, b):
        import tempfile

        old, new = tf.Module(), tf.Module()
        old.w, old.b = tf.Variable(w), tf.Variable(b)
        new.weights, new.bias = tf.Variable(tf.zeros_like(w)), tf.Variable(0.0)

        with tempfile.TemporaryDirectory() as folder:
            path = tf.train.Checkpoint(net=old).save(folder + "/old")
            checkpoint = tf.train.Checkpoint(model=new)  # Change this line.
            checkpoint.restore(path).expect_partial()
        return new.weights, new.bias

    def solution(w, b):
        import tempfile

        old, new = tf.Module(), tf.Module()
        old.w, old.b = tf.Variable(w), tf.Variable(b)
        new.weights, new.bias = tf.Variable(tf.zeros_like(w)), tf.Variable(0.0)

        with tempfile.TemporaryDirectory() as folder:
            path = tf.train.Checkpoint(net=old).save(folder + "/old")
            old_names = tf.train.Checkpoint(w=new.weights, b=new.bias)
            checkpoint = tf.train.Checkpoint(net=old_names)
            checkpoint.restore(path).expect_partial()
        return new.weights, new.bias

    def method(did, w, b):
        return None if _reads_a_checkpoint(did) else tr(_NOT_RESTORED)

    @mistake(
        "The new model still holds zeros, so no key of its variables matched. The file has `net/w` and "
        "`net/b`. Both the keyword and the attribute names must be the same."
    )
    def only_the_keyword(w, b):
        import tempfile

        old, new = tf.Module(), tf.Module()
        old.w, old.b = tf.Variable(w), tf.Variable(b)
        new.weights, new.bias = tf.Variable(tf.zeros_like(w)), tf.Variable(0.0)
        with tempfile.TemporaryDirectory() as folder:
            path = tf.train.Checkpoint(net=old).save(folder + "/old")
            tf.train.Checkpoint(net=new).restore(path).expect_partial()
        return new.weights, new.bias


class ResumeTraining(Repair):
    """Continue after a stop

    `run(until)` is like one run of a program. It makes a new weight and a new optimizer, restores the
    newest checkpoint, trains until `until` steps have been taken in all, and saves. The first run stops after
    `stop` steps. The second should continue to step 6, and give exactly the `w` that 6 steps without a stop
    would give. `target` is a float32 vector.

    Two things are lost between the runs. Repair `run`, so that both are in the checkpoint.
    """

    difficulty = "hard"
    hints = [
        "How many steps does the second run take? What does its Adam know about earlier gradients?",
        "A checkpoint saves only variables. Make `step` one, and change it with `assign_add`.",
        "Give the `Checkpoint` three things: `w`, `step` and `optimizer`.",
    ]

    def inputs(rng):
        yield {"target": np.float32([1]), "stop": 3}
        yield {"target": (rng.integers(2, 7, 2) / [4, -4]).astype(np.float32), "stop": 2}

    def starter(target, stop):
        import tempfile

        def run(until):
            w = tf.Variable(tf.zeros_like(target))
            optimizer = tf.keras.optimizers.Adam(0.3)
            step = 0
            checkpoint = tf.train.Checkpoint(w=w)
            manager = tf.train.CheckpointManager(checkpoint, folder, 1)
            checkpoint.restore(manager.latest_checkpoint)
            while step < until:
                with tf.GradientTape() as tape:
                    loss = tf.reduce_sum(tf.square(w - target))
                optimizer.apply_gradients([(tape.gradient(loss, w), w)])
                step += 1
            manager.save()
            return w

        with tempfile.TemporaryDirectory() as folder:
            run(stop)
            return run(6)

    def solution(target, stop):
        import tempfile

        def run(until):
            w = tf.Variable(tf.zeros_like(target))
            optimizer = tf.keras.optimizers.Adam(0.3)
            step = tf.Variable(0)
            checkpoint = tf.train.Checkpoint(w=w, optimizer=optimizer, step=step)
            manager = tf.train.CheckpointManager(checkpoint, folder, 1)
            checkpoint.restore(manager.latest_checkpoint)
            while step < until:
                with tf.GradientTape() as tape:
                    loss = tf.reduce_sum(tf.square(w - target))
                optimizer.apply_gradients([(tape.gradient(loss, w), w)])
                step.assign_add(1)
            manager.save()
            return w

        with tempfile.TemporaryDirectory() as folder:
            run(stop)
            return run(6)

    def method(did, target, stop):
        return None if _reads_a_checkpoint(did) else tr(_NOT_RESTORED)

    @mistake("The number of steps is right, but the second run has a new Adam. Save the optimizer too.")
    def new_optimizer(target, stop):
        w = tf.Variable(tf.zeros_like(target))
        for steps in [stop, 6 - stop]:
            optimizer = tf.keras.optimizers.Adam(0.3)
            for _ in range(steps):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_sum(tf.square(w - target))
                optimizer.apply_gradients([(tape.gradient(loss, w), w)])
        return w

    @mistake(
        "The optimizer continues correctly, but the second run takes 6 more steps. The count must be a "
        "variable that is in the checkpoint."
    )
    def counts_from_zero(target, stop):
        w, optimizer = tf.Variable(tf.zeros_like(target)), tf.keras.optimizers.Adam(0.3)
        for _ in range(stop + 6):
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum(tf.square(w - target))
            optimizer.apply_gradients([(tape.gradient(loss, w), w)])
        return w
