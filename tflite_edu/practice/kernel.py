"""Make an IPython kernel ask predictions. A lesson cell needs no line of its own for that.

The kernel learns of a prediction from the notebook's set-up cell. A workspace's kernel loads this module as
an extension, and then also takes it from the cell's metadata, which JupyterLab sends with the code.
"""

import functools
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from tflite_edu.practice import boxes
from tflite_edu.practice.predictions import HeldOutput


class _CellWatcher:
    def __init__(self, shell: Any) -> None:
        self.predictions: dict[str, Mapping[str, Any]] = {}  # By code, so an edited cell is an ordinary one.
        self._shell = shell
        self._held: HeldOutput | None = None
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _before(self, cell: Any) -> None:
        request = getattr(self._shell, "parent_header", None) or {}
        sent = request.get("metadata", {}).get("predict")
        if isinstance(sent, dict) and "code" in sent:
            self.predictions[sent["code"]] = sent
        if not self._held and (prediction := self.predictions.get(cell.raw_cell.replace("\r", "").strip())):
            self._held = HeldOutput(prediction, self._shell.user_ns)

    def _after(self, result: Any) -> None:
        from IPython.display import display

        held, self._held = self._held, None
        if held and (state := held.finish(failed=not (result and result.success))):
            display(boxes.show("prediction", state))


_watcher = functools.cache(_CellWatcher)


def load_ipython_extension(shell: Any) -> None:
    _watcher(shell)


def ask_first(predictions: Iterable[Mapping[str, Any]]) -> None:
    """Ask each prediction when a cell with its `code` runs. A chapter's set-up cell calls this.

    Outside IPython it does nothing, and the cells print as usual.
    """
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        _watcher(shell).predictions.update({each["code"]: each for each in predictions})
