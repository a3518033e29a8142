"""Sort points into three clouds."""

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
tf.logging.set_verbosity(tf.logging.ERROR)

rng = np.random.RandomState(3)
kinds = rng.randint(3, size=(60, 1))
points = np.array([[0, 2], [2, -1], [-2, -1]])[kinds[:, 0]] + rng.randn(60, 2)

x = tf.placeholder(tf.float32, [None, 2], name="points")
y = tf.placeholder(tf.int32, [None, 1])
one_hot = tf.reshape(tf.one_hot(y, 3), [-1, 3])
print(one_hot)
with tf.variable_scope("model"):
    W = tf.get_variable("W", [2, 3], initializer=tf.truncated_normal_initializer(stddev=0.1, seed=5))
    b = tf.get_variable("b", initializer=tf.zeros([3]))
logits = tf.nn.bias_add(tf.matmul(x, W), b)
losses = tf.nn.softmax_cross_entropy_with_logits_v2(logits=logits, labels=tf.stop_gradient([one_hot]))
loss = tf.reduce_mean(losses)
train = tf.train.AdamOptimizer(learning_rate=0.05).minimize(loss)
right = tf.equal(tf.argmax(tf.nn.softmax(logits), 1), tf.argmax(one_hot, 1))
print(losses.shape, [v.name for v in tf.trainable_variables()])

sess = tf.InteractiveSession()
tf.global_variables_initializer().run()
feed = {x: points, y: kinds}
for step in range(61):
    train.run(feed)
    if step % 20 == 0:
        print(step, loss.eval(feed), tf.reduce_mean(tf.to_float(right)).eval(feed))
