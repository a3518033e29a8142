"""Matrices and their products"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question


def small_numbers(rng, *shape):
    return rng.integers(1, 10, shape).astype(np.float32)


class FlourAndSugar(Write):
    """Flour and sugar

    `baked` has shape `[days, cakes]`, and says how many cakes of each kind are baked on each day. `needs`
    has shape `[ingredients, cakes]`, and says how much of each ingredient one cake of each kind needs. Both
    are float32. Return a matrix of shape `[days, ingredients]`, with the amount of each ingredient that is
    used on each day.
    """

    hints = [
        "Each amount is a dot product. Which axis of each matrix is summed over?",
        "Each row of `baked` must meet each row of `needs`. `tf.matmul` has an option for that.",
    ]

    def inputs(rng):
        yield {"baked": np.float32([[1, 0], [2, 3]]), "needs": np.float32([[100, 200], [10, 50]])}
        for days, cakes, ingredients in [(4, 3, 2), (1, 2, 5)]:
            needs = small_numbers(rng, ingredients, cakes) / 2
            yield {"baked": small_numbers(rng, days, cakes), "needs": needs}

    def starter(baked, needs):
        return ...

    def solution(baked, needs):
        return tf.matmul(baked, needs, transpose_b=True)

    @mistake(
        "This pairs the rows of `baked` with the columns of `needs`. The kinds of cake are along the rows "
        "of both, so `needs` must be transposed."
    )
    def not_transposed(baked, needs):
        return baked @ needs

    @mistake("The result is transposed: it has a row for each ingredient. It needs a row for each day.")
    def ingredients_first(baked, needs):
        return tf.matmul(needs, baked, transpose_b=True)

    @mistake("This is an elementwise product, so nothing is summed. The matrix product is `@`.")
    def elementwise(baked, needs):
        return baked * needs


class ProductShapes(Predict):
    """The shape of a product

    Give the shape of each result as a list, or `"error"`.
    """

    hints = [
        "`matmul` needs two axes on each side. `(n, k) @ (k, m)` gives `(n, m)`, after any transposing.",
        "In `einsum`, write each letter's size under it, and read the letters after the arrow.",
    ]

    @question("shape", mistakes={"error": "`transpose_b` turns the second matrix into `[3, 5]` first."})
    def rows_with_rows():
        """Each of 4 rows meets each of 5 rows."""
        return tf.matmul(tf.ones([4, 3]), tf.ones([5, 3]), transpose_b=True)

    @question("shape", mistakes={(4,): "`matmul` needs at least two axes in each input."})
    def times_a_vector():
        """The vector would have to be a column, `[3, 1]`."""
        return tf.ones([4, 3]) @ tf.ones([3])

    @question("shape", mistakes={(6, 3, 4): "`tf.transpose` moves the batch axis too."})
    def transposed_batch():
        """With no `perm`, all the axes are reversed."""
        return tf.transpose(tf.ones([6, 4, 3]))

    @question("shape", mistakes={(6, 4): "The axes come in the order of the letters after the arrow."})
    def lettered():
        """`j` is summed over, which leaves `i` and then `b`."""
        return tf.einsum("bij,bj->ib", tf.ones([6, 4, 3]), tf.ones([6, 3]))

    @question("shape", mistakes={(6,): "`tensordot` has no batch axes. It keeps both 6s."})
    def paired_axes():
        """The axes that are not summed over all stay, from both inputs."""
        return tf.tensordot(tf.ones([6, 3]), tf.ones([6, 3]), axes=[[1], [1]])


class Recall(Write):
    """How many of each kind were right?

    `confusion` is a square float32 matrix. Row `i`, column `j` counts the birds of kind `i` that a student
    called kind `j`. Return a vector with, for each kind, the share of its birds that the student named
    correctly. There is at least one bird of every kind.
    """

    hints = [
        "The right answers are on the diagonal. Where are all the birds of kind `i`?",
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

    @mistake("A column counts how often the student said a kind. The birds of that kind are in its row.")
    def by_column(confusion):
        return tf.linalg.diag_part(confusion) / tf.reduce_sum(confusion, axis=0)

    @mistake(
        "This is one share for all the kinds together. `diag_part` and a total for each row keep them apart."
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
        "This divides by the sum of all the absolute values. The likely cause is `tf.norm(x, 1)`: the "
        "second argument is `ord`, so write `axis=1`."
    )
    def ord_for_axis(queries, documents):
        queries = queries / tf.norm(queries, 1, keepdims=True)
        documents = documents / tf.norm(documents, 1, keepdims=True)
        return tf.matmul(queries, documents, transpose_b=True)


class MatmulByHand(Rebuild):
    """A batch of products, by hand

    `a` has shape `[batch, n, k]` and `b` has shape `[batch, k, m]`. Rebuild `a @ b` from elementwise ops and
    a reduction. The operator `@` counts as `matmul`, and so does any other matrix product.
    """

    difficulty = "medium"
    forbid = ["matmul", "__matmul__", "einsum", "tensordot", "MatMul", "BatchMatMulV2", "Einsum"]
    hints = [
        "Multiply, then sum. First make a tensor of products with shape `[batch, n, k, m]`.",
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
    """Many dot products in one line

    `queries` has shape `[batch, n, groups, d]`, `keys` has shape `[batch, m, groups, d]`, and `weights` has
    shape `[groups]`. All are float32. Return a tensor of shape `[batch, groups, n, m]`. Its element
    `[b, g, i, j]` is `weights[g]` times the dot product of `queries[b, i, g]` and `keys[b, j, g]`.
    """

    difficulty = "hard"
    hints = [
        "Give each axis a letter. `tf.einsum` takes any number of inputs.",
        "The axes of sizes `n` and `m` do not share an index, so they need different letters.",
        "Only the letter of the last axis, `d`, is missing after the arrow.",
    ]

    def inputs(rng):
        for batch, n, m, groups, d in [(1, 2, 2, 2, 2), (2, 3, 4, 5, 6)]:
            yield {
                "queries": small_numbers(rng, batch, n, groups, d),
                "keys": small_numbers(rng, batch, m, groups, d) - 4.5,
                "weights": np.float32(rng.permutation(groups) + 1),
            }

    def starter(queries, keys, weights):
        return ...

    def solution(queries, keys, weights):
        return tf.einsum("bigd,bjgd,g->bgij", queries, keys, weights)

    @mistake("The last two axes are swapped: the axis of size `n` should come before that of size `m`.")
    def keys_first(queries, keys, weights):
        return tf.einsum("bigd,bjgd,g->bgji", queries, keys, weights)

    @mistake(
        "`weights` lines up with the last axis here, which has size `m`. It belongs to the groups: in "
        "`tf.einsum`, give it their letter."
    )
    def weights_on_the_keys(queries, keys, weights):
        return tf.einsum("bigd,bjgd->bgij", queries, keys) * weights


class MovingAverage(BuildGraph):
    """A moving average for any length

    `series` is a symbolic float32 matrix of shape `[None, 2]`, with a row for each day. Return a tensor of
    the same shape in which each row is the mean of that day's row and the two before it. For the first day,
    take the mean of one row, and for the second day, of two rows. There are at least three days.

    Use no loop: during tracing, Python does not know the number of days.
    """

    difficulty = "hard"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"series": [None, 2]}
    hints = [
        "A matrix with 1s for the days that count, times `series`, gives the sums.",
        "Make it with `tf.linalg.band_part`, from a square of ones of size `tf.shape(series)[0]`.",
        "The sum of each row of that matrix is the number to divide by.",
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
