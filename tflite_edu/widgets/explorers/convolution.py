"""Where the window of a convolution stands, for each stride, padding and dilation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from types import ModuleType
from typing import Any

import numpy as np
from markupsafe import Markup

import tflite_edu
from tflite_edu.common.words import counted
from tflite_edu.locale import N_, tr
from tflite_edu.ops.nn.windows import Window
from tflite_edu.widgets import parts, trials
from tflite_edu.widgets.controls import Choice, NumbersField, Slider
from tflite_edu.widgets.explorer import Explorer
from tflite_edu.widgets.formulas import formula
from tflite_edu.widgets.grids import Cell, Index, drawable, grid, number, subscript
from tflite_edu.widgets.markup import Content, filled, tag

UNUSED = "✕"
LARGEST_INPUT, LARGEST_KERNEL = 10, 5  # Along an axis. Of anything larger, only the sizes are drawn.


@dataclass(frozen=True)
class SizeField(NumbersField):
    """Rows and columns. One number stands for both."""

    def read(self, value: object) -> list[int]:
        sizes = super().read([value] if isinstance(value, Integral) else value)
        if not sizes or min(sizes) < 1:
            raise self.refuse(value, tr("write the rows and the columns, such as [5, 6], each 1 or more"))
        return (sizes * 2)[:2]


def _by(sizes: Sequence[int]) -> str:
    return f"{sizes[0]} × {sizes[1]}"


def _sizes(window: Window, size: list[int], output: list[int]) -> Markup:
    """The sizes along each axis, and the formula that joins them."""
    margins = [window.margins(axis, size[axis]) for axis in (0, 1)]
    axes = [tr("rows", context="axis"), tr("columns", context="axis")]
    reach = [window.reach(axis) for axis in (0, 1)]
    [stride, _], [dilation, _] = window.strides, window.dilations

    def padding(side: int) -> list[Markup]:
        return [parts.size(each[side], kind="copy" if each[side] else "gap") for each in margins]

    table = parts.axis_table(
        tr("The sizes along each axis"),
        axes,
        ("first", tr("input"), map(parts.size, size)),
        ("first", tr("zeros before"), padding(0)),
        ("first", tr("zeros after"), padding(1)),
        ("second", tr("window"), map(parts.size, reach)),
        ("result", tr("output"), map(parts.size, output)),
    )

    def worked(rule: str, each_axis: list[str]) -> Content:
        labels = [tr("rows and columns")] if each_axis[0] == each_axis[1] else axes
        lines = (tag("span.line.code", tr("{}: {}", label, text)) for label, text in zip(labels, each_axis))
        return tag("b.line", rule), list(lines)

    spread = [f"({k} − 1) × {dilation} + 1 = {r}" for k, r in zip(window.ksize, reach)]
    steps = [worked(tr("window = (kernel − 1) × dilation + 1"), spread)] if dilation > 1 else []
    if window.padding == "SAME":
        counts = [tr("{} / {}, rounded up, is {}", n, stride, out) for n, out in zip(size, output)]
        zeros = [
            f"max(({out} − 1) × {stride} + {r} − {n}, 0) = {sum(margin)}"
            for n, r, out, margin in zip(size, reach, output, margins)
        ]
        steps.append(worked(tr("output = input / stride, rounded up"), counts))
        steps.append(worked(tr("zeros = max((output − 1) × stride + window − input, 0)"), zeros))
        if any(before != after for before, after in margins):
            steps.append(
                tr("An odd number of zeros cannot be shared equally. The extra one goes after the input.")
            )
    elif all(output):
        counts = [f"({n} − {r}) // {stride} + 1 = {out}" for n, r, out in zip(size, reach, output)]
        steps.append(worked(tr("output = (input − window) // stride + 1"), counts))
    else:
        steps.append(tr("The window is larger than the input, so there is no place where it fits."))
    return parts.side_by_side(table, parts.notes(*steps))


def _windows(tf: ModuleType, padded: Sequence[int], window: Window) -> np.ndarray:
    """For each output, the numbers of the padded cells under its window.

    Each cell holds its own number, and each filter picks out one place of the window.
    """
    numbered = tf.cast(trials.positions(tf, [1, *padded, 1]), tf.float32)
    pickers = tf.reshape(tf.eye(math.prod(window.ksize)), [*window.ksize, 1, -1])
    found = tf.nn.conv2d(numbered, pickers, window.strides, "VALID", dilations=window.dilations)
    return np.asarray(found[0]).astype(int)


def _grids(tf: ModuleType, window: Window, x: Any, kernel: Any, result: np.ndarray) -> Content:
    margins = [window.margins(axis, length) for axis, length in enumerate(x.shape)]
    padded, is_pixel = np.asarray(tf.pad(x, margins)), np.asarray(tf.pad(tf.ones_like(x), margins)) > 0
    under, weights = _windows(tf, padded.shape, window), np.asarray(kernel)
    numbers = np.arange(padded.size).reshape(padded.shape)
    unused = is_pixel & ~np.isin(numbers, under)

    def input_cell(index: Index) -> Cell:
        return Cell(
            key=f"x{numbers[index]}",
            copy=not is_pixel[index],
            mark=UNUSED if unused[index] else "",
            lit=numbers[index] in under[0, 0],
        )

    def says(index: Index) -> str:
        terms = [f"{number(a)}×{number(b)}" for a, b in zip(padded.flat[under[index]], weights.flat)]
        total = formula("sum", terms, number(result[index]), most=9)
        return f"{subscript(tr('output'), index)} = {total}"

    def output_cell(index: Index) -> Cell:
        return Cell(says=says(index), links=[f"x{each}" for each in under[index]], lit=index == (0, 0))

    note = _by(x.shape) if is_pixel.all() else tr("{}, padded to {}", _by(x.shape), _by(padded.shape))
    keys = [(tag("span.swatch.copy"), tr("a zero that SAME adds"))] if not is_pixel.all() else []
    if unused.any():
        pixels = counted(int(unused.sum()), "pixel")
        keys.append((tag("b", UNUSED), tr("in no window, so not used: {}", pixels)))
    return (
        parts.side_by_side(
            grid("input", padded, input_cell, tone="first", note=note),
            grid("kernel", weights, tone="second", note=_by(weights.shape)),
            parts.after("→", grid(tr("output"), result, output_cell, tone="result", note=_by(result.shape))),
        ),
        parts.legend(*keys) if keys else None,
        parts.readout(says((0, 0)), N_("an output")),
    )


def picture(size: list[int], kernel: list[int], strides: int, dilations: int, padding: str) -> Content:
    spread = f", dilations={dilations}" if dilations > 1 else ""
    call = parts.code(f'conv2d(input, kernel, strides={strides}, padding="{padding}"{spread})')
    window = Window(kernel, (strides, strides), padding, (dilations, dilations))
    is_small = drawable(size, LARGEST_INPUT) and drawable(kernel, LARGEST_KERNEL)
    with tflite_edu.release(trials.RELEASE) as tf:
        # A batch of no images holds no data, so any size will do.
        images = trials.digits(tf, [1, *size, 1]) if is_small else tf.zeros([0, *size, 1])
        filters = trials.digits(tf, [*kernel, 1, 1], operand=1)
        try:
            result = tf.nn.conv2d(images, filters, strides, padding, dilations=dilations)
        except tf.errors.OpError as error:
            refusal = filled(tr("{} refuses an input of {}."), call, _by(size))
            return parts.verdict(False, refusal), parts.error_box(error)
        output = result.shape.as_list()[1:3]
        grids: Content = parts.too_large() if all(output) else None
        if is_small and all(output):
            grids = _grids(
                tf, window, images[0, :, :, 0], filters[:, :, 0, 0], np.asarray(result[0, :, :, 0])
            )
    turns = tr("{} turns {} into {}." if all(output) else "{} turns {} into {}, which has no elements.")
    verdict = parts.verdict(all(output), filled(turns, call, parts.code(_by(size)), parts.code(_by(output))))
    return verdict, grids, _sizes(window, size, output)


def _example(size: int, kernel: int, strides: int, padding: str, dilations: int = 1) -> dict[str, Any]:
    return {"size": size, "kernel": kernel, "strides": strides, "dilations": dilations, "padding": padding}


EXPLORER = Explorer(
    name="convolution",
    title=N_("Convolution explorer"),
    controls=[
        SizeField("size", N_("Input size"), most=2, largest=9999),
        SizeField("kernel", N_("Kernel size"), most=2, largest=15),
        Slider("strides", N_("Stride"), 1, 4),
        Slider("dilations", N_("Dilation"), 1, 3),
        Choice("padding", N_("Padding"), ["VALID", "SAME"]),
    ],
    picture=picture,
    examples={
        N_("keeps its size"): _example(4, 3, 1, "SAME"),
        N_("uneven padding"): _example(6, 3, 2, "SAME"),
        N_("a lost edge"): _example(6, 3, 2, "VALID"),
        N_("dilated"): _example(6, 2, 1, "VALID", dilations=3),
        N_("too small"): _example(2, 4, 1, "VALID"),
        N_("a photograph"): _example(224, 7, 2, "SAME"),
    },
)
