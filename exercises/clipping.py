"""Clipping"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.locale import tr


def spread(rng, shape, dtype=np.float32):
    """Whole numbers that include -9 and 9, so that both bounds always have something to clip."""
    values = rng.integers(-8, 9, int(np.prod(shape)))
    values[rng.choice(values.size, 2, replace=False)] = -9, 9
    return values.reshape(shape).astype(dtype)


class Relu6(Write):
    """Between 0 and 6

    The function ReLU6 keeps values between 0 and 6 as they are, raises smaller ones to 0 and lowers
    larger ones to 6. Return it for a tensor `x` of any shape. `x` may hold floats or integers, and the
    result has the dtype of `x`.
    """

    hints = [
        "`tf.clip_by_value` takes the tensor, then the lower bound, then the upper one.",
        "A Python `0` can become a float or an integer to match `x`. A Python `0.0` can only become a float.",
    ]

    def inputs(rng):
        yield {"x": spread(rng, [5])}
        yield {"x": spread(rng, [2, 3], np.int32)}
        yield {"x": spread(rng, [2, 2, 3], np.float64) + 0.25}

    def starter(x):
        return ...

    def solution(x):
        return tf.clip_by_value(x, 0, 6)

    @mistake("Negative values are raised to 0, but nothing lowers the values above 6.")
    def no_upper_bound(x):
        return tf.maximum(x, 0)

    @mistake(
        "Every value becomes 6. The likely cause is that the bounds are swapped: the lower one comes first."
    )
    def swapped_bounds(x):
        return tf.clip_by_value(x, 6, 0)

    @mistake(
        "`0.0` and `6.0` are floats, and TensorFlow will not mix them with integers. `0` and `6` suit both."
    )
    def float_bounds(x):
        return tf.clip_by_value(x, 0.0, 6.0)

    @mistake("The values are right, but every result is float32. It should keep the dtype of `x`.")
    def casts_the_input(x):
        return tf.clip_by_value(tf.cast(x, tf.float32), 0, 6)


class SafeLog(Repair):
    """A logarithm that stays finite

    `p` holds probabilities, and the logarithm of a probability of 0 is `-inf`. This function should treat
    anything below `floor` as `floor`, and anything above 1 as 1, and return the logarithm. Its results are
    wrong. Repair it.
    """

    hints = [
        "`floor` and 1 are bounds on probabilities. What is being compared with them?",
        "Clip first, and take the logarithm of the result.",
    ]

    def inputs(rng):
        yield {"p": rng.permutation(np.float32([0, 0.25, 0.5, 1.5])), "floor": 0.001}
        yield {"p": rng.uniform(0, 1, (3, 4)).astype(np.float32), "floor": 0.2}

    def starter(p, floor):
        return tf.clip_by_value(tf.math.log(p), floor, 1.0)

    def solution(p, floor):
        return tf.math.log(tf.clip_by_value(p, floor, 1.0))

    @mistake(
        "This is the logarithm of `p + floor`, which moves every probability. Clipping moves only those that "
        "are out of range."
    )
    def adds_the_floor(p, floor):
        return tf.math.log(p + floor)

    @mistake("The logarithm is finite now, but values above 1 still have to be lowered to 1.")
    def no_upper_bound(p, floor):
        return tf.math.log(tf.maximum(p, floor))


class WhichBoundsFit(Predict):
    """Which bounds fit?

    A bound does not have to be a scalar. Decide what each call gives before you run it.
    """

    difficulty = "medium"
    hints = [
        "Write the bound's shape under the tensor's shape, aligned from the right.",
        "A bound may be stretched to fit the tensor, but the tensor is never stretched to fit a bound.",
        "Clipping is `maximum(minimum(x, high), low)`. Which of the two steps comes last?",
    ]

    @question("shape", mistakes={"error": "The bound's 3 is aligned with the tensor's last axis."})
    def three_bounds():
        """The three bounds are aligned with the three columns, and are used for both rows."""
        return tf.clip_by_value(tf.zeros([2, 3]), [0.0, 1.0, 2.0], 5.0)

    @question("shape", mistakes={(2, 3): "A vector is aligned with the last axis, not with the first."})
    def two_bounds():
        """The bound's 2 is aligned with the last size, 3. One bound for each row has shape `[2, 1]`."""
        return tf.clip_by_value(tf.zeros([2, 3]), [0.0, 1.0], 5.0)

    @question(
        "shape",
        mistakes={
            (2, 3): "`tf.maximum` would give that. Clipping promises a result with the shape of its input.",
            (3,): "The result would have to hold two rows, one for each row of the bound.",
        },
    )
    def bigger_bound():
        """The shapes do broadcast, but the result would be larger than the input, so it is refused."""
        return tf.clip_by_value(tf.zeros([3]), tf.zeros([2, 3]), 5.0)

    @question(
        "value",
        mistakes={
            "error": "TensorFlow never checks that the lower bound is below the upper one.",
            (3, 3, 3): "The upper bound is applied first, and then the lower bound changes the result.",
            (3, 4, 7): "TensorFlow does not put the bounds in order for you.",
        },
    )
    def crossed_bounds():
        """Everything is lowered to at most 3, then raised to at least 7."""
        return tf.clip_by_value(tf.constant([1, 4, 9]), 7, 3)


class ClipRows(Write):
    """A range for each row

    `x` is a matrix of any size. `low` and `high` are vectors with one bound for each **row** of `x`.
    Return `x` with every row clipped to its own range.
    """

    difficulty = "medium"
    hints = [
        "Shapes are aligned from the right. With which axis of `x` is a vector aligned?",
        "A bound of shape `[rows, 1]` is stretched along each row.",
        "`low[:, None]` and `tf.expand_dims(low, 1)` both turn a vector into a column.",
    ]

    def inputs(rng):
        for rows, columns in [(3, 3), (2, 5), (4, 1), (1, 4)]:
            low = rng.permutation(np.arange(-3, 2, dtype=np.float32))[:rows]
            yield {
                "x": spread(rng, [rows, columns]),
                "low": low,
                "high": low + np.float32([2, 3, 1, 4])[:rows],
            }

    def starter(x, low, high):
        return ...

    def solution(x, low, high):
        return tf.clip_by_value(x, low[:, None], high[:, None])

    @mistake(
        "A vector is aligned with the last axis, so these bounds apply to columns. On a square matrix "
        "that raises no error: it only gives wrong numbers."
    )
    def bounds_per_column(x, low, high):
        return tf.clip_by_value(x, low, high)

    @mistake("The values are right, but the result is transposed. It should have the shape of `x`.")
    def left_transposed(x, low, high):
        return tf.clip_by_value(tf.transpose(x), low, high)


class ClipByHand(Rebuild):
    """Clipping by choosing

    The chapter built `tf.clip_by_value(x, low, high)` from a minimum and a maximum. Build it again from
    comparisons and `tf.where(condition, a, b)`, which broadcasts all three of its arguments. The bounds are
    tensors that broadcast to the shape of `x`. Match the real function in its unusual cases too: `low` above
    `high`, and infinities and `nan` in `x`.
    """

    difficulty = "medium"
    forbid = ["clip_by_value", "minimum", "maximum", "ClipByValue", "Minimum", "Maximum"]
    require = ["where"]
    hints = [
        "Take two steps, each of which replaces the values that are beyond one bound.",
        "If `low` is above `high`, the second step decides. It must compare the result of the first step.",
        "`nan > high` and `nan < high` are both false. Put `x` on the side that a false condition chooses.",
    ]

    def inputs(rng):
        yield {"x": spread(rng, [5]), "low": np.float32(-2), "high": np.float32(3)}
        low = rng.integers(-4, 0, 3).astype(np.int32)
        yield {"x": spread(rng, [2, 3], np.int32), "low": low, "high": low + 5}
        yield {"x": spread(rng, [4]), "low": np.float32(4), "high": np.float32(1)}
        yield {"x": np.float32([np.inf, -np.inf, np.nan]), "low": np.float32(0), "high": np.float32(1)}

    def starter(x, low, high):
        return ...

    def solution(x, low, high):
        lowered = tf.where(x > high, high, x)
        return tf.where(lowered < low, low, lowered)

    @mistake(
        "This is wrong when `low` is above `high`. It gives `high`, and it should give `low`: the step that "
        "runs last decides."
    )
    def upper_bound_last(x, low, high):
        raised = tf.where(x < low, low, x)
        return tf.where(raised > high, high, raised)

    @mistake(
        "This is wrong when `low` is above `high`. Then a value that was lowered to `high` is below `low`, "
        "and has to be raised. Does the second step compare the result of the first, or `x`?"
    )
    def compares_x_twice(x, low, high):
        return tf.where(x < low, low, tf.where(x > high, high, x))

    @mistake(
        "`nan` is replaced by a bound here. Every comparison with `nan` by `<` or `>` is false, so `x` "
        "belongs on the side that a false condition chooses."
    )
    def loses_nan(x, low, high):
        lowered = tf.where(x < high, x, high)
        return tf.where(lowered > low, lowered, low)


class ShareClipped(BuildGraph):
    """How much was clipped?

    A range that is too narrow changes many values with no error, so it is useful to count them. `x` is a
    symbolic float32 batch of shape `[None, 4]`, and `limit` is a Python float. Return a float32 scalar: the
    fraction of the elements of `x` that clipping to the range from `-limit` to `limit` would change.
    """

    difficulty = "medium"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"x": [None, 4]}
    hints = [
        "Compare `x` with the clipped `x`. An element that is equal to a bound is not changed.",
        "Cast the booleans to numbers. The mean of zeros and ones is the fraction of ones.",
    ]

    def inputs(rng):
        for batch in [2, 1, 5]:
            x = spread(rng, [batch, 4])
            x.flat[np.abs(x).argmin()] = limit = float(rng.integers(2, 6))
            yield {"x": x, "limit": limit}
        yield {"x": np.float32([[-1.5, -1.75, 1.25, 1.625]]), "limit": 1.5}

    def starter(x, limit):
        return ...

    def solution(x, limit):
        changed = x != tf.clip_by_value(x, -limit, limit)
        return tf.reduce_mean(tf.cast(changed, tf.float32))

    @mistake(
        "The result is 0 for every input. One way to get that is a mean of integers, which drops the "
        "fraction."
    )
    def integer_mean(x, limit):
        changed = tf.not_equal(x, tf.clip_by_value(x, -limit, limit))
        return tf.cast(tf.reduce_mean(tf.cast(changed, tf.int32)), tf.float32)

    @mistake("An element that is equal to a bound keeps its value, so it does not count as changed.")
    def counts_the_bound(x, limit):
        return tf.reduce_mean(tf.cast(tf.abs(x) >= limit, tf.float32))

    @mistake(
        "This is the number of changed elements. The fraction is that number divided by the number of all "
        "elements."
    )
    def counts_only(x, limit):
        return tf.reduce_sum(tf.cast(tf.abs(x) > limit, tf.float32))


class ClipPoints(Repair):
    """Working code that release 1.8 broke

    This function keeps a batch of 3-D points inside a box. `points` is a placeholder of shape `[None, 3]`,
    and `low` and `high` are the box's corners, of shape `[3]`. It works in releases 1.7 and 1.9, but in this
    exercise `tf` is release 1.8. Make it work there, for any number of points. Keep the call of
    `tf.clip_by_value`, and give it bounds that 1.8 accepts.
    """

    difficulty = "hard"
    release = "1.8"
    require = ["clip_by_value"]
    forbid = ["minimum", "maximum"]
    placeholders = {"points": [None, 3]}
    hints = [
        "In 1.8, a bound of `clip_by_value` is a scalar or has exactly the shape of the tensor.",
        "Other ops still broadcast in 1.8. Which sum would stretch a bound without changing its values?",
        "`tf.zeros_like(points) + low` has the shape of `points`, whatever the batch size.",
    ]

    def inputs(rng):
        for batch in [2, 1, 6]:
            low = rng.permutation(np.float32([-4, -3, -1]))
            yield {"points": spread(rng, [batch, 3]), "low": low, "high": low + np.float32([5, 7, 6])}

    def starter(points, low, high):
        return tf.clip_by_value(points, low, high)

    def solution(points, low, high):
        zeros = tf.zeros_like(points)
        return tf.clip_by_value(points, zeros + low, zeros + high)

    def method(did, points, low, high):
        if not any(step.called == "clip_by_value" and step.ran for step in did.steps):
            return tr("The result does not come from your call of `tf.clip_by_value`.")
        return None

    @mistake(
        "All three coordinates share one range here, so the box becomes a cube. Each needs its own range."
    )
    def one_range_for_all(points, low, high):
        return tf.clip_by_value(points, tf.reduce_min(low), tf.reduce_max(high))

    @mistake("A bound of shape `[1, 3]` still needs broadcasting, unless the batch holds only one point.")
    def bounds_as_one_row(points, low, high):
        return tf.clip_by_value(points, tf.reshape(low, [1, 3]), tf.reshape(high, [1, 3]))

    @mistake(
        "`tf.tile` needs one count for each axis of its input, and a bound has only one axis. Make the bound "
        "a row first, of shape `[1, 3]`."
    )
    def tiles_a_vector(points, low, high):
        counts = [tf.shape(points)[0], 1]
        return tf.clip_by_value(points, tf.tile(low, counts), tf.tile(high, counts))
