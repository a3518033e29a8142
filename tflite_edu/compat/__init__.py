"""`tf.compat.v1` has 1.x's names, and `tf.compat.v2` is `tf` itself."""

import tflite_edu as v2
from tflite_edu.compat import v1

__all__ = ["v1", "v2"]
