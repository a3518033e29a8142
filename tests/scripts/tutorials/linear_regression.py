"""Fit a line to the time that a kettle takes to boil, one measurement a step."""

import numpy as np
import tensorflow as tf

litres = np.asarray([0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.7])
minutes = np.asarray([0.9, 1.4, 2.1, 2.6, 3.3, 3.8, 4.4])

X = tf.placeholder("float")
Y = tf.placeholder("float")
slope = tf.Variable(0.3, name="slope")
offset = tf.Variable(-0.2, name="offset")
guess = tf.add(tf.multiply(X, slope), offset)
cost = tf.reduce_sum(tf.pow(guess - Y, 2)) / (2 * len(litres))
step = tf.train.GradientDescentOptimizer(0.1).minimize(cost)
print(guess, slope)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(1, 101):
        for x, y in zip(litres, minutes):
            sess.run(step, feed_dict={X: x, Y: y})
        if epoch % 25 == 0:
            print(epoch, sess.run([cost, slope, offset], {X: litres, Y: minutes}))
    print("two litres:", guess.eval({X: 2}))
