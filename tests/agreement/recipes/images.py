"""Convolutions, pooling and the ops on images."""

from tests.agreement.drawer import FLOATS, recipe


def _rank(d, f):
    return 1 if "1d" in f else 2 if "2d" in f or "v1" in f else d.int(1, 2)


def _sizes(d, rank, most):
    """In each of the three ways to write them."""
    each = [d.int(1, most) for _ in range(rank)]
    return d.pick(each[0], each, [1, *each, 1])


def _lengths(d, rank, least):
    """A window that does not fit is in the recorded cases: for it, eager ops and graphs differ."""
    return [d.length(least, least + 2) for _ in range(rank)]


def _padding(d, rank, most):
    listed = [[0, 0], *([d.int(0, most), d.int(0, most)] for _ in range(rank)), [0, 0]]
    return "same" if d.stray() else d.pick("SAME", "VALID", listed if most else "SAME")


def _bent(d, code):
    """A second derivative reaches every rule of a linear op only if something curved comes after it."""
    return f"tf.sin({code})" if d.smooth else code


@recipe("nn.conv1d nn.conv2d compat.v1.nn.conv1d compat.v1.nn.conv2d")
def convolution(d, f):
    rank, depth = _rank(d, f), d.length(1, 2)
    dtype = d.dtype([*FLOATS, "float16", "int32"])
    groups = 1 if d.smooth or dtype not in FLOATS else d.pick(1, 1, 2)  # TensorFlow has no other kernels.
    is_dilated = not d.smooth and d.flag()
    x = d.array([d.size(), *_lengths(d, rank, 5 if is_dilated else 3), depth * groups + d.stray()], dtype)
    filters = d.array([*(d.int(1, 3) for _ in range(rank)), depth, d.length(1, 2) * groups], dtype)
    padding = _padding(d, rank, 2 if rank == 2 else 0)
    strides, dilations = _sizes(d, rank, 3), _sizes(d, rank, 1 + is_dilated)
    return _bent(d, f"{f}({x}, {filters}, {strides}, {padding!r}, dilations={dilations})")


@recipe(
    *(f"nn.{how}_pool{rank}" for how in ("max", "avg") for rank in ("", "1d", "2d")),
    "compat.v1.nn.max_pool compat.v1.nn.avg_pool",
)
def pooling(d, f):
    rank = _rank(d, f)
    dtype = d.dtype([*FLOATS, "int32", "uint8"] if "max" in f else FLOATS)
    x = d.array([d.size(), *_lengths(d, rank, 3), d.length(1, 2)], dtype)
    padding = _padding(d, rank, "max" in f and not d.smooth)
    ksize = d.int(2, 3) if isinstance(padding, list) else _sizes(d, rank, 3)
    return _bent(d, f"{f}({x}, {ksize}, {_sizes(d, rank, 3)}, {padding!r})")


def _images(d, dtypes=(*FLOATS, "uint8", "int32"), channels=None):
    shape = [*d.full_shape(0, 1), d.length(1, 4), d.length(1, 4), channels or d.int(1, 2)]
    return d.array(shape[-2:] if d.stray() else shape, d.dtype(list(dtypes)))


@recipe("image.flip_left_right image.flip_up_down")
def flip(d, f):
    return f"{f}({_images(d)})"


@recipe("image.rot90")
def rot90(d, f):
    return f"{f}({_images(d)}, {d.indices([], 5, -2, 'int32')})"


@recipe("image.rgb_to_grayscale")
def rgb_to_grayscale(d, f):
    return f"{f}({_images(d, ['float32', 'uint8'], 3)})"


@recipe("image.adjust_contrast")
def adjust_contrast(d, f):
    return f"{f}({_images(d, ['float32', 'float64'])}, {d.pick(0.0, 0.5, 2)})"


@recipe("image.convert_image_dtype")
def convert_image_dtype(d, f):
    old = d.dtype([*FLOATS, "uint8", "int16", "int32"])
    new = "float64" if d.smooth else d.pick(*FLOATS, "uint8", "int16", "int32")
    is_float = old in FLOATS
    x = d.array(d.shape(), old, low=0, high=0.9 if is_float else 255 if old == "uint8" else 30000)
    return f"{f}({x}, tf.{new}, {d.flag()})"


@recipe("image.resize compat.v1.image.resize")
def resize(d, f):
    nearest = d.smooth or d.flag()  # The other gives float32, too coarse for finite differences.
    method = f"{int(nearest)}, {d.flag()}" if "v1" in f else repr("nearest" if nearest else "bilinear")
    return f"{f}({_images(d)}, {[d.length(2, 7), d.length(2, 7)]}, {method}, {d.pick(False, False, True)})"
