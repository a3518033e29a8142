"""`tf.image`: a few ops on images."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.ops.image.colours import adjust_contrast, convert_image_dtype, rgb_to_grayscale
    from tflite_edu.ops.image.resizing import ResizeMethod, resize
    from tflite_edu.ops.image.turning import flip_left_right, flip_up_down, rot90

__all__ = [
    "ResizeMethod", "adjust_contrast", "convert_image_dtype", "flip_left_right", "flip_up_down", "resize",
    "rgb_to_grayscale", "rot90",
]

__getattr__ = _explain_missing(__name__, {
    "ResizeMethod": "ops.image.resizing.ResizeMethod", "adjust_contrast": "ops.image.colours.adjust_contrast",
    "convert_image_dtype": "ops.image.colours.convert_image_dtype",
    "flip_left_right": "ops.image.turning.flip_left_right", "flip_up_down": "ops.image.turning.flip_up_down",
    "resize": "ops.image.resizing.resize", "rgb_to_grayscale": "ops.image.colours.rgb_to_grayscale",
    "rot90": "ops.image.turning.rot90",
})

__dir__ = __all__.copy
