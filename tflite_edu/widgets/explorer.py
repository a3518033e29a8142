"""What an explorer is, and the frame around its picture.

Python draws all the markup. A still picture therefore needs no script, and the script that brings
it to life (static/explorer.js) is the same for every explorer.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from tflite_edu import locale
from tflite_edu.core.context import overridden
from tflite_edu.locale import tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import Control, InvalidValue, draw_examples
from tflite_edu.widgets.markup import Content, as_json, filled, tag

State = dict[str, Any]


@dataclass(frozen=True)
class Explorer:
    name: str
    title: str
    controls: Sequence[Control]
    picture: Callable[..., Content]  # Takes each control's value by name.
    examples: Mapping[str, State] = field(default_factory=dict)

    def controls_for(self, state: Mapping[str, Any]) -> Sequence[Control]:
        """The controls. A subclass may let their limits depend on the state."""
        return self.controls

    def read(self, values: Mapping[str, Any]) -> State:
        """A checked state, fit for JSON, from a value for each control."""
        names = [control.name for control in self.controls]
        if set(values) != set(names):
            raise InvalidValue(tr("The {} explorer takes {}, not {}.", self.name, names, list(values)))
        return {control.name: control.read(values[control.name]) for control in self.controls_for(values)}

    def summary(self, state: State) -> str:
        """What stands for the picture where only text can be shown."""
        return f"widgets.{self.name}({', '.join(f'{key}={value!r}' for key, value in state.items())})"

    def live(self, state: State, problem: str = "") -> Markup:
        """The picture under its controls."""
        absent = tag("span", hidden=True)  # Keeps the others in their places, and so keeps the focus.
        controls = tag(
            "form.controls",
            (
                each.draw(state[each.name]) if each.when(state) else absent
                for each in self.controls_for(state)
            ),
            draw_examples(self.examples) if self.examples else None,
            tag("p.problem", problem, role="alert"),
            autocomplete="off",
        )
        return self._frame(state, controls, None)

    def still(self, state: State) -> Markup:
        """The picture for a page without Python: its settings are words, not dead controls."""
        settings = (
            tag("span", tr(each.label), " ", tag("b", each.in_words(state[each.name])), " ")
            for each in self.controls_for(state)
            if each.when(state)
        )
        footnote = filled(tr("To change these settings, run {}."), parts.code("tflite-edu lab"))
        return self._frame(state, tag("p.settings", settings), tag("p.footnote", footnote))

    def _frame(self, state: State, header: Markup, footer: Markup | None) -> Markup:
        with overridden(device="", listeners=()):  # The notebook's device and tapes have no part in this.
            picture = self.picture(**state)
        return tag(
            "div.explorer",
            tag("div.header", parts.title(tr(self.title)), header),
            tag("div.picture", picture),
            footer,
            role="group",
            aria_label=tr(self.title),
            lang=None if locale.language() == locale.ENGLISH else locale.language(),
            data_explorer=self.name,
            data_state=as_json(state),
            data_lm_suppress_shortcuts="true",  # Or JupyterLab takes keys as notebook commands.
        )
