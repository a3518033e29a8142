"""Every explorer by name, and the one function through which a page talks to them."""

from collections.abc import Mapping
from typing import Any

from tflite_edu.common.words import sentences
from tflite_edu.locale import tr
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.explorers import (
    broadcasting,
    clipping,
    convolution,
    matmul,
    reductions,
    reshaping,
    segments,
)
from tflite_edu.widgets.stepper import view as stepper
from tflite_edu.widgets.tape import view as tape
from tflite_edu.widgets.tracing import view as tracing

_MODULES = (
    broadcasting,
    clipping,
    convolution,
    matmul,
    reductions,
    reshaping,
    segments,
    stepper,
    tape,
    tracing,
)
EXPLORERS: dict[str, Explorer] = {module.EXPLORER.name: module.EXPLORER for module in _MODULES}


def respond(name: str, state: State, changes: Mapping[str, Any]) -> tuple[State, str]:
    """The next state and its live HTML. A refused change keeps the old picture, and says why."""
    explorer = EXPLORERS[name]
    state = explorer.read(state)
    try:
        state = explorer.read({**state, **changes})
    except InvalidValue as refusal:
        return state, explorer.live(state, sentences(str(refusal), tr("The picture has not changed.")))
    return state, explorer.live(state)
