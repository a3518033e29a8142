"""Constants and dtypes"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question


class ScalePixels(Write):
    """Pixels from 0 to 1

    `pixels` is a uint8 tensor, with values from 0 to 255. Return a float32 tensor of the same shape, in which
    every value is divided by 255. So 0 stays 0, and 255 becomes 1.
    """

    hints = [
        "An integer dtype cannot hold the results, so first make a float32 tensor with `tf.cast`.",
        "`tf.cast(pixels, tf.float32)` can be divided by the Python number 255.",
    ]

    def inputs(rng):
        yield {"pixels": np.uint8([0, 51, 255])}
        yield {"pixels": rng.integers(0, 256, (2, 3), dtype=np.uint8)}
        yield {"pixels": rng.integers(1, 100, 4, dtype=np.uint8)}

    def starter(pixels):
        return ...

    def solution(pixels):
        return tf.cast(pixels, tf.float32) / 255

    @mistake("The dtype is right. Now divide by 255.")
    def only_casts(pixels):
        return tf.cast(pixels, tf.float32)

    @mistake("This divides by 256, so 255 does not become 1. Divide by 255.")
    def by_256(pixels):
        return tf.cast(pixels, tf.float32) / 256

    @mistake("The fractions are lost, as they are with `//`. Divide with `/`.")
    def drops_fractions(pixels):
        return tf.cast(pixels, tf.float32) // 255


class NameTheDtype(Predict):
    """Name the dtype

    Give the dtype of each result, such as `"int32"`, or `"error"` if there is no result.
    """

    hints = [
        "Python values get TensorFlow's defaults. A NumPy array keeps its own dtype.",
        "A Python number takes the dtype of the tensor beside it if it can. A tensor never changes dtype.",
    ]

    @question(
        "dtype",
        mistakes={
            "float64": "That is NumPy's default. These are Python numbers, and get TensorFlow's.",
            "int32": "One dtype must hold every value. Look at the last one.",
            "error": "The list is not a tensor yet, so one dtype is chosen that suits all of it.",
        },
    )
    def mixed_list():
        """One float in a list of Python numbers makes all of them float32."""
        return tf.constant([[1, 2], [3, 4.0]])

    @question("dtype", mistakes={"float32": "An array already has a dtype, and keeps it."})
    def from_numpy():
        """NumPy makes float64 by default, and TensorFlow keeps it."""
        return tf.constant(np.array([0.5, 1.5]))

    @question(
        "dtype",
        mistakes={
            "float32": "`0.5` would be float32 on its own, but here it is beside a tensor.",
            "error": "`0.5` is a Python number, not a float32 tensor, so it has no dtype yet.",
        },
    )
    def python_number():
        """The Python number takes the dtype of the tensor."""
        return tf.constant([1, 2], dtype=tf.float16) * 0.5

    @question("dtype", mistakes={"int64": "NumPy would promote to that. Does TensorFlow promote?"})
    def two_widths():
        """int32 and int64 are different dtypes, and tensors are never promoted."""
        return tf.constant([1, 2]) + tf.constant([1, 2], dtype=tf.int64)


class ShippingCost(Repair):
    """The cost of shipping

    The int32 vector `grams` says how heavy some parcels are, and `price_per_gram` is a float32 scalar. This
    function should return the cost of each parcel as float32. It raises no error, but most costs are 0.
    Repair it.
    """

    hints = [
        "What is left of a price such as 0.25 after a cast to int32?",
        "Cast `grams` to the dtype of the price, and then multiply.",
    ]

    def inputs(rng):
        for parcels, price in [(3, 0.25), (5, 0.02), (1, 1.5)]:
            grams = rng.integers(1, 50, parcels).astype(np.int32) * 10 + 1
            yield {"grams": grams, "price_per_gram": np.float32(price)}
        yield {"grams": np.int32([0, 70_001]), "price_per_gram": np.float32(0.003)}

    def starter(grams, price_per_gram):
        return tf.cast(grams * tf.cast(price_per_gram, tf.int32), tf.float32)

    def solution(grams, price_per_gram):
        return tf.cast(grams, tf.float32) * price_per_gram

    @mistake("This multiplies an int32 tensor by a float32 tensor. Both sides must be float32.")
    def no_cast(grams, price_per_gram):
        return grams * price_per_gram


class WhatSurvives(Predict):
    """What is left of the value?

    None of these raises an error, and each loses something. Give the value that is left.
    """

    hints = [
        "A cast to an integer drops the fraction. `tf.round` has a rule of its own for exact halves.",
        "A uint8 counts from 0 to 255 and then starts again, in both directions.",
    ]

    @question(
        "value",
        mistakes={
            (-3, 3): "A cast does not round to the nearest integer.",
            (-3, 2): "Dropping the fraction of a negative number does not move it down.",
        },
    )
    def cast_to_int():
        """The fraction is dropped, so both move towards zero."""
        return tf.cast(tf.constant([-2.9, 2.9]), tf.int32)

    @question(
        "value", mistakes={(4, 5): "Halves do not always go up.", (3, 4): "Halves do not always go down."}
    )
    def halves():
        """Each half goes to the even number beside it."""
        return tf.round(tf.constant([3.5, 4.5]))

    @question(
        "value",
        mistakes={
            -2: "A uint8 has no negative values, and the result is still a uint8.",
            0: "Integers do not stop at the end of their range. They start again from the other end.",
        },
    )
    def below_zero():
        """One below 0 is 255, and two below is 254."""
        return tf.constant(3, dtype=tf.uint8) - 5

    @question("value", mistakes={(0, 0, 1): "Being negative or small does not make a number `False`."})
    def through_bool():
        """Only zero is False, and every True becomes 1."""
        return tf.cast(tf.cast(tf.constant([-4.0, 0.0, 0.1]), tf.bool), tf.int32)


class Accuracy(Write):
    """How often was it right?

    `guesses` holds the answers that somebody gave in a quiz, and `labels` holds the right answers. They are
    int32 vectors of the same length. Return the fraction of the guesses that are right, as a float32 scalar.

    You need two new ops. `guesses == labels` gives `True` or `False` for each position. `tf.reduce_mean(x)`
    gives the mean, or average, of all the elements of `x`. The mean has the same dtype as `x`.
    """

    difficulty = "medium"
    hints = [
        "The comparison gives `True` and `False`, and a cast turns those into 1 and 0.",
        "The mean of ones and zeros is the fraction of ones, if the dtype can hold a fraction.",
    ]

    def inputs(rng):
        for size, wrong in [(4, 1), (10, 6), (3, 0), (5, 5)]:
            labels = rng.integers(3, 9, size).astype(np.int32)
            errors = np.resize([2, -1, -3], size) * (np.arange(size) < wrong)
            yield {"guesses": np.int32(labels + rng.permutation(errors)), "labels": labels}

    def starter(guesses, labels):
        return ...

    def solution(guesses, labels):
        return tf.reduce_mean(tf.cast(guesses == labels, tf.float32))

    @mistake(
        "The result is 1 if every guess is right, and otherwise 0. The likely cause is a mean of integers, "
        "which drops the fraction."
    )
    def integer_mean(guesses, labels):
        return tf.cast(tf.reduce_mean(tf.cast(guesses == labels, tf.int32)), tf.float32)

    @mistake("`True` and `False` have no mean. Cast them to numbers first.")
    def mean_of_booleans(guesses, labels):
        return tf.reduce_mean(guesses == labels)

    @mistake("This is the number of right guesses. The fraction is the mean of the ones and zeros.")
    def count(guesses, labels):
        return tf.reduce_sum(tf.cast(guesses == labels, tf.float32))

    @mistake(
        "The value is right, but it is float64 and should be float32. Dividing int32 tensors gives float64."
    )
    def left_as_float64(guesses, labels):
        return tf.reduce_sum(tf.cast(guesses == labels, tf.int32)) / len(labels)


class MinutesBetween(Repair):
    """The lost minutes

    `start` and `end` are int64 times, counted in seconds since 1970. Each is about 1,800,000,000.
    This function should return the time between them in minutes, as float32, so that 90 seconds gives 1.5.
    Its answers are wrong by up to two minutes. Repair it.
    """

    difficulty = "medium"
    hints = [
        "A float32 keeps about seven digits. How many does 1,800,000,000 have?",
        "The times are large, but their difference is small. Subtract first, and then cast.",
    ]

    def inputs(rng):
        for size in [2, 5]:
            start = 1_800_000_000 + rng.integers(0, 10_000, size, dtype=np.int64)
            yield {"start": start, "end": start + 30 + 60 * rng.integers(0, 5, size)}
        yield {"start": start[:3], "end": start[:3] + [0, 7, 100_000]}

    def starter(start, end):
        return (tf.cast(end, tf.float32) - tf.cast(start, tf.float32)) / 60

    def solution(start, end):
        return tf.cast(end - start, tf.float32) / 60

    @mistake(
        "The values are right, but they are float64 and should be float32. Dividing int64 tensors gives "
        "float64."
    )
    def left_as_float64(start, end):
        return (end - start) / 60

    @mistake("These are whole minutes, as `//` would give. 90 seconds should give 1.5.")
    def whole_minutes(start, end):
        return tf.cast((end - start) // 60, tf.float32)


class BlendImages(Write):
    """The average of two images

    `a` and `b` are uint8 images of the same shape. Return their average, pixel by pixel, as a uint8 image.
    Drop any half: 200 and 251 give 225.
    """

    difficulty = "medium"
    hints = [
        "The average always fits in a uint8. Does the sum?",
        "Cast both images to float32, take the average, and cast the result to uint8.",
    ]

    def inputs(rng):
        yield {"a": np.uint8([10, 200, 255]), "b": np.uint8([20, 251, 255])}
        for shape in [(2, 3), (4, 4, 3)]:
            a, b = rng.integers(0, 256, (2, *shape), dtype=np.uint8)
            yield {"a": a, "b": b}

    def starter(a, b):
        return ...

    def solution(a, b):
        total = tf.cast(a, tf.float32) + tf.cast(b, tf.float32)
        return tf.cast(total / 2, tf.uint8)

    @mistake("The sum is calculated in uint8, where it overflows above 255. Cast before you add.")
    def overflows(a, b):
        return tf.cast((a + b) / 2, tf.uint8)

    @mistake(
        "This is 1 too low when both pixels are odd: 255 and 255 give 254. That happens if each image is "
        "halved before the sum."
    )
    def halves_first(a, b):
        return a // 2 + b // 2

    @mistake("That is the exact average, as float32. An image has to be uint8, with the halves dropped.")
    def left_as_float(a, b):
        return (tf.cast(a, tf.float32) + tf.cast(b, tf.float32)) / 2

    @mistake("Some halves go up here, as they do with `tf.round`. A cast to an integer dtype drops them all.")
    def rounds(a, b):
        return tf.cast(tf.round((tf.cast(a, tf.float32) + tf.cast(b, tf.float32)) / 2), tf.uint8)


class RoundLikeSchool(Write):
    """Rounding as taught at school

    Round the float32 tensor `x` to the nearest integers, with exact halves going *away from zero*:
    2.5 gives 3, and -2.5 gives -3. Return int32. Comparisons, casts and arithmetic are all that you need.
    """

    difficulty = "hard"
    hints = [
        "Start with positive numbers. What could you add, so that dropping the fraction rounds them?",
        "Negative numbers need -0.5 where positive numbers need +0.5.",
        "`tf.cast(x >= 0, tf.float32)` is 1 or 0 for each element. Subtract 0.5 from that.",
    ]

    def inputs(rng):
        yield {"x": np.float32([0.25, 0.5, 1.5, 2.5, 2.75])}
        yield {"x": np.float32([-2.75, -2.5, -1.5, -0.5, -0.25, 0, -3])}
        yield {"x": (rng.integers(-80, 81, (3, 4)) / 8).astype(np.float32)}
        yield {"x": np.float32([2.4999, -2.4999, 4000.25, -4000.5])}
        yield {"x": np.float32([2.499999, -1.499999, 1_000_000.25])}

    def starter(x):
        return ...

    def solution(x):
        nudge = tf.cast(x >= 0, tf.float32) - 0.5
        return tf.cast(x + nudge, tf.int32)

    @mistake("Halves go to the even number here, as they do with `tf.round`, so 2.5 gives 2.")
    def rounds_to_even(x):
        return tf.cast(tf.round(x), tf.int32)

    @mistake("That works for positive numbers. A cast moves negative ones up, so they need -0.5 instead.")
    def positive_only(x):
        return tf.cast(x + 0.5, tf.int32)

    @mistake(
        "The halves are right, but 2.4999 becomes 3. A small extra amount before `tf.round` also moves the "
        "numbers that are just below a half."
    )
    def adds_a_little(x):
        return tf.cast(tf.round(x + 0.001 * tf.sign(x)), tf.int32)

    @mistake("This sends every half upwards, so -2.5 gives -2. It should go away from zero.")
    def halves_up(x):
        return tf.cast(tf.floor(x + 0.5), tf.int32)
