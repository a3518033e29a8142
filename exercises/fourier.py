"""Complex numbers and the FFT"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.locale import tr


def samples(rng, *shape):
    return rng.integers(-5, 6, shape).astype(np.float32)


def tone(rng, count, cycles):
    return np.cos(2 * np.pi * cycles * np.arange(count) / count + rng.uniform(0, 6))


class RealOrComplex(Predict):
    """Real or complex?

    Give each dtype or value, or `"error"`.
    """

    hints = [
        "The number in a complex dtype counts the bits of both parts together.",
        "Bin 0 comes from an arrow that does not turn: it stays at 1.",
    ]

    @question(
        "dtype",
        mistakes={"complex64": "A length has no imaginary part.", "float64": "Each part has 32 bits."},
    )
    def length():
        """The parts of a complex64 are float32, and so is its length."""
        return tf.abs(tf.complex(3.0, 4.0))

    @question("dtype", mistakes={"complex64": "Python's complex numbers do not get the smaller dtype."})
    def from_python():
        """Unlike a Python float, a Python complex number keeps its 64-bit parts."""
        return tf.constant(3 + 4j)

    @question("value", mistakes={4: "Which of the two parts does the conjugate change?"})
    def mirrored():
        """The conjugate of -4 + 7j is -4 - 7j. Its real part stays the same."""
        return tf.math.real(tf.math.conj(tf.complex(-4.0, 7.0)))

    @question("value", mistakes={2.5: "`fft` adds the samples, and does not divide by `n`."})
    def bin_zero():
        """Bin 0 is the sum of the samples."""
        signal = tf.cast([1.0, 2.0, 3.0, 4.0], tf.complex64)
        return tf.math.real(tf.signal.fft(signal)[0])


class TurnPoints(Write):
    """Turn the points

    `points` is a complex64 vector of points in a plane, `centre` is a complex64 scalar, and `angle` is a
    float32 scalar, in radians. Return the points turned anticlockwise by `angle` around `centre`, as
    complex64.
    """

    hints = [
        "Multiplying by an arrow of length 1 turns a point around 0, by that arrow's angle.",
        "The arrow is `tf.complex(tf.cos(angle), tf.sin(angle))`.",
        "Subtract the centre first, and add it back afterwards.",
    ]

    def inputs(rng):
        yield {"points": np.complex64([2, 1 + 1j]), "centre": np.complex64(1), "angle": np.float32(np.pi / 2)}
        points = np.complex64(samples(rng, 4) + 1j * samples(rng, 4))
        yield {"points": points, "centre": np.complex64(2 - 1j), "angle": np.float32(rng.uniform(-3, 3))}

    def starter(points, centre, angle):
        return ...

    def solution(points, centre, angle):
        return centre + (points - centre) * tf.complex(tf.cos(angle), tf.sin(angle))

    @mistake(
        "This turns the points around 0, not around `centre`. The centre has to be at 0 during the turn only."
    )
    def around_zero(points, centre, angle):
        return points * tf.complex(tf.cos(angle), tf.sin(angle))

    @mistake("This turns clockwise. A positive imaginary part turns anticlockwise.")
    def clockwise(points, centre, angle):
        return centre + (points - centre) * tf.complex(tf.cos(angle), -tf.sin(angle))

    @mistake("The turn is right, but the centre is still at 0. Add it back.")
    def not_moved_back(points, centre, angle):
        return (points - centre) * tf.complex(tf.cos(angle), tf.sin(angle))

    @mistake(
        "A float32 tensor cannot be multiplied by a complex number. Join two float tensors with "
        "`tf.complex(real, imaginary)`."
    )
    def multiplies_by_j(points, centre, angle):
        return centre + (points - centre) * (tf.cos(angle) + 1j * tf.sin(angle))


class LoudestNote(Write):
    """The loudest note

    `sound` is a float32 vector, recorded at `rate` samples a second. `rate` is a Python float. Return the
    frequency of the loudest note in cycles a second, as a float32 scalar. The note fits the recording a
    whole number of times, and its frequency is less than `rate / 2`. The same number may have been added to
    every sample. That is not a note.
    """

    difficulty = "medium"
    hints = [
        "Find the bin with the largest magnitude, but leave out bin 0 and the bins after the middle.",
        "If your slice starts at bin 1, every index in it is 1 less than the bin's number.",
        "Bin `k` of `n` is `k * rate / n` cycles a second.",
    ]

    def inputs(rng):
        yield {"sound": np.float32([1, 0, -1, 0] * 2), "rate": 8.0}
        for count, rate in [(32, 8000.0), (50, 100.0), (21, 42.0)]:
            loud, quiet = rng.choice(np.arange(1, count // 2), 2, replace=False)
            sound = 9 + 3 * tone(rng, count, loud) + tone(rng, count, quiet)
            yield {"sound": np.float32(sound), "rate": rate}
        yield {"sound": np.float32(3 * tone(rng, 9, 4) + tone(rng, 9, 1)), "rate": 18.0}
        # The loud note is a sine, so its bin has no real part.
        turns = 2 * np.pi * np.arange(16) / 16
        yield {"sound": np.float32(2 * np.sin(3 * turns) + np.cos(5 * turns) - 4), "rate": 100.0}

    def starter(sound, rate):
        return ...

    def solution(sound, rate):
        n = sound.shape[0]
        strength = tf.abs(tf.signal.fft(tf.cast(sound, tf.complex64)))
        cycles = tf.argmax(strength[1 : n // 2 + 1]) + 1
        return tf.cast(cycles, tf.float32) * rate / n

    @mistake(
        "This gives 0 when a large number was added to every sample. That goes into bin 0, so leave it out."
    )
    def finds_the_offset(sound, rate):
        n = sound.shape[0]
        strength = tf.abs(tf.signal.fft(tf.cast(sound, tf.complex64)))
        return tf.cast(tf.argmax(strength[: n // 2 + 1]), tf.float32) * rate / n

    @mistake(
        "The frequency is one bin too low. The likely cause is a slice that starts at bin 1: a position in "
        "it is 1 less than the bin's number."
    )
    def one_too_low(sound, rate):
        n = sound.shape[0]
        strength = tf.abs(tf.signal.fft(tf.cast(sound, tf.complex64)))
        return tf.cast(tf.argmax(strength[1 : n // 2 + 1]), tf.float32) * rate / n

    @mistake("This is the number of cycles in the whole recording. Multiply by `rate / n`.")
    def bin_number(sound, rate):
        strength = tf.abs(tf.signal.fft(tf.cast(sound, tf.complex64)))
        return tf.cast(tf.argmax(strength[1 : sound.shape[0] // 2 + 1]) + 1, tf.float32)

    @mistake("This misses a note in bin `n // 2`. For an odd `n`, that bin is still below `rate / 2`.")
    def misses_the_top_bin(sound, rate):
        n = sound.shape[0]
        strength = tf.abs(tf.signal.fft(tf.cast(sound, tf.complex64)))
        return tf.cast(tf.argmax(strength[1 : n // 2]) + 1, tf.float32) * rate / n


class RemoveHum(Repair):
    """Remove one note

    `sound` is a float32 vector of `n` samples, with a hum: an unwanted note that makes exactly `k` cycles in
    the recording. `k` is a Python integer above 0 and below `n / 2`. This function should remove that
    frequency, change nothing else, and return float32. It has two bugs. Repair them.
    """

    difficulty = "medium"
    hints = [
        "One wave is in two bins. Which is the other?",
        "Can the last line ever return a negative sample?",
    ]

    def inputs(rng):
        yield {"sound": np.float32([0, -1, -2, -1]), "k": 1}
        for count, k in [(8, 3), (15, 2), (7, 3)]:
            yield {"sound": samples(rng, count), "k": k}

    def starter(sound, k):
        n = sound.shape[0]
        keep = tf.cast(tf.range(n) != k, tf.complex64)
        spectrum = tf.signal.fft(tf.cast(sound, tf.complex64))
        return tf.abs(tf.signal.ifft(spectrum * keep))

    def solution(sound, k):
        n = sound.shape[0]
        bins = tf.range(n)
        keep = tf.cast(tf.minimum(bins, n - bins) != k, tf.complex64)
        spectrum = tf.signal.fft(tf.cast(sound, tf.complex64))
        return tf.math.real(tf.signal.ifft(spectrum * keep))

    @mistake("Half of the hum is still there. One wave is in two bins, `k` and `n - k`, and both have to go.")
    def one_bin(sound, k):
        keep = tf.cast(tf.range(sound.shape[0]) != k, tf.complex64)
        return tf.math.real(tf.signal.ifft(tf.signal.fft(tf.cast(sound, tf.complex64)) * keep))

    @mistake(
        "The hum is gone, but the negative samples have become positive, as with `tf.abs`. Take the real "
        "part."
    )
    def magnitude(sound, k):
        bins = tf.range(sound.shape[0])
        keep = tf.cast(tf.minimum(bins, sound.shape[0] - bins) != k, tf.complex64)
        return tf.abs(tf.signal.ifft(tf.signal.fft(tf.cast(sound, tf.complex64)) * keep))


class TwoAxesByHand(Rebuild):
    """fft2d from fft

    A transform over two axes is a transform along one of them, followed by a transform along the other.
    Rebuild `tf.signal.fft2d(images)` for a complex128 tensor of shape `[batch, height, width]`. Use no op
    that transforms two or three axes.
    """

    difficulty = "medium"
    forbid = ["fft2d", "ifft2d", "fft3d", "ifft3d", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D"]
    hints = [
        "`tf.signal.fft` works only on the last axis, so the height must become the last axis for one step.",
        "`tf.linalg.matrix_transpose` swaps the last two axes. You need it twice.",
    ]

    def inputs(rng):
        yield {"images": np.complex128([[[1, 2], [3, 5]]])}
        for shape in [(2, 3, 4), (3, 3, 3)]:
            yield {"images": np.complex128(samples(rng, *shape) + 1j * samples(rng, *shape))}

    def starter(images):
        return ...

    def solution(images):
        across = tf.signal.fft(images)
        down = tf.signal.fft(tf.linalg.matrix_transpose(across))
        return tf.linalg.matrix_transpose(down)

    @mistake("This is two transforms along the last axis. One of them must be along the height.")
    def same_axis_twice(images):
        return tf.signal.fft(tf.signal.fft(images))

    @mistake("Both axes are transformed, but they are still swapped. Transpose back.")
    def left_swapped(images):
        return tf.signal.fft(tf.linalg.matrix_transpose(tf.signal.fft(images)))

    @mistake(
        "One transform is along the batch axis here. A likely cause is `tf.transpose` with no `perm`, which "
        "reverses all three axes."
    )
    def along_the_batch(images):
        return tf.transpose(tf.signal.fft(tf.transpose(tf.signal.fft(images))))


class MultiplyPolynomials(Write):
    """Multiply two polynomials

    The polynomial $1 + 2x$ is stored as `[1, 2]`, and $3 + x + x^2$ as `[3, 1, 1]`. Their product is
    $3 + 7x + 3x^2 + 2x^3$, or `[3, 7, 3, 2]`.

    The FFT can find such a product. Take the spectrum of each vector, multiply the two elementwise, and
    transform back. But the result is only as long as the inputs. Any elements that do not fit are added to
    the first ones.

    `a` and `b` are float64 vectors, of lengths `n` and `m`. Use `tf.signal.fft` to return their product, a
    float64 vector of length `n + m - 1`. Keep the precision of float64 in every step.
    """

    difficulty = "hard"
    require = ["fft", "FFT"]
    hints = [
        "Every element fits if both vectors already have the length of the result.",
        "Join zeros to the end of each with `tf.concat`, and cast to complex128.",
        "Transform both, multiply, transform back, and take the real part.",
    ]

    def inputs(rng):
        yield {"a": np.float64([1, 2]), "b": np.float64([3, -1])}
        for n, m in [(2, 3), (6, 4), (1, 5)]:
            yield {"a": samples(rng, n).astype(np.float64), "b": samples(rng, m).astype(np.float64)}
        yield {"a": np.float64([0.5, -0.1, 0]), "b": np.float64([1.25, 0.3])}

    def starter(a, b):
        return ...

    def solution(a, b):
        size = a.shape[0] + b.shape[0] - 1

        def spectrum(x):
            padded = tf.concat([x, tf.zeros([size - x.shape[0]], tf.float64)], axis=0)
            return tf.signal.fft(tf.cast(padded, tf.complex128))

        return tf.math.real(tf.signal.ifft(spectrum(a) * spectrum(b)))

    def method(did, a, b):
        if sum("FFT" in step.type for step in did.steps) < 2:
            return tr("The product has to come from the spectrum of each vector, and a transform back.")
        return None

    @mistake(
        "The last elements do not fit, and are added to the first ones. Before the transform, add zeros to "
        "the end of both vectors, up to the length of the result."
    )
    def wraps_round(a, b):
        product = tf.signal.fft(tf.cast(a, tf.complex128)) * tf.signal.fft(tf.cast(b, tf.complex128))
        return tf.math.real(tf.signal.ifft(product))

    @mistake("The negative elements have become positive, as with `tf.abs`. Take the real part.")
    def magnitude(a, b):
        def spectrum(x, other):
            return tf.signal.fft(tf.cast(tf.pad(x, [[0, len(other) - 1]]), tf.complex128))

        return tf.abs(tf.signal.ifft(spectrum(a, b) * spectrum(b, a)))

    @mistake("Only about seven digits are right. The likely cause is complex64. For float64, use complex128.")
    def too_few_digits(a, b):
        def spectrum(x, other):
            return tf.signal.fft(tf.cast(tf.pad(x, [[0, len(other) - 1]]), tf.complex64))

        return tf.cast(tf.math.real(tf.signal.ifft(spectrum(a, b) * spectrum(b, a))), tf.float64)
