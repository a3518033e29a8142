"""Small models to train, on either engine. workloads.py, scaling.py and gpu.py time them."""

from collections.abc import Callable
from typing import Any

import numpy as np

Work = Callable[[], Any]  # Gives a tensor or a number that depends on all that it did.


def _examples(count: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.random((count, 28, 28, 1), "f4"), rng.integers(0, 10, count)


def _weights(tf: Any, *shapes: tuple[int, ...]) -> list[Any]:
    rng = np.random.default_rng(1)
    return [tf.Variable(rng.normal(0, 0.1, shape).astype("f4")) for shape in shapes]


def _training_step(tf: Any, model: Callable[[Any], Any], weights: list[Any], batch: int) -> Work:
    @tf.function(autograph=False)
    def step(x: Any, y: Any) -> Any:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, model(x)))
        for weight, gradient in zip(weights, tape.gradient(loss, weights)):
            weight.assign_sub(0.01 * gradient)
        return loss

    images, labels = map(tf.constant, _examples(batch))
    return lambda: step(images, labels)


def dense_step(tf: Any, scale: int) -> Work:
    hidden, last = weights = _weights(tf, (784, 32), (32, 10))
    return _training_step(
        tf, lambda x: tf.nn.relu(tf.reshape(x, [-1, 784]) @ hidden) @ last, weights, 64 * scale
    )


def convolutional_step(tf: Any, scale: int) -> Work:
    *kernels, last = weights = _weights(tf, (3, 3, 1, 8), (3, 3, 8, 16), (400, 10))

    def model(x: Any) -> Any:
        for kernel in kernels:
            x = tf.nn.max_pool2d(tf.nn.relu(tf.nn.conv2d(x, kernel, 1, "VALID")), 2, 2, "VALID")
        return tf.reshape(x, [-1, 400]) @ last

    return _training_step(tf, model, weights, 64 * scale)


def _loop(tf: Any, rounds: int) -> tuple[Work, Any]:
    (w,), start = _weights(tf, (3, 3)), tf.eye(3)

    @tf.function(autograph=False)
    def repeat(x: Any) -> Any:
        return tf.while_loop(lambda i, y: i < rounds, lambda i, y: (i + 1, tf.tanh(y @ w) + x), [0, x])[1]

    return lambda: repeat(start), w


def loop(tf: Any, scale: int) -> Work:
    return _loop(tf, 300 * scale)[0]


def loop_gradient(tf: Any, scale: int) -> Work:
    run, w = _loop(tf, 300 * scale)

    def gradient() -> Any:
        with tf.GradientTape() as tape:
            y = run()
        return tape.gradient(y, w)

    return gradient


def build_and_fit(tf: Any, scale: int) -> Work:
    images, labels = _examples(1024 * scale)

    def fit() -> Any:
        tf.keras.utils.set_random_seed(0)
        layers = tf.keras.layers
        model = tf.keras.Sequential([layers.Flatten(), layers.Dense(32, "relu"), layers.Dense(10, "softmax")])
        model.compile("adam", "sparse_categorical_crossentropy")
        return model.fit(images, labels, epochs=5, verbose=0).history["loss"][-1]

    return fit


# Each takes an engine, and by how much to multiply the batch, the rounds or the data.
MODELS: dict[str, Callable[[Any, int], Work]] = {
    "dense step in tf.function": dense_step,
    "convolutional step in tf.function": convolutional_step,
    "300-round loop": loop,
    "gradient of that loop": loop_gradient,
    "build and fit": build_and_fit,
}
