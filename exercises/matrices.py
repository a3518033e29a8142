"""Matrices and their products"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question


def small_numbers(rng, *shape):
    return rng.integers(1, 10, shape).astype(np.float32)


class ProductShapes(Predict):
    """The shape of a product

    Give the shape of each result as a list, or `"error"`.
    """

    hints = [
        "`matmul` needs two axes on each side. It uses up the inner sizes, after any transposing.",
        "In `einsum`, write each letter's size under it, and read off the letters after the arrow.",
    ]

    @question("shape", mistakes={"error": "`transpose_b` turns the second matrix into `[3, 5]` first."})
    def rows_with_rows():
        """Each of 4 rows meets each of 5 rows."""
        return tf.matmul(tf.ones([4, 3]), tf.ones([5, 3]), transpose_b=True)

    @question("shape", mistakes={(4,): "That is NumPy's answer. TensorFlow's `matmul` takes no vectors."})
    def times_a_vector():
        """The vector would have to be a column, `[3, 1]`."""
        return tf.ones([4, 3]) @ tf.ones([3])

    @question("shape", mistakes={(6, 3, 4): "`tf.transpose` knows nothing about batches."})
    def transposed_batch():
        """With no `perm`, all the axes are reversed."""
        return tf.transpose(tf.ones([6, 4, 3]))

    @question("shape", mistakes={(6, 4): "The axes come in the order of the letters after the arrow."})
    def lettered():
        """`j` is summed over, which leaves `i` and then `b`."""
        return tf.einsum("bij,bj->ib", tf.ones([6, 4, 3]), tf.ones([6, 3]))

    @question("shape", mistakes={(6,): "`tensordot` has no batch axes. It keeps both 6s."})
    def paired_axes():
        """The axes that are not summed over all survive, from both inputs."""
        return tf.tensordot(tf.ones([6, 3]), tf.ones([6, 3]), axes=[[1], [1]])


class Recall(Write):
    """How many of each were found?

    `confusion` is a square float32 matrix. Row `i`, column `j` counts the examples of class `i` that a model
    took for class `j`. Return a vector with, for each class, the share of its examples that the model got
    right. Every class has at least one example.
    """

    hints = [
        "The right answers are on the diagonal. Where are all the examples of class `i`?",
        "Divide `tf.linalg.diag_part(confusion)` by the total of each row.",
    ]

    def inputs(rng):
        yield {"confusion": np.float32([[3, 1], [5, 5]])}
        for classes in [3, 5]:
            yield {"confusion": small_numbers(rng, classes, classes)}
        yield {"confusion": np.float32([[0, 2, 1], [0, 4, 0], [1, 0, 1]])}

    def starter(confusion):
        return ...

    def solution(confusion):
        return tf.linalg.diag_part(confusion) / tf.reduce_sum(confusion, axis=1)

    @mistake("A column holds the model's guesses of a class. The examples of that class are in its row.")
    def by_column(confusion):
        return tf.linalg.diag_part(confusion) / tf.reduce_sum(confusion, axis=0)

    @mistake(
        "This is one share for all the classes together. `diag_part` and a total for each row keep them "
        "apart."
    )
    def overall(confusion):
        return tf.linalg.trace(confusion) / tf.reduce_sum(confusion)


class CosineSimilarity(Repair):
    """Not similar even to itself

    `queries` has shape `[n, d]` and `documents` has shape `[m, d]`. No row is all zeros. This function should
    return the `[n, m]` matrix of cosine similarities between their rows. It runs, but two equal rows score
    less than 1. Repair it.
    """

    difficulty = "medium"
    hints = [
        "Each row should become a unit vector. How many lengths does `tf.norm(queries)` give?",
        "Give `tf.norm` an axis, and keep that axis so that the lengths line up with the rows.",
    ]

    def inputs(rng):
        yield {"queries": np.float32([[3, 4], [0, 2]]), "documents": np.float32([[3, 4], [1, 0]])}
        for n, m, d in [(2, 4, 3), (3, 1, 5)]:
            yield {"queries": small_numbers(rng, n, d), "documents": small_numbers(rng, m, d) - 4.5}
        yield {"queries": np.float32([[0.03, -0.04]]), "documents": np.float32([[-0.3, 0.4], [0, 0.5]])}

    def starter(queries, documents):
        queries = queries / tf.norm(queries)
        documents = documents / tf.norm(documents)
        return tf.matmul(queries, documents, transpose_b=True)

    def solution(queries, documents):
        queries = queries / tf.norm(queries, axis=1, keepdims=True)
        documents = documents / tf.norm(documents, axis=1, keepdims=True)
        return tf.matmul(queries, documents, transpose_b=True)

    @mistake(
        "The rows' lengths line up with the columns here, as a vector does. They need to be a column, which "
        "`keepdims=True` gives."
    )
    def no_keepdims(queries, documents):
        queries = queries / tf.norm(queries, axis=1)
        documents = documents / tf.norm(documents, axis=1)
        return tf.matmul(queries, documents, transpose_b=True)

    @mistake("This divides by the length of each column. The vectors are the rows, along axis 1.")
    def column_lengths(queries, documents):
        queries = queries / tf.norm(queries, axis=0)
        documents = documents / tf.norm(documents, axis=0)
        return tf.matmul(queries, documents, transpose_b=True)

    @mistake(
        "This divides by the sum of the sizes of all the elements. The likely cause is `tf.norm(x, 1)`: the "
        "second argument is `ord`, so write `axis=1`."
    )
    def ord_for_axis(queries, documents):
        queries = queries / tf.norm(queries, 1, keepdims=True)
        documents = documents / tf.norm(documents, 1, keepdims=True)
        return tf.matmul(queries, documents, transpose_b=True)


class MatmulByHand(Rebuild):
    """A batch of products, by hand

    `a` has shape `[batch, n, k]` and `b` has shape `[batch, k, m]`. Rebuild `a @ b` from elementwise ops and
    a reduction. The operator `@` counts as `matmul`, and so does any other matrix product, such as `matvec`.
    """

    difficulty = "medium"
    forbid = ["matmul", "__matmul__", "einsum", "tensordot", "MatMul", "BatchMatMulV2", "Einsum"]
    hints = [
        "Multiply, then sum. Aim for a tensor of products with shape `[batch, n, k, m]`.",
        "`a` needs a new last axis, and `b` needs one after the batch.",
    ]

    def inputs(rng):
        yield {"a": np.float32([[[1, 2], [3, 4]]]), "b": np.float32([[[0, 1], [10, 0]]])}
        for batch, n, k, m in [(2, 2, 2, 2), (2, 3, 4, 5)]:
            yield {"a": small_numbers(rng, batch, n, k), "b": small_numbers(rng, batch, k, m) - 4.5}

    def starter(a, b):
        return ...

    def solution(a, b):
        return tf.reduce_sum(a[:, :, :, tf.newaxis] * b[:, tf.newaxis, :, :], axis=2)

    @mistake(
        "This multiplies equal positions, as `a * b` does. A matrix product pairs each row with each column, "
        "and sums."
    )
    def elementwise(a, b):
        return a * b

    @mistake(
        "The batch axis of `b` lines up with the rows of `a` here. `b` needs the shape `[batch, 1, k, m]`."
    )
    def batch_meets_rows(a, b):
        return tf.reduce_sum(a[:, :, :, tf.newaxis] * b, axis=2)


class WeightedScores(Write):
    """Heads, words and weights

    `queries` has shape `[batch, n, heads, d]`, `keys` has shape `[batch, m, heads, d]`, and `weights` has
    shape `[heads]`. Return a tensor of shape `[batch, heads, n, m]`. Its entry `[b, h, i, j]` is
    `weights[h]` times the dot product of `queries[b, i, h]` and `keys[b, j, h]`. All are float32.
    """

    difficulty = "hard"
    hints = [
        "Give each axis a letter. `tf.einsum` takes any number of inputs.",
        "The two word axes, of sizes `n` and `m`, are not lined up, so they need different letters.",
        "Only the letter of the last axis, `d`, is missing after the arrow.",
    ]

    def inputs(rng):
        for batch, n, m, heads, d in [(1, 2, 2, 2, 2), (2, 3, 4, 5, 6)]:
            yield {
                "queries": small_numbers(rng, batch, n, heads, d),
                "keys": small_numbers(rng, batch, m, heads, d) - 4.5,
                "weights": np.float32(rng.permutation(heads) + 1),
            }

    def starter(queries, keys, weights):
        return ...

    def solution(queries, keys, weights):
        return tf.einsum("bihd,bjhd,h->bhij", queries, keys, weights)

    @mistake("The last two axes are swapped: the queries come first, then the keys.")
    def keys_first(queries, keys, weights):
        return tf.einsum("bihd,bjhd,h->bhji", queries, keys, weights)

    @mistake(
        "The weights line up with the last axis here, which is the keys. They belong to the heads: in "
        "`tf.einsum`, give them that letter."
    )
    def weights_on_the_keys(queries, keys, weights):
        return tf.einsum("bihd,bjhd->bhij", queries, keys) * weights


class MovingAverage(BuildGraph):
    """A moving average for any length

    `series` is a symbolic float32 matrix of shape `[None, 2]`, with a row for each day. Return a tensor of
    the same shape in which each row is the mean of that day's row and the two before it. The first day has
    only itself to average, and the second has two days. There are at least three days.
    """

    difficulty = "hard"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"series": [None, 2]}
    hints = [
        "A matrix with 1s for the days that count, times `series`, gives the sums.",
        "That matrix is a band of a square of ones. Its size is `tf.shape(series)[0]`.",
        "The sum of each row of the band is the number to divide by.",
    ]

    def inputs(rng):
        yield {"series": np.float32([[3, 0], [9, 6], [6, 0], [0, 3]])}
        for days in [3, 7]:
            yield {"series": small_numbers(rng, days, 2) - 4.5}

    def starter(series):
        return ...

    def solution(series):
        days = tf.shape(series)[0]
        window = tf.linalg.band_part(tf.ones([days, days]), 2, 0)
        return window @ series / tf.reduce_sum(window, axis=1, keepdims=True)

    @mistake(
        "This averages each day with the two after it. In a band matrix, earlier days are below the diagonal."
    )
    def looks_ahead(series):
        days = tf.shape(series)[0]
        window = tf.linalg.band_part(tf.ones([days, days]), 0, 2)
        return window @ series / tf.reduce_sum(window, axis=1, keepdims=True)

    @mistake("This divides by 3 on every day, but the first two days have fewer than three rows to average.")
    def always_three(series):
        days = tf.shape(series)[0]
        return tf.linalg.band_part(tf.ones([days, days]), 2, 0) @ series / 3

    @mistake(
        "This averages four days. The day itself is one of the three, so a band needs only two below the "
        "diagonal."
    )
    def four_days(series):
        days = tf.shape(series)[0]
        window = tf.linalg.band_part(tf.ones([days, days]), 3, 0)
        return window @ series / tf.reduce_sum(window, axis=1, keepdims=True)
