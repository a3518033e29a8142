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
        "An index drops its axis. A slice keeps it, and is trimmed to fit.",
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
            (5, 3): "The `...` takes up the first axes. Which axis is indexed?",
            (4, 5, 1): "`-1` is an index, not a slice.",
        },
    )
    def last_channel():
        """The index applies to the last axis."""
        return tf.zeros([4, 5, 3])[..., -1]

    @question("shape", mistakes={"error": "Only an index can be out of range.", (8, 5): "Nothing is padded."})
    def past_the_end():
        """Rows 2 and 3 are all that there is."""
        return tf.zeros([4, 5])[2:10]

    @question("shape", mistakes={(3, 2): "The second pair of brackets slices rows again."})
    def two_brackets():
        """The first two of the first three rows."""
        return tf.zeros([4, 5])[:3][:2]


class CropAndMirror(Write):
    """Crop and mirror

    `images` has shape `[batch, height, width]`. Cut one pixel off each of the four sides of every image, and
    mirror what remains from left to right.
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

    @mistake("The crop is right. Now reverse the last axis.")
    def not_mirrored(images):
        return images[:, 1:-1, 1:-1]

    @mistake("This throws away the first and the last image. Axis 0 is the batch.")
    def crops_the_batch(images):
        return images[1:-1, 1:-1][:, :, ::-1]

    @mistake(
        "The width comes out empty. With a step of -1, a slice must start on the right, so one such as "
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
    """Label first

    The last column of the matrix `table` holds labels. This function should move it to the front, and keep
    the other columns in order. TensorFlow will not join the pieces. Repair it.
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

    @mistake("The labels come first, but the other columns are now backwards.")
    def reverses(table):
        return table[:, ::-1]


class LabelledOnly(Write):
    """Only the labelled rows

    The last column of the int32 matrix `table` holds a label, or -1 if the row has none. Drop the rows with
    no label. Return two tensors: the matrix of the other columns, and the *vector* of labels.
    """

    difficulty = "medium"
    hints = [
        "Compare the last column with -1, to get one `True` or `False` for each row.",
        "`tf.boolean_mask` keeps the rows. Then take a slice for the features and an index for the labels.",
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

    @mistake("This drops the rows whose label is 0 too. Only -1 means that there is no label.")
    def drops_label_zero(table):
        kept = tf.boolean_mask(table, table[:, -1] > 0)
        return kept[:, :-1], kept[:, -1]

    @mistake("The labels are a column of shape `[n, 1]`. An index, not a slice, gives a vector.")
    def labels_as_a_column(table):
        kept = tf.boolean_mask(table, table[:, -1] >= 0)
        return kept[:, :-1], kept[:, -1:]


class RiffleShuffle(Write):
    """Riffle two batches

    `a` and `b` are matrices of the same shape, `[n, d]`. Return the `[2 * n, d]` matrix whose rows come from
    each in turn: `a[0]`, `b[0]`, `a[1]`, `b[1]` and so on. It can be done with one join and one reshape.
    """

    difficulty = "hard"
    hints = [
        "A reshape keeps the reading order. So join them in a way that puts `b[0]` straight after `a[0]`.",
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
