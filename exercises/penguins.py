"""Project: penguins"""

import numpy as np

import tflite_edu as tf
from tflite_edu.datasets import load_penguins
from tflite_edu.grading import Write, mistake
from tflite_edu.locale import tr

SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
COLUMNS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def some_penguins(rng, count):
    """The measurements and the labels of complete rows, in a random order."""
    table = load_penguins()
    features = np.stack([table[name] for name in COLUMNS], axis=1)
    labels = np.array([SPECIES.index(name) for name in table["species"]], np.int64)
    rows = rng.permutation(np.flatnonzero(~np.isnan(features).any(axis=1)))[:count]
    return features[rows], labels[rows]


def scaled(features):
    return (features - features.mean(axis=0)) / features.std(axis=0)


class SpeciesToLabels(Write):
    """Step 1: from names to labels

    `species` is a vector of strings, with one name for each penguin. `names` is a vector of strings that
    holds each possible name once. Return an int64 vector with each penguin's label: the index of its name in
    `names`.

    `==` compares tensors of strings, and broadcasts as it does for numbers.
    """

    hints = [
        "Compare every penguin with every name: a column `==` a vector gives a matrix of booleans.",
        "Each row has one `True`. Cast the matrix to integers, and `tf.argmax` finds its place.",
    ]

    def inputs(rng):
        yield {"species": np.array(["Gentoo", "Adelie", "Adelie"]), "names": np.array(SPECIES)}
        for count, names in [(6, SPECIES[::-1]), (5, ["male", "female"]), (7, ["d", "a", "c", "b"])]:
            yield {"species": rng.permutation(np.resize(names, count)), "names": np.array(names)}

    def starter(species, names):
        return ...

    def solution(species, names):
        matches = species[:, tf.newaxis] == names
        return tf.argmax(tf.cast(matches, tf.int32), axis=1)

    @mistake("This gives one index for each name, and not one for each penguin. Use the other axis.")
    def other_axis(species, names):
        return tf.argmax(tf.cast(species[:, tf.newaxis] == names, tf.int32), axis=0)


class CompleteRows(Write):
    """Step 2: remove rows with missing values

    `features` is a float32 matrix with one row for each penguin, and `labels` is a vector. Remove every
    penguin that has `nan` in one or more columns. Return the pair `features, labels` of the others, in the
    same order.

    `tf.math.is_nan(x)` is true where `x` is `nan`. `tf.reduce_any(mask, axis)` is true where at least one
    element along that axis is true.
    """

    hints = [
        "Make a mask with one boolean for each row. `~` changes true to false, and false to true.",
        "Use the same mask for `features` and for `labels`, with `tf.boolean_mask`.",
    ]

    def inputs(rng):
        for count, columns, gaps in [(4, 4, [np.s_[1, :]]), (6, 3, [np.s_[0, 2], np.s_[4, 1]]), (3, 2, [])]:
            features, labels = some_penguins(rng, count)
            features = features[:, :columns]
            for gap in gaps:
                features[gap] = np.nan
            yield {"features": features, "labels": labels}
        yield {"features": np.float32([[np.nan, 1], [0, -2], [3, 4]]), "labels": np.int64([2, 0, 1])}

    def starter(features, labels):
        return ...

    def solution(features, labels):
        complete = ~tf.reduce_any(tf.math.is_nan(features), axis=1)
        return tf.boolean_mask(features, complete), tf.boolean_mask(labels, complete)

    @mistake("A row is removed only if all its values are missing. One `nan` is enough to remove it.")
    def only_empty_rows(features, labels):
        keep = ~tf.reduce_all(tf.math.is_nan(features), axis=1)
        return tf.boolean_mask(features, keep), tf.boolean_mask(labels, keep)

    @mistake(
        "No row is removed. If you used `==` or `!=`: `nan` is not equal to anything, not even to `nan`."
    )
    def compares_with_nan(features, labels):
        keep = ~tf.reduce_any(features == float("nan"), axis=1)
        return tf.boolean_mask(features, keep), tf.boolean_mask(labels, keep)


class ShuffledSplit(Write):
    """Step 3: shuffle and split

    `features` is a matrix and `labels` is a vector, with one row for each penguin. Choose `test_count`
    penguins at random for the test set. The others are the training set. Each penguin must keep its own
    label, and must be in exactly one set.

    Return four tensors: `train_features, train_labels, test_features, test_labels`.
    """

    difficulty = "medium"
    hints = [
        "Two shuffles give two different orders. Shuffle the row numbers once: `tf.range(len(labels))`.",
        "Slice the shuffled row numbers into two parts. Use each part in `tf.gather`, twice.",
    ]

    def inputs(rng):
        for count, test_count in [(40, 12), (60, 20)]:
            features, labels = some_penguins(rng, count)
            features[:, 3] = 3000 + 25 * rng.permutation(count)  # No two rows are equal.
            yield {"features": features, "labels": np.sort(labels), "test_count": test_count}

    def accept(result, features, labels, test_count):
        train_features, train_labels, test_features, test_labels = result
        places = {tuple(row): place for place, row in enumerate(features.tolist())}
        rows = [places.get(tuple(row)) for row in [*test_features.tolist(), *train_features.tolist()]]
        if None in rows:
            return tr("Some rows are not rows of `features`. Move whole rows, and change no values.")
        if len(set(rows)) < len(features):
            return tr(
                "Some penguins are used twice, and others are not used. Shuffle once, and cut that order."
            )
        if not np.array_equal(labels[rows], np.concatenate([test_labels, train_labels])):
            return tr(
                "Some penguins have another penguin's label. Use one order for the features and the labels."
            )
        if len(set(np.diff(sorted(rows[:test_count])))) == 1:
            return tr("The test set is not a random choice. Shuffle the rows before you split them.")
        return None

    def starter(features, labels, test_count):
        return ...

    def solution(features, labels, test_count):
        order = tf.random.shuffle(tf.range(len(labels)))
        test, train = order[:test_count], order[test_count:]
        return (
            tf.gather(features, train),
            tf.gather(labels, train),
            tf.gather(features, test),
            tf.gather(labels, test),
        )


class ScaleColumns(Write):
    """Step 4: scale the columns

    `train` and `test` are float32 matrices with the same columns. From each column, subtract its mean, and
    then divide by its standard deviation. Take the means and the standard deviations from `train` only, and
    use them for both matrices. Return the pair `train, test`.

    `tf.math.reduce_std(x, axis)` gives standard deviations, as `tf.reduce_mean` gives means. No column has a
    standard deviation of 0.
    """

    hints = [
        "You need one mean for each column, so reduce along axis 0.",
        "Compute `mean` and `std` once, from `train`. Broadcasting applies them to every row.",
    ]

    def inputs(rng):
        yield {"train": np.float32([[1, 100], [3, 300]]), "test": np.float32([[2, 400], [5, 0]])}
        for count, test_count in [(8, 3), (12, 2)]:
            features, _ = some_penguins(rng, count + test_count)
            yield {"train": features[:count], "test": features[count:]}

    def starter(train, test):
        return ...

    def solution(train, test):
        mean = tf.reduce_mean(train, axis=0)
        std = tf.math.reduce_std(train, axis=0)
        return (train - mean) / std, (test - mean) / std

    @mistake("`test` is scaled with its own mean and standard deviation. Use those of `train`.")
    def each_by_itself(train, test):
        return tuple((x - tf.reduce_mean(x, 0)) / tf.math.reduce_std(x, 0) for x in (train, test))

    @mistake("The means and the standard deviations include the test rows. Take them from `train` only.")
    def from_both(train, test):
        both = tf.concat([train, test], 0)
        return tuple((x - tf.reduce_mean(both, 0)) / tf.math.reduce_std(both, 0) for x in (train, test))

    @mistake("One mean and one standard deviation are used for all the columns. Each column needs its own.")
    def no_axis(train, test):
        return tuple((x - tf.reduce_mean(train)) / tf.math.reduce_std(train) for x in (train, test))


class LayerLoss(Write):
    """Step 5: the model and its loss

    The model is one layer, with the matrix `w` and the bias `b`, and no activation. It gives logits.
    `features` has one row for each penguin, and `labels` holds their classes. Return the mean cross-entropy,
    a float32 scalar.
    """

    hints = [
        "The logits are `features @ w + b`.",
        "`tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)` gives one loss for each row.",
    ]

    def inputs(rng):
        for count, columns in [(8, 4), (10, 2)]:
            features, labels = some_penguins(rng, count)
            yield {
                "w": rng.uniform(-1, 1, (columns, 3)).round(1).astype(np.float32),
                "b": rng.permutation(np.float32([-1, 0.5, 2])),
                "features": scaled(features[:, :columns]).round(1),
                "labels": labels,
            }

    def starter(w, b, features, labels):
        return ...

    def solution(w, b, features, labels):
        logits = features @ w + b
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))

    @mistake("Softmax is applied twice. The loss function applies it itself, so give it the logits.")
    def softmax_twice(w, b, features, labels):
        scores = tf.nn.softmax(features @ w + b)
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, scores))

    @mistake("This is the sum of the losses, and not their mean.")
    def summed(w, b, features, labels):
        return tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, features @ w + b))


class TrainLayer(Write):
    """Step 6: train

    `features` holds real penguins, with four scaled columns. `labels` holds their classes: 0, 1 or 2. Train
    the model of step 5, and return the pair `w, b`, as float32 variables or tensors of shapes `[4, 3]` and
    `[3]`. Their mean cross-entropy on these penguins must be below 0.1.

    You choose the optimizer and the number of steps. About 100 steps on all the rows can be enough.
    """

    difficulty = "medium"
    hints = [
        "With one layer, both variables may start as zeros. Make them and the optimizer before the loop.",
        "In each step, compute the loss inside a tape, and give the gradients to `apply_gradients`.",
        "`tf.keras.optimizers.Adam` works well here, with a learning rate from 0.1 to 0.3.",
    ]

    def inputs(rng):
        for shift in [0, 1]:  # Two numberings of the species, so that the classes must come from the labels.
            features, labels = some_penguins(rng, 120)
            yield {"features": scaled(features), "labels": (labels + shift) % 3}

    def accept(result, features, labels):
        w, b = result
        if not (np.isfinite(w).all() and np.isfinite(b).all()):
            return tr("The weights hold `nan` or `inf`. Try a smaller learning rate.")
        logits = features.astype(np.float64) @ w + b
        loss = np.mean(np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels])
        if loss < 0.1:
            return None
        if not w.any():
            return tr("`w` is all zeros. Does the loop change the variables that you return?")
        if loss > np.log(3):
            return tr(
                "The loss is {:.2f}, which is worse than with zeros. Check each step and its direction.", loss
            )
        return tr(
            "The loss is {:.3f}, and must be below 0.1. Try more steps, or a larger learning rate.", loss
        )

    def starter(features, labels):
        return ...

    def solution(features, labels):
        w, b = tf.Variable(tf.zeros([4, 3])), tf.Variable(tf.zeros([3]))
        optimizer = tf.keras.optimizers.Adam(0.3)
        for _ in range(30):
            with tf.GradientTape() as tape:
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, features @ w + b)
                loss = tf.reduce_mean(losses)
            optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
        return w, b


class CountConfusions(Write):
    """Step 7: the confusion matrix

    `labels` holds the true class of each penguin, and `answers` holds the class that a model gave. Both are
    int64 vectors, and `classes` is the number of classes. Return an int32 matrix of shape
    `[classes, classes]`. The element in row `i` and column `j` counts the penguins of true class `i` that got
    the answer `j`. You may return a variable or a tensor.
    """

    difficulty = "hard"
    forbid = ["confusion_matrix"]
    hints = [
        "`tf.one_hot` turns each vector into a matrix, with one column for each class.",
        "The dot product of column `i` of one matrix and column `j` of the other is the count that you need.",
        "One matrix product gives all these dot products. Transpose the matrix of the labels first.",
    ]

    def inputs(rng):
        yield {"labels": np.int64([0, 0, 1, 1]), "answers": np.int64([0, 1, 1, 1]), "classes": 2}
        for count, used, classes in [(12, 3, 3), (7, 3, 4)]:
            labels, answers = rng.integers(0, used, (2, count), np.int64)
            yield {"labels": labels, "answers": answers, "classes": classes}

    def starter(labels, answers, classes):
        return ...

    def solution(labels, answers, classes):
        true = tf.one_hot(labels, classes, dtype=tf.int32)
        given = tf.one_hot(answers, classes, dtype=tf.int32)
        return tf.transpose(true) @ given

    @mistake("The rows and the columns are exchanged. A row is for a true class.")
    def transposed(labels, answers, classes):
        true = tf.one_hot(labels, classes, dtype=tf.int32)
        return tf.transpose(tf.one_hot(answers, classes, dtype=tf.int32)) @ true
