"""Who passes, given hours of study and hours of sleep?"""

import tensorflow as tf
from tensorflow.python.framework import ops

ops.reset_default_graph()
tf.set_random_seed(41)

hours = [[1, 4], [2, 7], [3, 3], [5, 6], [6, 8], [8, 5]]
passed = [[0], [0], [0], [1], [1], [1]]

X = tf.placeholder(tf.float32, shape=[None, 2])
Y = tf.placeholder(tf.float32, shape=[None, 1])
W = tf.Variable(tf.random_normal([2, 1], stddev=0.1), name="weight")
b = tf.Variable(tf.random_normal([1]), name="bias")
chance = tf.sigmoid(tf.matmul(X, W) + b)
cost = -tf.reduce_mean(Y * tf.log(chance) + (1 - Y) * tf.log(1 - chance))
train = tf.train.MomentumOptimizer(0.02, 0.9).minimize(cost)
verdict = tf.cast(chance > 0.5, dtype=tf.float32)
accuracy = tf.reduce_mean(tf.cast(tf.equal(verdict, Y), tf.float32))

config = tf.ConfigProto(allow_soft_placement=True)
config.gpu_options.allow_growth = True
sess = tf.Session(config=config)
sess.run(tf.global_variables_initializer())
for step in range(301):
    now, _ = sess.run([cost, train], feed_dict={X: hours, Y: passed})
    if step % 100 == 0:
        print(step, now)
print(*sess.run([verdict, accuracy], feed_dict={X: hours, Y: passed}))
sess.close()
