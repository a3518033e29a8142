"""The small things of a first lesson."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
print(tf.__version__[:4], tf.version.VERSION[:4], sess.run(tf.constant("Hello")))

word, number = tf.placeholder(tf.string), tf.placeholder(tf.int32)
print(sess.run(word, {word: "fed and fetched"}), sess.run([number, number + 1], {number: 2.5})[1:])

first = tf.Variable([1.0, 2.0])
second = tf.Variable(first.initialized_value() * 2)
sess.run(second.initializer)
print(sess.run(second))
sess.run(tf.initialize_variables([first]))
sess.run(first.assign([5, 5]))
sess.run(second.initializer)
print(sess.run(second), tf.local_variables())

try:
    tf.matmul(tf.ones([1, 2]), np.ones((2, 1)))
except TypeError:
    print("NumPy's floats are float64")

x = tf.lin_space(-1.0, 1.0, 3)
print(*sess.run([tf.nn.selu(x), *tf.gradients(tf.nn.selu(x), x)]))

scores = tf.constant([[1.0, 2.0], [3.0, 0.0], [1.0, 1.0]])
labels = np.array([[0, 1], [0, 1], [1, 0]], dtype=np.float)
print(sess.run(tf.losses.softmax_cross_entropy(labels, scores, [1, 0, 2], label_smoothing=0.1)))
print(sess.run(tf.losses.sigmoid_cross_entropy(labels, scores, [[1], [0], [2]], label_smoothing=0.1)))
print(sess.run(tf.losses.sparse_softmax_cross_entropy([[0], [1], [1]], scores, [[1], [0], [2]])))

graph = tf.Graph()
with graph.as_default(), graph.device("/cpu:0"):
    print(tf.constant(1))
