"""An explorer's parameters. Each kind checks a value, and draws the control that changes it.

Labels and options are kept in English, marked with `N_`, and are translated when they are shown.
"""

import math
import operator
import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Integral
from typing import Any

from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.widgets.markup import as_json, tag
from tflite_edu.widgets.parts import all_listed

LONGEST_TEXT = 80


class InvalidValue(ValueError):
    """A value that an explorer does not take. The message is written for the learner."""


def _whole_number(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError("a bool is not a number")
    return operator.index(value)


def _whole_numbers(value: Any) -> list[int]:
    if not isinstance(value, str):
        return [_whole_number(each) for each in islice(value, LONGEST_TEXT)]  # Enough to be refused.
    # The full-width comma and brackets are what a Chinese keyboard types.
    return [int(word) for word in re.split(r"[\s,，x×]+", value.strip(" [](){}（）【】")) if word]


@dataclass(frozen=True)
class Control(ABC):
    name: str
    label: str
    # Given the whole state: whether this control has any effect. If not, it is hidden.
    when: Callable[[Mapping[str, Any]], bool] = field(default=lambda state: True, kw_only=True)

    @abstractmethod
    def read(self, value: object) -> Any:
        """The JSON form of a value that came from Python or from the page, or an InvalidValue."""

    @abstractmethod
    def draw(self, value: Any) -> Markup:
        """The control, set to a value that `read` returned."""

    def in_words(self, value: object) -> str:
        """The value, for a still picture."""
        return str(value)

    def refuse(self, value: object, reason: str) -> InvalidValue:
        return InvalidValue(tr("{} cannot be {}: {}.", tr(self.label), reprlib.repr(value), reason))

    def one_of(self, options: Collection[str], value: object) -> str:
        if not isinstance(value, str) or value not in options:
            raise self.refuse(value, tr("choose one of {}", all_listed(map(repr, options))))
        return value


@dataclass(frozen=True)
class Choice(Control):
    options: Sequence[str]

    def read(self, value: object) -> str:
        return self.one_of(self.options, value)

    def in_words(self, value: object) -> str:
        return tr(str(value))

    def draw(self, value: str) -> Markup:
        options = (
            tag(
                "label.option",
                tag("input", type="radio", name=self.name, value=option, checked=option == value),
                tag("span", self.in_words(option)),
            )
            for option in self.options
        )
        return tag(
            "div.control",
            tag("span.label", tr(self.label)),
            tag("div.options", options),
            role="radiogroup",
            aria_label=tr(self.label),
        )


@dataclass(frozen=True)
class Menu(Choice):
    """A choice among more options than fit in a row."""

    def draw(self, value: str) -> Markup:
        def draw_option(option: str) -> Markup:
            text = self.in_words(option)  # Without a value, the page sends this text.
            return tag("option", text, value=None if text == option else option, selected=option == value)

        menu = tag("select", map(draw_option, self.options), name=self.name, aria_label=tr(self.label))
        return tag("label.control", tag("span.label", tr(self.label)), menu)


@dataclass(frozen=True)
class Switch(Control):
    def read(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise self.refuse(value, tr("it is True or False"))
        return value

    def draw(self, value: bool) -> Markup:
        box = tag("input", type="checkbox", name=self.name, checked=value)
        return tag("label.control.switch", box, tag("span.code", tr(self.label)))


@dataclass(frozen=True)
class Slider(Control):
    least: int
    most: int

    def read(self, value: object) -> int:
        try:
            if self.least <= (number := _whole_number(value)) <= self.most:
                return number
        except TypeError:
            pass
        raise self.refuse(value, tr("it is a whole number from {} to {}", self.least, self.most))

    def draw(self, value: int) -> Markup:
        limits = {"min": self.least, "max": self.most}
        return tag(
            "label.control.slider",
            tag("span.label", tr(self.label), " ", tag("b", value)),
            tag("input", type="range", name=self.name, **limits, value=value, aria_label=tr(self.label)),
        )


@dataclass(frozen=True)
class Field(Control):
    """A line of text. Left blank, it is None."""

    blank: str = field(default="", kw_only=True)  # What None means, shown in the empty field.

    def read(self, value: object) -> Any:
        if value is not None and not (isinstance(value, str) and len(value) <= LONGEST_TEXT):
            raise self.refuse(value, tr("it is text of at most {} characters", LONGEST_TEXT))
        return (value or "").strip() or None

    def draw(self, value: object) -> Markup:
        line = tag(
            "input",
            type="text",
            name=self.name,
            value="" if value is None else str(value),
            placeholder=tr(self.blank) or None,
            spellcheck="false",
            autocapitalize="off",
            maxlength=LONGEST_TEXT,
        )
        return tag("label.control", tag("span.label", tr(self.label)), line)


@dataclass(frozen=True)
class NumbersField(Field):
    """Whole numbers that an op is to judge, such as a `perm`. It may be None if it has a `blank`."""

    most: int = 6
    largest: int = 99

    def read(self, value: object) -> Any:
        if self.blank and (value is None or (isinstance(value, str) and value.strip() in ("", "None"))):
            return None
        try:
            numbers = _whole_numbers(value)
        except (TypeError, ValueError):
            raise self.refuse(value, tr("write whole numbers, such as [1, 0]")) from None
        if len(numbers) > self.most:
            raise self.refuse(value, tr("this explorer takes at most {} numbers", self.most))
        if any(abs(number) > self.largest for number in numbers):
            raise self.refuse(
                value, tr("this explorer takes numbers from {:,} to {:,}", -self.largest, self.largest)
            )
        return numbers


@dataclass(frozen=True)
class AxisField(NumbersField):
    """One axis, which is kept as a number, or a list of several."""

    def read(self, value: object) -> Any:
        axes = super().read([value] if isinstance(value, Integral) else value)
        return axes[0] if axes and len(axes) == 1 else axes


@dataclass(frozen=True)
class ShapeField(Field):
    """A shape, given as a sequence or typed as `[3, 1]`, `(3, 1)`, `3 1` or `3x1`."""

    max_rank: int = 6
    max_elements: int = 10**9

    def read(self, value: object) -> list[int]:
        try:
            sizes = _whole_numbers(value)
        except (TypeError, ValueError):
            raise self.refuse(value, tr("write whole numbers, such as [3, 1], or [] for a scalar")) from None
        if any(size < 0 for size in sizes):
            raise self.refuse(value, tr("a size is 0 or more"))
        if len(sizes) > self.max_rank:
            raise self.refuse(value, tr("this explorer takes at most {} axes", self.max_rank))
        if math.prod(max(size, 1) for size in sizes) > self.max_elements:
            raise self.refuse(value, tr("this explorer takes at most {:,} elements", self.max_elements))
        return sizes


def draw_examples(
    examples: Mapping[str, Mapping[str, object]], label: str = N_("Try"), group: str = N_("Examples")
) -> Markup:
    """Buttons that each set several parameters at once."""
    buttons = (
        tag("button", tr(text), type="button", data_changes=as_json(changes))
        for text, changes in examples.items()
    )
    heading = tag("span.label", tr(label))
    return tag("div.control.examples", heading, buttons, role="group", aria_label=tr(group))
