"""An explorer's parameters. Each kind checks a value, and draws the control that changes it."""

import json
import math
import operator
import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tflite_edu.widgets.markup import Html, tag


class Refusal(ValueError):
    """A value that an explorer does not take. The message is written for the learner."""


def _whole_number(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError("a bool is not a number")
    return operator.index(value)


@dataclass(frozen=True)
class Control(ABC):
    name: str
    label: str

    @abstractmethod
    def read(self, value: Any) -> Any:
        """The JSON form of a value that came from Python or from the page, or a Refusal."""

    @abstractmethod
    def draw(self, value: Any) -> Html:
        """The control, set to a value that `read` returned."""

    def refuse(self, value: Any, reason: str) -> Refusal:
        return Refusal(f"{self.label} cannot be {reprlib.repr(value)}: {reason}.")


@dataclass(frozen=True)
class Choice(Control):
    options: Sequence[str]

    def read(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise self.refuse(value, f"choose one of {', '.join(map(repr, self.options))}")
        return value

    def draw(self, value: str) -> Html:
        options = (
            tag(
                "label.option",
                tag("input", type="radio", name=self.name, value=option, checked=option == value),
                tag("span", option),
            )
            for option in self.options
        )
        return tag(
            "div.control",
            tag("span.label", self.label),
            tag("div.options", options),
            role="radiogroup",
            aria_label=self.label,
        )


@dataclass(frozen=True)
class Slider(Control):
    least: int
    most: int

    def read(self, value: Any) -> int:
        try:
            if self.least <= (number := _whole_number(value)) <= self.most:
                return number
        except TypeError:
            pass
        raise self.refuse(value, f"it is a whole number from {self.least} to {self.most}")

    def draw(self, value: int) -> Html:
        limits = {"min": self.least, "max": self.most}
        return tag(
            "label.control.slider",
            tag("span.label", self.label, " ", tag("b", value)),
            tag("input", type="range", name=self.name, **limits, value=value, aria_label=self.label),
        )


@dataclass(frozen=True)
class ShapeField(Control):
    """A shape, given as a sequence or typed as `[3, 1]`, `(3, 1)`, `3 1` or `3x1`."""

    max_rank: int = 6
    max_elements: int = 10**9

    def read(self, value: Any) -> list[int]:
        try:
            sizes = self._parse(value) if isinstance(value, str) else [_whole_number(size) for size in value]
        except (TypeError, ValueError):
            raise self.refuse(value, "write whole numbers, such as [3, 1], or [] for a scalar") from None
        if any(size < 0 for size in sizes):
            raise self.refuse(value, "a size is 0 or more")
        if len(sizes) > self.max_rank:
            raise self.refuse(value, f"this explorer takes at most {self.max_rank} axes")
        if math.prod(max(size, 1) for size in sizes) > self.max_elements:
            raise self.refuse(value, f"this explorer takes at most {self.max_elements:,} elements")
        return sizes

    @staticmethod
    def _parse(text: str) -> list[int]:
        # The full-width comma and brackets are what a Chinese keyboard types.
        return [int(word) for word in re.split(r"[\s,，x×]+", text.strip(" [](){}（）【】")) if word]

    def draw(self, value: list[int]) -> Html:
        field = tag("input", type="text", name=self.name, value=value, spellcheck="false", maxlength=80)
        return tag("label.control", tag("span.label", self.label), field)


def draw_examples(examples: Mapping[str, Mapping[str, Any]]) -> Html:
    """Buttons that each set several parameters at once."""
    buttons = (
        tag("button", label, type="button", data_changes=json.dumps(changes))
        for label, changes in examples.items()
    )
    return tag("div.control.examples", tag("span.label", "Try"), buttons, role="group", aria_label="Examples")
