"""A large tensor as colours."""

import itertools
import math

import numpy as np
from markupsafe import Markup

from tflite_edu.locale import tr
from tflite_edu.pictures import parts, pixels, tables
from tflite_edu.widgets.markup import Content, tag

MOST_SCANNED = 25_000_000  # Of a larger tensor, only the elements that are drawn are read.
_MOST_MAPS, _MOST_PIXELS, _LONGEST_SIDE = 12, 40_000, 200


def leading_indices(shape: tuple[int, ...], most: int) -> list[tuple[int, ...]]:
    """The first indices of these axes. An axis may be too long to list."""
    return list(itertools.islice(itertools.product(*(range(min(size, most)) for size in shape)), most))


def steps_for(rows: int, columns: int, longest_side: int) -> tuple[int, int]:
    return math.ceil(rows / longest_side), math.ceil(columns / longest_side)


def thinning_note(steps: tuple[int, int]) -> list[str]:
    rows, columns = steps
    if rows > 1 and columns > 1:
        return [tr("Only 1 row in {:,} and 1 column in {:,} are drawn.", rows, columns)]
    if rows > 1:
        return [tr("Only 1 row in {:,} is drawn.", rows)]
    return [tr("Only 1 column in {:,} is drawn.", columns)] if columns > 1 else []


def summary(values: np.ndarray, whole: bool = True) -> list[str]:
    """The range of the values, and where NaN and the infinities are."""
    notes, special = [], 0
    for name, (test, _, _) in pixels.SPECIAL.items() if values.dtype.kind == "f" else ():
        if count := int((found := test(values)).sum()):
            first = [int(each) for each in np.unravel_index(found.argmax(), found.shape)]
            placed = tr(
                "It has {:,} {}, at {}." if count == 1 else "It has {:,} {}, first at {}.", count, name, first
            )
            notes.append(placed if whole else tr("It has {:,} {}.", count, name))
            special += count
    if values.dtype == bool:
        notes.append(tr("{:,} of {:,} are True.", np.count_nonzero(values), values.size))
    elif special < values.size:
        notes.insert(0, _range_note(values, has_special=special > 0))
    if not whole:
        notes.insert(0, tr("It is too large to search, so what follows is about the drawn part only."))
    return notes


def _range_note(values: np.ndarray, has_special: bool) -> str:
    low, high = pixels.finite_range(values)
    if low == high:
        return tr("Finite values are all {}." if has_special else "Values are all {}.", parts.written(high))
    ends = parts.written(low), parts.written(high)
    return tr("Finite values run from {} to {}." if has_special else "Values run from {} to {}.", *ends)


def _end_ticks(size: int, pixel_count: int) -> list[tuple[float, str]]:
    return list({0.5 / pixel_count: "0", 1 - 0.5 / pixel_count: str(size - 1)}.items())


def framed(content: Content, shape: tuple[int, ...], drawn: tuple[int, ...], side: int, alt: str) -> Markup:
    """A map with the first and the last index of each axis. `drawn` is its size in pixels."""
    rows, columns = shape[-2:] if len(shape) > 1 else (1, shape[0])
    longest = max(rows, columns)
    width, height = (max(side * size / longest, min(side / 2, 16 * size), 24) for size in (columns, rows))
    y_ticks = [(1 - at, label) for at, label in _end_ticks(rows, drawn[0])] if len(shape) > 1 else []
    style = f"width:{width:.0f}px;aspect-ratio:{width / height:.4g}"
    return parts.frame(content, _end_ticks(columns, drawn[1]), y_ticks, alt, style)


def heat_map(values: np.ndarray) -> tuple[Content, list[str]]:
    """One map for each of the first indices of the leading axes, on one scale. Also returns notes."""
    matrices = np.atleast_2d(values)
    leading = leading_indices(matrices.shape[:-2], _MOST_MAPS)
    rows, columns = matrices.shape[-2:]
    steps = steps_for(rows, columns, min(_LONGEST_SIDE, math.isqrt(_MOST_PIXELS // len(leading))))
    notes = thinning_note(steps)
    if (total := math.prod(matrices.shape[:-2])) > len(leading):
        notes.append(tr("Only the first {} of {:,} blocks are drawn.", len(leading), total))

    whole = values.size <= MOST_SCANNED
    blocks = [matrices[index] if whole else matrices[index][:: steps[0], :: steps[1]] for index in leading]
    scanned = values if whole else np.stack(blocks)
    steps = steps if whole else (1, 1)
    if values.dtype.kind == "c":
        notes.append(tr("The colour shows the magnitude, tf.abs(x)."))
        scanned, blocks = abs(scanned), [abs(block) for block in blocks]
    notes += summary(scanned, whole)

    scale = pixels.ColourScale.spanning(*pixels.finite_range(scanned))
    key: list[Content] = [scale.bar()] if np.isfinite(scanned).any() else []
    if values.dtype == bool:
        scale = pixels.ColourScale(0, 1, pixels.RISING)
        key = [(pixels.swatch(scale.ramp[0]), "False"), (pixels.swatch(scale.ramp[-1]), "True")]

    maps: list[tuple[tuple[int, ...], Content]] = []
    for index, block in zip(leading, blocks):
        colours = scale.colours(block[:: steps[0], :: steps[1]])
        signs = pixels.mark_special(colours, block, steps)
        label = tables.block_label(index) if index else ""
        side = 240 if len(leading) == 1 else 84
        content = pixels.image(colours), signs
        picture = framed(content, values.shape or (1,), colours.shape, side, tr("Heat map {}", label).strip())
        maps.append((index, tag("div", tag("div.pic-slice", label) if label else None, picture)))
    return (tables.in_groups(maps), parts.legend(key + pixels.special_legend(scanned))), notes


def sparse_map(indices: np.ndarray, shape: tuple[int, ...]) -> tuple[Content, list[str]]:
    """Where a large sparse tensor stores values. Its dense form is never made."""
    rows, columns = (1, *shape)[-2:]
    steps = steps_for(rows, columns, 40)
    stored = np.zeros((math.ceil(rows / steps[0]), math.ceil(columns / steps[1])), bool)
    places = (np.pad(indices, [(0, 0), (1, 0)])[:, -2:] // np.array(steps, np.int64)).astype(np.intp)
    stored[places[:, 0], places[:, 1]] = True
    scale = pixels.ColourScale(0, 1, pixels.RISING)
    picture = framed(
        pixels.image(scale.colours(stored)), shape, stored.shape, 240, tr("Where values are stored")
    )
    key = [
        (pixels.swatch(scale.ramp[-1]), tr("stored", context="sparse")),
        (pixels.swatch(scale.ramp[0]), tr("nothing stored")),
    ]
    notes = []
    if steps != (1, 1):
        notes.append(tr("Made smaller: each square stands for {:,} × {:,} places.", steps[0], steps[1]))
    if len(shape) > 2:
        notes.append(tr("All blocks are laid on top of each other."))
    return (picture, parts.legend(key)), notes
