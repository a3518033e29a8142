"""The size of a convolution's or a pooling's result."""

from random import Random

import numpy as np

from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines
from tflite_edu.widgets import parts
from tflite_edu.widgets.grids import Cell, Index, grid
from tflite_edu.widgets.markup import Content, tag

_LAYOUT = N_("Images are `[batch, height, width, channels]`.")
_FILTERS = N_(
    "Filters are `[height, width, channels in, channels out]`. Their channels in must fit those of "
    "the images, and their channels out become the result's."
)


def write(rng: Random, level: int) -> Draft:
    height, width = rng.sample(range(7, 13), 2) if level > 1 else [rng.randint(6, 12)] * 2
    batch, channels = rng.choice([1, 4, 16, 32]), rng.choice([1, 3])
    window = [rng.choice([2, 3, 3, 5])] * 2 if level < 3 else rng.sample([1, 2, 3], 2)
    stride = 1 if level == 1 else rng.choice([1, 2, 2, 3])
    dilation = 2 if level == 3 and stride == 1 else 1
    padding = rng.choice(["VALID", "SAME"])
    is_pooling = level > 1 and dilation == 1 and rng.random() < 0.3
    made = [f"images = tf.ones({[batch, height, width, channels]})"]
    if is_pooling:
        size = window if level == 3 else window[0]
        how = rng.choice(["max", "avg"])
        call = f'tf.nn.{how}_pool2d(\n    images, ksize={size}, strides={stride}, padding="{padding}")'
    else:
        taken = channels if rng.random() < 0.82 else rng.choice([2, 4])
        made.append(f"filters = tf.ones({[*window, taken, rng.choice([4, 6, 8, 16])]})")
        extra = f",\n    dilations={dilation}" if dilation > 1 else ""
        call = f'tf.nn.conv2d(\n    images, filters, strides={stride}, padding="{padding}"{extra})'

    def work(run: Execution) -> Content:
        if run.error:
            return working.shapes_in(run, "images", "filters"), working.notes(tr(_LAYOUT), tr(_FILTERS))
        spans = [dilation * (size - 1) + 1 for size in window]
        axes = list(zip((tr("The height"), tr("The width")), (height, width), spans, run.shape()[1:3]))
        table = working.shapes(
            {"images": run.shape("images"), "result": run.shape()},
            [tr("batch", context="axis"), "h", "w", "c"],
        )
        return (
            table,
            working.notes(
                sentences(tr(_LAYOUT), tr("Pooling keeps the channels.") if is_pooling else tr(_FILTERS)),
                tr("With `dilations=2`, a window of `k` spans `2 * k - 1` pixels.") if dilation > 1 else None,
                *(_count(name, size, span, count, stride, padding) for name, size, span, count in axes),
            ),
            _windows(*axes[1][1:], stride, dilation),
        )

    return Draft(lines(*made, f"result = {call}"), "shape", work)


def _count(name: str, size: int, span: int, count: int, stride: int, padding: str) -> str:
    if padding == "SAME":
        return tr(
            "**{}:** `SAME` pads the edges, so it is {} / {}, rounded up: {}.", name, size, stride, count
        )
    return tr(
        "**{}:** with `VALID` the window stays inside, so it is ({} − {}) / {}, rounded down, plus 1: {}.",
        name,
        size,
        span,
        stride,
        count,
    )


def _windows(size: int, span: int, count: int, stride: int, dilation: int) -> Content:
    """One row of pixels, and the window that makes each result."""
    padding = max((count - 1) * stride + span - size, 0)
    places = range(-(padding // 2), size + padding - padding // 2)

    def window(position: int) -> range:
        return places[position * stride : position * stride + span : dilation]

    def pixel(index: Index) -> Cell:
        place = places[index[0]]
        return Cell(key=f"pixel{place}", copy=not 0 <= place < size, lit=place in window(0))

    def label(place: int) -> str:
        return str(place) if 0 <= place < size else "·"

    def says(position: int) -> str:
        read = (str(place) if 0 <= place < size else tr("padding") for place in window(position))
        listed = tr(", ", context="list").join(read)
        return tr("Column {} of the result reads: {}", position, listed)

    def result(index: Index) -> Cell:
        return Cell(says=says(*index), links=[f"pixel{place}" for place in window(*index)], lit=index == (0,))

    name = tr("columns", context="convolution")
    return (
        grid(name, np.array([label(place) for place in places]), pixel, tone="first", note=tr("of an image")),
        grid(name, np.arange(count), result, tone="result", note=tr("of the result")),
        parts.readout(says(0)),
        parts.legend((tag("span.swatch.copy"), tr("padding"))) if padding else None,
    )


SKILL = Skill(
    "convolution-sizes",
    N_("Convolution sizes"),
    N_("Find the shape after a convolution or a pooling."),
    write,
)
