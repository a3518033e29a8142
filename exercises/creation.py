"""Fixed and random tensors"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, Write, mistake, question


class ReadTheRecipe(Predict):
    """Read the recipe

    Say what each call makes.
    """

    hints = [
        "Does this function take a shape, or a tensor to imitate?",
        "`tf.range` stops before its end, and `tf.fill` takes its dtype from the value.",
    ]

    @question(
        "value",
        mistakes={
            (3,): "The list is a shape, not the values.",
            (1,): "That would be the answer if the list were a tensor to imitate.",
        },
    )
    def ones():
        """A vector of length 3."""
        return tf.ones([3])

    @question("value", mistakes={(1, 1, 1): "`ones_like` takes a tensor. What is the shape of `[3]`?"})
    def ones_like():
        """`[3]` is a vector with one value, so the result is too."""
        return tf.ones_like([3])

    @question("dtype", mistakes={"float32": "That is the default of `tf.zeros`. `tf.fill` has none."})
    def filled():
        """The value 0 is a Python integer."""
        return tf.fill([2, 2], 0)

    @question("value", mistakes={(2, 5, 8): "`tf.range` never includes its end."})
    def stepping():
        """It starts at 2, goes up by 3, and stops before 8."""
        return tf.range(2, 8, 3)


class FencePosts(Write):
    """Fence posts

    A fence runs from 0 to `length`, a Python float, and has `panels` panels of equal width. Return the
    positions of its posts, both ends included, as a float32 vector.
    """

    hints = ["One of the two ops for evenly spaced numbers includes the end.", "Two panels need three posts."]

    def inputs(rng):
        yield {"length": 6.0, "panels": 2}
        yield {"length": float(rng.integers(5, 30)), "panels": int(rng.integers(3, 9))}
        yield {"length": 2.5, "panels": 1}
        yield {"length": 1.0, "panels": 8}

    def starter(length, panels):
        return ...

    def solution(length, panels):
        return tf.linspace(0.0, length, panels + 1)

    @mistake(
        "This has as many posts as panels, and there should be one more. The last argument of `tf.linspace` "
        "counts the posts."
    )
    def a_post_short(length, panels):
        return tf.linspace(0.0, length, panels)

    @mistake("A float meets an int32 here. If `tf.linspace` starts from the integer `0`, start from `0.0`.")
    def integer_start(length, panels):
        return tf.linspace(0, length, panels + 1)

    @mistake("The last post is missing. One op that does this is `tf.range`, which stops before its end.")
    def stops_early(length, panels):
        return tf.range(0.0, length, length / panels)


class AllSevens(BuildGraph):
    """Sevens to match

    `x` is a symbolic tensor of shape `[None, None]`, which may hold integers or floats. Return a tensor with
    the shape and the dtype of `x` in which every value is 7.
    """

    difficulty = "medium"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"x": [None, None]}
    hints = [
        "One family of functions copies both the shape and the dtype, even in a graph.",
        "Make ones, and multiply by a Python number, which takes their dtype.",
    ]

    def inputs(rng):
        for shape, dtype in [((2, 3), np.float32), ((1, 4), np.int32), ((3, 3), np.float64)]:
            yield {"x": (rng.permutation(np.prod(shape)) * 5 - 5).reshape(shape).astype(dtype)}

    def starter(x):
        return ...

    def solution(x):
        return tf.ones_like(x) * 7

    @mistake(
        "This needs sizes that are not known. `x.shape` is the static shape, `[None, None]`; `tf.shape(x)` "
        "has the real sizes."
    )
    def static_sizes(x):
        return tf.ones(x.shape) * 7

    @mistake(
        "The shape is right, but this is int32 whatever the dtype of `x`. A Python 7 on its own becomes "
        "int32."
    )
    def always_integers(x):
        return tf.fill(tf.shape(x), 7)

    @mistake("The shape is right, but this is float32 whatever the dtype of `x`.")
    def always_floats(x):
        return tf.ones(tf.shape(x)) * 7


class RollDice(Write):
    """Fair dice

    Return an int32 vector of `count` rolls of a fair die whose faces are numbered from 1 to `sides`.
    Both arguments are Python integers.
    """

    difficulty = "medium"
    hints = [
        "`tf.random.uniform` makes integers if you give it `dtype=tf.int32`.",
        "It can give `minval`, but never `maxval`.",
    ]

    def inputs(rng):
        for sides in [6, 2, 4]:
            yield {"count": int(rng.integers(3000, 4000)), "sides": sides}

    def starter(count, sides):
        return ...

    def solution(count, sides):
        return tf.random.uniform([count], 1, sides + 1, dtype=tf.int32)

    def accept(result, count, sides):
        faces, times = np.unique(result, return_counts=True)
        if faces.tolist() != list(range(1, sides + 1)):
            found = f"The faces run from {faces[0]} to {faces[-1]}, and each of 1 to {sides} should appear."
            if faces[0] in (0, 1) and faces[-1] in (sides - 1, sides) and len(faces) == np.ptp(faces) + 1:
                return f"{found} The range is out by 1: a random range includes its start, but not its end."
            return found
        # A fair die is out by a quarter less than once in a hundred million tries.
        if np.abs(times * sides / count - 1).max() > 0.25:
            return (
                "Some faces come up more often than others. One possible cause is rounding floats, which "
                "gives each end face half the chance of the others."
            )
        if sides >= 6 and np.ptp(times) <= 1:
            return "Every face comes up equally often, which independent rolls almost never do."
        repeats = any(np.array_equal(result[:60], result[at : at + 60]) for at in range(1, count - 60))
        if repeats or not 0.5 < np.mean(np.diff(result) == 0) * sides < 1.5:
            return "The faces come in a pattern. Each roll should be random, whatever the one before it was."
        return None


class SameOrDifferent(Predict):
    """Same or different?

    Each of these compares two random numbers. Answer `True` if they are equal, and `False` if not.
    """

    difficulty = "medium"
    hints = [
        "A seed fixes a sequence. Each draw moves along it, and `set_seed` goes back to its start.",
        "An eager tensor keeps its value. A random tensor in a graph is drawn once for each run.",
    ]

    @question("value", mistakes={True: "The seed fixes the sequence, not each value in it."})
    def seeded_once():
        """These are the first and the second draws of the sequence."""
        tf.random.set_seed(3)
        first = tf.random.normal([])
        return float(first) == float(tf.random.normal([]))

    @question("value", mistakes={False: "What does the second `set_seed` do?"})
    def seeded_twice():
        """Both are the first draw of the sequence."""
        tf.random.set_seed(3)
        first = tf.random.normal([])
        tf.random.set_seed(3)
        return float(first) == float(tf.random.normal([]))

    @question("value", release="1.15", mistakes={True: "In a graph, `x` is an instruction to draw."})
    def two_runs():
        """Each run draws again, seed or no seed."""
        x = tf.random_normal([], seed=3)
        session = tf.Session()
        return float(session.run(x)) == float(session.run(x))

    @question("value", release="1.15", mistakes={False: "How many times does one run compute an op?"})
    def one_run():
        """Both fetches use the same draw."""
        x = tf.random_normal([])
        first, second = tf.Session().run([x, x * 1])
        return float(first) == float(second)


class MatchingPair(Repair):
    """Noise that does not match

    To teach a model to remove noise, you need a noisy signal and the very noise that was added to it. This
    function, for release 1.15, returns such a pair as NumPy arrays, but `noisy - noise` does not give
    `signal` back. Repair it.
    """

    difficulty = "hard"
    release = "1.15"
    hints = ["How many times is the noise drawn?", "One call of `session.run` can fetch a list."]

    def inputs(rng):
        for size in [6, 10]:
            yield {"signal": rng.integers(0, 4, size).astype(np.float32)}

    def starter(signal):
        noise = tf.random_normal(tf.shape(signal))
        noisy = signal + noise
        with tf.Session() as session:
            return session.run(noisy), session.run(noise)

    def solution(signal):
        noise = tf.random_normal(tf.shape(signal))
        noisy = signal + noise
        with tf.Session() as session:
            return session.run([noisy, noise])

    def accept(result, signal):
        noisy, noise = result
        if len(np.unique(noise)) < len(signal) - 1:
            return "The noise should still be random."
        if np.allclose(np.subtract(noise, noisy), signal, atol=1e-4):
            return "The two match now, but they have changed places. Return the noisy signal first."
        if not np.allclose(np.subtract(noisy, noise), signal, atol=1e-4):
            return "`noisy - noise` is not `signal`. The likely cause is that the noise is drawn twice."
        return None
