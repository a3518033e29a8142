"""Finding a bug"""

import numpy as np

import tflite_edu as tf
from tflite_edu.datasets import load_digits, load_penguins
from tflite_edu.grading import Repair, mistake
from tflite_edu.locale import tr


def numbers(rng, *shape):
    return rng.uniform(-2, 2, shape).round(1).astype(np.float32)


class StopsTooHigh(Repair):
    """The loss stops too high

    `features` has shape `[examples, 2]`, and `labels` holds each example's class, from 0 to 2. This function
    should take 5 steps on the mean cross-entropy of a model with one layer, and return its weights. But even
    with many more steps, the loss never goes below 0.2. Repair it. Keep the rate and the number of steps.
    """

    hints = [
        "Take many more steps, and print `logits`. How large can they become?",
        "Softmax is sure of one class only if the logits are far apart. The last layer needs no activation.",
    ]

    def inputs(rng):
        for count in [3, 6]:
            yield {"features": numbers(rng, count, 2), "labels": rng.permutation(count).astype(np.int32) % 3}

    def starter(features, labels):
        def layer(x, weights, activation=tf.tanh):
            return activation(x @ weights) if activation else x @ weights

        cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
        weights = tf.Variable(tf.zeros([2, 3]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                logits = layer(features, weights)
                loss = tf.reduce_mean(cross_entropy(labels, logits))
            weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return weights

    def solution(features, labels):
        cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
        weights = tf.Variable(tf.zeros([2, 3]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                logits = features @ weights
                loss = tf.reduce_mean(cross_entropy(labels, logits))
            weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return weights

    @mistake("The scores are now limited to the range from 0 to 1. This loss needs no activation before it.")
    def another_activation(features, labels):
        cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
        weights = tf.Variable(tf.zeros([2, 3]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                logits = tf.sigmoid(features @ weights)
                loss = tf.reduce_mean(cross_entropy(labels, logits))
            weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return weights

    @mistake("The loss applies softmax itself, so softmax is now applied twice. Give it the plain scores.")
    def softmax_twice(features, labels):
        cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
        weights = tf.Variable(tf.zeros([2, 3]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(cross_entropy(labels, tf.nn.softmax(features @ weights)))
            weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return weights


class MissingValues(Repair):
    """`nan` from the first step

    `flipper` and `mass` are float32 vectors, with one measurement for each penguin. This function should take
    5 steps on the mean squared error of a straight line, and return its slope and its bias. Both come out as
    `nan`. Repair it, so that it trains only on the penguins that have both measurements.
    """

    hints = [
        "Look at the data first. `tf.math.is_nan` finds the missing values.",
        "Either measurement may be missing. Make one mask, and apply it to both vectors.",
    ]

    def inputs(rng):
        penguins = load_penguins()
        measured = np.flatnonzero(~np.isnan(penguins["body_mass_g"]))
        for count, no_flipper, no_mass in [(4, [1], [1]), (6, [0], [4]), (5, [], [2, 3])]:
            rows = rng.choice(measured, count, replace=False)
            flipper, mass = penguins["flipper_length_mm"][rows], penguins["body_mass_g"][rows]
            flipper[no_flipper] = mass[no_mass] = np.nan
            yield {"flipper": flipper, "mass": mass}

    def starter(flipper, mass):
        x = (flipper - 200) / 14
        y = mass / 1000
        line = tf.Variable([0.0, 0.0])  # The slope and the bias.
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(line[0] * x + line[1] - y))
            line.assign_sub(0.1 * tape.gradient(loss, line))
        return line

    def solution(flipper, mass):
        keep = ~(tf.math.is_nan(flipper) | tf.math.is_nan(mass))
        flipper, mass = flipper[keep], mass[keep]
        x = (flipper - 200) / 14
        y = mass / 1000
        line = tf.Variable([0.0, 0.0])  # The slope and the bias.
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(line[0] * x + line[1] - y))
            line.assign_sub(0.1 * tape.gradient(loss, line))
        return line

    @mistake(
        "A penguin with no mass is still in the data. Remove each penguin that lacks either measurement."
    )
    def checks_one_column(flipper, mass):
        keep = ~tf.math.is_nan(flipper)
        flipper, mass = flipper[keep], mass[keep]
        x = (flipper - 200) / 14
        y = mass / 1000
        line = tf.Variable([0.0, 0.0])  # The slope and the bias.
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(line[0] * x + line[1] - y))
            line.assign_sub(0.1 * tape.gradient(loss, line))
        return line

    @mistake(
        "A missing value becomes 0 here, so the model learns from penguins with no mass. Remove those "
        "penguins."
    )
    def fills_with_zeros(flipper, mass):
        flipper = tf.where(tf.math.is_nan(flipper), 0.0, flipper)
        mass = tf.where(tf.math.is_nan(mass), 0.0, mass)
        x = (flipper - 200) / 14
        y = mass / 1000
        line = tf.Variable([0.0, 0.0])  # The slope and the bias.
        for _ in range(5):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(line[0] * x + line[1] - y))
            line.assign_sub(0.1 * tape.gradient(loss, line))
        return line


class FrozenBias(Repair):
    """The bias moves only once

    `x` and `y` are float32 vectors. This function should take 6 steps on the mean squared error of
    `slope * x + bias`, and return the pair `slope, bias`. The loss falls, but the bias changes only in the
    first step. Repair it. Keep the rate and the number of steps.
    """

    hints = [
        "Print `for_bias` and `type(bias)` in every step.",
        "`bias - ...` gives a plain tensor, and the next tape does not watch it.",
    ]

    def inputs(rng):
        for count in [2, 5]:
            x = numbers(rng, count)
            yield {"x": x, "y": 2 * x + int(rng.integers(5, 9))}

    def starter(x, y):
        slope, bias = tf.Variable(0.0), tf.Variable(0.0)
        for _ in range(6):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x + bias - y))
            for_slope, for_bias = tape.gradient(loss, [slope, bias])
            if for_slope is not None:
                slope.assign(slope - 0.1 * for_slope)
            if for_bias is not None:
                bias = bias - 0.1 * for_bias
        return slope, bias

    def solution(x, y):
        slope, bias = tf.Variable(0.0), tf.Variable(0.0)
        for _ in range(6):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x + bias - y))
            for_slope, for_bias = tape.gradient(loss, [slope, bias])
            slope.assign(slope - 0.1 * for_slope)
            bias.assign(bias - 0.1 * for_bias)
        return slope, bias

    @mistake("The bias is replaced by its step here, so its old value is lost. Subtract the step from it.")
    def forgets_the_old_value(x, y):
        slope, bias = tf.Variable(0.0), tf.Variable(0.0)
        for _ in range(6):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x + bias - y))
            for_slope, for_bias = tape.gradient(loss, [slope, bias])
            slope.assign(slope - 0.1 * for_slope)
            bias.assign(-0.1 * for_bias)
        return slope, bias


class ImportantExamples(Repair):
    """Some examples should count more

    `features` has shape `[examples, 2]`. The vectors `targets` and `importance` have one number for each
    example. The loss should be the mean, over the examples, of each one's importance times its squared error.
    This function should take 5 steps on that loss, and return the weights, of shape `[2, 1]`.

    There is no error, and the loss falls. But if you move all the importance to another example, the result
    stays the same. Repair it. Keep the rate and the number of steps.
    """

    difficulty = "medium"
    hints = [
        "Print the shape of everything that goes into `reduce_mean`.",
        "A Keras loss returns the mean over the batch. Compute each example's squared error yourself.",
        "`errors` must be a vector, like `importance`. A vector times a column gives a matrix.",
    ]

    def inputs(rng):
        for count in [2, 3, 5]:
            yield {
                "features": numbers(rng, count, 2),
                "targets": numbers(rng, count) + 3,
                "importance": rng.permutation(count).astype(np.float32),
            }

    def starter(features, targets, importance):
        squared_error = tf.keras.losses.MeanSquaredError()
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                errors = squared_error(targets[:, tf.newaxis], features @ weights)
                loss = tf.reduce_mean(importance * errors)
            weights.assign_sub(0.05 * tape.gradient(loss, weights))
        return weights

    def solution(features, targets, importance):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                errors = tf.square(features @ weights - targets[:, tf.newaxis])
                loss = tf.reduce_mean(importance * errors[:, 0])
            weights.assign_sub(0.05 * tape.gradient(loss, weights))
        return weights

    @mistake(
        "Every prediction is now compared with every target. The predictions are a column, so the targets "
        "and the importance must be columns too. Or make all three vectors."
    )
    def vector_of_targets(features, targets, importance):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                errors = tf.square(features @ weights - targets)
                loss = tf.reduce_mean(importance * errors)
            weights.assign_sub(0.05 * tape.gradient(loss, weights))
        return weights

    @mistake(
        "Every example still counts the same. Print the shape of the errors. Each importance must multiply "
        "only its own example's error, so the errors and the importance need the same shape."
    )
    def column_of_errors(features, targets, importance):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(5):
            with tf.GradientTape() as tape:
                errors = tf.square(features @ weights - targets[:, tf.newaxis])
                loss = tf.reduce_mean(importance * errors)
            weights.assign_sub(0.05 * tape.gradient(loss, weights))
        return weights


class SecondEpoch(Repair):
    """Only the first epoch helps

    `features` has shape `[examples, 2]`, and `targets` is a vector. `orders` has one row for each epoch. A
    row lists the examples, by their positions in the original data, in the order in which that epoch should
    use them. This function should train on mini-batches of 2, and return the weights.

    The first epoch is right, but later ones learn wrong weights. Repair it. Keep the rate and the batch size.
    """

    difficulty = "medium"
    hints = [
        "Print each mini-batch of the second epoch. Does each target still belong to its features?",
        "One of the two `gather` lines replaces the data that the next epoch starts from.",
    ]

    def inputs(rng):
        for count, epochs in [(4, 2), (6, 3)]:
            features = numbers(rng, count, 2)
            orders = np.int32(
                [np.roll(np.arange(count), 1), *(rng.permutation(count) for _ in range(1, epochs))]
            )
            yield {"features": features, "targets": features @ np.float32([3, -2]), "orders": orders}

    def starter(features, targets, orders):
        weights = tf.Variable([0.0, 0.0])
        for order in orders:
            features = tf.gather(features, order)
            y = tf.gather(targets, order)
            for start in range(0, len(order), 2):
                with tf.GradientTape() as tape:
                    batch = features[start : start + 2]
                    predicted = tf.reduce_sum(batch * weights, axis=1)
                    errors = predicted - y[start : start + 2]
                    loss = tf.reduce_mean(tf.square(errors))
                weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    def solution(features, targets, orders):
        weights = tf.Variable([0.0, 0.0])
        for order in orders:
            x = tf.gather(features, order)
            y = tf.gather(targets, order)
            for start in range(0, len(order), 2):
                with tf.GradientTape() as tape:
                    batch = x[start : start + 2]
                    predicted = tf.reduce_sum(batch * weights, axis=1)
                    errors = predicted - y[start : start + 2]
                    loss = tf.reduce_mean(tf.square(errors))
                weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    @mistake("The features are in the new order here, but the targets are not. They must stay together.")
    def targets_keep_their_order(features, targets, orders):
        weights = tf.Variable([0.0, 0.0])
        for order in orders:
            x = tf.gather(features, order)
            y = targets
            for start in range(0, len(order), 2):
                with tf.GradientTape() as tape:
                    batch = x[start : start + 2]
                    predicted = tf.reduce_sum(batch * weights, axis=1)
                    errors = predicted - y[start : start + 2]
                    loss = tf.reduce_mean(tf.square(errors))
                weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    @mistake(
        "The examples and their targets now stay together, which repairs the training. But each row of "
        "`orders` gives positions in the original data, and this applies it to the data of the epoch "
        "before."
    )
    def reorders_the_last_order(features, targets, orders):
        weights = tf.Variable([0.0, 0.0])
        for order in orders:
            features = tf.gather(features, order)
            y = targets = tf.gather(targets, order)
            for start in range(0, len(order), 2):
                with tf.GradientTape() as tape:
                    batch = features[start : start + 2]
                    predicted = tf.reduce_sum(batch * weights, axis=1)
                    errors = predicted - y[start : start + 2]
                    loss = tf.reduce_mean(tf.square(errors))
                weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    @mistake("Every epoch uses the original order here. Each should use its own row of `orders`.")
    def never_shuffles(features, targets, orders):
        weights = tf.Variable([0.0, 0.0])
        for order in orders:
            y = targets
            for start in range(0, len(order), 2):
                with tf.GradientTape() as tape:
                    batch = features[start : start + 2]
                    predicted = tf.reduce_sum(batch * weights, axis=1)
                    errors = predicted - y[start : start + 2]
                    loss = tf.reduce_mean(tf.square(errors))
                weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights


class SlowSteps(Repair):
    """Slower with `tf.function`

    `x` and `y` are float32 vectors, and `rates` is a list of Python floats. This function takes one step with
    each learning rate, and returns the slope. Its result is right, but it is slower than the eager code was.
    Repair it, so that the whole run needs at most two traces. The step must stay in a `tf.function`.
    """

    difficulty = "medium"
    hints = [
        "Put a `print` into `step`. How often does it run?",
        "Each new Python number needs a new trace. Tensors of one shape and dtype share a trace.",
    ]

    def inputs(rng):
        for count, steps in [(2, 4), (3, 5)]:
            x = numbers(rng, count) / 4 + 1
            rates = [round(0.2 * 0.7**step, 3) for step in range(steps)]
            yield {"x": x, "y": x * int(rng.integers(2, 9)), "rates": rates}

    def starter(x, y, rates):
        slope = tf.Variable(0.0)

        @tf.function
        def step(rate):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x - y))
            slope.assign_sub(rate * tape.gradient(loss, slope))

        for rate in rates:
            step(rate)
        return slope

    def solution(x, y, rates):
        slope = tf.Variable(0.0)

        @tf.function
        def step(rate):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x - y))
            slope.assign_sub(rate * tape.gradient(loss, slope))

        for rate in rates:
            step(tf.constant(rate))
        return slope

    def method(did, x, y, rates):
        if not any(step.called == "gradient" and not step.ran for step in did.steps):
            return tr("The step no longer runs in a graph. Keep `@tf.function` on `step`.")
        if did.traces > 2:
            return tr("There were {} traces for {} steps. What is new in each call?", did.traces, len(rates))
        return None

    @mistake(
        "Every step uses the first rate here. A trace keeps the Python values that it read while it was "
        "made. Pass the rate as a tensor."
    )
    def keeps_the_first_rate(x, y, rates):
        slope = tf.Variable(0.0)

        @tf.function
        def step():
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(slope * x - y))
            slope.assign_sub(rates[0] * tape.gradient(loss, slope))

        for _ in rates:
            step()
        return slope


class MeetingPlace(Repair):
    """The loss is finite, but the step is not

    `homes` has shape `[people, 2]`. This function looks for the place with the smallest mean distance to the
    homes. It should start at the first home, take 3 steps, and return the place. The first loss is an
    ordinary number, but the result is `nan`.

    Repair it, so that a home at a distance of 0 adds nothing to the gradient, and still counts in the mean.
    Keep the start, the rate and the number of steps.
    """

    difficulty = "medium"
    tolerance = 2e-3
    hints = [
        "Print the distances and the gradient in the first step. Which is the first to be `nan`?",
        "`tf.norm` ends in a square root, whose slope at 0 is infinite.",
        "Write the distance with `tf.sqrt`, and add a tiny number, such as 1e-12, under the root.",
    ]

    def inputs(rng):
        yield {"homes": np.float32([[0, 0], [6, 8], [8, 6]])}
        for people, side in [(4, 1), (5, -1)]:
            homes = side * rng.integers(3, 10, (people, 2)).astype(np.float32)
            homes[0] = -side, 0
            yield {"homes": homes}

    def starter(homes):
        place = tf.Variable(homes[0])
        for _ in range(3):
            with tf.GradientTape() as tape:
                distances = tf.norm(homes - place, axis=1)
                loss = tf.reduce_mean(distances)
            place.assign_sub(0.5 * tape.gradient(loss, place))
        return place

    def solution(homes):
        place = tf.Variable(homes[0])
        for _ in range(3):
            with tf.GradientTape() as tape:
                squares = tf.reduce_sum(tf.square(homes - place), axis=1)
                distances = tf.sqrt(squares + 1e-12)
                loss = tf.reduce_mean(distances)
            place.assign_sub(0.5 * tape.gradient(loss, place))
        return place

    @mistake(
        "The place never moves. If you replace a `nan` gradient by 0, you also lose what the other homes "
        "added to it. Repair the op that makes the `nan`."
    )
    def hides_the_nan(homes):
        place = tf.Variable(homes[0])
        for _ in range(3):
            with tf.GradientTape() as tape:
                distances = tf.norm(homes - place, axis=1)
                loss = tf.reduce_mean(distances)
            gradient = tape.gradient(loss, place)
            place.assign_sub(0.5 * tf.where(tf.math.is_nan(gradient), 0.0, gradient))
        return place

    @mistake(
        "A tiny number in the difference gives the home at distance 0 a direction, so it adds to the "
        "gradient. Put the number under the root."
    )
    def moves_every_home(homes):
        place = tf.Variable(homes[0])
        for _ in range(3):
            with tf.GradientTape() as tape:
                distances = tf.norm(homes - place + 1e-6, axis=1)
                loss = tf.reduce_mean(distances)
            place.assign_sub(0.5 * tape.gradient(loss, place))
        return place

    @mistake(
        "This uses the squares of the distances. There is no `nan`, but it is another loss, with another "
        "best place."
    )
    def squared_distances(homes):
        place = tf.Variable(homes[0])
        for _ in range(3):
            with tf.GradientTape() as tape:
                distances = tf.reduce_sum(tf.square(homes - place), axis=1)
                loss = tf.reduce_mean(distances)
            place.assign_sub(0.5 * tape.gradient(loss, place))
        return place


class ThreeBugs(Repair):
    """Three bugs

    `images` holds digits, as uint8 values from 0 to 16, and `labels` holds their classes. `start` is a list
    of the first values of two weight matrices. This function should scale the pixels to the range from 0 to
    1, take 3 steps on the mean cross-entropy, and return the two trained matrices.

    It has three bugs, and none raises an error. Look at the data, at the loss and at the gradients. Keep the
    rate and the number of steps. `tf.nn.log_softmax` gives the logarithm of softmax.
    """

    difficulty = "hard"
    hints = [
        "Print a row of `x`. Which different values does it have?",
        "The probabilities of one image should add up to 1. Along which axis are the classes?",
        "Is any gradient `None`? A tape records only the ops inside its block.",
    ]

    def inputs(rng):
        (images, labels), _ = load_digits()
        for count in [3, 10]:
            rows = rng.choice(len(images), count, replace=False)
            start = [numbers(rng, 64, 3) / 8, numbers(rng, 3, 10) / 2]
            yield {"images": images[rows], "labels": labels[rows], "start": start}

    def starter(images, labels, start):
        x = tf.reshape(tf.cast(images // 16, tf.float32), [-1, 64])
        first, second = weights = [tf.Variable(each) for each in start]
        for _ in range(3):
            hidden = tf.tanh(x @ first)
            with tf.GradientTape() as tape:
                logits = hidden @ second
                logs = tf.nn.log_softmax(logits, axis=0)
                losses = -tf.reduce_sum(tf.one_hot(labels, 10) * logs, axis=1)
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                if gradient is not None:
                    weight.assign_sub(0.5 * gradient)
        return first, second

    def solution(images, labels, start):
        x = tf.reshape(tf.cast(images, tf.float32) / 16, [-1, 64])
        first, second = weights = [tf.Variable(each) for each in start]
        for _ in range(3):
            with tf.GradientTape() as tape:
                hidden = tf.tanh(x @ first)
                logits = hidden @ second
                logs = tf.nn.log_softmax(logits, axis=1)
                losses = -tf.reduce_sum(tf.one_hot(labels, 10) * logs, axis=1)
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                weight.assign_sub(0.5 * gradient)
        return first, second

    @mistake("`first` now gets a gradient. One bug is left in the data, and one in the loss.")
    def two_are_left(images, labels, start):
        x = tf.reshape(tf.cast(images // 16, tf.float32), [-1, 64])
        first, second = weights = [tf.Variable(each) for each in start]
        for _ in range(3):
            with tf.GradientTape() as tape:
                hidden = tf.tanh(x @ first)
                logits = hidden @ second
                logs = tf.nn.log_softmax(logits, axis=0)
                losses = -tf.reduce_sum(tf.one_hot(labels, 10) * logs, axis=1)
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                if gradient is not None:
                    weight.assign_sub(0.5 * gradient)
        return first, second

    @mistake("Two bugs are repaired. The last is in the data: nearly every pixel becomes 0.")
    def data_is_left(images, labels, start):
        x = tf.reshape(tf.cast(images // 16, tf.float32), [-1, 64])
        first, second = weights = [tf.Variable(each) for each in start]
        for _ in range(3):
            with tf.GradientTape() as tape:
                hidden = tf.tanh(x @ first)
                logits = hidden @ second
                logs = tf.nn.log_softmax(logits, axis=1)
                losses = -tf.reduce_sum(tf.one_hot(labels, 10) * logs, axis=1)
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                if gradient is not None:
                    weight.assign_sub(0.5 * gradient)
        return first, second

    @mistake(
        "Two bugs are repaired. The last is in the loss: the probabilities of an image do not add up to 1."
    )
    def loss_is_left(images, labels, start):
        x = tf.reshape(tf.cast(images, tf.float32) / 16, [-1, 64])
        first, second = weights = [tf.Variable(each) for each in start]
        for _ in range(3):
            with tf.GradientTape() as tape:
                hidden = tf.tanh(x @ first)
                logits = hidden @ second
                logs = tf.nn.log_softmax(logits, axis=0)
                losses = -tf.reduce_sum(tf.one_hot(labels, 10) * logs, axis=1)
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                if gradient is not None:
                    weight.assign_sub(0.5 * gradient)
        return first, second
