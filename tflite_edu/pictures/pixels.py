"""From numbers to colours, and from colours to a PNG image inside the HTML."""

import base64
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from markupsafe import Markup

from tflite_edu.pictures import parts
from tflite_edu.widgets.markup import Content, tag

# Lightness changes steadily along each ramp, or along each half of it, so that it reads without colour too.
RISING = ("#1c1650", "#2b5c94", "#1f9e8e", "#8fd14f", "#fdf08a")
AROUND_ZERO = ("#8a3b00", "#ee9b45", "#f7f7f7", "#62a3dc", "#123f85")
GREY = ("#000000", "#ffffff")
# What no scale can hold: its test, its colour and its sign.
SPECIAL: dict[str, tuple[Callable[[np.ndarray], np.ndarray], str, str]] = {
    "nan": (np.isnan, "#ff2bd6", "×"),
    "inf": (np.isposinf, "#ff3b30", "▲"),
    "-inf": (np.isneginf, "#00e5ff", "▼"),
}


def _channels(colour: str) -> list[int]:
    return [*bytes.fromhex(colour[1:]), 255][:4]


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float
    ramp: tuple[str, ...]

    @classmethod
    def spanning(cls, low: float, high: float) -> Self:
        if low < 0 < high:
            return cls(-max(-low, high), max(-low, high), AROUND_ZERO)
        return cls(low, high, RISING)

    def fractions(self, values: np.ndarray) -> np.ndarray:
        """From 0 at the low end to 1 at the high end. Halves keep the largest floats from overflowing."""
        with np.errstate(all="ignore"):
            shares = (values.astype(np.float64) / 2 - self.low / 2) / (self.high / 2 - self.low / 2)
        return np.nan_to_num(shares).clip(0, 1)

    def colours(self, values: np.ndarray) -> np.ndarray:
        """Red, green, blue and opacity, along a new last axis."""
        stops = np.array([_channels(colour) for colour in self.ramp])
        positions = self.fractions(values) * (len(stops) - 1)
        channels = [np.interp(positions, range(len(stops)), each) for each in stops.T]
        return np.stack(channels, -1).round().astype(np.uint8)

    def bar(self) -> Markup:
        low, high = parts.written(self.low), parts.written(self.high)
        if self.low == self.high:
            return tag("span", swatch(self.ramp[0]), low)
        if low == high:
            low, high = repr(self.low), repr(self.high)
        return parts.colour_bar(low, high, self.ramp, "0" if self.low == -self.high else "")


def swatch(colour: str, sign: str = "") -> Markup:
    return tag("span.pic-swatch", sign, style=f"background:{colour}", aria_hidden="true")


def finite_range(values: np.ndarray) -> tuple[float, float]:
    """The least and the greatest finite value, or zeros if there is none."""
    if values.dtype.kind == "f" and not (finite := np.isfinite(values)).all():
        values = values[finite]
    return (values.min().item(), values.max().item()) if values.size else (0, 0)


def mark_special(colours: np.ndarray, values: np.ndarray, steps: tuple[int, int]) -> list[Content]:
    """Paint each pixel whose block of `values` holds a NaN or an infinity. Returns signs to lay on top.

    A sign is larger than a pixel, so one NaN among a million values can still be found.
    """
    signs: list[Content] = []
    if values.dtype.kind != "f" or np.isfinite(values).all():
        return signs
    rows, columns = colours.shape[:2]
    for test, colour, sign in reversed(SPECIAL.values()):
        found = test(values).reshape(*values.shape[:2], -1).any(-1)
        for axis, step in enumerate(steps):
            found = np.logical_or.reduceat(found, range(0, found.shape[axis], step), axis)
        colours[found] = _channels(colour)
        if len(places := np.argwhere(found)) <= 12:
            signs += [
                parts.pin(swatch(colour, sign), (column + 0.5) / columns, 1 - (row + 0.5) / rows, "sign")
                for row, column in places
            ]
    return signs


def special_legend(values: np.ndarray) -> list[Content]:
    if values.dtype.kind != "f":
        return []
    return [
        (swatch(colour, sign), name) for name, (test, colour, sign) in SPECIAL.items() if test(values).any()
    ]


def png_address(colours: np.ndarray) -> str:
    """`colours` is uint8, of shape (height, width, 4)."""
    height, width = colours.shape[:2]
    rows = np.pad(colours.reshape(height, -1), [(0, 0), (1, 0)])  # A row's first byte says "not filtered".
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes()),
        b"IEND",
    ]
    data = b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + data).decode()


def image(colours: np.ndarray, alt: str = "") -> Markup:
    return Markup('<img class="tfx-pic-pixels" alt="{}" src="{}">').format(alt, png_address(colours))
