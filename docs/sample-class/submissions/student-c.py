"""Invented work, for the sample class of docs/classroom.md."""

import tensorflow as tf


def relu6(x):
    return tf.maximum(x, 0)


def safe_log(p, floor):
    return tf.math.log(p + floor)


def clip_rows(x, low, high):
    return tf.clip_by_value(x, low, high)
