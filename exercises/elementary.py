"""Elementary and special functions"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.locale import tr


def spelt(numbers):
    return tr(" and ").join(f"{number:.4g}" for number in numbers)


class AtTheEdges(Predict):
    """Whole numbers and domains

    Say what each function returns, or `"error"` if it raises one.
    """

    hints = [
        "Rounding changes the value and never the dtype.",
        "A value outside the domain raises no error. A wrong dtype does.",
    ]

    @question("value", mistakes={-4: "`ceil` goes up, which for a negative number is towards zero."})
    def ceiling():
        """-3 is the first whole number above -3.7."""
        return tf.math.ceil(tf.constant(-3.7))

    @question("dtype", mistakes={"int32": "The value is whole, but only `tf.cast` changes a dtype."})
    def floored():
        """The input is a float, so the result is a float."""
        return tf.floor(tf.constant(2.9))

    @question(
        "value",
        mistakes={
            "error": "Python's `math.log` raises an error, but TensorFlow does not.",
            True: "0 is at the edge of the domain, not outside it.",
        },
    )
    def log_of_zero_is_nan():
        """The logarithm of 0 is `-inf`. A negative number gives `nan`."""
        return tf.math.is_nan(tf.math.log(0.0))

    @question("value", mistakes={5: "Look at the dtype of the 25."})
    def integer_root():
        """`tf.sqrt` does not accept integers, even if the root is whole."""
        return tf.sqrt(tf.constant(25))


class Heading(Write):
    """Which way?

    `x` and `y` are float32 vectors that describe some points. Return the direction from (0, 0) to each
    point, as float32 degrees that are at least 0 and less than 360. The point (1, 0) is at 0, (0, 1) at 90,
    (-1, 0) at 180 and (0, -1) at 270. No point is (0, 0). You can write π as `np.pi`.
    """

    hints = [
        "`tf.atan2` takes `y` first, and gives radians between -π and π.",
        "Multiply by `180 / np.pi`. Then a remainder turns -90 into 270.",
    ]

    def inputs(rng):
        yield {"x": np.float32([1, 0, -1, 0, -1]), "y": np.float32([0, 1, 0, -1, -1])}
        x, y = (rng.integers(1, 9, (2, 6)) * rng.choice([-1, 1], (2, 6))).astype(np.float32)
        yield {"x": x, "y": y}

    def starter(x, y):
        return ...

    def solution(x, y):
        return tf.atan2(y, x) * (180 / np.pi) % 360

    @mistake(
        "Opposite points get the same direction here, as they do from `y / x`. `tf.atan2(y, x)` gives "
        "them different directions."
    )
    def divides_first(x, y):
        return tf.atan(y / x) * (180 / np.pi) % 360

    @mistake("These are the directions with `x` and `y` swapped. `tf.atan2` takes `y` first.")
    def swapped(x, y):
        return tf.atan2(x, y) * (180 / np.pi) % 360

    @mistake("Points below the x axis get negative angles. `% 360` makes them positive.")
    def negative_angles(x, y):
        return tf.atan2(y, x) * (180 / np.pi)

    @mistake("These are radians. A half turn is π radians, and 180 degrees.")
    def radians(x, y):
        return tf.atan2(y, x)

    @mistake("Every direction is wrong by 180 degrees. Add 360, and only to the negative angles.")
    def half_a_turn_on(x, y):
        return tf.atan2(y, x) * (180 / np.pi) + 180


class InterestEarned(Repair):
    """Very small interest

    The money in an account grows by the fraction `rate` in each of `periods` periods. Both are float32
    vectors. This function should return the total gain, as a float32 fraction of the first amount. It works
    for a rate such as 0.1, but gives 0 for a very small rate. Repair it, so that even the smallest gain has
    three correct digits.
    """

    difficulty = "medium"
    hints = [
        "What is `1 + 1e-9` in float32?",
        "`(1 + rate) ** periods` is the exponential of `periods * log(1 + rate)`.",
        "Use `tf.math.log1p` for the logarithm, and `tf.math.expm1` for the last step.",
    ]

    def inputs(rng):
        yield {"rate": np.float32([0.5, 0.1]), "periods": np.float32([2, 3])}
        yield {"rate": np.float32([1e-9, 2e-8]), "periods": np.float32([3e7, 1e7])}
        yield {"rate": np.float32([1e-9, 1e-12]), "periods": np.float32([1, 60])}
        yield {"rate": np.float32(rng.uniform(1e-8, 1e-7, 3)), "periods": np.float32([1e6, 5e6, 1e7])}
        yield {"rate": np.float32([2e-6, 1e-5, 0]), "periods": np.float32([1e4, 12, 5])}

    def accept(result, rate, periods):
        # The usual comparison has an absolute tolerance, which would let a tiny gain be 0.
        gain = np.expm1(np.float64(periods) * np.log1p(np.float64(rate)))
        if np.allclose(result, gain, rtol=1e-3, atol=0):
            return None
        return tr("Your gains are {}, but they should be {}.", spelt(result), spelt(gain))

    def starter(rate, periods):
        return (1 + rate) ** periods - 1

    def solution(rate, periods):
        return tf.math.expm1(periods * tf.math.log1p(rate))

    @mistake("This is `rate * periods`. It leaves out the interest on earlier interest.")
    def simple_interest(rate, periods):
        return rate * periods

    @mistake("This grows by `2 + rate` in each period. `log1p` adds the 1 itself, so it needs `rate` alone.")
    def adds_one_twice(rate, periods):
        return tf.math.expm1(periods * tf.math.log1p(1 + rate))

    @mistake("This is the final amount. The gain is 1 less, which is what `expm1` gives.")
    def whole_balance(rate, periods):
        return tf.exp(periods * tf.math.log1p(rate))

    @mistake(
        "A tiny rate is lost here. The likely cause is the sum `1 + rate` in float32, which `log1p` never "
        "computes."
    )
    def adds_one_first(rate, periods):
        return tf.math.expm1(periods * tf.math.log(1 + rate))

    @mistake(
        "A tiny gain is lost here. The likely cause is a float32 near 1 from which 1 is then subtracted. "
        "`expm1` avoids that."
    )
    def subtracts_one_last(rate, periods):
        return tf.exp(periods * tf.math.log1p(rate)) - 1


class Surprise(Write):
    """How surprising?

    `z` is a float32 vector with values from -10 to 10. Each says how many standard deviations a measurement
    is above the mean. For each, find the chance that a normal random number is at least that far from the
    mean, on either side. Return minus the natural logarithm of that chance, as float32. A `z` of 0 gives 0,
    and both 2 and -2 give about 3.09.
    """

    difficulty = "medium"
    hints = [
        "The chance of being within `d` standard deviations of the mean is `erf(d / sqrt(2))`.",
        "A distance is never negative. And there is a function for `1 - erf`.",
    ]

    def inputs(rng):
        yield {"z": np.float32([0, 1, 2])}
        yield {"z": np.float32([-2, 8, -9.5, 10])}
        yield {"z": np.float32(rng.uniform(-10, 10, 5))}

    def starter(z):
        return ...

    def solution(z):
        return -tf.math.log(tf.math.erfc(tf.abs(z) / 2**0.5))

    @mistake(
        "Far from the mean, the chance becomes 0 here. The likely cause is `1 - erf`, since `erf` rounds to "
        "1. `tf.math.erfc` keeps the small chance."
    )
    def subtracts_from_one(z):
        return -tf.math.log(1 - tf.math.erf(tf.abs(z) / 2**0.5))

    @mistake(
        "A negative `z` gives a chance above 1 here. The chance depends on the distance from the mean, "
        "`tf.abs(z)`."
    )
    def keeps_the_sign(z):
        return -tf.math.log(tf.math.erfc(z / 2**0.5))

    @mistake(
        "This is the result for distances that are √2 times too large. `erfc` needs the distance divided by "
        "√2."
    )
    def unscaled(z):
        return -tf.math.log(tf.math.erfc(tf.abs(z)))


class ExactlyKHeads(Write):
    """The chance of exactly k heads

    A coin shows "heads" half of the time, and is thrown `n` times. The chance of exactly `k` heads is
    $n! / (k! (n - k)!)$ times $0.5^n$.

    `n` is a float64 scalar of up to 5,000, and `k` is a float64 vector of whole numbers from 0 to `n`.
    Return the chance of each, as float64. For the logarithm of a Python number, use `np.log`, because
    `tf.math.log` would give a float32.
    """

    difficulty = "hard"
    hints = [
        "Even a float64 cannot hold 171!, or 0.5 to the power of 5,000. Find the logarithm of the answer.",
        "The logarithm of `n!` is `tf.math.lgamma(n + 1)`, and that of `0.5 ** n` is `n * np.log(0.5)`.",
        "Add and subtract all four logarithms, and call `tf.exp` once.",
    ]

    def inputs(rng):
        yield {"n": np.float64(4), "k": np.float64([0, 1, 2])}
        yield {"n": np.float64(300), "k": np.float64(rng.integers(140, 160, 2))}
        yield {"n": np.float64(5000), "k": np.float64(rng.integers(2470, 2530, 4))}
        yield {"n": np.float64(7), "k": np.float64([7, 0, 4])}

    def starter(n, k):
        return ...

    def solution(n, k):
        log_ways = tf.math.lgamma(n + 1) - tf.math.lgamma(k + 1) - tf.math.lgamma(n - k + 1)
        return tf.exp(log_ways + n * np.log(0.5))

    @mistake("Each factorial here is that of a number 1 too small. The logarithm of `n!` is `lgamma(n + 1)`.")
    def no_shift(n, k):
        log_ways = tf.math.lgamma(n) - tf.math.lgamma(k) - tf.math.lgamma(n - k)
        return tf.exp(log_ways + n * np.log(0.5))

    @mistake(
        "This is `nan` for a large `n`. The likely cause is a step that overflows. Keep every factor, `0.5 "
        "** n` too, as a logarithm until the end."
    )
    def leaves_too_early(n, k):
        log_ways = tf.math.lgamma(n + 1) - tf.math.lgamma(k + 1) - tf.math.lgamma(n - k + 1)
        return tf.exp(log_ways) * 0.5**n


class SoftplusByHand(Rebuild):
    """A smooth corner

    `tf.math.softplus(x)` is $\\log(1 + e^x)$: nearly 0 for a very negative `x`, and nearly `x` for a large
    one. Rebuild it from other ops, for a float32 tensor with values from -10,000 to 10,000.
    """

    difficulty = "hard"
    forbid = ["softplus", "reduce_logsumexp"]
    hints = [
        "`tf.exp(100.0)` is already `inf`. Never take the exponential of a positive number.",
        "For a positive `x`, `log(1 + exp(x))` equals `x + log(1 + exp(-x))`.",
        "`tf.maximum(x, 0.0)` and `tf.abs(x)` give one formula for both signs.",
    ]

    def inputs(rng):
        yield {"x": np.float32([-1, 0, 2])}
        yield {"x": np.float32([-10_000, -100, 100, 10_000])}
        yield {"x": np.float32(rng.uniform(-6, 6, (2, 3)))}
        # Where an answer might switch from one formula to another.
        yield {"x": np.float32([-90, -6.1, 4.1, 5.1, 6.1, 15, 89, 99])}

    def starter(x):
        return ...

    def solution(x):
        return tf.maximum(x, 0.0) + tf.math.log1p(tf.exp(-tf.abs(x)))

    def method(did, x):
        # `forbid` cannot name the op, because `log_sigmoid` is allowed and is built on it.
        if any(step.type == "Softplus" and step.called != "log_sigmoid" for step in did.steps):
            return tr("The result comes from TensorFlow's own `softplus`. Build it from other ops.")
        return None

    @mistake(
        "This is `inf` for a large `x`, where `exp(x)` overflows. Never take the exponential of a large "
        "positive number."
    )
    def overflows(x):
        return tf.math.log1p(tf.exp(x))

    @mistake("This is right for a large `x`, but `inf` for a very negative one, where `exp(-x)` overflows.")
    def overflows_on_the_left(x):
        return x + tf.math.log1p(tf.exp(-x))

    @mistake("This is right far from 0, but has a sharp corner. At 0 the result should be log(2).")
    def sharp_corner(x):
        return tf.maximum(x, 0.0)
