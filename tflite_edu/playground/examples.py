"""The programs behind the playground's example buttons. The first is what a new reader sees.

Their code is the same in every language: a saved draft is compared with it.
"""

from tflite_edu.locale import N_
from tflite_edu.playground.settings import PlaygroundSettings

_FUNCTION = """\
import tensorflow as tf

w = tf.ones([3, 2])

@tf.function(input_signature=[tf.TensorSpec([None, 3])])
def positive_scores(x):
    scores = x @ w
    return tf.boolean_mask(scores, scores > 0)

few = positive_scores([[1.0, 2.0, 3.0], [-4.0, 0.0, 1.0]])
many = positive_scores(tf.ones([5, 3]))
print(few)
"""

_BROADCASTING = """\
import tensorflow as tf

labels = tf.constant([1.0, 2.0, 3.0])
predictions = tf.constant([[1.0], [2.0], [3.0]])

# Every prediction is right. Why is the loss not 0?
errors = predictions - labels
loss = tf.reduce_mean(errors**2)
print(loss)
"""

_SESSION = """\
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 4], name="x")
rows = tf.shape(x)[0]
pairs = tf.reshape(x, [-1, 2])
totals = tf.reduce_sum(pairs, axis=1)

with tf.Session() as sess:
    result = sess.run(totals, {x: [[1, 2, 3, 4], [5, 6, 7, 8]]})
print(result)
"""

_TRAINING = """\
import tensorflow as tf

x = tf.reshape(tf.range(8.0), [8, 1]) / 8
y = 3 * x + 1
w = tf.Variable([[0.0]])
b = tf.Variable([0.0])

for step in range(200):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((x @ w + b - y) ** 2)
    dw, db = tape.gradient(loss, [w, b])
    w.assign_sub(0.5 * dw)
    b.assign_sub(0.5 * db)

print(f"w = {w[0, 0]:.2f}, b = {b[0]:.2f}")
"""

_KERAS = """\
import tensorflow as tf
from tensorflow.keras import layers

model = tf.keras.Sequential([
    tf.keras.Input([8, 8, 1]),
    layers.Conv2D(4, 3, activation="relu"),
    layers.MaxPooling2D(),
    layers.Flatten(),
    layers.Dense(10),
])
images = tf.zeros([32, 8, 8, 1])
logits = model(images)
guesses = tf.argmax(logits, axis=1)
"""

_CLIPPING = """\
import tensorflow as tf

t = tf.constant([[-5.0, 0.0, 5.0], [9.0, 1.0, -9.0]])
low = tf.constant([-1.0, -2.0, -3.0])
clipped = tf.clip_by_value(t, low, -low)

with tf.Session() as sess:
    print(sess.run(clipped))
"""

EXAMPLES = {
    "tf.function": PlaygroundSettings(_FUNCTION),
    N_("A shape mistake"): PlaygroundSettings(_BROADCASTING),
    N_("1.x session"): PlaygroundSettings(_SESSION),
    N_("Training loop"): PlaygroundSettings(_TRAINING),
    "Keras": PlaygroundSettings(_KERAS),
    N_("1.7 and 1.8"): PlaygroundSettings(_CLIPPING, "1.7", "1.8"),
}
FIRST = next(iter(EXAMPLES.values()))
