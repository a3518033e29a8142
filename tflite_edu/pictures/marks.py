"""Layers made of lines and points."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from tflite_edu.common.words import counted
from tflite_edu.locale import tr
from tflite_edu.pictures import parts, pixels
from tflite_edu.pictures.canvas import MOST_STYLES, PlotCanvas, PlotLayer, coordinates
from tflite_edu.pictures.isolation import apart
from tflite_edu.pictures.reading import labels_of, numbers_of, vector_of
from tflite_edu.widgets.markup import Content, tag

_MOST_POINTS, _PIECES = 3000, 500
# One for each style. Each starts at the point itself.
_SYMBOLS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m0-4l3.8 6.6h-7.6z",
    "m-2.8-2.8h5.6v5.6h-5.6z",
    "m-3.5-3.5l7 7m0-7l-7 7",
    "m0-4.2l3.4 4.2l-3.4 4.2l-3.4-4.2z",
    "m-4.5 0h9m-4.5-4.5v9",
    "m0 4l3.8-6.6h-7.6z",
    "m4 0l-6.6 3.8v-7.6z",
    "m-4 0l6.6 3.8v-7.6z",
    "m-3.2-3.5h6.4l-6.4 7h6.4z",
)
_ORIGIN = np.zeros((1, 2))


def line(x: Any, y: Any = None, *, label: str = "", dots: bool = False, guide: bool = False) -> PlotLayer:
    """A line through `y`, or through `x` and `y`.

    `y` may be a function of `x`. A dictionary gives one named line for each entry, and a matrix one for each
    column. `dots` marks each point. A `guide` is grey and dashed, for something to compare with.
    """
    if y is None:
        x, y = None, x
    series = []
    for name, values in _named(y) if isinstance(y, Mapping) else [(parts.caller_words(label), y)]:
        if callable(values):
            if x is None:
                raise TypeError(
                    tr("A function needs x values.\nWrite line(tf.linspace(-3.0, 3.0, 100), function).")
                )
            with apart():
                values = values(
                    vector_of(x, "x").astype(np.float32) if isinstance(x, list | tuple | range) else x
                )
        for column_name, ys in _columns(name, numbers_of(values, "y")).items():
            xs = np.arange(len(ys), dtype=float) if x is None else vector_of(x, "x")
            series.append((column_name, *_paired(xs, ys)))
    return lines_layer(series, dots=dots, guide=guide)


def _named(lines: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """In a Keras history, `loss` is not translated, so that it still matches `val_loss`."""
    return [
        (str(key) if f"val_{key}" in lines else parts.caller_words(str(key)), ys) for key, ys in lines.items()
    ]


def _columns(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    if sum(size != 1 for size in values.shape) <= 1:
        return {name: values.reshape(-1)}
    if values.ndim > 2 or values.shape[1] > MOST_STYLES:
        raise ValueError(
            tr(
                "y has shape {}.\nGive a vector, or a matrix with one column for each of at most {} lines.",
                values.shape,
                MOST_STYLES,
            )
        )
    return {tr("{} column {}", name, number).strip(): column for number, column in enumerate(values.T)}


def _paired(xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(xs) != len(ys):
        raise ValueError(
            tr("x has {}, but y has {:,}.\nEach x needs one y.", counted(len(xs), "value"), len(ys))
        )
    return xs, ys


def _pairs(x: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    if y is not None:
        return _paired(vector_of(x, "x"), vector_of(y, "y"))
    rows = numbers_of(x, tr("The list of points"))
    if rows.size and (rows.ndim not in (1, 2) or rows.shape[-1] != 2):
        raise ValueError(
            tr("The points have shape {}.\nGive shape (count, 2), or x and y separately.", rows.shape)
        )
    xs, ys = rows.reshape(-1, 2).T
    return xs, ys


def lines_layer(
    series: Sequence[tuple[str, np.ndarray, np.ndarray]],
    *,
    dots: bool = False,
    guide: bool = False,
    last_values: bool = False,
) -> PlotLayer:
    def paint(canvas: PlotCanvas) -> None:
        for label, xs, ys in series:
            key = f"{label}: {parts.written(ys[-1])}" if last_values else label
            _paint_line(canvas, canvas.place(xs, ys), None if guide else canvas.style(), dots, key)
            canvas.note_gaps(xs, ys, label)
            canvas.words.append(_line_in_words(tr("Line {}", label, context="plot"), xs, ys))

    all_xs = np.concatenate([[], *(xs for _, xs, _ in series)])
    all_ys = np.concatenate([[], *(ys for _, _, ys in series)])
    return PlotLayer(paint, all_xs, all_ys)


def _points_counted(count: int) -> str:
    """Not `counted`, whose "point" is a point of a score."""
    return tr("{:,} point" if count == 1 else "{:,} points", count, context="plot")


def _line_in_words(heading: str, xs: np.ndarray, ys: np.ndarray) -> str:
    heading, count = heading.strip(), _points_counted(len(xs))
    if not len(xs):
        return tr("{}: {}.", heading, count, context="picture")
    first, last = (f"({parts.written(xs[at])}, {parts.written(ys[at])})" for at in (0, -1))
    if not np.isfinite(ys).any():
        return tr("{}: {}, from {} to {}.", heading, count, first, last)
    low, high = map(parts.written, pixels.finite_range(ys))
    return tr("{}: {}, from {} to {}, with y between {} and {}.", heading, count, first, last, low, high)


def _thinned(places: np.ndarray) -> np.ndarray:
    """Each piece of a long line keeps its extremes and a gap, if it has one, so that no spike is lost."""
    size = math.ceil(len(places) / _PIECES)
    padded = np.pad(places, [(0, -len(places) % size), (0, 0)], "edge").reshape(-1, size, 2)
    gaps = np.isnan(padded)
    chosen = [
        np.where(gaps, np.inf, padded).argmin(1),
        np.where(gaps, -np.inf, padded).argmax(1),
        gaps.argmax(1),
    ]
    kept = np.concatenate(chosen, 1) + size * np.arange(len(padded))[:, None]
    return places[np.unique(np.append(kept, len(places) - 1).clip(max=len(places) - 1))]


def _symbols(places: np.ndarray, style: int | None, outlined: bool = False) -> Content:
    shape = "".join(f"M{coordinates(each)}{_SYMBOLS[style or 0]}" for each in places if not np.isnan(each[0]))
    outline = tag("path.pic-halo", d=shape) if outlined else None
    return (outline, tag(f"path.pic-dots.{_class_of(style)}", d=shape)) if shape else None


def _class_of(style: int | None) -> str:
    return "pic-guide" if style is None else f"pic-s{style}"


def _stroke(shape: str, style: int | None) -> Markup:
    return tag(f"path.pic-line.{_class_of(style)}", d=shape)


def _paint_line(canvas: PlotCanvas, places: np.ndarray, style: int | None, dots: bool, label: str) -> None:
    if len(places) > 4 * _PIECES:
        places = _thinned(places)
        canvas.notes.append(
            tr("Only some points of a long line are drawn. Its highest and lowest points are kept.")
        )
    drawn = np.pad(~np.isnan(places[:, 0]), 1)
    here, before, after = drawn[1:-1], drawn[:-2], drawn[2:]
    shape = "".join(
        f"{'L' if joins else 'M'}{coordinates(each)}" for each, joins in zip(places[here], before[here])
    )
    alone = here & ~before & ~after  # A line cannot show these.
    halo = tag("path.pic-halo", d=shape) if canvas.has_field else None
    canvas.marks += [halo, _stroke(shape, style), _symbols(places[here if dots else alone], style)]
    has_dots = dots or (alone == here).all()
    canvas.add_key((_stroke("M-14 0H14", style), _symbols(_ORIGIN, style) if has_dots else None), label)


def path(x: Any, y: Any = None, *, label: str = "") -> PlotLayer:
    """The steps of a journey, such as gradient descent: rows of two numbers, or `x` and `y` separately."""
    xs, ys = _pairs(x, y)
    label = parts.caller_words(label)

    def paint(canvas: PlotCanvas) -> None:
        places = canvas.place(xs, ys)
        _paint_line(canvas, places, canvas.style(), len(xs) <= 100, label)
        start = places[:1] / [canvas.width, canvas.height]
        if len(xs) and ((start >= 0) & (start <= 1)).all():
            canvas.pins.append(parts.pin(tr("start", context="path"), start[0, 0], 1 - start[0, 1], "above"))
        canvas.note_gaps(xs, ys, label)
        canvas.words.append(_line_in_words(tr("Path {}", label, context="plot"), xs, ys))

    return PlotLayer(paint, xs, ys)


def points(x: Any, y: Any = None, *, classes: Any = None, label: str = "") -> PlotLayer:
    """Points: rows of two numbers, or `x` and `y` separately.

    `classes` has a number or a word for each point. Each class gets its own colour and symbol.
    """
    xs, ys = _pairs(x, y)
    label = parts.caller_words(label)
    groups: dict[Any, np.ndarray] = {None: np.ones(len(xs), bool)}
    if classes is not None:
        classes = labels_of(classes, "classes", len(xs))
        distinct = np.unique(classes).tolist()
        has_nan = any(each != each for each in distinct)
        if len(distinct) > MOST_STYLES or has_nan:
            raise ValueError(
                tr(
                    "classes must hold at most {} different values, and no nan.\n"
                    "It has {:,}. Give each point's class, and not its score or probability.",
                    MOST_STYLES,
                    len(distinct),
                )
            )
        # Classes that have a style of their own take it first.
        distinct.sort(key=lambda each: each not in range(MOST_STYLES))
        groups = {each: classes == each for each in distinct}

    def paint(canvas: PlotCanvas) -> None:
        places, shown = canvas.place(xs, ys), np.ones(len(xs), bool)
        if len(xs) > _MOST_POINTS:  # A generator of its own leaves the reader's random numbers alone.
            shown = np.random.default_rng(0).permutation(len(xs)) < _MOST_POINTS
            canvas.notes.append(
                tr("Only a sample of {:,} of the {:,} points is drawn.", _MOST_POINTS, len(xs))
            )
        for class_, members in groups.items():
            style = canvas.style(class_)
            name = label if class_ is None else f"{label} {canvas.class_name(class_)}".strip()
            canvas.marks.append(_symbols(places[members & shown], style, canvas.has_field))
            canvas.add_key(_symbols(_ORIGIN, style), name)
            x_ends, y_ends = (map(parts.written, pixels.finite_range(each[members])) for each in (xs, ys))
            count = _points_counted(int(members.sum()))
            subject = tr("{} of {}", count, name, context="plot") if name else count
            canvas.words.append(
                tr("{}, with x from {} to {} and y from {} to {}.", subject, *x_ends, *y_ends)
            )
        canvas.note_gaps(xs, ys, label)

    return PlotLayer(paint, xs, ys, "marks" if classes is None else "classes")


def rule(*, x: Any = None, y: Any = None, label: str = "") -> PlotLayer:
    """Grey dashed lines across the whole plot: upright at each `x`, and level at each `y`."""
    if x is None and y is None:
        raise TypeError(tr("rule needs a place, as in rule(y=0.5) or rule(x=[-1, 1])."))
    xs, ys = vector_of(() if x is None else x, "x"), vector_of(() if y is None else y, "y")
    label = parts.caller_words(label)
    if len(xs) + len(ys) > 100:
        raise ValueError(tr("rule draws at most 100 lines, but it was given {:,}.", len(xs) + len(ys)))

    def paint(canvas: PlotCanvas) -> None:
        upright = [at for at in canvas.x.fractions(xs) if 0 <= at <= 1]
        level = [at for at in canvas.y.fractions(ys) if 0 <= at <= 1]
        canvas.marks.append(_stroke(canvas.lines_across(upright, level), None))
        canvas.add_key(_stroke("M-14 0H14", None), label)
        places = [
            f"{axis} = {parts.written(each)}" for axis, values in [("x", xs), ("y", ys)] for each in values
        ]
        heading = tr("Rule {}", label, context="plot").strip()
        canvas.words.append(tr("{} at {}.", heading, parts.with_commas(places), context="rule"))

    return PlotLayer(paint, xs, ys)
