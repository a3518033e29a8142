"""A small SVG plot that follows the page's theme, and whose marks light up with a grid's cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

from markupsafe import Markup

from tflite_edu.widgets.markup import Content, classes, tag

_SIZE, _LEFT, _TOP, _BOTTOM = 210, 42, 8, 36
_DOTS = {"●": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "▲": "m0-6l5.5 10h-11z", "▼": "m0 6l5.5-10h-11z"}


@dataclass(frozen=True)
class Axes:
    """A square in which both axes run from `least` to `most`."""

    least: float
    most: float

    def _place(self, x: float, y: float) -> tuple[float, float]:
        scale = _SIZE / (self.most - self.least)
        return round(_LEFT + (x - self.least) * scale, 1), round(_TOP + (self.most - y) * scale, 1)

    def line(
        self, xs: Iterable[float], ys: Iterable[float], kind: str, key: str | None = None, lit: bool = False
    ) -> Markup:
        """`kind` is "curve", "guide" or "rule"."""
        points = " ".join("{},{}".format(*self._place(float(x), float(y))) for x, y in zip(xs, ys))
        return tag(classes(f"polyline.{kind}", lit=lit), points=points, data_key=key)

    def dot(
        self, x: SupportsFloat, y: SupportsFloat, symbol: str = "●", key: str | None = None, lit: bool = False
    ) -> Markup:
        """`symbol` is "●", "▲" or "▼"."""
        left, top = self._place(float(x), float(y))
        return tag(classes("path.dot", lit=lit), d=f"M{left} {top}{_DOTS[symbol]}", data_key=key)

    def draw(self, *marks: Content, ticks: Sequence[int], x: str, y: str, description: str) -> Markup:
        ends = (self.least, self.most)
        floor, middle = _TOP + _SIZE, _TOP + _SIZE // 2
        frame = [
            (
                self.line(ends, (tick, tick), "rule"),
                self.line((tick, tick), ends, "rule"),
                tag("text", tick, x=self._place(tick, tick)[0], y=floor + 14),
                tag("text", tick, x=_LEFT - 13, y=self._place(tick, tick)[1] + 4),
            )
            for tick in ticks
        ]
        return tag(
            "svg.plot",
            frame,
            tag("text", x, x=_LEFT + _SIZE // 2, y=floor + 31),
            tag("text", y, transform=f"translate(11 {middle}) rotate(-90)"),
            marks,
            viewBox=f"0 0 {_LEFT + _SIZE + 8} {floor + _BOTTOM}",
            role="img",
            aria_label=description,
        )
