"""`tf.initializers`: short for `tf.keras.initializers`."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.initializers import (
        Constant, GlorotNormal, GlorotUniform, HeNormal, HeUniform, Initializer, Ones, RandomNormal,
        RandomUniform, TruncatedNormal, Zeros, Constant as constant, GlorotNormal as glorot_normal,
        GlorotUniform as glorot_uniform, HeNormal as he_normal, HeUniform as he_uniform, Ones as ones,
        RandomNormal as random_normal, RandomUniform as random_uniform, TruncatedNormal as truncated_normal,
        Zeros as zeros,
    )

__all__ = [
    "Constant", "GlorotNormal", "GlorotUniform", "HeNormal", "HeUniform", "Initializer", "Ones",
    "RandomNormal", "RandomUniform", "TruncatedNormal", "Zeros", "constant", "glorot_normal",
    "glorot_uniform", "he_normal", "he_uniform", "ones", "random_normal", "random_uniform",
    "truncated_normal", "zeros",
]

__getattr__ = _explain_missing(__name__, {
    "Constant": "models.initializers.Constant", "GlorotNormal": "models.initializers.GlorotNormal",
    "GlorotUniform": "models.initializers.GlorotUniform", "HeNormal": "models.initializers.HeNormal",
    "HeUniform": "models.initializers.HeUniform", "Initializer": "models.initializers.Initializer",
    "Ones": "models.initializers.Ones", "RandomNormal": "models.initializers.RandomNormal",
    "RandomUniform": "models.initializers.RandomUniform",
    "TruncatedNormal": "models.initializers.TruncatedNormal", "Zeros": "models.initializers.Zeros",
    "constant": "models.initializers.Constant", "glorot_normal": "models.initializers.GlorotNormal",
    "glorot_uniform": "models.initializers.GlorotUniform", "he_normal": "models.initializers.HeNormal",
    "he_uniform": "models.initializers.HeUniform", "ones": "models.initializers.Ones",
    "random_normal": "models.initializers.RandomNormal",
    "random_uniform": "models.initializers.RandomUniform",
    "truncated_normal": "models.initializers.TruncatedNormal", "zeros": "models.initializers.Zeros",
})

__dir__ = __all__.copy
