"""`tf.keras.utils` as 1.x had it: small helpers."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.feeding import unpack_x_y_sample_weight
    from tflite_edu.models.names import clear_session
    from tflite_edu.models.utils import set_random_seed, to_categorical

__all__ = ["clear_session", "set_random_seed", "to_categorical", "unpack_x_y_sample_weight"]

__getattr__ = _explain_missing(__name__, {
    "clear_session": "models.names.clear_session", "set_random_seed": "models.utils.set_random_seed",
    "to_categorical": "models.utils.to_categorical",
    "unpack_x_y_sample_weight": "models.feeding.unpack_x_y_sample_weight",
})

__dir__ = __all__.copy
