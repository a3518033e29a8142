"""Resizing: each new pixel has a place in the old image, and takes its value from the pixels beside it."""

from collections.abc import Callable
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import Rule
from tflite_edu.core.values.dtypes import float32, int32
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing, measuring, ranges, reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.control import assertions
from tflite_edu.ops.image.turning import as_image
from tflite_edu.ops.math import arithmetic, clipping, reductions, rounding
from tflite_edu.ops.math.casting import cast

# For the new pixels' indices, the old length and the new one: their places among the old pixels' centres.
Places = Callable[[Tensor, Tensor, Tensor], Tensor]
_SHAPE = "The rows and the columns become `size`."


@export("image.ResizeMethod", v1=[])
class ResizeMethod:
    """The ways to resize. This engine has `BILINEAR` and `NEAREST_NEIGHBOR`.

    >>> tf.image.ResizeMethod.NEAREST_NEIGHBOR
    'nearest'
    """

    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = "bilinear", "nearest", "bicubic", "area"
    LANCZOS3, LANCZOS5, GAUSSIAN, MITCHELLCUBIC = "lanczos3", "lanczos5", "gaussian", "mitchellcubic"


@export(v1=["image.ResizeMethod"])
class ResizeMethod_v1:
    """1.x's `ResizeMethod`."""

    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = range(4)


def _is_nearest(method: Any, methods: Any) -> bool:
    if method not in [value for name, value in vars(methods).items() if name.isupper()]:
        raise ValueError(f"Resize method is not implemented: {method}\n" + tr("See tf.image.ResizeMethod."))
    is_lacking = method not in (methods.BILINEAR, methods.NEAREST_NEIGHBOR)
    unsupported("tf.image.resize (but for bilinear and nearest)", method=is_lacking)
    return bool(method == methods.NEAREST_NEIGHBOR)


def _along(image: Tensor, axis: int, new: Tensor, nearest: bool, places: Places, then: Rule) -> Tensor:
    """`then` is applied to the pixels that are picked, so that no work is spent on the others."""
    old = measuring.shape(image)[axis]
    at = places(cast(ranges.range(new), float32), cast(old, float32), cast(new, float32))
    below = rounding.floor(at)

    def pixels(indices: Tensor) -> Tensor:
        inside = clipping.clip_by_value(cast(indices, int32), 0, old - 1)
        return then(indexing.gather(image, inside, axis=axis))

    if nearest:
        return pixels(below)
    share = reshaping.reshape(at - below, [-1, 1, 1][:-axis])
    before = pixels(below)
    return before + (pixels(rounding.ceil(at)) - before) * share


def _resize(images: Tensor, size: TensorLike, keeps_ratio: bool, nearest: bool, places: Places) -> Tensor:
    arguments.known_rank(images, "to resize it")
    size = convert_to_tensor(size)
    if size.dtype is not int32 or not size.shape.is_compatible_with([2]):
        raise ValueError(
            "'size' must be a 1-D int32 Tensor of 2 elements\n"
            + tr("Give the rows and the columns. It is {!r}.", size)
        )
    if keeps_ratio:
        known = images.shape.as_list()[-3:-1]
        old = cast(measuring.shape(images)[-3:-1] if None in known else known, float32)
        size = cast(rounding.round(old * reductions.reduce_min(cast(size, float32) / old)), int32)
    assertions.Assert(reductions.reduce_all(size > 0), ["output dimensions must be positive:", size])

    def resize_rows(rows: Tensor) -> Tensor:
        return _along(rows, -2, size[1], nearest, places, lambda x: x if nearest else cast(x, float32))

    resized = _along(images, -3, size[0], nearest, places, resize_rows)
    if (fixed := constant_value(size)) is not None:
        resized.set_shape([*images.shape[:-3], *fixed, None])
    return resized


@export("image.resize", v1=[], shape=_SHAPE)
def resize(
    images: TensorLike,
    size: TensorLike,
    method: str = ResizeMethod.BILINEAR,
    preserve_aspect_ratio: bool = False,
    antialias: bool = False,
    name: Name = None,
) -> Tensor:
    """Stretch or shrink an image, or a batch. "bilinear" gives float32, in the same range as before.

    >>> print(tf.image.resize([[[0], [4]]], [1, 4])[0, :, 0])
    tf.Tensor([0. 1. 3. 4.], shape=(4,), dtype=float32)
    """
    nearest = _is_nearest(method, ResizeMethod)
    unsupported("tf.image.resize", antialias=antialias and not nearest)

    def places(index: Tensor, old: Tensor, new: Tensor) -> Tensor:
        return (index + 0.5) * (old / new) - (0.0 if nearest else 0.5)

    with op_scope(name, "resize", images, size):
        return _resize(as_image(images), size, preserve_aspect_ratio, nearest, places)


@export(v1=["image.resize", "image.resize_images"], since={"image.resize": "1.15"})
def resize_v1(
    images: TensorLike,
    size: TensorLike,
    method: int = ResizeMethod_v1.BILINEAR,
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: Name = None,
) -> Tensor:
    """1.x's `resize`, which lines up the pixels' corners, not their centres. So the image shifts."""
    nearest = _is_nearest(method, ResizeMethod_v1)

    def places(index: Tensor, old: Tensor, new: Tensor) -> Tensor:
        if not align_corners:
            return index * (old / new)
        return index * ((old - 1) / arithmetic.maximum(new - 1, 1.0)) + (0.5 if nearest else 0.0)

    with op_scope(name, "resize", images, size):
        images, fixed = as_image(images), constant_value(convert_to_tensor(size))
        if fixed is not None and not preserve_aspect_ratio and images.shape[-3:-1] == fixed.tolist():
            return images  # With its dtype unchanged.
        return _resize(images, size, preserve_aspect_ratio, nearest, places)
