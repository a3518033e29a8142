"""Fixed and random tensors"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr


class ReadTheRecipe(Predict):
    """What does it make?

    Say what each call makes.
    """

    hints = [
        "Does this function take a shape, or a tensor whose shape it copies?",
        "`tf.range` stops before its end, and `tf.fill` takes its dtype from the value.",
    ]

    @question(
        "value",
        mistakes={
            (3,): "The list is a shape, not the values.",
            (1,): "That would be the answer for `tf.ones_like`.",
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

    A fence goes from 0 to `length`, a Python float. It has `panels` parts of equal width, with a post
    between each two parts and a post at each end. Return the positions of the posts as a float32 vector.
    """

    hints = ["One of the two ops for evenly spaced numbers includes the end.", "Two parts need three posts."]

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
        "This has as many posts as parts, and there should be one more. The last argument of `tf.linspace` "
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


class CountVotes(Write):
    """Count the votes

    `votes` is an int32 vector. Each element is the index of a candidate, from 0 to `candidates - 1`, or is -1
    for an empty vote. `candidates` is a Python integer. Return a float32 vector with the number of votes for
    each candidate.
    """

    hints = [
        "Turn each vote into a one-hot row. What does -1 become?",
        "Sum the rows of `tf.one_hot(votes, candidates)`. The axis of the votes must disappear.",
    ]

    def inputs(rng):
        yield {"votes": np.int32([2, 0, 2]), "candidates": 3}
        yield {"votes": np.int32([1, -1, 0, 1, -1]), "candidates": 4}
        yield {"votes": np.int32(rng.integers(-1, 5, 12)), "candidates": 5}

    def starter(votes, candidates):
        return ...

    def solution(votes, candidates):
        return tf.reduce_sum(tf.one_hot(votes, candidates), axis=0)

    @mistake("This has one total for each vote. For one total for each candidate, sum over axis 0.")
    def sums_each_row(votes, candidates):
        return tf.reduce_sum(tf.one_hot(votes, candidates), axis=1)

    @mistake("The last candidates are missing if nobody votes for them. The length must be `candidates`.")
    def depth_from_the_votes(votes, candidates):
        return tf.reduce_sum(tf.one_hot(votes, tf.reduce_max(votes) + 1), axis=0)


class StandardScores(Write):
    """Marks that can be compared

    `marks` is a float32 matrix with a row for each student and a column for each test. Some tests are harder
    than others. From each mark, subtract the mean of its test, and then divide by the standard deviation of
    its test. Return the result, which has the shape of `marks`. No test has the same mark for every student.
    """

    difficulty = "medium"
    hints = [
        "You need one mean and one standard deviation for each test. Which axis must disappear?",
        "Use `tf.reduce_mean` and `tf.math.reduce_std`, both with `axis=0`.",
    ]

    def inputs(rng):
        yield {"marks": np.float32([[40, 7], [60, 3]])}
        for students, tests in [(5, 3), (3, 3), (4, 1)]:
            yield {"marks": np.float32(rng.permutation(30)[: students * tests].reshape(students, tests))}

    def starter(marks):
        return ...

    def solution(marks):
        mean = tf.reduce_mean(marks, axis=0)
        return (marks - mean) / tf.math.reduce_std(marks, axis=0)

    @mistake("This uses one mean and one standard deviation for the whole matrix. Each test needs its own.")
    def whole_matrix(marks):
        return (marks - tf.reduce_mean(marks)) / tf.math.reduce_std(marks)

    @mistake("This divides by the mean of the squared distances. The standard deviation is its square root.")
    def no_square_root(marks):
        distances = marks - tf.reduce_mean(marks, axis=0)
        return distances / tf.reduce_mean(distances**2, axis=0)

    @mistake("Only the mean is divided here. Put brackets round the subtraction.")
    def no_brackets(marks):
        return marks - tf.reduce_mean(marks, axis=0) / tf.math.reduce_std(marks, axis=0)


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
        "One family of functions copies both the shape and the dtype, even where the sizes are unknown.",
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

    Return an int32 vector of `count` random rolls of a die. Its faces are numbered from 1 to `sides`, and
    all are equally likely. Both arguments are Python integers.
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
            found = tr(
                "The faces run from {} to {}, and each of 1 to {} should appear.", faces[0], faces[-1], sides
            )
            if faces[0] in (0, 1) and faces[-1] in (sides - 1, sides) and len(faces) == np.ptp(faces) + 1:
                return tr(
                    "{} The range is wrong by 1: a random range includes its start, but not its end.", found
                )
            return found
        # A fair die is out by a quarter less than once in a hundred million tries.
        if np.abs(times * sides / count - 1).max() > 0.25:
            return tr(
                "Some faces appear more often than others. One possible cause is rounding floats, "
                "which gives each end face half the chance of the others."
            )
        if sides >= 6 and np.ptp(times) <= 1:
            return tr("Every face appears equally often. That almost never happens with random rolls.")
        repeats = any(np.array_equal(result[:60], result[at : at + 60]) for at in range(1, count - 60))
        if repeats or not 0.5 < np.mean(np.diff(result) == 0) * sides < 1.5:
            return tr(
                "The faces come in a pattern. Each roll should be random, whatever the one before it was."
            )
        return None

    @mistake("The highest face never appears, because `maxval` itself is left out. Use `sides + 1`.")
    def no_highest_face(count, sides):
        return tf.random.uniform([count], 1, sides, dtype=tf.int32)

    @mistake("These faces start at 0. `minval` must be 1, and `maxval` must be `sides + 1`.")
    def starts_at_zero(count, sides):
        return tf.random.uniform([count], 0, sides, dtype=tf.int32)


class SameOrDifferent(Predict):
    """Same or different?

    Each of these compares two random numbers. Answer `True` if they are equal, and `False` if not.
    """

    difficulty = "medium"
    hints = [
        "A seed fixes a sequence. Each call takes the next part, and `set_seed` goes back to its start.",
        "Count the calls of the random op. A tensor that it has returned never changes.",
    ]

    @question("value", mistakes={True: "The seed fixes the sequence, not each value in it."})
    def seeded_once():
        """These are the first and the second part of the sequence."""
        tf.random.set_seed(3)
        first = tf.random.normal([])
        return float(first) == float(tf.random.normal([]))

    @question("value", mistakes={False: "What does the second `set_seed` do?"})
    def seeded_twice():
        """Both are the first part of the sequence."""
        tf.random.set_seed(3)
        first = tf.random.normal([])
        tf.random.set_seed(3)
        return float(first) == float(tf.random.normal([]))

    @question("value", mistakes={True: "An op's own `seed` chooses a sequence, not one value."})
    def two_runs():
        """The op runs twice, and the second call continues the sequence."""
        tf.random.set_seed(3)
        first = tf.random.normal([], seed=5)
        return float(first) == float(tf.random.normal([], seed=5))

    @question("value", mistakes={False: "How many times is the random op called?"})
    def one_run():
        """The op runs once, and its result is a tensor that never changes."""
        x = tf.random.normal([])
        return float(x) == float(x * 1)


class ShuffleTogether(Repair):
    """Questions with the wrong answers

    `questions` is a matrix with a row for each question, and `answers` is a vector with the answer to each
    row. `shuffled` should return both in a random order, with each answer still in the same position as its
    question. But the answers no longer match. Repair it.

    The last line calls `shuffled` twice, for two lessons. Keep that line. Each call must choose a new order.
    """

    difficulty = "hard"
    hints = [
        "Each call of `tf.random.shuffle` chooses a new order. You need one order, used for both tensors.",
        "Shuffle the indices of the questions, and use `tf.gather`.",
    ]

    def inputs(rng):
        yield {"questions": np.int32([[n, n] for n in range(1, 7)]), "answers": np.int32(np.arange(2, 14, 2))}
        for count, columns in [(40, 3), (55, 1)]:
            questions = rng.permutation(count * columns).reshape(count, columns)
            yield {"questions": np.float32(questions / 2), "answers": np.int32(rng.permutation(count))}

    def starter(questions, answers):
        def shuffled():
            return tf.random.shuffle(questions), tf.random.shuffle(answers)

        return shuffled(), shuffled()

    def solution(questions, answers):
        def shuffled():
            order = tf.random.shuffle(tf.range(answers.shape[0]))
            return tf.gather(questions, order), tf.gather(answers, order)

        return shuffled(), shuffled()

    def accept(result, questions, answers):
        orders = []
        for new_questions, new_answers in result:
            if sorted(new_questions.tolist()) != sorted(questions.tolist()):
                return tr("Each row of `questions` should appear exactly once.")
            order = [questions.tolist().index(row) for row in new_questions.tolist()]
            if not np.array_equal(new_answers, answers[order]):
                return tr("The answers do not match their questions. Both tensors need the same order.")
            # A random order of 40 has about 30 different distances between neighbours.
            if len(order) >= 40 and len(set(np.diff(order))) < 10:
                return tr("The order is not random. The pairs match, but they must also be shuffled.")
            orders.append(order)
        if len(answers) >= 40 and orders[0] == orders[1]:
            return tr(
                "Both calls give the same order. That happens if `shuffled` sets the seed, or if "
                "the order is chosen outside it."
            )
        return None


class MatchingPair(Repair):
    """Noise that does not match

    This function should add random numbers, called noise, to the vector `signal`. It should return two NumPy
    arrays: the noisy signal, and the noise that was added. But `noisy - noise` is not equal to `signal`.
    Repair it.

    In this exercise `tf` is release 1.15, so write `tf.Session` without `compat.v1`. `tf.random_normal` is
    the old name of `tf.random.normal`.
    """

    difficulty = "hard"
    release = "1.15"
    hints = [
        "Each `session.run` runs the random op again. How many times does it run here?",
        "One call of `session.run` can fetch a list.",
    ]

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
            return tr("The noise should still be random.")
        if np.allclose(np.subtract(noise, noisy), signal, atol=1e-4):
            return tr("The two match now, but they have changed places. Return the noisy signal first.")
        if not np.allclose(np.subtract(noisy, noise), signal, atol=1e-4):
            return tr("`noisy - noise` is not `signal`. The likely cause is that the random op runs twice.")
        return None
