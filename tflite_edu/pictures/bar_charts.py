"""Layers made of bars."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tflite_edu.common.words import sentences
from tflite_edu.locale import tr
from tflite_edu.pictures import parts
from tflite_edu.pictures.canvas import PlotCanvas, PlotLayer
from tflite_edu.pictures.reading import labels_of, numbers_of, vector_of
from tflite_edu.pictures.scales import can_draw, checked_range
from tflite_edu.widgets.markup import tag

_MOST_BARS = 500


def bars(x: Any, heights: Any = None, *, label: str = "") -> PlotLayer:
    """Bars: `bars(heights)`, `bars(names_or_positions, heights)`, or a dictionary from name to height.

    The bars of several layers stand next to each other.
    """
    label, is_dictionary = parts.caller_words(label), isinstance(x, Mapping)
    if is_dictionary:
        x, heights = list(x), list(x.values())
    elif heights is None:
        x, heights = None, x
    ys = vector_of(heights, "heights")
    if len(ys) > _MOST_BARS:
        raise ValueError(
            tr("A plot has room for {} bars, not {:,}.\nUse line or histogram.", _MOST_BARS, len(ys))
        )
    given = np.arange(len(ys)) if x is None else labels_of(x, "x", len(ys))
    is_named = given.dtype.kind in "Ub"
    texts = [str(each) if is_named else parts.written(each) for each in given]
    # Other names are data. Two keys may have one translation, so `texts` still decides where a bar stands.
    shown = [parts.caller_words(text) for text in texts] if is_dictionary else texts
    if len(np.unique(given)) < len(given):
        raise ValueError(tr("Two bars have the same name or position.\nTo count values, use histogram."))
    positions = np.empty(0) if is_named else vector_of(given, "x")
    gaps = np.diff(np.sort(positions[np.isfinite(positions)]))
    room = gaps.min() if gaps.size else 1.0

    def paint(canvas: PlotCanvas) -> None:
        xs = np.array([canvas.names.index(text) for text in texts], float) if is_named else positions
        width = 0.8 * room / canvas.bar_layers
        lefts = xs - 0.4 * room + width * canvas.bars_painted
        canvas.bars_painted += 1
        canvas.bar_ticks.update(zip(xs.tolist(), shown))
        _paint_bars(canvas, lefts, lefts + width, ys, label)
        values = [parts.written(each) for each in ys]
        bar_count = canvas.bar_layers * max(len(ys), len(canvas.names))
        if bar_count * max(map(len, values), default=0) <= parts.ROOM_FOR_LABELS:
            tops = zip(values, canvas.x.fractions(lefts + width / 2), canvas.y.fractions(ys.clip(min=0)))
            canvas.pins += [
                parts.pin(text, x, y, "value") for text, x, y in tops if 0 <= x <= 1 and 0 <= y <= 1
            ]
        canvas.note_gaps(xs, ys, label)
        canvas.words.append(_bars_in_words(tr("Bars {}", label), shown, ys))

    reach = np.concatenate([positions - room / 2, positions + room / 2])
    return PlotLayer(paint, reach, np.append(ys, 0), "bars", texts if is_named else ())


def histogram(
    values: Any, *, bins: int = 30, range: Sequence[float] | None = None, label: str = ""
) -> PlotLayer:
    """How many elements of a tensor of any shape fall into each of `bins` equal parts of `range`.

    Without a `range`, whole numbers that lie close together get one bar each.
    """
    if not isinstance(bins, int | np.integer) or not 1 <= bins <= _MOST_BARS:
        raise ValueError(tr("bins must be a whole number from 1 to {}, but it is {!r}.", _MOST_BARS, bins))
    label = parts.caller_words(label)
    everything = numbers_of(values, "values").reshape(-1)
    finite = everything[can_draw(everything, log=False)]
    ends = checked_range(range, "range")
    if ends is None:
        low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
        if high - low < bins and abs(high) < 2**50 and (finite == finite.round()).all():
            ends, bins = (low - 0.5, high + 0.5), int(high - low) + 1
        elif high - low <= 1e-12 * abs(high):
            ends, bins = (low - abs(low) / 100, high + abs(high) / 100), 1
    counts, edges = np.histogram(finite, bins, ends)

    def paint(canvas: PlotCanvas) -> None:
        _paint_bars(canvas, edges[:-1], edges[1:], counts.astype(float), label, joined=len(canvas.layers) > 1)
        left_out = {
            tr("nan or infinite"): len(everything) - len(finite),
            tr("outside the range"): len(finite) - counts.sum(),
        }
        for reason, count in left_out.items():
            if count:
                canvas.notes.append(
                    tr("Not counted: {:,} of the {:,} values ({}).", count, len(everything), reason)
                )
        spans = [tr("{} to {}", *ends, context="picture") for ends in pairwise(map(parts.written, edges))]
        canvas.words.append(_bars_in_words(tr("Histogram {}", label), spans, counts))

    return PlotLayer(paint, edges, np.append(counts, 0), "histogram")


def _paint_bars(
    canvas: PlotCanvas,
    lefts: np.ndarray,
    rights: np.ndarray,
    ys: np.ndarray,
    label: str,
    joined: bool = False,
) -> None:
    if canvas.x.log:
        raise ValueError(
            tr("Bars cannot stand on a log scale.\nLeave out x_log, and take the logarithm yourself.")
        )
    floor = canvas.height if canvas.y.log else (1 - float(canvas.y.fractions(0.0).clip(0, 1))) * canvas.height
    starts, ends = canvas.place(lefts, ys), canvas.place(rights, ys)
    shape = "".join(
        f"M{left:.1f} {floor:.1f}V{top:.1f}H{right:.1f}V{floor:.1f}z"
        for (left, top), (right, _) in zip(starts, ends)
        if not np.isnan(top + right)
    )
    if joined and not np.isnan(starts + ends).any():
        # One outline, so that another histogram shows through it.
        steps = "".join(f"V{top:.1f}H{right:.1f}" for right, top in ends)
        shape = f"M{starts[0, 0]:.1f} {floor:.1f}{steps}V{floor:.1f}z"
    selector = f"path.pic-bars.pic-s{canvas.style()}"
    canvas.marks.append(tag(selector, d=shape))
    canvas.add_key(tag(selector, d="M-12-6H12V6H-12z"), label)


def _bars_in_words(heading: str, names: Sequence[str], ys: np.ndarray) -> str:
    heading = heading.strip()
    if len(ys) <= 12:
        heights = (tr("{} is {}", name, parts.written(y), context="bar") for name, y in zip(names, ys))
        return tr("{}: {}.", heading, parts.with_semicolons(heights), context="picture")
    top = int(np.nan_to_num(ys, nan=-np.inf).argmax())
    return sentences(
        tr("{}: {} bars, from {} until {}.", heading, len(ys), names[0], names[-1]),
        tr("The highest is {}, at {}.", parts.written(ys[top]), names[top]),
    )
