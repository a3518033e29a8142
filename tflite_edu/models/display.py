"""What Keras prints: the progress of training, and the table of a model's layers."""

import math
import sys
import textwrap
import time
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from tflite_edu.core.values import nest
from tflite_edu.models.callbacks import Callback, Logs

_BAR = 20
_PAUSE = 0.1  # Seconds between two drawings of the bar.


def show(text: str, end: str = "\n") -> None:
    """Output that goes to a file on Windows may have no line-drawing characters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), end=end, flush=True)


class ProgressBar(Callback):
    """A line for each epoch. In a terminal or a notebook it is drawn again as the batches go by."""

    def __init__(self, verbose: Any, stage: str) -> None:
        self._has_bar = verbose != 2
        self._moves = self._has_bar and (sys.stdout.isatty() or "ipykernel" in sys.modules)
        setattr(self, f"on_{stage}_batch_end", self._advance)
        if stage != "train":
            setattr(self, f"on_{stage}_begin", self._begin)
            setattr(self, f"on_{stage}_end", self._end)

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        if self.params["epochs"] > 1:
            show(f"Epoch {epoch + 1}/{self.params['epochs']}")
        self._begin()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._end(logs)

    def _begin(self, logs: Logs = None) -> None:
        self._started = self._drawn = time.monotonic()
        self._done = self._width = 0

    def _advance(self, batch: int, logs: Logs = None) -> None:
        self._done = batch + 1
        if self._moves and time.monotonic() - self._drawn > _PAUSE:
            self._draw(self.params["steps"], logs, "")

    def _end(self, logs: Logs = None) -> None:
        self._draw(self._done, logs, "\n")

    def _draw(self, total: int | None, logs: Logs, end: str) -> None:
        self._drawn = time.monotonic()
        seconds = self._drawn - self._started
        count = f"{self._done}/{total or 'Unknown'}"
        pace = f"{seconds / max(self._done, 1) * 1000:.0f}ms/step"
        bar = ("━" * (_BAR * self._done // total if total else 0)).ljust(_BAR)
        start = (
            f"{count} {bar} {seconds:.0f}s {pace}" if self._has_bar else f"{count} - {seconds:.0f}s - {pace}"
        )
        numbers = {name: value for name, value in (logs or {}).items() if isinstance(value, float)}
        line = start + "".join(
            f" - {name}: {x:.4f}" if abs(x) > 1e-3 else f" - {name}: {x:.4e}" for name, x in numbers.items()
        )
        show(("\r" if self._width else "") + line.ljust(self._width), end)
        self._width = len(line)


def summary(model: Any, show_trainable: bool) -> str:
    calls = model._graph.calls if model._graph else []
    branches = any(len(call.inputs) > 1 for call in calls) or len(getattr(model, "inputs", ())) > 1
    columns = {"Layer (type)": 31, "Output Shape": 22, "Param #": 13}
    rows = [[f"{x.name} ({type(x).__name__})", _shapes(x, calls), _count(x)] for x in model.layers]
    if branches:
        columns["Connected to"] = 22
        for row, layer in zip(rows, model.layers):
            sources = [x.source.layer.name for call in calls if call.layer is layer for x in call.inputs]
            row.append(", ".join(sources) or "-")
    if show_trainable:
        columns["Trainable"] = 9
        for row, layer in zip(rows, model.layers):
            row.append("-" if not layer.weights else "Y" if layer.trainable else "N")
    groups = {"Trainable": model.trainable_weights, "Non-trainable": model.non_trainable_weights}
    if model.optimizer is not None and model.optimizer.built:
        groups["Optimizer"] = model.optimizer.variables
    totals = {"Total": [weight for group in groups.values() for weight in group], **groups}
    lines = [f" {name} params: {_amount(weights)}" for name, weights in totals.items()]
    return "\n".join([f'Model: "{model.name}"', *_table(columns, rows), *lines])


def _shapes(layer: Any, calls: Sequence[Any]) -> str:
    """A subclassed model has no graph of layers, so it shows the shapes of each layer's first run."""
    found = [y.shape for call in calls if call.layer is layer for y in nest.flatten(call.outputs)]
    return ", ".join(map(str, dict.fromkeys(found or layer._first_shapes))) or "?"


def _count(layer: Any) -> str:
    return f"{layer.count_params():,}" if layer.built else "0 (unbuilt)"


def _amount(weights: Sequence[Any]) -> str:
    size = sum(math.prod(weight.shape) * weight.dtype.size for weight in weights)
    power = min(max(size.bit_length() - 1, 0) // 10, 3)
    count = sum(math.prod(weight.shape) for weight in weights)
    return f"{count:,} ({size / 1024**power:.2f} {['B', 'KB', 'MB', 'GB'][power]})"


def _table(columns: dict[str, int], rows: list[list[str]]) -> list[str]:
    def rule(left: str, line: str, cross: str, right: str) -> str:
        return left + cross.join(line * (width + 2) for width in columns.values()) + right

    def cells(texts: Sequence[str], bar: str) -> list[str]:
        wrapped = zip_longest(*map(textwrap.wrap, texts, columns.values()), fillvalue="")
        aligned = [">" if title == "Param #" else "<" for title in columns]
        return [
            bar
            + "".join(f" {x:{side}{width}} {bar}" for x, side, width in zip(line, aligned, columns.values()))
            for line in wrapped
        ]

    body = [line for row in rows for line in (rule(*"├─┼┤"), *cells(row, "│"))]
    return [rule(*"┏━┳┓"), *cells(list(columns), "┃"), rule(*"┡━╇┩"), *body[1:], rule(*"└─┴┘")]
