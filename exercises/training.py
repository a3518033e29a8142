"""Training a model"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.locale import tr


class StepByHand(Predict):
    """Steps by hand

    The loss is `w * w`, whose gradient is `2 * w`, and whose lowest point is at 0. What is `w` at the end?
    """

    hints = [
        "Each step subtracts the learning rate times the gradient.",
        "The second step uses the gradient at the new value of `w`.",
    ]

    @question(
        "value", mistakes={2: "That is after one step.", 0: "The slope is smaller after the first step."}
    )
    def two_steps():
        """From 4 to 4 - 0.25 * 8 = 2, and then to 2 - 0.25 * 4 = 1."""
        w = tf.Variable(4.0)
        for _ in range(2):
            with tf.GradientTape() as tape:
                loss = w * w
            w.assign_sub(0.25 * tape.gradient(loss, w))
        return w

    @question(
        "value", mistakes={0: "A step does not stop at the lowest point.", -8: "That is after one step."}
    )
    def long_steps():
        """Each step goes past 0, and ends twice as far from it: 4, -8, 16."""
        w = tf.Variable(4.0)
        for _ in range(2):
            with tf.GradientTape() as tape:
                loss = w * w
            w.assign_sub(1.5 * tape.gradient(loss, w))
        return w

    @question("value", mistakes={2: "Which line changes the variable? Does a subtraction change it?"})
    def only_the_loss():
        """The subtraction makes a new tensor, named `loss`. Without `assign_sub`, `w` stays at 4."""
        w = tf.Variable(4.0)
        with tf.GradientTape() as tape:
            loss = w * w
        loss = loss - 0.25 * tape.gradient(loss, w)
        return w


class TwoLayers(Write):
    """A network of two layers

    `x` has one row of features for each example. `w1` and `b1` are the matrix and the bias of the first
    layer, and `w2` and `b2` are those of the second. Use `tf.nn.relu` as the activation. Return the logits,
    with one row for each example.
    """

    hints = [
        "A layer is `x @ w + b`. The result of the first layer is the input of the second.",
        "The activation goes between the layers. There is none after the last layer.",
    ]

    def inputs(rng):
        for batch, features, hidden, classes in [(2, 2, 2, 2), (4, 3, 5, 2), (3, 2, 6, 4)]:
            shapes = {
                "x": (batch, features),
                "w1": (features, hidden),
                "b1": hidden,
                "w2": (hidden, classes),
                "b2": classes,
            }
            yield {name: rng.integers(-3, 4, shape).astype(np.float32) for name, shape in shapes.items()}

    def starter(x, w1, b1, w2, b2):
        return ...

    def solution(x, w1, b1, w2, b2):
        hidden = tf.nn.relu(x @ w1 + b1)
        return hidden @ w2 + b2

    @mistake("The negative logits have become 0. The last layer has no activation.")
    def relu_at_the_end(x, w1, b1, w2, b2):
        return tf.nn.relu(tf.nn.relu(x @ w1 + b1) @ w2 + b2)

    @mistake("There is no activation between the layers, so together they act as one layer.")
    def no_activation(x, w1, b1, w2, b2):
        return (x @ w1 + b1) @ w2 + b2

    @mistake("The first bias is added after the activation. It belongs to the layer, so add it before.")
    def late_bias(x, w1, b1, w2, b2):
        return (tf.nn.relu(x @ w1) + b1) @ w2 + b2


class BatchAccuracy(BuildGraph):
    """How many are right?

    The last batch of a dataset can be smaller than the others. So the checker traces your function once, for
    batches of any size: `logits` has shape `[None, 3]`, and `labels` is an **int32** vector of shape `[None]`
    that holds each row's true class.

    Return the accuracy as a float32 scalar: the fraction of rows whose largest logit is that of the true
    class. The logits of a row are all different.
    """

    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"logits": [None, 3], "labels": [None]}
    hints = [
        "`tf.argmax` along axis 1 gives each row's answer, as an int64. `==` needs one dtype on both sides.",
        "Cast the booleans to float32 before you take their mean.",
    ]

    def inputs(rng):
        for batch in [4, 3, 7]:
            logits = rng.permutation(batch * 3).reshape(batch, 3).astype(np.float32)
            labels = (logits.argmax(1) + (np.arange(batch) % 3 == 1)) % 3
            yield {"logits": logits, "labels": labels.astype(np.int32)}
        yield {"logits": np.float32([[-9, 0.5, 0.25], [-1, -4, -2]]), "labels": np.int32([1, 0])}
        yield {"logits": np.eye(3, dtype=np.float32)[[0, 1, 2, 1]], "labels": np.int32([2, 2, 1, 1])}

    def starter(logits, labels):
        return ...

    def solution(logits, labels):
        answers = tf.argmax(logits, axis=1, output_type=tf.int32)
        return tf.reduce_mean(tf.cast(answers == labels, tf.float32))

    @mistake(
        "An int64 tensor is compared with an int32 one. `argmax` gives int64 by default, and the labels are "
        "int32. Both sides need one dtype."
    )
    def mixed_integers(logits, labels):
        return tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, axis=1), labels), tf.float32))


class FitLine(Write):
    """The four steps, with momentum

    `x` and `y` are float32 vectors of one length. Fit `w * x + b` to `y`: start `w` and `b` at 0, and take
    exactly `steps` steps of gradient descent on the mean squared error over all the data, with the given
    `learning_rate`. Return the pair `w, b`, as float32 scalar variables or tensors.

    Use momentum. Each weight has a velocity, which starts at 0. In every step, the velocity first becomes
    `0.9 * velocity + gradient`. Then the learning rate times the velocity is subtracted from the weight.
    """

    difficulty = "medium"
    hints = [
        "Make the two variables and their velocities before the loop, and a new tape inside it.",
        "Ask for both gradients at once. Update each velocity, and `assign_sub` the learning rate times it.",
    ]

    def inputs(rng):
        for count, learning_rate, steps in [(2, 0.125, 1), (4, 0.05, 3), (6, 0.1, 10)]:
            x = rng.permutation(np.arange(-1, count - 1, dtype=np.float32) + 2) / 2
            y = x * int(rng.integers(2, 5)) + int(rng.integers(1, 4))
            yield {"x": x, "y": y, "learning_rate": learning_rate, "steps": steps}

    def starter(x, y, learning_rate, steps):
        return ...

    def solution(x, y, learning_rate, steps):
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        vw = vb = 0.0
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * x + b - y))
            dw, db = tape.gradient(loss, [w, b])
            vw, vb = 0.9 * vw + dw, 0.9 * vb + db
            w.assign_sub(learning_rate * vw)
            b.assign_sub(learning_rate * vb)
        return w, b

    @mistake("The weights move in the direction of the gradient, so the loss grows. Subtract the step.")
    def climbs(x, y, learning_rate, steps):
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        vw = vb = 0.0
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * x + b - y))
            dw, db = tape.gradient(loss, [w, b])
            vw, vb = 0.9 * vw + dw, 0.9 * vb + db
            w.assign_add(learning_rate * vw)
            b.assign_add(learning_rate * vb)
        return w, b

    @mistake(
        "This uses the sum of the squared errors. With their mean, more data does not make the step longer."
    )
    def summed(x, y, learning_rate, steps):
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        vw = vb = 0.0
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum(tf.square(w * x + b - y))
            dw, db = tape.gradient(loss, [w, b])
            vw, vb = 0.9 * vw + dw, 0.9 * vb + db
            w.assign_sub(learning_rate * vw)
            b.assign_sub(learning_rate * vb)
        return w, b

    @mistake("Each step uses only its own gradient. Keep the velocities from one step to the next.")
    def no_momentum(x, y, learning_rate, steps):
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * x + b - y))
            dw, db = tape.gradient(loss, [w, b])
            w.assign_sub(learning_rate * dw)
            b.assign_sub(learning_rate * db)
        return w, b


class FitPrices(Repair):
    """The loss falls, but the weights are wrong

    `features` has shape `[houses, 2]`, and `prices` has shape `[houses]`. This function should take 20 steps
    on the mean squared error between each house's prediction and its own price, and return the weights, of
    shape `[2, 1]`. There is no error and the loss falls, but the weights are wrong. Repair the loss.
    """

    difficulty = "medium"
    hints = [
        "What is the shape of `predicted`? And of `predicted - prices`?",
        "A column minus a vector compares every house with every price. Give the two the same shape.",
    ]

    def inputs(rng):
        for houses in [3, 6, 2]:
            features = rng.uniform(-2, 2, (houses, 2)).round(1).astype(np.float32)
            yield {"features": features, "prices": features @ np.float32([3, -1])}

    def starter(features, prices):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(20):
            with tf.GradientTape() as tape:
                predicted = tf.matmul(features, weights)
                loss = tf.reduce_mean(tf.square(predicted - prices))
            weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    def solution(features, prices):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(20):
            with tf.GradientTape() as tape:
                predicted = tf.matmul(features, weights)
                loss = tf.reduce_mean(tf.square(predicted[:, 0] - prices))
            weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights

    @mistake(
        "The weights are the same as before the repair, so every prediction is probably still compared with "
        "every price. The two need the same shape when they are subtracted."
    )
    def transposes_a_vector(features, prices):
        weights = tf.Variable(tf.zeros([2, 1]))
        for _ in range(20):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.matmul(features, weights) - tf.transpose(prices)))
            weights.assign_sub(0.1 * tape.gradient(loss, weights))
        return weights


class OneEpoch(Write):
    """One epoch of mini-batches

    `x` and `y` are float32 vectors of one length. `order` is an int32 vector that holds each of their indices
    once, already shuffled. The model is `w * x`, and `w` starts at 0.

    Cut `order` into mini-batches of `batch_size` indices. The last one may be smaller, and is used too. For
    each mini-batch, take one step on its mean squared error, with a learning rate of 0.1. Return `w`, as a
    float32 scalar variable or tensor.
    """

    difficulty = "medium"
    hints = [
        "`range(0, len(order), batch_size)` gives the place where each mini-batch starts.",
        "Slice `order` from there. A slice that goes past the end is only shorter.",
        "`tf.gather` picks those rows from `x`, and the same rows from `y`.",
    ]

    def inputs(rng):
        for count, batch_size in [(4, 2), (7, 3), (5, 1), (3, 8)]:
            x = (rng.permutation(count).astype(np.float32) + 1) / 4
            y = 3 * x + rng.integers(1, 5, count).astype(np.float32)
            order = np.roll(np.arange(count, dtype=np.int32)[::-1], rng.integers(2))
            yield {"x": x, "y": y, "order": order, "batch_size": batch_size}

    def starter(x, y, order, batch_size):
        return ...

    def solution(x, y, order, batch_size):
        w = tf.Variable(0.0)
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * tf.gather(x, rows) - tf.gather(y, rows)))
            w.assign_sub(0.1 * tape.gradient(loss, w))
        return w

    @mistake(
        "A reshape or an equal split needs mini-batches of one size, but the last one may be smaller. Cut "
        "`order` with slices."
    )
    def equal_sizes(x, y, order, batch_size):
        w = tf.Variable(0.0)
        for rows in tf.reshape(order, [-1, batch_size]):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * tf.gather(x, rows) - tf.gather(y, rows)))
            w.assign_sub(0.1 * tape.gradient(loss, w))
        return w

    @mistake("The last mini-batch is not used when it is smaller than the others.")
    def drops_the_rest(x, y, order, batch_size):
        w = tf.Variable(0.0)
        for start in range(0, len(order) - batch_size + 1, batch_size):
            rows = order[start : start + batch_size]
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * tf.gather(x, rows) - tf.gather(y, rows)))
            w.assign_sub(0.1 * tape.gradient(loss, w))
        return w

    @mistake(
        "`x` is shuffled, but `y` is not, so the examples get the wrong labels. Use the same rows of both."
    )
    def only_x_shuffled(x, y, order, batch_size):
        w = tf.Variable(0.0)
        for start in range(0, len(order), batch_size):
            rows = slice(start, start + batch_size)
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * tf.gather(x, order[rows]) - y[rows]))
            w.assign_sub(0.1 * tape.gradient(loss, w))
        return w

    @mistake("The examples are used in the order of `x`. Take each mini-batch's indices from `order`.")
    def not_shuffled(x, y, order, batch_size):
        w = tf.Variable(0.0)
        for start in range(0, len(order), batch_size):
            rows = slice(start, start + batch_size)
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(w * x[rows] - y[rows]))
            w.assign_sub(0.1 * tape.gradient(loss, w))
        return w


class RepairTheClassifier(Repair):
    """Two faults in a training loop

    `x` has one row for each example, and `labels` holds their classes. The model is one layer with no bias,
    and its matrix starts as `start`. This function should take 5 steps on the mean cross-entropy, with a
    learning rate of 0.5, and return the matrix.

    It has two faults. One raises an error in the second step. The other raises no error. Repair both.
    """

    difficulty = "medium"
    hints = [
        "Is `w` still a variable after the first step?",
        "Read the end of the loss function's name. What does it expect, and what does it get?",
    ]

    def inputs(rng):
        for count, features, classes in [(2, 2, 2), (6, 2, 3)]:
            yield {
                "x": rng.uniform(0.5, 2, (count, features)).round(1).astype(np.float32),
                "labels": rng.permutation(count).astype(np.int64) % classes,
                "start": rng.uniform(-1, 1, (features, classes)).round(1).astype(np.float32),
            }

    def starter(x, labels, start):
        w = tf.Variable(start)
        for _ in range(5):
            with tf.GradientTape() as tape:
                scores = tf.nn.softmax(x @ w)
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, scores)
                loss = tf.reduce_mean(losses)
            w = w - 0.5 * tape.gradient(loss, w)
        return w

    def solution(x, labels, start):
        w = tf.Variable(start)
        for _ in range(5):
            with tf.GradientTape() as tape:
                scores = x @ w
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, scores)
                loss = tf.reduce_mean(losses)
            w.assign_sub(0.5 * tape.gradient(loss, w))
        return w

    @mistake("The error has gone, but softmax is applied twice. The loss function applies it itself.")
    def softmax_twice(x, labels, start):
        w = tf.Variable(start)
        for _ in range(5):
            with tf.GradientTape() as tape:
                scores = tf.nn.softmax(x @ w)
                loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, scores))
            w.assign_sub(0.5 * tape.gradient(loss, w))
        return w


class CrossEntropy(Rebuild):
    """Cross-entropy by hand

    `logits` has shape `[batch, classes]`, and the int32 vector `labels` holds each row's true class. Return
    the vector of each row's loss: minus the logarithm of the softmax probability of its true class. The
    result must be right even for logits in the thousands. Use no ready-made cross-entropy or `log_softmax`.

    Two ops help. `tf.one_hot(labels, classes)` gives a row for each label, with 1.0 at that place and 0.0
    elsewhere. `tf.reduce_logsumexp(x, axis)` computes `log(sum(exp(x)))` along an axis, with no overflow.
    """

    difficulty = "hard"
    forbid = [
        "sparse_softmax_cross_entropy_with_logits",
        "softmax_cross_entropy_with_logits",
        "log_softmax",
        "sparse_categorical_crossentropy",
        "categorical_crossentropy",
        "LogSoftmax",
        "SoftmaxCrossEntropyWithLogits",
    ]
    hints = [
        "The probability is `exp(true logit) / sum(exp(logits))`. And `log(a / b)` is `log(a) - log(b)`.",
        "So the loss is `log(sum(exp(logits))) - true logit`.",
        "`tf.reduce_sum(logits * tf.one_hot(labels, classes), axis=1)` picks each row's true logit.",
    ]

    def inputs(rng):
        for batch, classes, scale in [(2, 2, 1), (4, 3, 1), (3, 5, 1000)]:
            logits = rng.permutation(batch * classes).reshape(batch, classes).astype(np.float32) * scale
            labels = rng.integers(0, classes, batch, np.int32)
            labels[:2] = logits[0].argmax(), logits[1].argmin()  # One is sure and right, one sure and wrong.
            yield {"logits": logits, "labels": labels}
        yield {"logits": np.float32([[-2000, -2001.5, -2003]]), "labels": np.int32([1])}
        yield {"logits": np.float32([[-2, 0.5], [-1, -3]]), "labels": np.int32([0, 1])}

    def starter(logits, labels):
        return ...

    def solution(logits, labels):
        chosen = tf.one_hot(labels, tf.shape(logits)[1])
        true_logits = tf.reduce_sum(logits * chosen, axis=1)
        return tf.reduce_logsumexp(logits, axis=1) - true_logits

    @mistake(
        "A very large loss becomes `inf` here. The likely cause is a small probability that rounds to 0. "
        "Do not compute the probability itself."
    )
    def log_of_softmax(logits, labels):
        chosen = tf.one_hot(labels, tf.shape(logits)[1])
        return -tf.math.log(tf.reduce_sum(tf.nn.softmax(logits) * chosen, axis=1))

    @mistake(
        "The result is not finite for logits in the thousands. The likely cause is `exp` of such a logit. "
        "`tf.reduce_logsumexp` avoids that."
    )
    def overflows(logits, labels):
        true_logits = tf.reduce_sum(logits * tf.one_hot(labels, tf.shape(logits)[1]), axis=1)
        return tf.math.log(tf.reduce_sum(tf.exp(logits), axis=1)) - true_logits

    @mistake(
        "The loss stops at about 20.7 here, as if 1e-9 had been added to the probability. The true loss can "
        "be thousands. Do not compute the probability itself."
    )
    def adds_a_little(logits, labels):
        return -tf.math.log(tf.gather(tf.nn.softmax(logits), labels, batch_dims=1) + 1e-9)


def quadrant_class(points):
    return (points[:, 0] * points[:, 1] > 0).astype(np.int64)


class LearnTheRule(Write):
    """Train your own network

    `points` has shape `[200, 2]`, and the int64 vector `labels` gives each point's class, 0 or 1. No
    straight line separates the classes. Train a model on them, and return its answers for `new_points`, which
    follow the same rule: an int64 vector of 0s and 1s. At least 90% must be right.

    You choose the model. For a network like the chapter's, 200 steps on all the points are enough.
    """

    difficulty = "hard"
    hints = [
        "Make four variables: two matrices with random values, and two biases of zeros.",
        "Try 16 hidden values, `tf.tanh`, the mean cross-entropy, and a learning rate of 0.5.",
        "After training, the answers are `tf.argmax(logits, axis=1)` for `new_points`.",
    ]

    def inputs(rng):
        points = (rng.uniform(0.3, 2, (260, 2)) * rng.choice([-1, 1], (260, 2))).astype(np.float32)
        for flip in [0, 1]:  # Two opposite rules, so that the rule has to come from the labels.
            labels = quadrant_class(points[:200]) ^ flip
            yield {"points": points[:200], "labels": labels, "new_points": points[200:]}

    def accept(result, points, labels, new_points):
        flip = labels[0] ^ quadrant_class(points)[0]
        right = np.mean(result == quadrant_class(new_points) ^ flip)
        if right >= 0.9:
            return None
        if right <= 0.1:
            return tr("Nearly every answer is the opposite class. The rule has to be learnt from `labels`.")
        if len(set(result.tolist())) == 1:
            return tr(
                "Every point gets the same class. Is there an activation, and are the first weights random?"
            )
        return tr(
            "Only {:.0%} of the answers are right. Is there an activation, and does the loss fall?", right
        )

    def starter(points, labels, new_points):
        return ...

    def solution(points, labels, new_points):
        w1 = tf.Variable(tf.random.normal([2, 16], seed=1))
        w2 = tf.Variable(tf.random.normal([16, 2], seed=2))
        b1, b2 = tf.Variable(tf.zeros([16])), tf.Variable(tf.zeros([2]))
        weights = [w1, b1, w2, b2]

        def network(x):
            return tf.tanh(x @ w1 + b1) @ w2 + b2

        for _ in range(60):
            with tf.GradientTape() as tape:
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, network(points))
                loss = tf.reduce_mean(losses)
            for weight, gradient in zip(weights, tape.gradient(loss, weights)):
                weight.assign_sub(0.5 * gradient)
        return tf.argmax(network(new_points), axis=1)
