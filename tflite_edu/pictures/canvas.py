"""What a plot's layers paint on, and how the layers become one picture."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tflite_edu.common.words import counted, sentences
from tflite_edu.locale import tr
from tflite_edu.pictures import parts
from tflite_edu.pictures.output import FinishedPicture
from tflite_edu.pictures.scales import LARGEST, PlotScale
from tflite_edu.widgets.markup import Content, classes, tag

MOST_STYLES = 10  # Each has a colour, a dash and a symbol: see pictures.css and marks.py.
_FAR = 1000  # In widths of the plot. A browser cannot draw to a point that is much further away.


@dataclass(frozen=True)
class PlotOptions:
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    x_log: bool = False
    y_log: bool = False
    square: bool = False
    class_names: Sequence[str] = ()
    alt: str = ""

    def translated(self) -> Self:
        return replace(
            self,
            title=parts.caller_words(self.title),
            x_label=parts.caller_words(self.x_label),
            y_label=parts.caller_words(self.y_label),
            class_names=[parts.caller_words(name) for name in self.class_names],
            alt=parts.caller_words(self.alt),
        )


@dataclass(frozen=True, eq=False, repr=False)
class PlotLayer:
    """Something to give to `plot`."""

    paint: Callable[["PlotCanvas"], None]
    # The axes reach these values.
    xs: np.ndarray = field(default_factory=lambda: np.empty(0))
    ys: np.ndarray = field(default_factory=lambda: np.empty(0))
    # "field", "classes", "bars", "histogram" or "marks". Layers are painted in that order.
    kind: str = "marks"
    names: Sequence[str] = ()  # Of bars that have no position.

    def __repr__(self) -> str:
        return tr("<a layer: give it to plot()>")

    def _repr_html_(self) -> str | None:
        """Alone at the end of a cell, a layer is drawn. A field has no range of its own."""
        return None if self.kind == "field" else compose([self], PlotOptions())._repr_html_()


class PlotCanvas:
    def __init__(self, layers: Sequence[PlotLayer], options: PlotOptions) -> None:
        self.options = options
        self.width, self.height = (360, 360) if options.square else (450, 300)
        self.has_field = any(layer.kind == "field" for layer in layers)
        self.bar_layers = sum(layer.kind == "bars" for layer in layers)
        self.bars_painted = 0
        self.bar_ticks: dict[float, str] = {}
        self.layers = layers
        self.names = list(dict.fromkeys(name for layer in layers for name in layer.names))
        self.x, self.y = self._scales(layers)
        self.marks: list[Content] = []  # SVG
        self.pins: list[Content] = []  # HTML, on top of it.
        self.legend: list[Content] = []
        self.notes: list[str] = []
        self.words: list[str] = []  # For a reader who cannot see the plot.
        self._styles: dict[Hashable, int] = {}

    def _scales(self, layers: Sequence[PlotLayer]) -> tuple[PlotScale, PlotScale]:
        options = self.options
        slots = [-0.5, len(self.names) - 0.5] if self.names else []
        xs = np.concatenate([slots, *(layer.xs for layer in layers)])
        ys = np.concatenate([[], *(layer.ys for layer in layers)])
        if self.has_field and not ((xs.size or options.x_range) and (ys.size or options.y_range)):
            raise ValueError(
                tr(
                    "The plot does not know where to call the function.\n"
                    "Add points or a path, or give ranges such as x_range=(-2, 2), y_range=(-2, 2)."
                )
            )
        margin = 0.1 if self.has_field else 0.04
        x = PlotScale.fitted(xs, options.x_range, options.x_log, margin)
        y = PlotScale.fitted(ys, options.y_range, options.y_log, 0.1 if self.bar_layers else margin)
        has_bars = any(layer.kind in ("bars", "histogram") for layer in layers)
        if has_bars and not options.y_range and not y.log and not (ys < 0).any():
            y = replace(y, low=0)
        if options.square:
            half = max(x.high - x.low, y.high - y.low) / 2
            x, y = (
                replace(each, low=(each.low + each.high) / 2 - half, high=(each.low + each.high) / 2 + half)
                for each in (x, y)
            )
        return x, y

    def place(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """Rows of SVG coordinates. Both are NaN for a point that cannot be drawn."""
        fractions = np.stack([self.x.fractions(xs), 1 - self.y.fractions(ys)], -1)
        fractions[np.isnan(fractions).any(-1)] = np.nan
        return fractions.clip(-_FAR, _FAR) * [self.width, self.height]

    def lines_across(self, upright: Iterable[float], level: Iterable[float]) -> str:
        """A path of lines from edge to edge, at these fractions of the width and of the height."""
        steps = [f"M{at * self.width:.1f} 0V{self.height}" for at in upright]
        return "".join(steps + [f"M0 {(1 - at) * self.height:.1f}H{self.width}" for at in level])

    def note_gaps(self, xs: np.ndarray, ys: np.ndarray, label: str) -> None:
        """Say which points are missing from the picture, since a NaN is often the lesson."""
        both = np.stack([xs, ys])
        reasons = {
            "nan": np.isnan(both),
            tr("infinite", context="picture"): np.isinf(both),
            tr("too large to draw"): np.isfinite(both) & (abs(both) > LARGEST),
            tr("0 or less, which a log scale cannot show"): np.isfinite(both)
            & (both <= 0)
            & [[self.x.log], [self.y.log]],
        }
        for reason, found in reasons.items():
            if count := int((missing := found.any(0)).sum()):
                self.notes.append(_gap_note(count, label, xs[missing.argmax()], reason))

    def style(self, class_: Hashable = None) -> int:
        """A new style, or that of a class. Class 2 has style 2 where it can, to look alike in all plots."""
        key = object() if class_ is None else class_
        if key not in self._styles:
            free = [each for each in range(MOST_STYLES) if each not in self._styles.values()]
            if not free:
                raise ValueError(
                    tr(
                        "A plot can tell only {} lines or classes apart.\n"
                        "Draw fewer, or use several plots. show(x) draws a whole matrix.",
                        MOST_STYLES,
                    )
                )
            self._styles[key] = next((each for each in free if each == key), free[0])
        return self._styles[key]

    def class_name(self, class_: object) -> str:
        names = self.options.class_names
        if isinstance(class_, int) and 0 <= class_ < len(names):
            return names[class_]
        return (
            str(class_)
            if isinstance(class_, str | bool)
            else tr("class {}", parts.written(class_), context="picture")
        )

    def add_key(self, sample: Content, label: str) -> None:
        """`sample` is SVG, centred on (0, 0)."""
        entry = (
            tag("svg.pic-key", sample, viewBox="-14 -7 28 14", aria_hidden="true"),
            parts.shortened(label, 80),
        )
        if label and entry not in self.legend:
            self.legend.append(entry)

    def x_ticks(self) -> parts.Ticks:
        is_only_bars = self.bar_layers == len(self.layers)
        if not self.names and not (is_only_bars and 0 < len(self.bar_ticks) <= 12):
            return self.x.ticks()
        step = math.ceil(len(self.bar_ticks) / 16)
        if step > 1:
            self.notes.append(tr("1 name in {} is written.", step))
        named = [
            (float(self.x.fractions(at)), parts.shortened(name, 16))
            for at, name in sorted(self.bar_ticks.items())
        ]
        return [(at, name) for at, name in named[::step] if 0 <= at <= 1]


def _gap_note(count: int, label: str, first_x: float, reason: str) -> str:
    values = counted(count, "value")
    if label:
        values = tr("{} of {}", values, label, context="plot")
    if np.isfinite(first_x):
        values = tr(
            "{} (at x = {})" if count == 1 else "{} (first at x = {})", values, parts.written(first_x)
        )
    return tr("Not drawn: {} is {}." if count == 1 else "Not drawn: {} are {}.", values, reason)


def coordinates(point: Sequence[float] | np.ndarray) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def compose(layers: Sequence[PlotLayer], options: PlotOptions) -> FinishedPicture:
    options = options.translated()
    canvas = PlotCanvas(layers, options)
    order = ["field", "classes", "bars", "histogram", "marks"]
    for layer in sorted(layers, key=lambda layer: order.index(layer.kind)):
        layer.paint(canvas)
    x_ticks, y_ticks = canvas.x_ticks(), canvas.y.ticks()
    x_label, y_label = (
        (tr("{} (log scale)", label) if label else tr("log scale")) if log else label
        for label, log in [(options.x_label, options.x_log), (options.y_label, options.y_log)]
    )
    axes = [x_label and tr("Across: {}.", x_label), y_label and tr("Up: {}.", y_label)]
    heading = tr("Plot: {}.", options.title) if options.title else tr("Plot.")
    description = options.alt or sentences(heading, *axes, *canvas.words)

    upright = [] if canvas.bar_layers else [at for at, _ in x_ticks]
    lines = canvas.lines_across(upright, [at for at, _ in y_ticks])
    grid = None if canvas.has_field else tag("path.pic-grid", d=lines)
    svg = tag("svg.pic-marks", grid, canvas.marks, viewBox=f"0 0 {canvas.width} {canvas.height}")
    shape = f"aspect-ratio:{canvas.width}/{canvas.height}"
    html = tag(
        classes("div.pic-panel.pic-plot", **{"pic-square": options.square}),
        parts.title(options.title),
        tag("div.pic-y-label", "↑ ", y_label) if y_label else None,
        parts.frame((svg, canvas.pins), x_ticks, y_ticks, description, shape),
        tag("div.pic-x-label", x_label, " →") if x_label else None,
        parts.legend(canvas.legend),
        parts.notes(canvas.notes),
    )
    return FinishedPicture(html, sentences(description, parts.as_text(canvas.notes)))
