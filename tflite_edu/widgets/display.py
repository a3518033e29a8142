"""Choose how an explorer appears: as a widget where there are widgets, otherwise as a still picture."""

import importlib.util
import os
from typing import TYPE_CHECKING, TypeAlias

from tflite_edu.widgets.explorers import EXPLORERS
from tflite_edu.widgets.still import Still

if TYPE_CHECKING:
    from tflite_edu.widgets.notebook import ExplorerWidget

Shown: TypeAlias = "ExplorerWidget | Still"

# Set for a kernel whose output will outlive it, as the book's does.
STILL_VARIABLE = "TFLITE_EDU_STILL"


def has_widgets() -> bool:
    return not os.environ.get(STILL_VARIABLE) and importlib.util.find_spec("anywidget") is not None


def show(name: str, /, **values: object) -> Shown:
    state = EXPLORERS[name].read(values)
    if not has_widgets():
        return Still(name, state)
    from tflite_edu.widgets.notebook import ExplorerWidget  # Loads ipywidgets, which is slow.

    return ExplorerWidget(name, state)
