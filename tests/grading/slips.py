"""Exercises for testing the reasons"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Write, mistake


class _Vectors(Write):
    hints = ["None."]

    def inputs(rng):
        yield {"x": np.float32([0, 5, 3])}
        for size in (4, 7):
            yield {"x": rng.permutation(9)[:size].astype(np.float32) + 1}

    def starter(x):
        return ...


class Gaps(Write):
    """Gaps

    By how much does each row of `a` add up to more than that of `b`?
    """

    hints = ["None."]

    def inputs(rng):
        for shape in [(2, 3), (4, 4), (5, 2)]:
            yield dict(zip("ab", rng.uniform(-9, 9, (2, *shape)).astype(np.float32)))

    def starter(a, b):
        return ...

    def solution(a, b):
        return tf.einsum("ij->i", a - b)


class Inside(_Vectors):
    """Inside

    Which elements are above 0 and below 5?
    """

    def solution(x):
        return (x > 0) & (x < 5)


class Ends(_Vectors):
    """Ends

    Return the smallest element and the largest.
    """

    def solution(x):
        return tf.reduce_min(x), tf.reduce_max(x)


class Halves(_Vectors):
    """Halves

    Halve each element.
    """

    def solution(x):
        return x * 0.5

    @mistake("The cast to int32 drops the halves.")
    def through_integers(x):
        return tf.cast(tf.cast(x * 0.5, tf.int32), tf.float32)


class Slope(_Vectors):
    """Slope

    Return the gradient of the squares.
    """

    def solution(x):
        return 2 * x

    @mistake("Call `tape.watch`.")
    def unwatched(x):
        with tf.GradientTape() as tape:
            y = x * x
        return tape.gradient(y, x)


class AnyZero(_Vectors):
    """Any zero

    Is an element 0?
    """

    placeholders = {"x": [None]}
    earlier_release = "1.15"

    def solution(x):
        return tf.reduce_any(tf.equal(x, 0))


class Stored(_Vectors):
    """Stored

    Make a variable of zeros, and put `x` into it.
    """

    def solution(x):
        return tf.Variable(tf.zeros_like(x)).assign(x)

    def method(did, x):
        variable = did.variables[did.returned[0]]
        return "The variable never changes." if np.array_equal(variable.first, variable.last) else None
