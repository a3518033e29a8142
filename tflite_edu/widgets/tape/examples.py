"""Ready programs for the tape explorer. The reader's number takes the place of `{x}`."""

from typing import NamedTuple

from tflite_edu.locale import N_


class TapeExample(NamedTuple):
    x: int
    program: str


EXAMPLES = {
    N_("a chain"): TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    fare = x * 2
    error = fare - 10
    loss = tf.square(error)
tape.gradient(loss, x)""",
    ),
    N_("used twice"): TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    a = tf.square(x)
    b = 5 * x
    y = a + b
tape.gradient(y, x)""",
    ),
    N_("broadcast"): TapeExample(
        2,
        """\
x = tf.Variable({x}.0)
data = tf.constant([1.0, 2.0, 3.0])
with tf.GradientTape() as tape:
    scaled = x * data
    y = tf.reduce_sum(scaled)
tape.gradient(y, x)""",
    ),
    N_("not watched"): TapeExample(
        3,
        """\
x = tf.constant({x}.0)
w = tf.constant(2.0)
with tf.GradientTape() as tape:
    tape.watch(w)
    a = tf.square(x)
    y = a * w
tape.gradient(y, [x, w])""",
    ),
    N_("an integer"): TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    whole = tf.cast(x, tf.int32)
    a = tf.cast(whole, tf.float32)
    y = tf.square(a)
tape.gradient(y, x)""",
    ),
    "stop_gradient": TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
w = tf.Variable(2.0)
with tf.GradientTape() as tape:
    a = tf.square(x)
    fixed = tf.stop_gradient(a)
    y = fixed * w
tape.gradient(y, [x, w])""",
    ),
    N_("outside the block"): TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    a = tf.square(x)
y = a * 2
tape.gradient(y, x)""",
    ),
    N_("through NumPy"): TapeExample(
        3,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    a = x * 2
    b = tf.constant(a.numpy())
    y = tf.square(b)
tape.gradient(y, x)""",
    ),
    N_("0 × infinity"): TapeExample(
        0,
        """\
x = tf.Variable({x}.0)
with tf.GradientTape() as tape:
    a = tf.math.log(x)
    y = tf.where(x > 0, a, 0.0)
tape.gradient(y, x)""",
    ),
}
