"""Words and parts"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Explain, Write, mistake


class Total(Write):
    """The total

    Sum `x` over its last axis.
    """

    points = 4
    hints = ["Reduce."]
    groups = {"vectors": 1, "matrices": 3}
    forbid = ["einsum"]

    def inputs(rng):
        yield "vectors", {"x": rng.integers(1, 99, 3).astype(np.int32)}
        yield "matrices", {"x": rng.integers(1, 99, (2, 3)).astype(np.int32)}

    def starter(x):
        return ...

    def solution(x):
        return tf.reduce_sum(x, -1)

    @mistake("The axis stays, with size 1.", credit=0.5)
    def keeps_the_axis(x):
        return tf.reduce_sum(x, -1, keepdims=True)


class Why(Explain):
    """Why does it fail?

    `tf.ones([2, 3]) + tf.ones([2])` raises an error.
    Say why, and how to mend it.
    """

    rubric = {
        "align": (3, "Says that shapes are aligned from the right"),
        "mend": (3, "Adds an axis with `[:, None]`"),
        "claim": (-1, "Makes a false claim"),
    }
    solution = "The last axes are 3 and 2, which differ. Make the vector a column."
