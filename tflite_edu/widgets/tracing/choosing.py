"""The controls with which a reader builds a sequence of calls."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.widgets.controls import LONGEST_TEXT, Control, Field, InvalidValue, Slider, draw_examples
from tflite_edu.widgets.markup import as_json, join, tag
from tflite_edu.widgets.stepping import never
from tflite_edu.widgets.tracing.examples import LARGEST_NUMBER, parse_call
from tflite_edu.widgets.tracing.recorder import MOST_CALLS

DRAFT = Field("draft", N_("Or write the arguments"), blank=N_("such as tf.constant([7])"), when=never)


@dataclass(frozen=True)
class CallList(Control):
    """The arguments of each call, as text. `CallSlider` draws what changes them."""

    def read(self, value: object) -> list[str]:
        if not isinstance(value, list | tuple) or not all(isinstance(text, str) for text in value):
            raise self.refuse(
                value, tr("for an example, it is a list of texts, such as ['tf.constant(1)', '2']")
            )
        if len(value) > MOST_CALLS:
            raise InvalidValue(tr("This explorer takes at most {} calls. Remove one first.", MOST_CALLS))
        for text in value:
            if len(text) > LONGEST_TEXT or parse_call(text) is None:
                raise InvalidValue(
                    tr(
                        "Cannot read the arguments {!r}. Write numbers from -{} to {}, True, False, "
                        "lists or tf.constant(...), with commas between them.",
                        text[:LONGEST_TEXT],
                        LARGEST_NUMBER,
                        LARGEST_NUMBER,
                    )
                )
        return list(value)

    def draw(self, value: object) -> Markup:
        return join()


@dataclass(frozen=True)
class CallSlider(Slider):
    """Chooses the call to look at. Before it come the buttons that add and remove calls."""

    offered: Sequence[str]
    calls: Sequence[str]
    draft: str | None

    def draw(self, value: int) -> Markup:
        offers = draw_examples(
            {text: {"add": text} for text in self.offered}, N_("Add a call with"), N_("Add a call")
        )
        shorter = self.calls[:-1]
        changes: dict[str, dict[str, object]] = {
            tr("Add"): {"add": None},
            tr("Remove the last"): {"calls": shorter, "step": len(shorter)},
            tr("Remove all"): {"calls": [], "step": 0},
        }
        buttons = (
            # Enter in the field presses the form's submit button.
            tag("button", text, type="submit" if "add" in change else "button", data_changes=as_json(change))
            for text, change in changes.items()
        )
        edits = tag("div.control.examples.edits", buttons, role="group", aria_label=tr("Change the calls"))
        return join(tag("div.offers", offers), DRAFT.draw(self.draft), edits, super().draw(value))
