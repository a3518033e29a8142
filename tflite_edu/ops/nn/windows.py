"""The window that a convolution or a pooling slides over images: [..., rows, columns, channels].

Kernels loop over the few places inside the window, never over the pixels: for each place, one strided slice
holds the pixel at that place in every position of the window.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.errors import InvalidArgumentError, Refusal, UnimplementedError
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims, Known, Size
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.methods import is_large

Sizes = int | Sequence[int] | None
Padding = str | Sequence[Sequence[int]]
_AXES = (N_("rows"), N_("columns"))


class Window(NamedTuple):
    """Each field has an item for the rows and one for the columns, unless `padding` is a word."""

    ksize: Sequence[Any]
    strides: Sequence[int]
    padding: Padding
    dilations: Sequence[int] = (1, 1)

    def reach(self, axis: int) -> int:
        return (self.ksize[axis] - 1) * self.dilations[axis] + 1

    def margins(self, axis: int, length: int) -> Sequence[int]:
        """How much padding goes before the pixels, and how much after."""
        if self.padding != "SAME":
            return (0, 0) if isinstance(self.padding, str) else self.padding[axis]
        last_start = (length - 1) // self.strides[axis] * self.strides[axis]
        total = max(last_start + self.reach(axis) - length, 0)
        return total // 2, total - total // 2

    def stops(self, axis: int, length: Size, may_be_empty: bool = True) -> Size:
        """How many positions the window takes along an axis."""
        stride = self.strides[axis]
        if length is None or self.padding == "SAME":
            return length and math.ceil(length / stride)
        if self.ksize[axis] is None:
            return None
        room, reach = length + sum(self.margins(axis, length)), self.reach(axis)
        count = math.trunc((room - reach + stride) / stride)
        if count < 0 or (room < reach and not may_be_empty):
            raise Refusal(
                f"Computed output size would be negative: {count}",
                tr(
                    "The window covers {} {}, but the image has only {}. Each VALID convolution and "
                    "each pooling makes an image smaller. Use a smaller window, or SAME padding.",
                    reach,
                    tr(_AXES[axis]),
                    room,
                ),
                building=f"Negative dimension size caused by subtracting {reach} from {room}",
            )
        return count

    def result_shape(self, image: Known, channels: Size) -> Known:
        return (*image[:-3], self.stops(0, image[-3]), self.stops(1, image[-2]), channels)

    def places(self, image: Sequence[int]) -> Iterator[tuple[Any, ...]]:
        """For each place in the window, row by row, its slice of the padded image."""
        counts: Any = self.result_shape(tuple(image), None)[-3:-1]
        along = [
            [slice(start, start + count * stride, stride) for start in range(0, size * gap, gap)]
            for size, stride, gap, count in zip(self.ksize, self.strides, self.dilations, counts)
        ]
        return ((..., rows, columns, slice(None)) for rows, columns in product(*along))

    def _frame(self, image: Sequence[int]) -> tuple[tuple[int, ...], tuple[Any, ...]]:
        """The padded shape, and the slice of it that is the image."""
        *batch, rows, columns, channels = image
        (top, bottom), (left, right) = self.margins(0, rows), self.margins(1, columns)
        inside = (..., slice(top, top + rows), slice(left, left + columns), slice(None))
        return (*batch, top + rows + bottom, left + columns + right, channels), inside

    def pixels(self, xp: ArrayModule, image: Array, fill: Any = 0) -> list[Array]:
        """For each place in the window, the pixels that it meets."""
        shape, inside = self._frame(image.shape)
        padded = image
        if shape != image.shape:
            padded = xp.full(shape, fill, image.dtype)
            padded[inside] = image
        return [padded[place] for place in self.places(image.shape)]

    def add_back(self, xp: ArrayModule, parts: Iterable[Array], image: Array) -> Array:
        """The reverse of `pixels`: a pixel that the window met several times gets the sum of their parts."""
        shape, inside = self._frame(image.shape)
        total = xp.zeros(shape, image.dtype)
        overlaps = any(self.reach(axis) > self.strides[axis] for axis in (0, 1))
        for place, part in zip(self.places(image.shape), parts):
            copy_pixels(xp, packed(xp, total[place]) + part if overlaps else part, total[place])
        return total[inside]


def copy_pixels(xp: ArrayModule, source: Array, target: Array) -> None:
    """NumPy would start a new loop for each pixel's few channels. So they are taken as one wide element."""
    if is_large(xp, source) and source.strides[-1] == target.strides[-1] == source.itemsize:
        pixel = f"V{source.shape[-1] * source.itemsize}"
        source, target = source.view(pixel), target.view(pixel)
    target[...] = source


def packed(xp: ArrayModule, pixels: Array) -> Array:
    """The pixels with no gaps between them, on which arithmetic is several times as quick."""
    if not is_large(xp, pixels):
        return pixels
    copy = xp.empty(pixels.shape, pixels.dtype)
    copy_pixels(xp, pixels, copy)
    return copy


def as_images(shape: Dims, phrase: str) -> Known:
    if shape is not None and len(shape) != 4:
        advice = tr("For a missing batch axis add [tf.newaxis], and for a missing channel [..., tf.newaxis].")
        raise Refusal(
            f"{phrase}: {dims.show(shape)}",
            tr(
                "The axes must be [batch, rows, columns, channels], or for a sequence [batch, steps, "
                "channels]. {}",
                advice if len(shape) < 4 else "",
            ),
            building=f"Shape must be rank 4 but is rank {len(shape)}",
        )
    return shape or (None,) * 4


def _refuse(phrase: str, why: str) -> Exception:
    """TensorFlow checks an op's attributes when it builds the node, or else when it runs the op."""
    message = f"{phrase}\n{why}"
    return InvalidArgumentError(None, None, message) if executing_eagerly() else ValueError(message)


def check_fits(window: Window, x: Tensor) -> None:
    """A graph refuses a window that is larger than the image. An eager op may give an empty result."""
    if not executing_eagerly() and len(x._dims or ()) >= 4:
        try:
            for axis, length in enumerate(x.shape.as_list()[-3:-1]):
                window.stops(axis, length, may_be_empty=False)
        except Refusal as refusal:
            raise ValueError(f"{refusal.building}\n{refusal.why}") from None


class DataFormat:
    """Reads arguments in a caller's `data_format`. The ops themselves take only 2-D images, channels last."""

    def __init__(self, rank: int, data_format: str | None) -> None:
        names = "HW"[-rank:]
        known = [f"N{names}C", f"NC{names}", "NHWC", "NCHW"]
        if data_format not in (None, *known):
            raise _refuse(
                f"Unknown data_format {data_format!r}", tr("It must be {} or {}.", known[0], known[1])
            )
        self.rank = rank
        self.channels_first = str(data_format).startswith("NC")

    def _spatial(self, items: Sequence[Any], neutral: Any, what: str) -> list[Any]:
        """Of one item for each axis, those for rows and columns. A sequence is an image of one row."""
        batch, *inner = items
        channels = inner.pop(0 if self.channels_first else -1)
        if batch != neutral or channels != neutral:
            raise UnimplementedError(
                None,
                None,
                f"{what} in the batch and depth dimensions is not supported.\n"
                + tr("The items for those two axes must be {}, but `{}` is {}.", neutral, what, list(items)),
            )
        return [neutral, *inner][-2:]

    def sizes(self, given: Sizes, what: str) -> list[int]:
        listed: Any = list(given) if isinstance(given, Iterable) else [1 if given is None else given]
        listed = [arguments.as_int(each, what) for each in listed]
        if len(listed) not in (1, self.rank, self.rank + 2):
            raise ValueError(
                f"{what} should be of length 1, {self.rank} or {self.rank + 2}. Received: "
                f"{what}={listed}\n"
                + tr(
                    "Give one number, or one for each axis that the window moves along, or one for "
                    "every axis."
                )
            )
        if min(listed) < 1:
            raise _refuse(f"{what} should be larger than 0.", tr("It is {}.", given))
        if len(listed) == self.rank + 2:
            return self._spatial(listed, 1, what)
        return [1, *(listed * self.rank)[: self.rank]][-2:]

    def padding(self, given: Padding, may_be_a_list: bool) -> Padding:
        words = tr('"SAME" pads so that the window can stand on every pixel, and "VALID" does not pad.')
        if isinstance(given, str):
            if given not in ("SAME", "VALID"):
                raise _refuse(
                    f"Value for attr 'padding' of {given!r} is not allowed", tr("In capitals: {}", words)
                )
            return given
        if not (may_be_a_list and isinstance(given, list | tuple)):
            raise TypeError(f"Expected string for argument 'padding' not {given!r}.\n{words}")
        pairs = [list(pair) if isinstance(pair, list | tuple) else [] for pair in given]
        if [len(pair) for pair in pairs] != [2] * (self.rank + 2):
            raise ValueError(
                f"When `padding` is a list, it must be {self.rank + 2} pairs. Received: "
                f"padding={given}\n" + tr("Each axis has a pair: how much to add before, and how much after.")
            )
        if min(map(min, pairs)) < 0:
            raise _refuse("All elements of explicit_paddings must be nonnegative", tr("They are {}.", given))
        return self._spatial(pairs, [0, 0], "padding")

    def run(self, op: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
        """Apply an op for 2-D images with their channels last."""
        if self.rank == 1:
            x = reshaping.expand_dims(x, -2 if self.channels_first else -3)
        if self.channels_first:
            *batch, a, b, c = range(max(arguments.known_rank(x, "to find its channels"), 4))
            y = reshaping.transpose(op(reshaping.transpose(x, [*batch, b, c, a])), [*batch, c, a, b])
        else:
            y = op(x)
        return y if self.rank == 2 else reshaping.squeeze(y, [-2 if self.channels_first else -3])
