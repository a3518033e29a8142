"""Flipping and turning an image, or a batch of them."""

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import rearranging, reshaping
from tflite_edu.ops.control import branches


def as_image(image: TensorLike) -> Tensor:
    image = convert_to_tensor(image, name="image")
    if image._dims is not None and (len(image._dims) not in (3, 4) or 0 in image._dims[-3:]):
        raise ValueError(
            f"'image' (shape {image.shape}) must have either 3 or 4 dimensions, and the last 3 must be "
            "> 0.\n"
            + tr(
                "An image is [rows, columns, channels]. Give a grey one its channel with image[..., "
                "tf.newaxis]."
            )
        )
    return image


@export("image.flip_left_right", shape=dims.unchanged)
def flip_left_right(image: TensorLike) -> Tensor:
    """The mirror image.

    >>> print(tf.image.flip_left_right([[[1], [2], [3]]])[..., 0])
    tf.Tensor([[3 2 1]], shape=(1, 3), dtype=int32)
    """
    return rearranging.reverse(as_image(image), [-2])


@export("image.flip_up_down", shape=dims.unchanged)
def flip_up_down(image: TensorLike) -> Tensor:
    """The image with its rows in the opposite order.

    >>> print(tf.image.flip_up_down([[[1]], [[2]], [[3]]])[:, 0, 0])
    tf.Tensor([3 2 1], shape=(3,), dtype=int32)
    """
    return rearranging.reverse(as_image(image), [-3])


@export("image.rot90", shape="After an odd number of turns, the rows and the columns have changed places.")
def rot90(image: TensorLike, k: TensorLike = 1, name: Name = None) -> Tensor:
    """Turn an image by `k` quarter turns, against the clock.

    >>> print(tf.image.rot90([[[1], [2]], [[3], [4]]])[..., 0])
    tf.Tensor(
    [[2 4]
     [1 3]], shape=(2, 2), dtype=int32)
    """
    with op_scope(name, "rot90", image, k) as name:
        x, k = as_image(image), convert_to_tensor(k, dtypes.int32)
        k.shape.assert_has_rank(0)
        swap = [0, 2, 1, 3] if x.shape.rank == 4 else [1, 0, 2]
        turns = [
            lambda: reshaping.identity(x),
            lambda: reshaping.transpose(flip_left_right(x), swap),
            lambda: rearranging.reverse(x, [-3, -2]),
            lambda: reshaping.transpose(flip_up_down(x), swap),
        ]
        known = constant_value(k)
        return branches.switch_case(k % 4, turns, name=name) if known is None else turns[int(known) % 4]()
