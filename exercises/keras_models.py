"""Keras"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


def drawn(rng, *shapes):
    return [rng.uniform(-1, 1, shape).round(1).astype(np.float32) for shape in shapes]


class WhatKerasGives(Predict):
    """What does Keras give?

    Decide what each piece of code returns before you run it.
    """

    hints = [
        "`Input` has the shape of one example. Layers keep the batch axis.",
        "A dense layer has one weight for each pair of an input and an output, and one bias for each output.",
        "A plain call does not tell a layer that it is training. `fit` records each loss once in an epoch.",
    ]

    @question("shape", mistakes={(48,): "`Flatten` keeps the batch axis."})
    def flattened():
        """Each of the 2 examples becomes one row of 4 * 3 * 2 numbers."""
        return tf.keras.layers.Flatten()(tf.ones([2, 4, 3, 2]))

    @question("value", mistakes={30: "Each output also has a bias."})
    def weight_count():
        """The kernel has 6 * 5 weights, and the bias has 5. `Flatten` has none."""
        flatten, dense = tf.keras.layers.Flatten(), tf.keras.layers.Dense(5)
        model = tf.keras.Sequential([tf.keras.Input((2, 3)), flatten, dense])
        return model.count_params()

    @question("shape", mistakes={(4, 5): "Nothing has made each example into one row."})
    def no_flatten():
        """The matrix product uses only the last axis. So each of an example's 2 rows gets 5 outputs."""
        return tf.keras.layers.Dense(5)(tf.ones([4, 2, 3]))

    @question("value", mistakes={6: "Is the layer told that it is training?"})
    def dropout():
        """Without `training=True`, the layer returns its input."""
        return tf.reduce_max(tf.keras.layers.Dropout(0.5)(tf.fill([1, 100], 3.0)))

    @question(
        "value",
        mistakes={
            3: "That is the number of batches in one epoch. How often does `fit` record the loss?",
            6: "That is the number of steps. Does `fit` record a loss for each batch, or for each epoch?",
        },
    )
    def recorded_losses():
        """There is one loss for each epoch. It is the mean over that epoch's three batches."""
        model = tf.keras.Sequential([tf.keras.layers.Dense(2)])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile("adam", loss)
        x, y = tf.ones([12, 1]), tf.zeros([12])
        history = model.fit(x, y, batch_size=4, epochs=2, verbose=0)
        return len(history.history["loss"])


class ClassProbabilities(Write):
    """From weights to probabilities

    `images` has shape `[batch, height, width]`. `weights` is the list `[kernel1, bias1, kernel2, bias2]`
    of a trained network. That network makes each image into a row, and has two dense layers. The first has
    the activation relu, and the second gives logits.

    Make this network from Keras layers, and give it the weights. Return a tensor of shape
    `[batch, classes]`, with each image's probabilities. Take all the sizes from the arguments.
    """

    hints = [
        "The number of a dense layer's outputs is the length of its bias: `weights[1].shape[0]`.",
        "Start with `tf.keras.Input(images.shape[1:])`, so that the weights exist before `set_weights`.",
        "End with a `Softmax` layer, and call the model on `images`.",
    ]

    def inputs(rng):
        for batch, height, width, hidden, classes in [(2, 2, 2, 3, 2), (3, 2, 3, 5, 4)]:
            shapes = (height * width, hidden), hidden, (hidden, classes), classes
            images, *weights = drawn(rng, (batch, height, width), *shapes)
            yield {"images": images, "weights": weights}

    def method(did, images, weights):
        if not any("Variable" in step.type for step in did.steps):
            return tr("Make Keras layers, and put the weights into them with `set_weights`.")

    def starter(images, weights):
        return ...

    def solution(images, weights):
        layers = tf.keras.layers
        first = layers.Dense(weights[1].shape[0], activation="relu")
        second = layers.Dense(weights[3].shape[0])
        model = tf.keras.Sequential([tf.keras.Input(images.shape[1:]), layers.Flatten(), first, second])
        model.set_weights(weights)
        return layers.Softmax()(model(images))

    @mistake("These are the logits. A softmax turns them into probabilities.")
    def gives_logits(images, weights):
        layers = tf.keras.layers
        first = layers.Dense(weights[1].shape[0], activation="relu")
        second = layers.Dense(weights[3].shape[0])
        model = tf.keras.Sequential([tf.keras.Input(images.shape[1:]), layers.Flatten(), first, second])
        model.set_weights(weights)
        return model(images)

    @mistake('The first layer has no activation here. `Dense` has none unless you write `activation="relu"`.')
    def no_activation(images, weights):
        layers = tf.keras.layers
        first, second = layers.Dense(weights[1].shape[0]), layers.Dense(weights[3].shape[0])
        model = tf.keras.Sequential([tf.keras.Input(images.shape[1:]), layers.Flatten(), first, second])
        model.set_weights(weights)
        return layers.Softmax()(model(images))


class EpochAccuracies(Repair):
    """The accuracy rises too slowly

    `epochs` is a list with one item for each epoch of a training run. Each item is a list of batches, and
    each batch is a pair `labels, logits`. The function should return a list of Python floats: for each
    epoch, the fraction of *that epoch's* examples that were right. Only the first number is correct now.
    """

    tolerance = 1e-5
    hints = [
        "Which examples has the metric seen when the second epoch ends?",
        "A metric keeps its totals until you call `reset_state()`.",
    ]

    def inputs(rng):
        def batch(size, right):
            labels = rng.integers(0, 3, size)
            answers = (labels + (np.arange(size) >= right)) % 3
            return labels, np.eye(3, dtype=np.float32)[answers]

        yield {"epochs": [[batch(3, 1), batch(1, 0)], [batch(3, 2), batch(1, 1)]]}
        yield {"epochs": [[batch(4, int(right)), batch(4, 3), batch(2, 0)] for right in rng.permutation(4)]}

    def starter(epochs):
        metric = tf.keras.metrics.SparseCategoricalAccuracy()
        results = []
        for batches in epochs:
            for labels, logits in batches:
                metric.update_state(labels, logits)
            results.append(float(metric.result()))
        return results

    def solution(epochs):
        metric = tf.keras.metrics.SparseCategoricalAccuracy()
        results = []
        for batches in epochs:
            metric.reset_state()
            for labels, logits in batches:
                metric.update_state(labels, logits)
            results.append(float(metric.result()))
        return results

    @mistake("Each number covers only the last batch of its epoch. Reset once for each epoch.")
    def resets_each_batch(epochs):
        metric = tf.keras.metrics.SparseCategoricalAccuracy()
        results = []
        for batches in epochs:
            for labels, logits in batches:
                metric.reset_state()
                metric.update_state(labels, logits)
            results.append(float(metric.result()))
        return results

    @mistake("This is the mean of the batches' accuracies. The batches differ in size, so count examples.")
    def mean_of_batches(epochs):
        return [float(np.mean([np.mean(np.argmax(z, 1) == y.numpy()) for y, z in each])) for each in epochs]


class FitClasses(Repair):
    """The loss does not fall

    The function should train one dense layer on three classes, with the cross-entropy. It returns the loss
    of each epoch, as a list of Python floats. The weights start at 0, so the first loss is log 3, which is
    1.1. The later ones should be smaller. There is no error, but the model does not learn.

    Repair it. Keep the optimizer, the first weights and the number of epochs.
    """

    difficulty = "medium"
    tolerance = 1e-3
    hints = [
        "Does the model give logits or probabilities? Which of them does the loss expect?",
        "A loss that is given by its name has its default settings. Use the class, and `from_logits`.",
    ]

    def inputs(rng):
        # If a third of the labels were one class, Adam would follow the rounding error in a zero gradient.
        labels = rng.permutation(7) % 3
        features = np.eye(3)[labels] * 2 + rng.uniform(-1, 1, (7, 3))
        yield {"features": features.astype(np.float32), "labels": labels}

    def starter(features, labels):
        layer = tf.keras.layers.Dense(3, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        loss = "sparse_categorical_crossentropy"
        model.compile(tf.keras.optimizers.Adam(0.2), loss)
        return model.fit(features, labels, epochs=4, verbose=0).history["loss"]

    def solution(features, labels):
        layer = tf.keras.layers.Dense(3, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.2), loss)
        return model.fit(features, labels, epochs=4, verbose=0).history["loss"]

    @mistake("The loss still treats the model's logits as probabilities. Its default is `from_logits=False`.")
    def default_settings(features, labels):
        layer = tf.keras.layers.Dense(3, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        model.compile(tf.keras.optimizers.Adam(0.2), tf.keras.losses.SparseCategoricalCrossentropy())
        return model.fit(features, labels, epochs=4, verbose=0).history["loss"]


class TrainWithDropout(Repair):
    """The dropout does nothing

    The function should take three training steps with dropout, and then return the model's logits for
    `features` without dropout, as a tensor. But its result is the same if you remove the `Dropout` layer.

    Repair it. Keep the layers, the seed, the optimizer and the number of steps.
    """

    difficulty = "medium"
    tolerance = 1e-3
    hints = [
        "How does a `Dropout` layer know that the model is training?",
        "The model is called in two places. Only one of them needs `training=True`.",
    ]

    def inputs(rng):
        features = rng.uniform(-1, 1, (5, 4)).astype(np.float32)
        yield {"features": features, "labels": rng.permutation(5) % 2}

    def starter(features, labels):
        dense = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, seed=1), dense])
        loss_of = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        optimizer = tf.keras.optimizers.Adam(0.1)
        for _ in range(3):
            with tf.GradientTape() as tape:
                loss = loss_of(labels, model(features))
            weights = model.trainable_variables
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return model(features)

    def solution(features, labels):
        dense = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, seed=1), dense])
        loss_of = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        optimizer = tf.keras.optimizers.Adam(0.1)
        for _ in range(3):
            with tf.GradientTape() as tape:
                loss = loss_of(labels, model(features, training=True))
            weights = model.trainable_variables
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return model(features)

    @mistake("The training is right, but the last call uses dropout too. Dropout is only for training.")
    def always_drops(features, labels):
        dense = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, seed=1), dense])
        loss_of = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        optimizer = tf.keras.optimizers.Adam(0.1)
        for _ in range(3):
            with tf.GradientTape() as tape:
                loss = loss_of(labels, model(features, training=True))
            weights = model.trainable_variables
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return model(features, training=True)

    @mistake("Dropout is used only in the last call here. It belongs in the call inside the tape.")
    def drops_at_the_end(features, labels):
        dense = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, seed=1), dense])
        loss_of = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        optimizer = tf.keras.optimizers.Adam(0.1)
        for _ in range(3):
            with tf.GradientTape() as tape:
                loss = loss_of(labels, model(features))
            weights = model.trainable_variables
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return model(features, training=True)

    @mistake("The result is still the one without dropout. The call inside the tape needs `training=True`.")
    def never_drops(features, labels):
        dense = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, seed=1), dense])
        loss_of = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        optimizer = tf.keras.optimizers.Adam(0.1)
        for _ in range(3):
            with tf.GradientTape() as tape:
                loss = loss_of(labels, model(features, training=False))
            weights = model.trainable_variables
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return model(features)


class FitLayer(Repair):
    """Half of the layer learns

    The layer `Line` computes `x * slope + offset`, with one slope and one offset for each column of `x`.
    The function should train both on the mean squared error, whose name in Keras is `"mse"`. It returns the
    trained model's results for `x`, as a tensor. But the offsets stay at 0.

    Repair the layer. The slopes must start at 1, and the offsets at 0. Keep the training as it is.
    """

    difficulty = "medium"
    tolerance = 1e-3
    hints = [
        "Print `model.trainable_variables`. Is the offset in it?",
        "A Keras layer finds only the weights that `add_weight` made.",
        'Without `initializer="zeros"`, `add_weight` chooses random values.',
    ]

    def inputs(rng):
        x = rng.uniform(-1, 1, (4, 2)).astype(np.float32)
        yield {"x": x, "y": x * 2 + rng.permutation(np.float32([3, -2]))}

    def starter(x, y):
        class Line(tf.keras.layers.Layer):
            def build(self, input_shape):
                shape = (input_shape[-1],)
                self.slope = self.add_weight(shape=shape, initializer="ones")
                self.offset = tf.Variable(tf.zeros(shape))

            def call(self, x):
                return x * self.slope + self.offset

        model = tf.keras.Sequential([tf.keras.Input(x.shape[1:]), Line()])
        model.compile(tf.keras.optimizers.Adam(0.3), "mse")
        model.fit(x, y, epochs=4, verbose=0)
        return model(x)

    def solution(x, y):
        class Line(tf.keras.layers.Layer):
            def build(self, input_shape):
                shape = (input_shape[-1],)
                self.slope = self.add_weight(shape=shape, initializer="ones")
                self.offset = self.add_weight(shape=shape, initializer="zeros")

            def call(self, x):
                return x * self.slope + self.offset

        model = tf.keras.Sequential([tf.keras.Input(x.shape[1:]), Line()])
        model.compile(tf.keras.optimizers.Adam(0.3), "mse")
        model.fit(x, y, epochs=4, verbose=0)
        return model(x)

    @mistake("The offsets still stay at 0. Keras does not find a plain `tf.Variable`. Use `add_weight`.")
    def plain_variable(x, y):
        class Line(tf.keras.layers.Layer):
            def build(self, input_shape):
                shape = (input_shape[-1],)
                self.slope = self.add_weight(shape=shape, initializer="ones")
                self.offset = tf.Variable(tf.zeros(shape), trainable=True)

            def call(self, x):
                return x * self.slope + self.offset

        model = tf.keras.Sequential([tf.keras.Input(x.shape[1:]), Line()])
        model.compile(tf.keras.optimizers.Adam(0.3), "mse")
        model.fit(x, y, epochs=4, verbose=0)
        return model(x)


class StopInTime(Write):
    """Stop at the right time

    `features` has shape `[examples, 6]`, and `labels` holds the classes 0 and 1. Train the starter's model
    on them, with `Adam(0.2)` and the cross-entropy, for at most 30 epochs. All the examples fit in one batch.

    Keep the last quarter of the examples as a validation set. Stop after 2 epochs in a row with no new
    lowest validation loss, and go back to the weights of the best epoch.

    Return a pair: the number of epochs that ran, as a Python int, and the model's logits for all of
    `features`, as a tensor.
    """

    difficulty = "hard"
    tolerance = 1e-3
    hints = [
        "The model gives logits. `fit` can make the validation set for you.",
        "`EarlyStopping` needs `patience`, and `restore_best_weights`. Give it to `fit` in a list.",
        'The number of epochs is the length of `history.history["loss"]`.',
    ]

    def inputs(rng):
        # The validation rows repeat the first ones. One has the other label, so its loss soon grows.
        features = rng.uniform(-0.5, 0.5, (9, 6)).astype(np.float32)
        labels = rng.permutation(9) % 2
        features[:, 0] = (labels * 2 - 1) * rng.uniform(0.4, 0.6, 9)
        yield {
            "features": np.concatenate([features, features[:3]]),
            "labels": np.concatenate([labels, labels[:3] ^ [1, 0, 0]]),
        }

    def starter(features, labels):
        layer = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        return ..., model(features)

    def solution(features, labels):
        layer = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.2), loss)
        stop = tf.keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True)
        history = model.fit(features, labels, epochs=30, validation_split=0.25, callbacks=[stop], verbose=0)
        return len(history.history["loss"]), model(features)

    @mistake("These are the weights of the last epoch. `restore_best_weights=True` goes back to the best.")
    def keeps_the_last(features, labels):
        layer = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.2), loss)
        stop = tf.keras.callbacks.EarlyStopping(patience=2)
        history = model.fit(features, labels, epochs=30, validation_split=0.25, callbacks=[stop], verbose=0)
        return len(history.history["loss"]), model(features)

    @mistake("All 30 epochs ran. `fit` needs the callback, and the callback must watch the validation loss.")
    def watches_the_training_loss(features, labels):
        layer = tf.keras.layers.Dense(2, kernel_initializer="zeros")
        model = tf.keras.Sequential([layer])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.2), loss)
        stop = tf.keras.callbacks.EarlyStopping("loss", patience=2, restore_best_weights=True)
        history = model.fit(features, labels, epochs=30, validation_split=0.25, callbacks=[stop], verbose=0)
        return len(history.history["loss"]), model(features)
