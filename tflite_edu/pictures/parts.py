"""What all pictures share: numbers as text, a frame with ticks, notes and a legend."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from tflite_edu import locale
from tflite_edu.common.words import sentences
from tflite_edu.locale import tr
from tflite_edu.widgets.grids import number
from tflite_edu.widgets.markup import Content, classes, tag

Ticks = Sequence[tuple[float, str]]  # Each is a fraction of the way to the right or up, and its label.
ROOM_FOR_LABELS = 32  # The characters that fit along a frame on a phone.


def caller_words(text: object) -> str:
    """A title, a label or a name that the caller gave. Only those of the book's cells have translations."""
    return "" if text is None else locale.label(str(text))


def text_width(text: str) -> int:
    """In Latin letters. A Chinese character is as wide as two."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def shortened(text: str, widest: int = 24) -> str:
    kept = text[: widest + 1]
    if text_width(kept) <= widest:
        return text
    while text_width(kept) >= widest:
        kept = kept[:-1]
    return f"{kept}…"


def written(value: Any) -> str:
    """One element of any dtype, in few characters."""
    if isinstance(value, bytes):
        try:
            value = value.decode()
        except UnicodeDecodeError:
            return shortened(repr(bytes(value[:24])))
    if isinstance(value, str):
        return repr(shortened(str(value)))
    if isinstance(value, complex | np.complexfloating):
        imaginary = number(value.imag)
        return f"{number(value.real)}{'' if imaginary.startswith('-') else '+'}{imaginary}j"
    return shortened(number(value))


def with_commas(items: Iterable[str]) -> str:
    return tr(", ", context="list").join(items)


def with_semicolons(items: Iterable[str]) -> str:
    return tr("; ", context="list").join(items)


def percent(fraction: float) -> str:
    return f"{100 * fraction:.4g}%"


def pin(text: Content, x: float, y: float, kind: str) -> Markup:
    """Text at a place in a frame. It is HTML, so it stays readable when the frame shrinks."""
    return tag(f"span.pic-pin.pic-{kind}", text, style=f"left:{percent(x)};bottom:{percent(y)}")


def frame(content: Content, x_ticks: Ticks, y_ticks: Ticks, description: str, style: str) -> Markup:
    longest = max((text_width(label) for _, label in x_ticks), default=0)
    slanted = len(x_ticks) > 2 and len(x_ticks) * (longest + 1) > ROOM_FOR_LABELS + 8
    left = max((text_width(label) + 1 for _, label in y_ticks), default=1)
    below = longest * 0.7 + 3 if slanted else 3
    area = tag(
        classes("div.pic-area", **{"pic-slanted": slanted}),
        content,
        (pin(label, at, 0, "x") for at, label in x_ticks),
        (pin(label, 0, at, "y") for at, label in y_ticks),
        style=style,
    )
    if slanted:
        left = max(left, longest // 2)
    padding = f"padding:4px {1 if slanted else longest / 2:g}ch {below:.3g}ch {left}ch"
    return tag("div.pic-frame", area, role="img", aria_label=description, style=padding)


def title(text: str) -> Markup | None:
    return tag("div.pic-title", text) if text else None


def as_text(notes: Iterable[str]) -> str:
    """Each note once."""
    return sentences(*dict.fromkeys(notes))


def notes(texts: Iterable[str]) -> Markup | None:
    text = as_text(texts)
    return tag("div.pic-note", text) if text else None


def legend(entries: Sequence[Content]) -> Markup | None:
    return tag("div.pic-legend", (tag("span", entry) for entry in entries)) if entries else None


def colour_bar(low: str, high: str, colours: Iterable[str], middle: str = "") -> Markup:
    ramp = tag("span.pic-ramp", style=f"background:linear-gradient(90deg,{','.join(colours)})")
    ends = tag("span.pic-ends", (tag("span", each) for each in (low, middle, high)))
    return tag("span.pic-bar", ramp, ends, role="img", aria_label=tr("Colour scale from {} to {}", low, high))
