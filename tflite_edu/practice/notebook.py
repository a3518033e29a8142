"""A prediction or a drill as an ipywidgets widget."""

from typing import Any

import anywidget
import traitlets

from tflite_edu.practice import boxes
from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.still import SCRIPT


class PracticeWidget(anywidget.AnyWidget):
    """It talks to its script as an explorer's widget does."""

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = boxes.stylesheet()

    request = traitlets.Dict().tag(sync=True)
    answer = traitlets.Dict().tag(sync=True)

    def __init__(self, name: str, state: State) -> None:
        self._still = boxes.StillBox(name, state)
        self._state, html = boxes.respond(name, state, {"do": "open"})
        super().__init__(answer={"id": None, "html": html})

    @traitlets.observe("request")
    def _reply(self, _: object) -> None:
        self._state, html = boxes.respond(self._still.name, self._state, self.request["changes"])
        self.answer = {"id": self.request["id"], "html": html}

    def __repr__(self) -> str:
        return repr(self._still)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:  # For viewers of a saved notebook, which have no kernel.
            bundle[0]["text/html"] = self._still._repr_html_()
        return bundle
