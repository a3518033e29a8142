"""Puzzles: ops from a few tools"""

import math
import re

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Rebuild, mistake
from tflite_edu.locale import N_, tr

# book/puzzles.md states these rules. Change both together.
MOST_OPS = 40
LONG = MOST_OPS + 1  # A loop along an axis of this size needs too many ops.
LARGEST_LIST = 8

FUNCTIONS = """
    range cast where gather reduce_sum matmul reshape expand_dims squeeze shape size rank print
    add subtract multiply divide truediv floordiv floormod mod pow negative
    equal not_equal less less_equal greater greater_equal logical_and logical_or logical_not logical_xor
"""
OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor"
OTHER_OPERATORS = "neg invert eq ne lt le gt ge getitem"
TOOLS = {
    *FUNCTIONS.split(),
    "<genexpr>",  # Python reads a tensor's elements, as in `rows, columns = tf.shape(x)`.
    *(f"__{side}{name}__" for name in OPERATORS.split() for side in ("", "r")),
    *(f"__{name}__" for name in OTHER_OPERATORS.split()),
}
# Other ops that are called in the same way as a tool.
OTHER_FORMS = {"BooleanMask": N_("a mask as an index"), "Where": N_("`tf.where` with one argument")}


def broken_rule(did, **arguments):
    """The first rule of the puzzles that an answer broke on one input, if any."""
    for step in did.steps:
        if re.search(r"\b(for|while)\b", step.line.partition("#")[0]):
            return tr("Your answer has a Python loop. Compute all the elements together, with the tools.")
        if step.type in OTHER_FORMS and step.called in TOOLS:
            return tr("Your answer uses {}, which is not one of the tools.", tr(OTHER_FORMS[step.type]))
        if step.called not in TOOLS:
            return tr("Your answer uses `{}`, which is not one of the tools.", step.called.strip("_"))
        if step.type == "Pack" and any(x.shape for x in step.inputs):
            return tr("A Python list of tensors is joined by `tf.stack`, which is not one of the tools.")
    if len(did.steps) > MOST_OPS:
        return tr(
            "Your answer runs more than {} ops on one input. The usual cause is a Python loop.", MOST_OPS
        )
    for x in (x for step in did.steps for x in step.inputs):
        if x.from_outside and math.prod(x.shape) > LARGEST_LIST:
            return tr(
                "A tensor of shape `{}` does not come from the arguments or the tools. Python "
                "lists, NumPy, `tf.zeros` and `tf.ones` are not tools. Start from `tf.range`.",
                list(x.shape),
            )
    return None


def numbers(rng, *shape):
    """Halves from -10 to 10, which float32 adds exactly."""
    return np.float32(rng.integers(-20, 21, shape) / 2)


class _Puzzle(Rebuild):
    method = broken_rule

    def __init__(self, set_name):
        super().__init__(set_name)
        self.prompt += " Use only the tools that the puzzles allow, with no loops."


class SignByHand(_Puzzle):
    """Rebuild tf.sign

    `x` is a float32 tensor of any shape. Return a float32 tensor of the same shape, with 1 where `x` is
    positive, -1 where it is negative, and 0 where it is 0.
    """

    forbid = ["sign"]
    hints = [
        "There are three cases, and one `tf.where` chooses between two.",
        "Put one `tf.where` inside another. Or cast two masks to floats, and subtract one from the other.",
    ]

    def inputs(rng):
        yield {"x": np.float32([-3, 0, 2, 0.5])}
        yield {"x": np.float32([[1e-20, -1e-20], [0, -0.25]])}
        yield {"x": numbers(rng, LONG)}

    def starter(x):
        return ...

    def solution(x):
        return tf.cast(x > 0, tf.float32) - tf.cast(x < 0, tf.float32)

    @mistake("This gives -1 for 0. Zero is a third case.")
    def zero_is_negative(x):
        return tf.where(x > 0, 1.0, -1.0)

    @mistake("This gives 1 for 0. Zero is a third case.")
    def zero_is_positive(x):
        return tf.where(x < 0, -1.0, 1.0)

    @mistake(
        "A `tf.where` gets an integer and a float. Write all three results as floats: `1.0`, `-1.0`, `0.0`."
    )
    def integer_choices(x):
        return tf.where(x > 0, 1.0, tf.where(x < 0, -1, 0))


class SafeDivideByHand(_Puzzle):
    """Rebuild tf.math.divide_no_nan

    `a` and `b` are float32 tensors whose shapes broadcast. Return `a / b`, but with 0 wherever `b` is 0.
    """

    forbid = ["divide_no_nan"]
    hints = [
        "Dividing floats by 0 raises no error. You can divide first, and replace some results afterwards.",
        "Choose between 0 and `a / b`, with a mask that is made from `b`.",
    ]

    def inputs(rng):
        yield {"a": np.float32([6, 1, 0, 0]), "b": np.float32([3, 0, 0, 5])}
        yield {"a": numbers(rng, 2, 3), "b": np.float32([-2, 0, 1e-6])}
        yield {"a": numbers(rng, LONG), "b": np.float32(rng.integers(-2, 3, LONG))}

    def starter(a, b):
        return ...

    def solution(a, b):
        return tf.where(b == 0, 0.0, a / b)

    @mistake("This is `nan` where `b` is 0. Multiplying `inf` or `nan` by 0 gives `nan`, so use `tf.where`.")
    def multiplies_by_the_mask(a, b):
        return a / b * tf.cast(b != 0, tf.float32)

    @mistake("This gives `a` where `b` is 0. The result should be 0 there.")
    def divides_by_one(a, b):
        return a / tf.where(b == 0, 1.0, b)

    @mistake("This gives 0 where `b` is negative too. Only a `b` of exactly 0 is special.")
    def positive_only(a, b):
        return tf.where(b > 0, a / b, 0.0)


class AllByHand(_Puzzle):
    """Rebuild tf.reduce_all

    `mask` is a bool matrix. Return a bool vector that says, for each row, whether it is all `True`.
    """

    forbid = ["reduce_all"]
    hints = [
        "Your only reduction is a sum, so you can count.",
        "Cast to integers. A row is all `True` if the number of its `False` elements is 0.",
    ]

    def inputs(rng):
        yield {"mask": np.array([[1, 1, 1], [1, 0, 1], [0, 0, 0]], bool)}
        yield {"mask": np.array([[0, 1], [1, 1], [1, 0], [1, 1]], bool)}
        yield {"mask": rng.random((LONG, LONG + 2)) > 0.02}

    def starter(mask):
        return ...

    def solution(mask):
        return tf.reduce_sum(tf.cast(~mask, tf.int32), axis=1) == 0

    @mistake("This is `True` if any element of the row is `True`. All of them must be.")
    def any_is_enough(mask):
        return tf.reduce_sum(tf.cast(mask, tf.int32), axis=1) > 0

    @mistake("This has one answer for each column. For one for each row, axis 1 must disappear.")
    def columns(mask):
        return tf.reduce_sum(tf.cast(~mask, tf.int32), axis=0) == 0


class RoundByHand(_Puzzle):
    """Rebuild tf.round

    `x` is a float32 vector with values between -1,000 and 1,000. Round each to the nearest whole number, and
    return them as float32. An exact half goes to the even neighbour: 0.5 gives 0, and 1.5 gives 2.
    """

    difficulty = "medium"
    forbid = ["round", "rint"]
    hints = [
        "`x // 1` is the whole number at or below `x`. The result is that number, or one more.",
        "Go up if the fraction is above 0.5. Also go up if it is exactly 0.5 and the number below is odd.",
    ]

    def inputs(rng):
        yield {"x": np.float32([0.25, 0.5, 1.5, 1.75, 2.5, -1.25])}
        yield {"x": np.float32([-0.5, -1.5, -2.5, -2.75, 3, 0.501, 1.499, 998.5])}
        yield {"x": np.float32(rng.integers(-40, 41, LONG) / 4)}

    def starter(x):
        return ...

    def solution(x):
        below = x // 1
        fraction = x - below
        go_up = (fraction > 0.5) | ((fraction == 0.5) & (below % 2 == 1))
        return tf.where(go_up, below + 1, below)

    @mistake("Every exact half goes up here. It should go up only if the number below it is odd.")
    def halves_go_up(x):
        return (x + 0.5) // 1

    @mistake(
        "Halves and negative values go wrong here. A cast to integers goes towards 0, but `// 1` goes down."
    )
    def casts(x):
        return tf.cast(tf.cast(x + 0.5, tf.int32), tf.float32)

    @mistake("Every exact half goes down here. It should go up if the number below it is odd.")
    def halves_go_down(x):
        return tf.where(x % 1 > 0.5, x // 1 + 1, x // 1)


class TileByHand(_Puzzle):
    """Rebuild tf.tile

    `x` is a float32 vector, and `times` is a positive Python integer. Return a vector that holds the whole of
    `x`, `times` times.
    """

    forbid = ["tile"]
    hints = [
        "For 3 elements and `times=2`, the indices to read are 0, 1, 2, 0, 1, 2.",
        "Make one number for each position of the result, with `tf.range`. Then use `%`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([7, 8, 9]), "times": 2}
        yield {"x": numbers(rng, 4), "times": 1}
        yield {"x": numbers(rng, 2), "times": LONG}
        yield {"x": numbers(rng, LONG), "times": 3}

    def starter(x, times):
        return ...

    def solution(x, times):
        size = x.shape[0]
        return tf.gather(x, tf.range(size * times) % size)

    @mistake("This repeats each element before it goes to the next. The whole vector should repeat.")
    def repeats_each(x, times):
        return tf.gather(x, tf.range(x.shape[0] * times) // times)

    @mistake("The indices go back to 0 after `times` elements. They should do so after the size of `x`.")
    def wrong_period(x, times):
        return tf.gather(x, tf.range(x.shape[0] * times) % times)


class FrameByHand(_Puzzle):
    """Rebuild tf.signal.frame

    `x` is a float32 vector. `width` and `step` are positive Python integers, and `width` is at most the size
    of `x`. Return a matrix whose rows are slices of `x`, each with `width` elements. The first starts at
    index 0, the second at `step`, and so on. Include every slice that fits completely.
    """

    difficulty = "medium"
    forbid = ["frame"]
    hints = [
        "The result of `tf.gather` has the shape of its indices, so make a matrix of indices.",
        "Add a column of starting indices to the row `tf.range(width)`.",
        "The last start that fits is at most the size of `x` minus `width`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([10, 20, 30, 40, 50, 60, 70]), "width": 3, "step": 2}
        for size, width, step in [(9, 2, 3), (4, 4, 1), (8, 3, 2), (2 * LONG, LONG, 1)]:
            yield {"x": numbers(rng, size), "width": width, "step": step}

    def starter(x, width, step):
        return ...

    def solution(x, width, step):
        starts = tf.range(0, x.shape[0] - width + 1, step)
        return tf.gather(x, starts[:, tf.newaxis] + tf.range(width))

    @mistake("A slice that ends at the last element is missing. `tf.range` stops before its end.")
    def misses_the_last(x, width, step):
        starts = tf.range(0, x.shape[0] - width, step)
        return tf.gather(x, starts[:, tf.newaxis] + tf.range(width))

    @mistake("The slices are the columns here. Each should be a row, so the starts must be a column.")
    def slices_in_columns(x, width, step):
        starts = tf.range(0, x.shape[0] - width + 1, step)
        return tf.gather(x, starts + tf.range(width)[:, tf.newaxis])


class TransposeByHand(_Puzzle):
    """Rebuild tf.transpose

    `x` is a float32 matrix. Return the matrix whose element `[j, i]` is `x[i, j]`.
    """

    difficulty = "medium"
    forbid = ["transpose", "matrix_transpose"]
    hints = [
        "Reshape `x` to a vector. At which index is `x[i, j]` now?",
        "It is at `i * columns + j`. Make a matrix of those indices, with a row for each `j`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([[1, 2, 3], [4, 5, 6]])}
        for shape in [(3, 3), (4, 1), (LONG, LONG + 1)]:
            yield {"x": numbers(rng, *shape)}

    def starter(x):
        return ...

    def solution(x):
        rows, columns = x.shape
        indices = tf.range(rows) * columns + tf.range(columns)[:, tf.newaxis]
        return tf.gather(tf.reshape(x, [-1]), indices)

    @mistake("The shape is right, but the elements are still in their old order, as after `tf.reshape`.")
    def only_reshapes(x):
        return tf.reshape(x, [x.shape[1], x.shape[0]])

    @mistake("This is `x` itself. In the result, `j` must change from row to row, and `i` along each row.")
    def unchanged(x):
        rows, columns = x.shape
        indices = tf.range(rows)[:, tf.newaxis] * columns + tf.range(columns)
        return tf.gather(tf.reshape(x, [-1]), indices)


class ConcatByHand(_Puzzle):
    """Rebuild tf.concat

    `a` and `b` are float32 vectors, each with at least one element. Their sizes may differ. Return one vector
    with the elements of `a`, and then those of `b`.
    """

    difficulty = "medium"
    forbid = ["concat"]
    hints = [
        "Read one vector of the full length from `a`, and one from `b`. Then choose with `tf.where`.",
        "Every index must be valid, even where you will not choose its value. `%` keeps an index in range.",
    ]

    def inputs(rng):
        yield {"a": np.float32([1, 2]), "b": np.float32([7, 8, 9])}
        for first, second in [(3, 3), (4, 1), (LONG, LONG + 5)]:
            yield {"a": numbers(rng, first), "b": numbers(rng, second)}

    def starter(a, b):
        return ...

    def solution(a, b):
        n, m = a.shape[0], b.shape[0]
        positions = tf.range(n + m)
        from_a = tf.gather(a, positions % n)
        from_b = tf.gather(b, (positions - n) % m)
        return tf.where(positions < n, from_a, from_b)

    @mistake(
        "An index is outside `a`. Both calls of `tf.gather` run completely before `tf.where` chooses, so all "
        "their indices must be valid."
    )
    def reads_too_far(a, b):
        n, m = a.shape[0], b.shape[0]
        positions = tf.range(n + m)
        return tf.where(positions < n, tf.gather(a, positions), tf.gather(b, positions - n))

    @mistake("The second part does not always start with `b[0]`. Subtract the size of `a` from its indices.")
    def starts_inside_b(a, b):
        n, m = a.shape[0], b.shape[0]
        positions = tf.range(n + m)
        return tf.where(positions < n, tf.gather(a, positions % n), tf.gather(b, positions % m))


class OneHotByHand(_Puzzle):
    """Rebuild tf.one_hot

    `indices` is an int32 vector, and `depth` is a Python integer. Return a float32 matrix with a row of
    `depth` elements for each index. A row has 1 at its index, and 0 elsewhere. An index that is negative or
    too large gives a row of zeros.
    """

    forbid = ["one_hot"]
    hints = [
        "An element is 1 if the number of its column is equal to the index for its row.",
        "Compare `indices`, as a column, with `tf.range(depth)`. Then cast.",
    ]

    def inputs(rng):
        yield {"indices": np.int32([1, 2, 0]), "depth": 3}
        yield {"indices": np.int32([3, -1, 0, 4, 3]), "depth": 4}
        yield {"indices": np.int32(rng.integers(0, LONG, LONG)), "depth": LONG + 1}

    def starter(indices, depth):
        return ...

    def solution(indices, depth):
        return tf.cast(indices[:, tf.newaxis] == tf.range(depth), tf.float32)

    @mistake("Each index has a column here. It should have a row, so make `indices` the column.")
    def in_columns(indices, depth):
        return tf.cast(indices == tf.range(depth)[:, tf.newaxis], tf.float32)

    @mistake("The pattern is right, but it is a mask. Cast it to float32.")
    def still_a_mask(indices, depth):
        return indices[:, tf.newaxis] == tf.range(depth)


class BandByHand(_Puzzle):
    """Rebuild tf.linalg.band_part

    `x` is a float32 matrix, with any number of rows and columns. `below` and `above` are Python integers,
    and are not negative. Keep the diagonal, `below` more diagonals under it, and `above` more over it. Return
    the matrix with 0 in all the other places.
    """

    difficulty = "medium"
    forbid = ["band_part"]
    hints = [
        "For each element, subtract the index of its row from the index of its column.",
        "That number is 0 on the diagonal, and positive over it. Keep it from `-below` to `above`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([[1, 2, 3], [4, 5, 6], [7, 8, 9]]), "below": 1, "above": 0}
        for shape, below, above in [((3, 5), 0, 2), ((4, 2), 2, 1), ((LONG, LONG + 1), 5, 9)]:
            yield {"x": numbers(rng, *shape), "below": below, "above": above}

    def starter(x, below, above):
        return ...

    def solution(x, below, above):
        rows, columns = x.shape
        distance = tf.range(columns) - tf.range(rows)[:, tf.newaxis]
        return tf.where((distance >= -below) & (distance <= above), x, 0.0)

    @mistake("`below` and `above` have changed places. Under the diagonal, the row's index is the larger.")
    def sides_swapped(x, below, above):
        distance = tf.range(x.shape[0])[:, tf.newaxis] - tf.range(x.shape[1])
        return tf.where((distance >= -below) & (distance <= above), x, 0.0)

    @mistake("One diagonal is missing on each side. The comparisons must include `below` and `above`.")
    def too_narrow(x, below, above):
        distance = tf.range(x.shape[1]) - tf.range(x.shape[0])[:, tf.newaxis]
        return tf.where((distance > -below) & (distance < above), x, 0.0)


class GatherByHand(_Puzzle):
    """Rebuild tf.gather

    `table` is a float32 matrix, and `indices` is an int32 vector of valid row numbers. Return a matrix with
    those rows of `table`, in the order of `indices`. In this puzzle, `tf.gather` is not a tool.
    """

    difficulty = "medium"
    forbid = ["gather", "GatherV2"]
    hints = [
        "What is the matrix product of the row `[[0, 1, 0]]` and a table with three rows?",
        "Make a one-hot row for each index, as in the puzzle for `tf.one_hot`. Multiply by `table`.",
    ]

    def inputs(rng):
        yield {"table": np.float32([[1, 2], [3, 4], [5, 6]]), "indices": np.int32([2, 0, 2])}
        for rows, columns, count in [(4, 3, 1), (LONG, 2, LONG + 1)]:
            yield {"table": numbers(rng, rows, columns), "indices": np.int32(rng.integers(0, rows, count))}

    def starter(table, indices):
        return ...

    def solution(table, indices):
        chosen = indices[:, tf.newaxis] == tf.range(table.shape[0])
        return tf.cast(chosen, tf.float32) @ table

    @mistake("The matrix of 1s and 0s is transposed. It needs a row for each index.")
    def transposed(table, indices):
        chosen = indices == tf.range(table.shape[0])[:, tf.newaxis]
        return tf.cast(chosen, tf.float32) @ table

    @mistake("TensorFlow does not accept a vector of indices in square brackets. Use a matrix product.")
    def square_brackets(table, indices):
        return table[indices]


class ConfusionByHand(_Puzzle):
    """Rebuild tf.math.confusion_matrix

    `actual` and `guessed` are int32 vectors of the same size, with values from 0 to `kinds - 1`. `kinds` is a
    Python integer. Return an int32 matrix of shape `[kinds, kinds]`. Its element `[i, j]` counts the
    positions at which `actual` is `i` and `guessed` is `j`.
    """

    difficulty = "medium"
    forbid = ["confusion_matrix"]
    hints = [
        "Make one-hot rows for both vectors. A product of two elements is 1 only if both are 1.",
        "Sum those products over the positions. That is `tf.matmul` with `transpose_a=True`.",
    ]

    def inputs(rng):
        yield {"actual": np.int32([0, 0, 1, 2, 2]), "guessed": np.int32([0, 1, 1, 0, 0]), "kinds": 3}
        for count, used, kinds in [(9, 2, 4), (LONG + 9, LONG, LONG)]:
            actual, guessed = np.int32(rng.integers(0, used, (2, count)))
            yield {"actual": actual, "guessed": guessed, "kinds": kinds}

    def starter(actual, guessed, kinds):
        return ...

    def solution(actual, guessed, kinds):
        is_actual = tf.cast(actual[:, tf.newaxis] == tf.range(kinds), tf.int32)
        is_guessed = tf.cast(guessed[:, tf.newaxis] == tf.range(kinds), tf.int32)
        return tf.matmul(is_actual, is_guessed, transpose_a=True)

    @mistake("The result is transposed. The rows belong to `actual`, and the columns to `guessed`.")
    def transposed(actual, guessed, kinds):
        is_actual = tf.cast(actual[:, tf.newaxis] == tf.range(kinds), tf.int32)
        is_guessed = tf.cast(guessed[:, tf.newaxis] == tf.range(kinds), tf.int32)
        return tf.matmul(is_guessed, is_actual, transpose_a=True)

    @mistake("This sums over the kinds, so it has a row for each position. The positions must disappear.")
    def sums_over_kinds(actual, guessed, kinds):
        is_actual = tf.cast(actual[:, tf.newaxis] == tf.range(kinds), tf.int32)
        is_guessed = tf.cast(guessed[:, tf.newaxis] == tf.range(kinds), tf.int32)
        return tf.matmul(is_actual, is_guessed, transpose_b=True)


class MaxByHand(_Puzzle):
    """Rebuild tf.reduce_max

    `x` is a float32 vector with at least one element. Return its largest value, as a scalar. That value may
    appear several times, and it may be negative. Find it by comparing every pair of elements, in a matrix.
    """

    difficulty = "medium"
    forbid = ["reduce_max"]
    hints = [
        "Compare every element with every other. For each element, count those that are larger.",
        "The count is 0 only for the largest value. Take the mean of the elements that have that count.",
    ]

    def inputs(rng):
        yield {"x": np.float32([3, 9, 4])}
        yield {"x": np.float32([5, 1, 5, 2])}
        yield {"x": np.float32([-4, -1.5, -7])}
        yield {"x": numbers(rng, 1)}
        yield {"x": numbers(rng, LONG)}

    def starter(x):
        return ...

    def solution(x):
        larger = tf.reduce_sum(tf.cast(x > x[:, tf.newaxis], tf.int32), axis=1)
        is_largest = tf.cast(larger == 0, tf.float32)
        return tf.reduce_sum(x * is_largest) / tf.reduce_sum(is_largest)

    def method(did, x):
        pairs = any(math.prod(y.shape) >= x.size**2 for step in did.steps for y in step.outputs)
        return broken_rule(did, x=x) or (
            None if pairs else tr("Compare every pair of elements, in a matrix.")
        )

    @mistake("If the largest value appears several times, this adds all of them. Divide by their number.")
    def adds_equal_values(x):
        larger = tf.reduce_sum(tf.cast(x > x[:, tf.newaxis], tf.int32), axis=1)
        return tf.reduce_sum(tf.where(larger == 0, x, 0.0))

    @mistake("This is the smallest value. Reverse the comparison, or sum it over the other axis.")
    def smallest(x):
        larger = tf.reduce_sum(tf.cast(x > x[:, tf.newaxis], tf.int32), axis=0)
        is_largest = tf.cast(larger == 0, tf.float32)
        return tf.reduce_sum(x * is_largest) / tf.reduce_sum(is_largest)


class MaskByHand(_Puzzle):
    """Rebuild tf.boolean_mask

    `x` is a float32 vector, and `mask` is a bool vector of the same size. Return a vector with the elements
    of `x` at which `mask` is `True`, in their order. It may be empty. `tf.range` accepts a scalar tensor as
    its end.
    """

    difficulty = "hard"
    forbid = ["boolean_mask"]
    hints = [
        "Where does a kept element go? Its new index is the number of kept elements before it.",
        "Compare positions, as a column and as a row, to find which are before which. Then count.",
        "Compare the new indices with `tf.range(count)` as a column. Keep only those where `mask` is `True`, "
        "and sum each row's values.",
    ]

    def inputs(rng):
        yield {"x": np.float32([10, 20, 30, 40, 50]), "mask": np.array([0, 1, 1, 0, 1], bool)}
        yield {"x": np.float32([0, -2, 0]), "mask": np.ones(3, bool)}
        yield {"x": numbers(rng, 2), "mask": np.zeros(2, bool)}
        yield {"x": numbers(rng, LONG + 9), "mask": rng.permutation(LONG + 9) < LONG}

    def starter(x, mask):
        return ...

    def solution(x, mask):
        positions = tf.range(x.shape[0])
        kept_before = (positions < positions[:, tf.newaxis]) & mask
        new_index = tf.reduce_sum(tf.cast(kept_before, tf.int32), axis=1)
        count = tf.reduce_sum(tf.cast(mask, tf.int32))
        goes_here = (tf.range(count)[:, tf.newaxis] == new_index) & mask
        return tf.reduce_sum(tf.where(goes_here, x, 0.0), axis=1)

    @mistake("This puts 0 in place of the other elements. They should be removed, so the result is shorter.")
    def keeps_the_size(x, mask):
        return tf.where(mask, x, 0.0)

    @mistake("Each removed element is added to the next kept one. Use `mask` in the last step too.")
    def adds_the_removed(x, mask):
        positions = tf.range(x.shape[0])
        new_index = tf.reduce_sum(tf.cast((positions < positions[:, tf.newaxis]) & mask, tf.int32), axis=1)
        count = tf.reduce_sum(tf.cast(mask, tf.int32))
        return tf.reduce_sum(tf.where(tf.range(count)[:, tf.newaxis] == new_index, x, 0.0), axis=1)


class SortByHand(_Puzzle):
    """Rebuild tf.sort

    `x` is a float32 vector. Return its elements in order, from the smallest to the largest. A value that
    appears several times in `x` must appear as many times in the result.
    """

    difficulty = "hard"
    forbid = ["sort", "argsort", "top_k"]
    hints = [
        "The new index of an element is the number of elements that must come before it.",
        "Those are the smaller elements, and also the equal elements that have a lower position.",
        "Compare the new indices with `tf.range` as a column, to move each element to its place.",
    ]

    def inputs(rng):
        yield {"x": np.float32([30, 10, 40, 20])}
        yield {"x": np.float32([5, -1, 5, 2, 5])}
        yield {"x": np.float32([1.001, 1, 0.999, 0])}
        yield {"x": numbers(rng, LONG)}

    def starter(x):
        return ...

    def solution(x):
        positions = tf.range(x.shape[0])
        earlier = positions < positions[:, tf.newaxis]
        comes_first = (x < x[:, tf.newaxis]) | ((x == x[:, tf.newaxis]) & earlier)
        new_index = tf.reduce_sum(tf.cast(comes_first, tf.int32), axis=1)
        goes_here = positions[:, tf.newaxis] == new_index
        return tf.reduce_sum(tf.where(goes_here, x, 0.0), axis=1)

    @mistake("Equal values get the same new index here, and are added. Use their positions to separate them.")
    def equal_values_collide(x):
        new_index = tf.reduce_sum(tf.cast(x < x[:, tf.newaxis], tf.int32), axis=1)
        return tf.reduce_sum(tf.where(tf.range(x.shape[0])[:, tf.newaxis] == new_index, x, 0.0), axis=1)

    @mistake("The new indices say where each element goes. `tf.gather` needs to know where each comes from.")
    def gathers_by_destination(x):
        positions = tf.range(x.shape[0])
        earlier = positions < positions[:, tf.newaxis]
        comes_first = (x < x[:, tf.newaxis]) | ((x == x[:, tf.newaxis]) & earlier)
        return tf.gather(x, tf.reduce_sum(tf.cast(comes_first, tf.int32), axis=1))


class UniqueByHand(_Puzzle):
    """Rebuild tf.unique

    `x` is a float32 vector. Return a vector in which each of its values appears once, in the order in which
    they first appear in `x`. This is the first of the two results of `tf.unique`.
    """

    difficulty = "hard"
    forbid = ["unique", "unique_with_counts"]
    hints = [
        "Keep an element if no element before it is equal to it.",
        "Make a mask of those elements. Then use the steps of your answer for `tf.boolean_mask`.",
    ]

    def inputs(rng):
        yield {"x": np.float32([7, 2, 7, 7, 5, 2])}
        yield {"x": np.float32([0, 0, -1.5, 0])}
        yield {"x": np.float32(rng.permutation(4))}
        yield {"x": np.float32(rng.permutation(LONG + 9) % LONG - 9)}

    def starter(x):
        return ...

    def solution(x):
        positions = tf.range(x.shape[0])
        earlier = positions < positions[:, tf.newaxis]
        seen_before = (x == x[:, tf.newaxis]) & earlier
        keep = tf.reduce_sum(tf.cast(seen_before, tf.int32), axis=1) == 0
        new_index = tf.reduce_sum(tf.cast(earlier & keep, tf.int32), axis=1)
        count = tf.reduce_sum(tf.cast(keep, tf.int32))
        goes_here = (tf.range(count)[:, tf.newaxis] == new_index) & keep
        return tf.reduce_sum(tf.where(goes_here, x, 0.0), axis=1)

    @mistake("This keeps the last appearance of each value. It should keep the first.")
    def keeps_the_last(x):
        positions = tf.range(x.shape[0])
        earlier = positions < positions[:, tf.newaxis]
        keep = tf.reduce_sum(tf.cast((x == x[:, tf.newaxis]) & earlier, tf.int32), axis=0) == 0
        new_index = tf.reduce_sum(tf.cast(earlier & keep, tf.int32), axis=1)
        slots = tf.range(tf.reduce_sum(tf.cast(keep, tf.int32)))[:, tf.newaxis]
        return tf.reduce_sum(tf.where((slots == new_index) & keep, x, 0.0), axis=1)

    @mistake("A value that appears more than once is removed completely here. Keep its first appearance.")
    def removes_all_repeats(x):
        positions = tf.range(x.shape[0])
        keep = tf.reduce_sum(tf.cast(x == x[:, tf.newaxis], tf.int32), axis=1) == 1
        new_index = tf.reduce_sum(tf.cast((positions < positions[:, tf.newaxis]) & keep, tf.int32), axis=1)
        slots = tf.range(tf.reduce_sum(tf.cast(keep, tf.int32)))[:, tf.newaxis]
        return tf.reduce_sum(tf.where((slots == new_index) & keep, x, 0.0), axis=1)
