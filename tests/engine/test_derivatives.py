"""Derivatives of an order that the drawn calls do not reach."""

import tflite_edu as tf


def test_max_pooling_has_a_third_derivative():
    x = tf.Variable(tf.reshape([1.0, 3.0, 2.0, 0.0], [1, 2, 2, 1]))
    with tf.GradientTape() as outer:
        with tf.GradientTape() as middle:
            with tf.GradientTape() as inner:
                y = tf.nn.max_pool2d(x, 2, 2, "VALID") ** 4
            first = inner.gradient(y, x) ** 2  # 16 m^6 at the maximum, m.
        second = middle.gradient(first, x)
    assert outer.gradient(second, x).numpy().ravel().tolist() == [0, 16 * 6 * 5 * 3**4, 0, 0]
