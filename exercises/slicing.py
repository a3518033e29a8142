"""Slicing and joining"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question


def distinct(rng, shape):
    """Values that all differ, so that one in the wrong place always shows."""
    return rng.permutation(int(np.prod(shape))).reshape(shape).astype(np.int32)


class WhatIsLeft(Predict):
    """What is left?

    Give the shape of each selection as a list, or `"error"`.
    """

    hints = [
        "An index drops its axis. A slice keeps it, and takes only the positions that exist.",
        "Each pair of brackets starts again at axis 0.",
    ]

    @question(
        "shape",
        mistakes={
            (1, 5, 1): "One of these entries is an index, and the other a slice.",
            (5,): "A slice keeps its axis, even with only one position left.",
        },
    )
    def index_and_slice():
        """The index drops axis 0, and the slice keeps the last axis with size 1."""
        return tf.zeros([4, 5, 3])[0, :, :1]

    @question(
        "shape",
        mistakes={
            (5, 3): "The `...` stands for the first axes. Which axis gets the index?",
            (4, 5, 1): "`-1` is an index, not a slice.",
        },
    )
    def last_channel():
        """The index applies to the last axis."""
        return tf.zeros([4, 5, 3])[..., -1]

    @question(
        "shape", mistakes={"error": "A slice past the end is not an error.", (8, 5): "A slice adds no rows."}
    )
    def past_the_end():
        """Of the rows that it asks for, only 2 and 3 exist."""
        return tf.zeros([4, 5])[2:10]

    @question("shape", mistakes={(3, 2): "The second pair of brackets slices rows again."})
    def two_brackets():
        """The first two of the first three rows."""
        return tf.zeros([4, 5])[:3][:2]


class CropAndMirror(Write):
    """Cut and mirror

    `images` has shape `[batch, height, width]`. Remove one pixel from each of the four sides of every
    image. Then mirror each image, so that its left side becomes its right side.
    """

    hints = [
        "`1:-1` leaves out the first and the last. The batch axis needs a plain `:`.",
        "Mirror in a second step, with a step of -1 along the width.",
    ]

    def inputs(rng):
        for shape in [(1, 4, 4), (3, 3, 5), (2, 5, 4)]:
            yield {"images": distinct(rng, shape)}

    def starter(images):
        return ...

    def solution(images):
        cropped = images[:, 1:-1, 1:-1]
        return cropped[:, :, ::-1]

    @mistake("This turns the images upside down. Left to right is the last axis.")
    def upside_down(images):
        return images[:, 1:-1, 1:-1][:, ::-1]

    @mistake("The sides are removed correctly. Now reverse the last axis.")
    def not_mirrored(images):
        return images[:, 1:-1, 1:-1]

    @mistake("This removes the first and the last image. Axis 0 is the batch.")
    def crops_the_batch(images):
        return images[1:-1, 1:-1][:, :, ::-1]

    @mistake(
        "The result has no columns. With a step of -1, a slice must start on the right, so one such as "
        "`1:-1:-1` holds nothing."
    )
    def steps_the_wrong_way(images):
        return images[:, 1:-1, 1:-1:-1]


class JoinThem(Predict):
    """Concat or stack?

    Give the shape of each result as a list, or `"error"`.
    """

    difficulty = "medium"
    hints = [
        "`concat` adds up the sizes along one axis, and the other sizes must agree.",
        "`stack` needs equal shapes, and inserts an axis whose size is the number of pieces.",
    ]

    @question("shape", mistakes={"error": "The pieces may differ along the axis that joins them."})
    def concat_unequal():
        """2 and 4 rows make 6."""
        return tf.concat([tf.ones([2, 5]), tf.ones([4, 5])], axis=0)

    @question("shape", mistakes={(6, 5): "That is what `tf.concat` would give."})
    def stack_unequal():
        """Only tensors of one shape can be stacked."""
        return tf.stack([tf.ones([2, 5]), tf.ones([4, 5])], axis=0)

    @question("shape", mistakes={(2, 15): "`tf.stack` makes a new axis.", (3, 2, 5): "Look at `axis`."})
    def stack_in_the_middle():
        """The new axis, of size 3, becomes axis 1."""
        return tf.stack([tf.ones([2, 5])] * 3, axis=1)

    @question("shape", mistakes={(2,): "`tf.unstack` would drop the axis, but `tf.split` keeps it."})
    def one_part():
        """Five parts of one column each."""
        return tf.split(tf.ones([2, 5]), 5, axis=1)[0]


class LabelFirst(Repair):
    """The last column first

    This function should move the last column of the matrix `table` to the front, and keep the other columns
    in order. It raises an error. Repair it.
    """

    difficulty = "medium"
    hints = ["What is the rank of each piece?", "A slice that runs from -1 to the end keeps its axis."]

    def inputs(rng):
        for shape in [(3, 3), (2, 4), (4, 2), (1, 3)]:
            yield {"table": distinct(rng, shape)}

    def starter(table):
        return tf.concat([table[:, -1], table[:, :-1]], axis=1)

    def solution(table):
        return tf.concat([table[:, -1:], table[:, :-1]], axis=1)

    @mistake("This moves the last row. Columns are axis 1.")
    def moves_a_row(table):
        return tf.concat([table[-1:], table[:-1]], axis=0)

    @mistake("The last column comes first, but the other columns are now backwards.")
    def reverses(table):
        return table[:, ::-1]


class LabelledOnly(Write):
    """Only the rows with a group

    The last column of the int32 matrix `table` holds each row's group: a number from 0 up, or -1 if the row
    has no group. Drop the rows with no group. Return two tensors for the rows that are left: the matrix of
    the other columns, and the *vector* of groups.
    """

    difficulty = "medium"
    hints = [
        "Compare the last column with -1, to get one `True` or `False` for each row.",
        "`tf.boolean_mask` keeps the rows. Then use a slice for the matrix, and an index for the vector.",
    ]

    def inputs(rng):
        for columns, labels in [(3, [2, -1, 1]), (4, [-1, 0, 3, -1, 0]), (2, [1, 1])]:
            table = distinct(rng, (len(labels), columns))
            table[:, -1] = labels
            yield {"table": table}
        # -1 is an ordinary value in the other columns.
        yield {"table": np.int32([[-1, -6, 4], [2, 5, -1]])}

    def starter(table):
        return ...

    def solution(table):
        kept = tf.boolean_mask(table, table[:, -1] >= 0)
        return kept[:, :-1], kept[:, -1]

    @mistake("This drops the rows of group 0 too. Only -1 means that there is no group.")
    def drops_label_zero(table):
        kept = tf.boolean_mask(table, table[:, -1] > 0)
        return kept[:, :-1], kept[:, -1]

    @mistake("The groups are a column of shape `[n, 1]`. An index, not a slice, gives a vector.")
    def labels_as_a_column(table):
        kept = tf.boolean_mask(table, table[:, -1] >= 0)
        return kept[:, :-1], kept[:, -1:]


class ShiftRight(Write):
    """Move to the right

    `image` is a matrix, and `steps` is a Python integer from 0 to its width. Move every row `steps` places
    to the right. Zeros fill the places on the left, and the last `steps` columns are lost, so the shape stays
    the same. With `steps = 1`, the row `[1, 2, 3]` becomes `[0, 1, 2]`.
    """

    difficulty = "medium"
    hints = [
        "Do it in two steps: add columns of zeros on the left, and then cut the result to the old width.",
        "`tf.pad(image, [[0, 0], [steps, 0]])` adds the zeros. The old width is `image.shape[1]`.",
    ]

    def inputs(rng):
        yield {"image": np.int32([[1, 2, 3], [4, 5, 6]]), "steps": 1}
        for shape, steps in [((4, 4), 2), ((2, 5), 0), ((3, 2), 2), ((1, 5), 3)]:
            yield {"image": distinct(rng, shape) + 1, "steps": steps}

    def starter(image, steps):
        return ...

    def solution(image, steps):
        wider = tf.pad(image, [[0, 0], [steps, 0]])
        return wider[:, : image.shape[1]]

    @mistake("The zeros are right, but the result is too wide. Cut it to the old width.")
    def too_wide(image, steps):
        return tf.pad(image, [[0, 0], [steps, 0]])

    @mistake(
        "This is right except when `steps` is 0. The slice `:-0` is the same as `:0`, which takes nothing. "
        "Calculate the end of the slice from the width."
    )
    def minus_zero(image, steps):
        return tf.pad(image[:, :-steps], [[0, 0], [steps, 0]])

    @mistake("This moves the elements to the left. The zeros must go before the first column.")
    def moves_left(image, steps):
        return tf.pad(image, [[0, 0], [0, steps]])[:, steps:]

    @mistake("The zeros replace the first columns, and nothing moves. Drop the last columns, not the first.")
    def does_not_move(image, steps):
        return tf.pad(image[:, steps:], [[0, 0], [steps, 0]])

    @mistake("This moves the rows down. Columns are axis 1, so they need the second pair of `tf.pad`.")
    def moves_down(image, steps):
        return tf.pad(image, [[steps, 0], [0, 0]])[: image.shape[0]]


class RiffleShuffle(Write):
    """Rows from two batches in turn

    `a` and `b` are matrices of the same shape, `[n, d]`. Return the `[2 * n, d]` matrix whose rows come from
    each in turn: `a[0]`, `b[0]`, `a[1]`, `b[1]` and so on. It can be done with one join and one reshape.
    """

    difficulty = "hard"
    hints = [
        "A reshape keeps the reading order. So join them in a way that puts `b[0]` directly after `a[0]`.",
        "Stacking along axis 1 gives `[n, 2, d]`: for each position, its two rows.",
    ]

    def inputs(rng):
        for n, d in [(2, 2), (3, 4), (4, 1), (1, 3)]:
            a, b = distinct(rng, (2, n, d))
            yield {"a": a, "b": b}

    def starter(a, b):
        return ...

    def solution(a, b):
        return tf.reshape(tf.stack([a, b], axis=1), [-1, a.shape[1]])

    @mistake("All of `a` comes before all of `b`. The two have to be paired row by row.")
    def end_to_end(a, b):
        return tf.concat([a, b], axis=0)

    @mistake("This alternates single values, not whole rows, as stacking along the last axis does.")
    def alternates_values(a, b):
        return tf.reshape(tf.stack([a, b], axis=2), [-1, a.shape[1]])
