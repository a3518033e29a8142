"""One hidden layer is enough for exclusive or."""

import numpy as np
import tensorflow as tf

inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=np.float32)
answers = np.array([[0], [1], [1], [0]], dtype=np.float32)


def layer(x, width, seed):
    with tf.name_scope("layer"):
        w = tf.Variable(tf.random_uniform([x.get_shape()[1].value, width], -1.0, 1.0, seed=seed))
        return tf.matmul(x, w) + tf.Variable(tf.constant(0.1, shape=[width]))


X = tf.placeholder(tf.float32, [None, 2])
logits = layer(tf.nn.tanh(layer(X, 4, 1)), 1, 2)
loss = tf.losses.sigmoid_cross_entropy(answers, logits)
optimizer = tf.train.GradientDescentOptimizer(0.5)
clipped = [(tf.clip_by_value(g, -0.1, 0.1), v) for g, v in optimizer.compute_gradients(loss)]
train = optimizer.apply_gradients(clipped)

with tf.Session() as sess:
    sess.run(tf.initialize_all_variables())
    for _ in range(500):
        sess.run(train, {X: inputs})
    print([v.name for v in tf.global_variables()])
    print(sess.run(loss, {X: inputs}), sess.run(tf.round(tf.sigmoid(logits)), {X: inputs}).ravel())
