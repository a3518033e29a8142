"""`tf.version`: the release that is imitated."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.core.releases import LATEST as _LATEST

VERSION = _LATEST.version

__all__ = ["VERSION"]

__getattr__ = _explain_missing(__name__)
