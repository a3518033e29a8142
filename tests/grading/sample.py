"""Exercises with no known mistakes, for testing the checker itself"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Write, question


def matrices(rng):
    for shape in [(2, 3), (3, 3), (5, 2)]:
        yield {"x": rng.permutation(20)[: np.prod(shape)].reshape(shape).astype(np.float32)}


class _Matrices(Write):
    hints = ["None."]
    inputs = matrices

    def starter(x):
        return ...


class Centre(_Matrices):
    """Centre

    Take each row's mean from it.
    """

    def solution(x):
        return x - tf.reduce_mean(x, axis=1, keepdims=True)


class RowSums(_Matrices):
    """Row sums

    Add up each row.
    """

    def solution(x):
        return tf.reduce_sum(x, 1)


class Sevenths(_Matrices):
    """Sevenths

    Divide by seven.
    """

    def solution(x):
        return x * (1 / 7.0)


class Facts(_Matrices):
    """Facts

    Return a dictionary of the shape, the dtype, and a pair of the largest and smallest elements.
    """

    def solution(x):
        return {"shape": x.shape, "dtype": x.dtype, "range": (tf.reduce_max(x), tf.reduce_min(x))}


class Large(_Matrices):
    """Large

    Return the elements above 5, as a sparse tensor.
    """

    def solution(x):
        return tf.sparse.from_dense(tf.where(x > 5, x, 0))


class Noise(_Matrices):
    """Noise

    Return random numbers below 1, in the shape of `x`.
    """

    require = ["RandomUniform"]

    def solution(x):
        return tf.random.uniform(tf.shape(x))

    def accept(result, x):
        return None if result.max() < 1 else "Some numbers reach 1."


class Magnitude(Rebuild):
    """Magnitude

    Rebuild `tf.abs`.
    """

    hints = ["None."]
    forbid = ["abs", "Abs"]

    def inputs(rng):
        yield {"x": np.float32([-2, 0, 3]) * rng.integers(1, 9, dtype=np.int8)}

    def starter(x):
        return ...

    def solution(x):
        return tf.maximum(x, -x)


class Flatten(BuildGraph):
    """Flatten

    Make a vector of the batch.
    """

    hints = ["None."]
    placeholders = {"x": [None, 3]}

    def inputs(rng):
        for batch in [2, 4]:
            yield {"x": rng.normal(size=(batch, 3)).astype(np.float32)}

    def starter(x):
        return ...

    def solution(x):
        return tf.reshape(x, [-1])


class Doubler(BuildGraph):
    """Doubler

    Create a placeholder named `x`, and double it.
    """

    hints = ["None."]
    inputs = matrices

    def starter():
        return ...

    def solution():
        return tf.placeholder(tf.float32, name="x") * tf.Variable(2.0)


class Guess(Predict):
    """Guess

    Predict each.
    """

    hints = ["None."]

    @question("shape", release="1.15")
    def shape():
        return tf.placeholder(tf.float32, [None, 3])

    @question("dtype")
    def dtype():
        """Integers divide into float64."""
        return tf.constant(1) / tf.constant(3)

    @question("value")
    def value():
        return tf.constant([1, 16777217], tf.float32) / [3.0, 1.0]

    @question("error")
    def error():
        return tf.constant(1) + tf.constant(1.0)

    @question("shape", mistakes={(2, 3): "Vectors do not pair up."})
    def clash():
        return tf.ones([2]) + tf.ones([3])
