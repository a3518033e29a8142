"""Layers that call a function all over the plot: a classifier's regions, and a surface such as a loss."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tflite_edu.locale import tr
from tflite_edu.pictures import contours, parts, pixels
from tflite_edu.pictures.canvas import MOST_STYLES, PlotCanvas, PlotLayer, coordinates
from tflite_edu.pictures.isolation import apart
from tflite_edu.pictures.reading import numbers_of
from tflite_edu.widgets.markup import tag

_REGION_SAMPLES, _SURFACE_SAMPLES, _LEVELS = 100, 41, 10
_WASH = ("#8a7fc000", "#8a7fc0b0")  # From clear to violet, which suits light and dark paper.


def _grid(canvas: PlotCanvas, count: int) -> np.ndarray:
    """Rows of (x, y) in float32, in reading order from the top left."""
    with np.errstate(over="ignore"):
        across, up = np.meshgrid(canvas.x.samples(count), canvas.y.samples(count)[::-1])
        return np.stack([across.ravel(), up.ravel()], 1).astype(np.float32)


def _contour(canvas: PlotCanvas, values: np.ndarray) -> str:
    lines = contours.zero_crossings(values) * [canvas.width, canvas.height] / (len(values) - 1)
    return "".join(f"M{coordinates(start)}L{coordinates(end)}" for start, end in lines)


def _require_function(function: object, example: str) -> None:
    if not callable(function):
        raise TypeError(
            tr("A function is needed here, not a {}.\nWrite {}.", type(function).__name__, example)
        )


def regions(classify: Callable[[np.ndarray], Any], *, threshold: float | None = None) -> PlotLayer:
    """Shade the plot by the class that a model gives, and draw the decision boundary.

    `classify` is called once, with a float32 array of shape (count, 2). For each row it gives a class,
    a score for each class, or one score. One score means class 1 above `threshold`. Without a threshold,
    that is 0.5 if all scores lie between 0 and 1, and otherwise 0.
    """
    _require_function(classify, tr("regions(model), or regions(lambda points: ...)"))

    def paint(canvas: PlotCanvas) -> None:
        size, grid = _REGION_SAMPLES, _grid(canvas, _REGION_SAMPLES)
        with apart():
            answers = numbers_of(classify(grid), tr("The function's result"))
        classes, scores = _scores(canvas, answers, len(grid), threshold)
        scores = scores.reshape(size, size, -1)
        is_known = ~np.isnan(scores).any(-1)
        scores = scores.clip(-1e30, 1e30)
        winners = np.where(is_known, scores.argmax(-1), -1)
        width, height = canvas.width / (size - 1), canvas.height / (size - 1)
        is_free = _without_points(canvas, size)
        shares, borders = [], []
        for number in np.unique(winners[is_known]).tolist():
            class_, won = classes[number], winners == number
            shape = "".join(
                f"M{column} {row}h{length}v1h-{length}z" for row, column, length in contours.runs(won)
            )
            stretch = f"scale({width:.4f} {height:.4f}) translate(-.5 -.5)"
            canvas.marks.append(
                tag(f"path.pic-region.pic-s{canvas.style(class_)}", d=shape, transform=stretch)
            )
            if scores.shape[-1] > 1:
                borders.append(_contour(canvas, scores[..., number] - np.delete(scores, number, -1).max(-1)))
            column, row = contours.deepest(won & is_free if (won & is_free).any() else won)
            name = canvas.class_name(class_)
            across, up = np.clip([column / (size - 1), 1 - row / (size - 1)], 0.08, 0.92)
            if won.mean() > 0.02:  # A smaller region would be hidden by its name.
                canvas.pins.append(parts.pin(parts.shortened(name, 16), across, up, "badge"))
            shares.append(tr("{} in {:.0%}", name, won.mean()))
        canvas.marks.append(tag("path.pic-border", d="".join(borders[:1] if len(borders) == 2 else borders)))
        if not is_known.all():
            canvas.notes.append(tr("Where nothing is shaded, the function gives nan."))
        if shares:
            canvas.words.append(tr("The function answers {} of the area.", parts.with_commas(shares)))

    return PlotLayer(paint, kind="field")


def _without_points(canvas: PlotCanvas, size: int) -> np.ndarray:
    """The samples at which a region's name would hide no point. A name is wider than it is high."""
    is_free = np.ones((size, size), bool)
    for layer in canvas.layers:
        if len(layer.xs) == len(layer.ys):
            places = canvas.place(layer.xs, layer.ys) / [canvas.width, canvas.height]
            columns, rows = (places[((places >= 0) & (places <= 1)).all(1)] * (size - 1)).astype(np.intp).T
            for shift in range(-5, 6):
                is_free[rows, (columns + shift).clip(0, size - 1)] = False
    return is_free


def _scores(
    canvas: PlotCanvas, answers: np.ndarray, count: int, threshold: float | None
) -> tuple[list[int], np.ndarray]:
    """The classes, and a column of scores for each."""
    if answers.ndim not in (1, 2) or len(answers) != count or not answers.size:
        raise ValueError(
            tr(
                "The function was given {:,} points, and its result has shape {}.\n"
                "It must be ({},), or ({}, classes).",
                count,
                answers.shape,
                count,
                count,
            )
        )
    if answers.size > count:
        return list(range(answers.shape[1])), answers
    answers = answers.reshape(-1)
    known = answers[~np.isnan(answers)]
    if threshold is None:
        distinct = np.unique(known)
        if 0 < len(distinct) <= MOST_STYLES and np.isfinite(distinct).all() and (distinct % 1 == 0).all():
            scores = np.where(np.isnan(answers)[:, None], np.nan, answers[:, None] == distinct)
            return [int(each) for each in distinct], scores
        is_probability = ((known >= 0) & (known <= 1)).all()
        threshold = 0.5 if is_probability else 0
        guess = tr("probabilities", context="picture") if is_probability else "logits"
        canvas.notes.append(tr("The results look like {}, so the boundary is drawn at {}.", guess, threshold))
    return [0, 1], np.stack([np.full(count, float(threshold)), answers], 1)


def surface(function: Callable[[Any, Any], Any], *, log: bool = False, label: str = "") -> PlotLayer:
    """Shade the plot by the height `function(x, y)`, with contour lines as on a map.

    The function is called with two float32 numbers, for each of 41 × 41 places, and gives one number.
    `log` spreads the shades over powers of ten, which shows the floor of a steep valley.
    """
    _require_function(function, "surface(lambda x, y: ...)")

    def paint(canvas: PlotCanvas) -> None:
        grid = _grid(canvas, _SURFACE_SAMPLES)
        with apart():
            heights = np.array([_height(function, x, y) for x, y in grid])
            levels = (np.log10(heights) if log else heights).reshape(_SURFACE_SAMPLES, -1)
        is_known = np.isfinite(levels)
        if not is_known.all():
            reason = tr("nan, infinite, or 0 or less") if log else tr("nan or infinite")
            canvas.notes.append(
                tr(
                    "At {:,} of {:,} places the function is {}, and nothing is shaded.",
                    (~is_known).sum(),
                    len(grid),
                    reason,
                )
            )
        if not is_known.any():
            return
        scale = pixels.ColourScale(*pixels.finite_range(levels), _WASH)
        fractions = np.where(is_known, scale.fractions(levels), np.nan)
        colours = scale.colours(levels)
        colours[~is_known] = 0
        # A pixel's centre is its sample, so the image reaches half a pixel beyond the plot.
        width, height = canvas.width / (_SURFACE_SAMPLES - 1), canvas.height / (_SURFACE_SAMPLES - 1)
        box = {
            "x": -width / 2,
            "y": -height / 2,
            "width": canvas.width + width,
            "height": canvas.height + height,
        }
        lines = "".join(_contour(canvas, fractions - level / _LEVELS) for level in range(1, _LEVELS))
        canvas.marks += [
            tag("image", href=pixels.png_address(colours), preserveAspectRatio="none", **box),
            tag("path.pic-contour", d=lines),
        ]
        low, high = map(parts.written, pixels.finite_range(heights[is_known.ravel()]))
        name = parts.caller_words(label) or tr("height", context="surface")
        if log:
            name = tr("{} (log scale)", name)
        canvas.legend.append((name, parts.colour_bar(low, high, _WASH)))
        x, y = map(parts.written, grid[np.nanargmin(fractions)])
        canvas.words.append(
            tr("Surface of {}, from about {} to {}, lowest near ({}, {}).", name, low, high, x, y)
        )

    return PlotLayer(paint, kind="field")


def _height(function: Callable[[Any, Any], Any], x: np.float32, y: np.float32) -> float:
    value = numbers_of(function(x, y), tr("The function's result"))
    if value.size != 1:
        raise ValueError(
            tr(
                "The function must give one number for one place, but its result has shape {}.\n"
                "A loss usually ends with tf.reduce_mean.",
                value.shape,
            )
        )
    return value.item()
