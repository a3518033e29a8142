"""An explorer as an ipywidgets widget. This is the only module that imports ipywidgets."""

from typing import Any

import anywidget
import traitlets

from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.explorers import EXPLORERS, respond
from tflite_edu.widgets.still import SCRIPT, STYLE, Still


class ExplorerWidget(anywidget.AnyWidget):
    """The page sets `request` and is given `answer`. Python code may read or assign `state`."""

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = STYLE.read_text(encoding="utf-8")

    state = traitlets.Dict()
    request = traitlets.Dict().tag(sync=True)  # {"id": ..., "changes": {parameter: value}}
    answer = traitlets.Dict().tag(sync=True)  # {"id": the request's, "html": ...}

    def __init__(self, name: str, state: State) -> None:
        self._name = name
        self._answering = False
        super().__init__(state=state)

    @traitlets.validate("state")
    def _check_state(self, proposal: traitlets.Bunch) -> State:
        return EXPLORERS[self._name].read({**self.state, **proposal["value"]})

    @traitlets.observe("state")
    def _redraw(self, _: object) -> None:
        if not self._answering:
            self.answer = {"id": None, "html": EXPLORERS[self._name].live(self.state)}

    @traitlets.observe("request")
    def _reply(self, _: object) -> None:
        self._answering = True
        try:
            self.state, html = respond(self._name, self.state, self.request["changes"])
        finally:
            self._answering = False
        self.answer = {"id": self.request["id"], "html": html}

    def __repr__(self) -> str:
        return repr(Still(self._name, self.state))

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:  # For viewers of a saved notebook, which have no kernel.
            bundle[0]["text/html"] = Still(self._name, self.state)._repr_html_()
        return bundle
