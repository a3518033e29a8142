"""An instructor's own set, for the tests"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Write, mistake, question


class Double(Write):
    """Twice as much

    Return twice `x`.
    """

    hints = ["Multiply."]

    def inputs(rng):
        yield {"x": rng.integers(10**6, 10**7, 3).astype(np.int32)}

    def starter(x):
        return ...

    def solution(x):
        return tf.multiply(x, 2, name="the_private_solution")

    @mistake("That adds 2 to each element.")
    def adds(x):
        return x + 2


class RowSums(BuildGraph):
    """Row sums

    Sum each row of `x`.
    """

    points = 2
    hints = ["Reduce."]
    placeholders = {"x": [None, 3]}

    def inputs(rng):
        for rows in (2, 3):
            yield {"x": rng.normal(size=(rows, 3)).astype(np.float32)}

    def starter(x):
        return ...

    def solution(x):
        return tf.reduce_sum(x, axis=1)


class Magnitude(Rebuild):
    """Magnitude

    Rebuild `tf.abs`.
    """

    points = 4
    hints = ["Compare with the negative."]
    forbid = ["abs", "Abs"]

    def inputs(rng):
        yield {"x": np.float32([-1, 1]) * rng.uniform(1, 9, 2).astype(np.float32)}

    def starter(x):
        return ...

    def solution(x):
        return tf.maximum(x, -x)


class Guess(Predict):
    """Guess

    What comes out?
    """

    points = 8
    hints = ["Count."]

    @question("shape", mistakes={(2, 3): "Transposing swaps the axes."})
    def turned():
        return tf.transpose(tf.zeros([2, 3]))

    @question("dtype")
    def whole():
        return tf.constant(1)
