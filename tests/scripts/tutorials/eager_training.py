"""Fit a parabola with a tape."""

import tensorflow as tf
import tensorflow.math
from tensorflow import nn

for gpu in tf.config.experimental.list_physical_devices("GPU"):
    tf.config.experimental.set_memory_growth(gpu, True)

tf.random.set_seed(2)
x = tf.linspace(-1.0, 1.0, 21)[:, tf.newaxis]
y = x**2 + tf.random.normal(x.shape, stddev=0.05)
weights = [tf.Variable(tf.random.truncated_normal(shape)) for shape in ([1, 8], [8], [8, 1])]


@tf.function
def train_step():
    with tf.GradientTape() as tape:
        guess = nn.relu(x @ weights[0] + weights[1]) @ weights[2]
        loss = tensorflow.math.reduce_mean(tf.losses.MSE(y, guess))
    for weight, gradient in zip(weights, tape.gradient(loss, weights)):
        weight.assign_sub(0.05 * gradient)
    return loss


for step in range(201):
    loss = train_step()
    if step % 100 == 0:
        print(step, float(loss), loss)
print(weights[1])
