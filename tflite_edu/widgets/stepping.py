"""The controls of an explorer that goes through a run, one step at a time."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.widgets.controls import Control, InvalidValue, Slider, draw_examples
from tflite_edu.widgets.markup import as_json, join, tag


def never(state: Mapping[str, Any]) -> bool:
    """The `when` of a parameter that has no control of its own."""
    return False


class Unused(Control):
    """A parameter that means nothing just now, such as the example while the learner's own run is shown."""

    def __init__(self, name: str) -> None:
        super().__init__(name, name, when=never)

    def read(self, value: object) -> None:
        return None

    def draw(self, value: object) -> Markup:
        return join()


@dataclass(frozen=True)
class Recorded(Control):
    """Part of the state that no control changes."""

    version: int

    def read(self, value: object) -> dict[str, Any]:
        if not isinstance(value, dict) or value.get("version") != self.version:
            raise InvalidValue(
                tr("This run was recorded by another version of tflite_edu. Run its cell again.")
            )
        return value

    def draw(self, value: object) -> Markup:
        return join()


@dataclass(frozen=True)
class StepSlider(Slider):
    walks_back: bool = False  # The run itself goes backwards, so a button named "Back" would mislead.

    def draw(self, value: int) -> Markup:
        moves = {
            tr("Start", context="step"): 0,
            tr("Previous" if self.walks_back else "Back", context="step"): max(value - 1, 0),
            tr("Next", context="step"): min(value + 1, self.most),
            tr("End", context="step"): self.most,
        }
        changes = {label: {self.name: to} for label, to in moves.items()}
        return join(super().draw(value), draw_examples(changes, N_("Go to"), N_("Moves")))


@dataclass(frozen=True)
class ExampleButtons(Control):
    """A choice of example. Each also sets the other parameters, whose limits depend on it."""

    examples: Mapping[str, Mapping[str, object]]

    def read(self, value: object) -> str:
        return self.one_of(self.examples, value)

    def in_words(self, value: object) -> str:
        return tr(str(value))

    def draw(self, value: str) -> Markup:
        buttons = (
            tag(
                "button",
                self.in_words(name),
                type="button",
                aria_pressed=json.dumps(name == value),
                data_changes=as_json({self.name: name, **changes}),
            )
            for name, changes in self.examples.items()
        )
        return tag(
            "div.control.examples",
            tag("span.label", tr(self.label)),
            buttons,
            role="group",
            aria_label=tr("Examples"),
        )
