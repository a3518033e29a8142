"""Invented work, for the sample class of docs/classroom.md."""

import tensorflow as tf


def relu6(x):
    return tf.clip_by_value(x, 0, 6)


def safe_log(p, floor):
    return tf.math.log(tf.clip_by_value(p, floor, 1.0))


def clip_rows(x, low, high):
    return tf.clip_by_value(x, low[:, None], high[:, None])
