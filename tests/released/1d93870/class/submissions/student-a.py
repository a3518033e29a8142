import tflite_edu as tf


def relu6(x):
    return tf.clip_by_value(x, 0, 6)  # 我的答案
