"""The chain rule by hand, checked against tf.gradients."""

import tensorflow as tf

X = tf.constant([[0.0, 1.0], [1.0, 0.5], [0.2, 0.1]])
Y = tf.constant([[1.0], [0.0], [0.5]])
W1 = tf.Variable(tf.truncated_normal([2, 3], seed=7))
W2 = tf.Variable(tf.truncated_normal([3, 1], seed=8))


def squash(z):
    return tf.div(tf.constant(1.0), tf.add(tf.constant(1.0), tf.exp(tf.negative(z))))


hidden = squash(tf.matmul(X, W1))
output = squash(tf.matmul(hidden, W2))
loss = tf.nn.l2_loss(output - Y)

d_output = (output - Y) * output * (1 - output)
d_hidden = tf.matmul(d_output, W2, transpose_b=True) * hidden * (1 - hidden)
d_W1, d_W2 = tf.matmul(tf.transpose(X), d_hidden), tf.matmul(tf.transpose(hidden), d_output)
with tf.control_dependencies([d_W1, d_W2]):
    step = [tf.assign(W1, W1 - 2 * d_W1), W2.assign_sub(2 * d_W2)]
gap = tf.reduce_max(tf.abs(tf.gradients(loss, W1)[0] - d_W1))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print("agrees with tf.gradients:", sess.run(gap) < 1e-6)
    for i in range(201):
        sess.run(step)
        if i % 100 == 0:
            print(i, sess.run(loss))
    print(sess.run(output))
