"""Choose how the playground appears: as a widget where there are widgets, otherwise as a still report."""

import importlib.util
import os
import sys
from collections import deque
from typing import TYPE_CHECKING, TypeAlias

from tflite_edu.playground import report, running
from tflite_edu.playground.frame import StillPlayground
from tflite_edu.playground.settings import PlaygroundSettings
from tflite_edu.widgets.display import STILL_VARIABLE

if TYPE_CHECKING:
    from tflite_edu.playground.notebook import PlaygroundWidget

ShownPlayground: TypeAlias = "PlaygroundWidget | StillPlayground"


def shown(settings: PlaygroundSettings) -> ShownPlayground:
    if sys.platform == "emscripten":  # A browser starts no processes.
        return StillPlayground(report.draw(running.run(settings)))
    if os.environ.get(STILL_VARIABLE) or importlib.util.find_spec("anywidget") is None:
        from tflite_edu.playground.process import PlaygroundProcess

        return StillPlayground(deque(PlaygroundProcess(settings).reports(), maxlen=1)[0])
    from tflite_edu.playground.notebook import PlaygroundWidget  # Loads ipywidgets, which is slow.

    return PlaygroundWidget(settings)
