"""Input pipelines"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


class CountTheBatches(Predict):
    """Follow the elements

    Give the value of the last line of each. `Dataset.range(5)` gives 0, 1, 2, 3 and 4.
    """

    hints = [
        "Write down the elements after each method, from left to right.",
        "After `batch`, one element is a whole batch. No method changes the dataset that it is called on.",
    ]

    @question("value", mistakes={(3, 3, 3, 1): "`batch` comes first. What does `repeat` get from it?"})
    def batch_then_repeat():
        """The two batches, of 3 and 2, are repeated."""
        data = tf.data.Dataset.range(5).batch(3).repeat(2)
        return [len(batch) for batch in data]

    @question("value", mistakes={(3, 2, 3, 2): "`repeat` comes first, so `batch` gets ten elements."})
    def repeat_then_batch():
        """Ten elements make three full batches and a short one."""
        data = tf.data.Dataset.range(5).repeat(2).batch(3)
        return [len(batch) for batch in data]

    @question("value", mistakes={(2,): "`take` comes after `batch`. What is one element there?"})
    def batch_then_take():
        """`take` keeps two elements, and each element is a batch."""
        data = tf.data.Dataset.range(5).batch(2).take(2)
        return [len(batch) for batch in data]

    @question("value", mistakes={3: "`batch` returns a new dataset. Is it kept?"})
    def on_its_own_line():
        """The result of `batch` is not kept, so `data` still has five elements."""
        data = tf.data.Dataset.range(5)
        data.batch(2)
        return len(list(data))


class ScaledBatches(Write):
    """From images to batches

    `images` is a uint8 tensor of shape `[count, height, width]`, with values from 0 to 16. `labels` has one
    label for each image. `size` is a Python integer. Make a dataset of `(x, y)` batches, and return it as a
    list.

    Each `x` is a float32 matrix that has one image in each row, divided by 16. Each `y` holds the labels of
    those images. A batch has `size` examples, but the last one may have fewer. Do not shuffle.
    """

    hints = [
        "Give `from_tensor_slices` the tuple `(images, labels)`. Then use `map` and `batch`.",
        "The function for `map` takes an image and a label, and must return both.",
        "Cast before you divide. `tf.reshape(image, [-1])` turns one image into a vector.",
    ]

    def inputs(rng):
        for count, height, width, size in [(3, 2, 2, 2), (4, 1, 3, 2), (5, 3, 2, 3)]:
            images = rng.integers(0, 17, (count, height, width), np.uint8)
            yield {"images": images, "labels": rng.integers(0, 10, count), "size": size}

    def starter(images, labels, size):
        dataset = ...
        return list(dataset)

    def solution(images, labels, size):
        def prepare(image, label):
            return tf.reshape(tf.cast(image, tf.float32) / 16, [-1]), label

        dataset = tf.data.Dataset.from_tensor_slices((images, labels))
        return list(dataset.map(prepare).batch(size))

    @mistake("The short last batch is missing. Keep every example.")
    def drops_the_rest(images, labels, size):
        dataset = tf.data.Dataset.from_tensor_slices((images, labels))
        dataset = dataset.map(lambda x, y: (tf.reshape(tf.cast(x, tf.float32) / 16, [-1]), y))
        return list(dataset.batch(size, drop_remainder=True))

    @mistake(
        "Each whole batch has become one vector. After `batch`, the function of `map` gets several images at "
        "once. Reshape before `batch`, or keep axis 0."
    )
    def flattens_the_batch(images, labels, size):
        dataset = tf.data.Dataset.from_tensor_slices((images, labels)).batch(size)
        return list(dataset.map(lambda x, y: (tf.reshape(tf.cast(x, tf.float32) / 16, [-1]), y)))


class MeanError(Repair):
    """A score that depends on the batch size

    `batches` is a list of `(predicted, actual)` pairs of float32 vectors, as `list(dataset.batch(n))` gives
    them. This function should return the mean squared error over all the examples, as a float32 scalar
    tensor. But for the same examples, its result changes with the batch size. Repair it.
    """

    difficulty = "medium"
    hints = [
        "Think of 3 examples in batches of 2. How much does the last example count in the result?",
        "Add up the squared errors of all the batches, and count the examples. Divide once, at the end.",
    ]

    def inputs(rng):
        yield {"batches": [(np.float32([1, 1]), np.float32([0, 0])), (np.float32([4]), np.float32([0]))]}
        for count, size in [(8, 3), (6, 3), (2, 5)]:
            actual = rng.integers(0, 9, count).astype(np.float32)
            predicted = actual + np.float32([*rng.integers(-3, 4, count - 1), 5.5])
            yield {
                "batches": [(predicted[i : i + size], actual[i : i + size]) for i in range(0, count, size)]
            }

    def starter(batches):
        total, count = 0.0, 0
        for predicted, actual in batches:
            total += tf.reduce_mean(tf.square(predicted - actual))
            count += 1
        return total / count

    def solution(batches):
        total, count = 0.0, 0
        for predicted, actual in batches:
            total += tf.reduce_sum(tf.square(predicted - actual))
            count += len(actual)
        return total / count

    @mistake("This counts every batch as a full one, but the last batch may have fewer examples.")
    def counts_full_batches(batches):
        sums = [tf.reduce_sum(tf.square(predicted - actual)) for predicted, actual in batches]
        return sum(sums) / (len(batches[0][0]) * len(batches))

    @mistake("The short last batch is left out. Every example must count.")
    def drops_the_rest(batches):
        full = [(predicted, actual) for predicted, actual in batches if len(actual) == len(batches[0][1])]
        return tf.reduce_mean([tf.square(predicted - actual) for predicted, actual in full])

    @mistake("This divides the total error by the number of batches. Divide by the number of examples.")
    def counts_batches(batches):
        sums = [tf.reduce_sum(tf.square(predicted - actual)) for predicted, actual in batches]
        return sum(sums) / len(batches)


class ShuffledFit(Repair):
    """Shuffling broke my training

    `x` and `y` are float32 vectors of 12 elements, and `y` is `x` times an unknown number. This function
    should learn that number, to within 0.05. It returns the number, and the `x` values that the steps saw.
    It worked until the shuffling was added. Repair the pipeline so that the examples are still shuffled.
    Leave the training loop as it is.

    `tf.data.Dataset.zip((a, b))` makes pairs from the elements of two datasets, as Python's `zip` does.
    """

    difficulty = "medium"
    hints = [
        "Print one batch. Does each `y` still belong to the `x` beside it?",
        "Each `shuffle` picks its own order. Make the pairs first, and shuffle the pairs.",
    ]

    def inputs(rng):
        for sign in [1, -1]:
            x = (rng.uniform(0.8, 1.2, 12).round(2) * np.tile([1, -1], 6)).astype(np.float32)
            yield {"x": x, "y": x * sign * int(rng.integers(2, 7))}

    def accept(result, x, y):
        (w, seen), truth = result, y[0] / x[0]
        if not abs(w - truth) <= 0.05:
            return tr(
                "`w` is {:.2f}, but should be near {:.2f}. Does each `x` still have its own `y`?", w, truth
            )
        if {*map(frozenset, seen.reshape(-1, 4))} == {*map(frozenset, x.reshape(-1, 4))}:
            return tr("`w` is right, but the examples are not mixed. Shuffle the pairs, before `batch`.")
        if not np.array_equal(np.sort(seen, axis=None), np.sort(np.tile(x, 4))):
            return tr(
                "`w` is right, but the steps did not see each example four times. Keep all the examples."
            )
        return None

    def starter(x, y):
        xs = tf.data.Dataset.from_tensor_slices(x).shuffle(12)
        ys = tf.data.Dataset.from_tensor_slices(y).shuffle(12)
        batches = tf.data.Dataset.zip((xs, ys)).batch(4)

        w, seen = tf.Variable(0.0), tf.zeros([0])
        for batch_x, batch_y in batches.repeat(4):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * batch_x - batch_y))
            w.assign_sub(0.25 * tape.gradient(loss, w))
            seen = tf.concat([seen, batch_x], axis=0)
        return w, seen

    def solution(x, y):
        pairs = tf.data.Dataset.from_tensor_slices((x, y))
        batches = pairs.shuffle(12).batch(4)

        w, seen = tf.Variable(0.0), tf.zeros([0])
        for batch_x, batch_y in batches.repeat(4):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * batch_x - batch_y))
            w.assign_sub(0.25 * tape.gradient(loss, w))
            seen = tf.concat([seen, batch_x], axis=0)
        return w, seen


class FreshEpochs(Repair):
    """Three mistakes in one pipeline

    `values` is a sorted vector of 4 different integers. This function returns 64 epochs of batches of
    2, as one tensor of shape `[epoch, batch, element]`. Repair the pipeline so that all of this is true:

    - Each epoch has every value once.
    - The order changes from epoch to epoch, and so do the pairs that share a batch.
    - Any value can come first in an epoch.
    """

    difficulty = "hard"
    hints = [
        "What does `shuffle` move when it comes after `batch`? What do later epochs read after `cache`?",
        "The last value can come first only if the buffer holds all the values.",
        "The usual order is `cache`, `shuffle`, `batch`.",
    ]

    def inputs(rng):
        yield {"values": np.sort(rng.permutation(20)[:4]).astype(np.int32)}

    def accept(result, values):
        orders = result.reshape(len(result), -1)
        if (np.sort(orders) != values).any():
            return tr("An epoch does not have every value once. Is a `repeat` before the `shuffle`?")
        if (orders == orders[0]).all():
            return tr("Every epoch has the same order. Is there a `cache` after the `shuffle`?")
        if len(np.unique(np.sort(result.reshape(-1, 2)), axis=0)) == len(values) // 2:
            return tr("The same pairs share a batch in every epoch. Use `shuffle` before `batch`.")
        # With a full buffer, some value fails to come first in 64 epochs less than once in 10**7 runs.
        if missing := set(values.tolist()) - set(orders[:, 0].tolist()):
            return tr(
                "{} never comes first. The shuffle buffer must be as large as the dataset.", max(missing)
            )
        return None

    def starter(values):
        dataset = tf.data.Dataset.from_tensor_slices(values)
        dataset = dataset.batch(2).shuffle(2).cache()
        return tf.stack([tf.stack(list(dataset)) for _ in range(64)])

    def solution(values):
        dataset = tf.data.Dataset.from_tensor_slices(values)
        dataset = dataset.cache().shuffle(len(values)).batch(2)
        return tf.stack([tf.stack(list(dataset)) for _ in range(64)])
