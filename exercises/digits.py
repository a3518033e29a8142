"""Project: reading digits"""

import functools

import numpy as np

import tflite_edu as tf
from tflite_edu.datasets import load_digits
from tflite_edu.grading import Repair, Write, mistake
from tflite_edu.locale import tr

TRAINING, NEW = 192, 60


@functools.cache
def prepared_digits():
    (images, labels), _ = load_digits()
    return np.pad(images / np.float32(16), [(0, 0), (2, 2), (2, 2)])[..., None], labels


def fingerprint(image):
    """The same wherever the digit is."""
    return image[image > 0].tobytes()


@functools.cache
def true_labels():
    return {fingerprint(image): label for image, label in zip(*prepared_digits())}


def some_digits(rng):
    images, labels = prepared_digits()
    rows = rng.permutation(len(labels))
    known, new = rows[:TRAINING], rows[-NEW:]
    return {"images": images[known], "labels": labels[known], "new_images": images[new]}


def fraction_right(answers, images):
    return np.mean(answers == [true_labels()[fingerprint(image)] for image in images])


class PrepareImages(Write):
    """Step 1: prepare the images

    `raw` is a uint8 tensor of shape `[batch, height, width]`, with values from 0 to 16. Return a float32
    tensor in which 16 has become 1. Add `border` rows or columns of zeros on each of an image's four sides,
    and a channel axis of size 1 at the end.
    """

    hints = [
        "Cast first, and then divide by 16.",
        "`tf.pad` takes one pair for each axis. The pair for the batch axis is `[0, 0]`.",
        "`[..., tf.newaxis]` adds an axis at the end.",
    ]

    def inputs(rng):
        for shape, border, highest in [((1, 2, 2), 1, 16), ((3, 4, 5), 2, 12), ((2, 8, 8), 0, 16)]:
            raw = rng.integers(0, highest, shape).astype(np.uint8)
            raw[0, 0, 0] = highest
            yield {"raw": raw, "border": border}

    def starter(raw, border):
        return ...

    def solution(raw, border):
        scaled = tf.cast(raw, tf.float32) / 16
        return tf.pad(scaled, [[0, 0], [border, border], [border, border]])[..., tf.newaxis]

    @mistake("The pixels were divided by 255. In this data the largest possible value is 16.")
    def divides_by_255(raw, border):
        return tf.pad(tf.cast(raw, tf.float32) / 255, [[0, 0], [border] * 2, [border] * 2])[..., None]

    @mistake(
        "This divides by the largest value in the batch. Always divide by 16, so that all batches agree."
    )
    def divides_by_the_largest(raw, border):
        x = tf.cast(raw, tf.float32)
        return tf.pad(x / tf.reduce_max(x), [[0, 0], [border] * 2, [border] * 2])[..., None]


class ReadDigits(Write):
    """Step 2: train a network

    `images` holds 192 prepared digits, with shape `[192, 12, 12, 1]`, and `labels` holds their classes.
    Train a network on them. Return its answers for `new_images`, as an int64 tensor with one digit for each
    image. At least 70% must be right.

    The design is yours. Use at most about 10 epochs, or the check will be slow.
    """

    difficulty = "medium"
    hints = [
        "Try `Flatten`, a dense layer of 32 with relu, and a dense layer of 10.",
        "Use `from_logits=True`. There are few examples, so try `Adam(0.03)` and 5 epochs.",
        "The answers are `tf.argmax(model(new_images), axis=1)`.",
    ]

    def inputs(rng):
        yield some_digits(rng)

    def accept(result, images, labels, new_images):
        right = fraction_right(result, new_images)
        if right >= 0.7:
            return None
        advice = tr(
            "There are few examples, so there are few steps. Try a learning rate of 0.01 or 0.03: "
            "the default of Adam is only 0.001. If the model gives logits, the loss needs "
            "`from_logits=True`."
        )
        return tr("Only {:.0%} of the answers are right. {}", right, advice)

    def starter(images, labels, new_images):
        return ...

    def solution(images, labels, new_images):
        tf.keras.utils.set_random_seed(0)
        layers = tf.keras.layers
        model = tf.keras.Sequential([layers.Flatten(), layers.Dense(32, activation="relu"), layers.Dense(10)])
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.03), loss)
        model.fit(images, labels, batch_size=64, epochs=4, verbose=0)
        return tf.argmax(model(new_images), axis=1)


class ShiftImages(Write):
    """Step 3: move the images

    `images` has shape `[batch, height, width, 1]`. Move every image by `down` rows and `right` columns. These
    are Python ints from −2 to 2, and a negative number moves up or left. The shape must stay the same. Pixels
    that leave the image are lost, and the empty places get zeros.
    """

    difficulty = "medium"
    hints = [
        "Add two rows or columns of zeros on every side. Then take a slice of the old size.",
        "For no move, the slice starts at row 2. To move the picture down, start at an earlier row.",
    ]

    def inputs(rng):
        for shape, down, right in [
            ((1, 3, 3), 0, 1),
            ((2, 4, 5), 2, -1),
            ((1, 5, 4), -2, 2),
            ((3, 3, 3), -1, -2),
            ((1, 3, 4), 0, 0),
        ]:
            images = rng.integers(1, 10, (*shape, 1)).astype(np.float32)
            yield {"images": images, "down": down, "right": right}

    def starter(images, down, right):
        return ...

    def solution(images, down, right):
        _, height, width, _ = images.shape
        padded = tf.pad(images, [[0, 0], [2, 2], [2, 2], [0, 0]])
        top, left = 2 - down, 2 - right
        return padded[:, top : top + height, left : left + width]

    @mistake("The images move in the opposite direction. A slice that starts later moves the picture up.")
    def opposite(images, down, right):
        _, height, width, _ = images.shape
        padded = tf.pad(images, [[0, 0], [2, 2], [2, 2], [0, 0]])
        return padded[:, 2 + down : 2 + down + height, 2 + right : 2 + right + width]

    @mistake("Pixels that leave on one side come back on the other. Those places should get zeros.")
    def wraps(images, down, right):
        return tf.roll(images, [down, right], axis=[1, 2])


class ReadMovedDigits(Repair):
    """Step 4: a network for moved digits

    The arguments and the result are as in step 2. The digits in `images` are in the centre, but each one in
    `new_images` is 1 or 2 pixels to the left or to the right. This network gets most of them wrong.

    Change its layers, so that at least 60% are right. `tf.keras.layers.GlobalMaxPooling2D()` is global max
    pooling as a layer, and `tf.keras.layers.MaxPooling2D(2)` is max pooling with windows of 2 × 2.
    `model.add` puts one more layer at the end of a `Sequential` model.
    """

    difficulty = "medium"
    hints = [
        "The dense layer has separate weights for each position. Give it numbers that have no position.",
        "When a feature map moves, which number about it stays the same?",
        "Put global max pooling in the place of `Flatten`.",
    ]

    def inputs(rng):
        case = some_digits(rng)
        moves = rng.permutation(np.resize([-2, -1, 1, 2], NEW))
        moved = [np.roll(image, move, axis=1) for image, move in zip(case["new_images"], moves)]
        yield case | {"new_images": np.stack(moved)}

    def accept(result, images, labels, new_images):
        right = fraction_right(result, new_images)
        if right >= 0.6:
            return None
        advice = tr("Does the dense layer still get different inputs when a digit moves? Does the loss fall?")
        return tr("Only {:.0%} of the answers are right. {}", right, advice)

    def starter(images, labels, new_images):
        tf.keras.utils.set_random_seed(0)
        layers = tf.keras.layers
        model = tf.keras.Sequential()
        model.add(layers.Conv2D(64, 5, activation="relu"))
        model.add(layers.Flatten())
        model.add(layers.Dense(10))
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.02), loss)
        model.fit(images, labels, batch_size=48, epochs=7, verbose=0)
        return tf.argmax(model(new_images), axis=1)

    def solution(images, labels, new_images):
        tf.keras.utils.set_random_seed(0)
        layers = tf.keras.layers
        model = tf.keras.Sequential()
        model.add(layers.Conv2D(64, 5, activation="relu"))
        model.add(layers.GlobalMaxPooling2D())
        model.add(layers.Dense(10))
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(tf.keras.optimizers.Adam(0.02), loss)
        model.fit(images, labels, batch_size=48, epochs=7, verbose=0)
        return tf.argmax(model(new_images), axis=1)


class AddMovedCopies(Repair):
    """Step 5: more data makes it worse

    This function should return the images with one moved copy for each pair `down, right` in `moves`, and a
    vector with the label of each returned image. The shapes are right. But a network that trains on the
    result learns almost nothing. Repair the function, and keep the order of the images.

    `tf.repeat([1, 2], 3)` gives `[1, 1, 1, 2, 2, 2]`.
    """

    difficulty = "medium"
    hints = [
        "Take two images and one move. Write down the order of the four images, and of the four labels.",
        "Join the labels in the same way as the images.",
    ]

    def inputs(rng):
        for batch, moves in [(2, [(0, 1)]), (4, [(0, 1), (-1, 0)]), (3, [(1, 0), (0, -1), (1, 1)])]:
            images = np.pad(rng.integers(1, 10, (batch, 1, 2, 1)), [(0, 0), (1, 1), (1, 1), (0, 0)])
            yield {"images": images.astype(np.float32), "labels": rng.permutation(10)[:batch], "moves": moves}

    def starter(images, labels, moves):
        copies = [images] + [tf.roll(images, move, axis=[1, 2]) for move in moves]
        return tf.concat(copies, axis=0), tf.repeat(labels, len(copies))

    def solution(images, labels, moves):
        copies = [images] + [tf.roll(images, move, axis=[1, 2]) for move in moves]
        return tf.concat(copies, axis=0), tf.tile(labels, [len(copies)])

    @mistake("There are too few labels. The images that were not moved need labels too.")
    def forgets_the_originals(images, labels, moves):
        copies = [images] + [tf.roll(images, move, axis=[1, 2]) for move in moves]
        return tf.concat(copies, axis=0), tf.tile(labels, [len(moves)])


class OnlyOneRight(Write):
    """Step 6: where do two networks differ?

    `first` and `second` hold the answers of two networks for the same images, and `labels` holds the true
    digits. All three are int64 vectors. Return a pair of Python ints: the number of images for which only
    the first network is right, and the number for which only the second is right.

    A result such as 4 and 3 shows no real difference. A result such as 40 and 3 does.
    """

    hints = [
        "Make a mask of each network's right answers. Combine the masks with `&` and `~`.",
        "Cast a mask to integers and add it up. `int(...)` turns a scalar tensor into a Python int.",
    ]

    def inputs(rng):
        # The numbers of images with both right, only the first, only the second, and neither.
        for counts in [(1, 2, 1, 2), rng.permutation([2, 3, 5, 7]), (3, 0, 2, 0)]:
            kinds = rng.permutation(np.repeat(np.arange(4), counts))
            labels = rng.integers(0, 10, len(kinds))
            first_error = (kinds >= 2) * 1
            second_error = (kinds % 2) * (1 + np.cumsum(kinds == 3) % 2)
            yield {
                "labels": labels,
                "first": (labels + first_error) % 10,
                "second": (labels + second_error) % 10,
            }

    def starter(labels, first, second):
        return ..., ...

    def solution(labels, first, second):
        first_right, second_right = first == labels, second == labels
        only_first = tf.reduce_sum(tf.cast(first_right & ~second_right, tf.int32))
        only_second = tf.reduce_sum(tf.cast(second_right & ~first_right, tf.int32))
        return int(only_first), int(only_second)

    @mistake("These are all the right answers of each network. Leave out the images where both are right.")
    def all_right_answers(labels, first, second):
        return tuple(int(tf.reduce_sum(tf.cast(each == labels, tf.int32))) for each in (first, second))

    @mistake("If the answers differ and one is wrong, the other may be wrong too. Compare it with the label.")
    def both_wrong(labels, first, second):
        masks = [(first != second) & (other != labels) for other in (second, first)]
        return tuple(int(tf.reduce_sum(tf.cast(mask, tf.int32))) for mask in masks)

    @mistake("These are the other network's mistakes. Leave out the images where both are wrong.")
    def all_mistakes(labels, first, second):
        return tuple(int(tf.reduce_sum(tf.cast(each != labels, tf.int32))) for each in (second, first))


class SurestMistakes(Write):
    """Step 7: sure, but wrong

    `logits` has shape `[images, classes]`, and the int64 vector `labels` holds the true classes. Find the
    images with a wrong answer. Return their indices as a list of Python ints, in order of the probability
    that the network gave to its answer, with the highest first. There are no ties.

    `tf.argsort(x, direction="DESCENDING")` gives the indices of a vector's values, from largest to smallest.
    `.numpy().tolist()` turns a tensor into a list.
    """

    difficulty = "hard"
    hints = [
        "The probability of the answer is the largest value in a row of the softmax.",
        "Sort the indices of all the images first. Then keep those whose answer is wrong.",
        "`tf.gather(wrong, order)` puts a mask into the same order as the sorted indices.",
    ]

    def inputs(rng):
        for count, classes, mistakes in [(4, 3, 3), (9, 5, 6), (3, 3, 0), (3, 4, 1)]:
            sureness = rng.permutation(np.linspace(0.55, 0.95, count))
            answers = rng.integers(0, classes, count)
            others = rng.dirichlet(np.ones(classes - 1), count) * (1 - sureness[:, None])
            rows = [np.insert(*parts) for parts in zip(others, answers, sureness)]
            # A number that is added to a whole row changes its logits, but not its probabilities.
            added = (1 - sureness) * 10 if count == 4 else rng.uniform(-5, 5, count)
            logits = np.log(rows) + added[:, None]
            labels = (answers + (rng.permutation(count) < mistakes)) % classes
            yield {"logits": logits.round(2).astype(np.float32), "labels": labels}

    def starter(logits, labels):
        return ...

    def solution(logits, labels):
        sureness = tf.reduce_max(tf.nn.softmax(logits), axis=1)
        wrong = tf.argmax(logits, axis=1) != labels
        order = tf.argsort(sureness, direction="DESCENDING")
        return tf.boolean_mask(order, tf.gather(wrong, order)).numpy().tolist()

    @mistake("This order is that of the largest logits. A probability depends on the row's other logits too.")
    def by_logit(logits, labels):
        order = tf.argsort(tf.reduce_max(logits, axis=1), direction="DESCENDING")
        wrong = tf.argmax(logits, axis=1) != labels
        return tf.boolean_mask(order, tf.gather(wrong, order)).numpy().tolist()

    @mistake("These are positions in the list of mistakes. Return the indices in the whole batch.")
    def among_the_mistakes(logits, labels):
        sureness = tf.reduce_max(tf.nn.softmax(logits), axis=1)
        wrong = tf.argmax(logits, axis=1) != labels
        return tf.argsort(tf.boolean_mask(sureness, wrong), direction="DESCENDING").numpy().tolist()
