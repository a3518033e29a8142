"""The box around a prediction or a drill, and how it appears.

As with an explorer, Python draws all the markup from a state that is plain data, and
widgets/static/explorer.js sends back what the learner did.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from markupsafe import Markup

from tflite_edu.locale import tr
from tflite_edu.practice import predictions, sitting_views, sittings
from tflite_edu.widgets import display, parts
from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.markup import Content, as_json, tag
from tflite_edu.widgets.still import STYLE as EXPLORER_STYLE

if TYPE_CHECKING:
    from tflite_edu.practice.notebook import PracticeWidget

ShownBox: TypeAlias = "PracticeWidget | StillBox"
STYLE = Path(__file__).parent / "static" / "practice.css"
_ADVANCE = {"prediction": predictions.advance, "drills": sittings.advance}
_LIVE = {"prediction": predictions.live, "drills": sitting_views.live}
_STILL = {"prediction": predictions.still, "drills": sitting_views.still}


def respond(name: str, state: State, changes: Mapping[str, Any]) -> tuple[State, str]:
    """The next state and its live HTML. With no changes, nothing is drawn at random, read or saved."""
    state = _ADVANCE[name](state, changes)
    return state, _frame(name, state, _LIVE[name](state))


def stylesheet() -> str:
    return EXPLORER_STYLE.read_text(encoding="utf-8") + STYLE.read_text(encoding="utf-8")


def _frame(name: str, state: State, content: Content) -> Markup:
    title = tr("Your prediction") if name == "prediction" else sitting_views.title(state)
    return tag(
        "div.explorer.practice",
        tag("div.header", parts.title(title)),
        tag("div.picture", content),
        role="group",
        aria_label=title,
        data_practice=name,
        data_state=as_json(state),
        data_lm_suppress_shortcuts="true",  # Or JupyterLab takes keys as notebook commands.
    )


@dataclass(frozen=True, repr=False)
class StillBox:
    """For where there are no widgets: the questions, with their answers folded away."""

    name: str
    state: State

    def __repr__(self) -> str:
        if self.name == "prediction":
            return self.state["card"]["printed"].rstrip("\n")
        return tr("{}: open this in a notebook or in the book.", sitting_views.title(self.state))

    def _repr_html_(self) -> str:
        return f"<style>{stylesheet()}</style>{_frame(self.name, self.state, _STILL[self.name](self.state))}"


def show(name: str, state: State) -> ShownBox:
    if not display.has_widgets():
        return StillBox(name, state)
    from tflite_edu.practice.notebook import PracticeWidget  # Loads ipywidgets, which is slow.

    return PracticeWidget(name, state)
