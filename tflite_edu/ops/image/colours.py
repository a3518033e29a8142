"""The values of pixels."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import reshaping
from tflite_edu.ops.common.reducing import reduced
from tflite_edu.ops.linalg import products
from tflite_edu.ops.math import casting, clipping

_FLOAT32 = frozenset({dtypes.float32})
_BRIGHTNESS = [0.2989, 0.587, 0.114]  # How bright red, green and blue look to the eye.


class _NotPixels(AttributeError, TypeError):
    """TensorFlow raises the first of these. A caller would expect the second."""


@export("image.convert_image_dtype", shape=dims.unchanged)
def convert_image_dtype(
    image: TensorLike, dtype: DTypeLike, saturate: bool = False, name: Name = None
) -> Tensor:
    """Cast and scale, so that white stays white: 1.0 in floats, and the largest value in integers.

    >>> print(tf.image.convert_image_dtype(tf.constant([0, 51, 255], tf.uint8), tf.float32))
    tf.Tensor([0.         0.20000002 1.        ], shape=(3,), dtype=float32)
    """
    image, new = convert_to_tensor(image, name="image"), dtypes.base(dtype)
    old = image.dtype
    if not all(each.is_floating or each.is_integer for each in (old, new)):
        raise _NotPixels(
            "dtype must be either floating point or integer\n"
            + tr("This is from {} to {}.", old.name, new.name)
        )
    cast = clipping.saturate_cast if saturate and new.is_integer else casting.cast
    with op_scope(name, "convert_image", image):
        if old is new or (old.is_floating and new.is_floating):
            return reshaping.identity(casting.cast(image, new))
        if new.is_floating:
            return casting.cast(image, new) * (1 / old.max)
        if old.is_floating:
            return cast(image * (new.max + 0.5), new)  # The half makes up for the cast's rounding down.
        if old.max > new.max:
            return cast(image // ((old.max + 1) // (new.max + 1)), new)
        return cast(image, new) * ((new.max + 1) // (old.max + 1))


@export("image.rgb_to_grayscale", shape="The last size changes from 3 to 1.")
def rgb_to_grayscale(images: TensorLike, name: Name = None) -> Tensor:
    """One channel for three. Green counts most, as it does for the eye.

    >>> print(tf.image.rgb_to_grayscale([[0.0, 1.0, 0.0]]))
    tf.Tensor([[0.587]], shape=(1, 1), dtype=float32)
    """
    with op_scope(name, "rgb_to_grayscale", images):
        images = convert_to_tensor(images, name="images")
        grey = products.tensordot(convert_image_dtype(images, dtypes.float32), _BRIGHTNESS, [-1, -1])
        return convert_image_dtype(reshaping.expand_dims(grey, -1), images.dtype)


def _contrast_shape(images: Dims, factor: Dims) -> Dims:
    dims.with_rank(factor, 0, "contrast_factor", "contrast_factor must be scalar")
    return dims.at_least_rank(images, 3, "images", "input must be at least 3-D")


def _contrast(xp: ArrayModule, images: Array, factor: Array) -> Array:
    mean = reduced("sum", xp, images, (-3, -2), keepdims=True) / max(images.shape[-3] * images.shape[-2], 1)
    mean = xp.repeat(mean, images.shape[-2], -2)  # NumPy is slow to broadcast only a few channels.
    return (images - mean) * factor + mean


ADJUST_CONTRAST = Op(
    "AdjustContrastv2",
    _contrast,
    {"images": DATA, "contrast_factor": Role(_FLOAT32)},
    _FLOAT32,
    _contrast_shape,
)


@export("image.adjust_contrast", shape=dims.unchanged)
def adjust_contrast(images: TensorLike, contrast_factor: TensorLike) -> Tensor:
    """Scale how far each pixel is from the mean of its channel. As in TensorFlow, it has no gradient.

    >>> print(tf.image.adjust_contrast([[[1.0], [3.0]]], 2.0)[..., 0])
    tf.Tensor([[0. 4.]], shape=(1, 2), dtype=float32)
    """
    with op_scope(None, "adjust_contrast", images, contrast_factor):
        images = convert_to_tensor(images, name="images")
        factor = convert_to_tensor(contrast_factor, dtype_hint=dtypes.float32, name="contrast_factor")
        adjusted = apply(ADJUST_CONTRAST, convert_image_dtype(images, dtypes.float32), factor)
        return convert_image_dtype(adjusted, images.dtype, saturate=True)
