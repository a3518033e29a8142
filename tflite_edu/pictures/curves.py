"""A plot that grows while a loop runs."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from tflite_edu.locale import tr
from tflite_edu.pictures.canvas import MOST_STYLES, PlotOptions, compose
from tflite_edu.pictures.marks import lines_layer
from tflite_edu.pictures.output import FinishedPicture, OutputPlace
from tflite_edu.pictures.reading import numbers_of
from tflite_edu.pictures.scales import checked_range


def curve(
    *,
    title: str = "",
    x_label: str = "step",
    y_label: str = "",
    x_range: Sequence[float] | None = None,
    y_range: Sequence[float] | None = None,
    y_log: bool = False,
    alt: str = "",
) -> "GrowingCurve":
    """A curve that grows during training. The arguments are those of `plot`.

        with curve() as losses:
            for step in range(100):
                losses.add(loss=train_step())

    It is redrawn a few times a second, and once more when the `with` block ends, even by an error.
    """
    options = PlotOptions(
        title=str(title or ""),
        x_label=str(x_label or ""),
        y_label=str(y_label or ""),
        x_range=checked_range(x_range, "x_range"),
        y_range=checked_range(y_range, "y_range", y_log),
        y_log=bool(y_log),
        alt=str(alt or ""),
    )
    return GrowingCurve(options)


class GrowingCurve:
    """A later `with` block on the same curve draws a new picture, which continues the lines."""

    def __init__(self, options: PlotOptions) -> None:
        self._options = options
        self._series: dict[str, tuple[list[float], list[float]]] = {}
        self._step = 0.0
        self._place: OutputPlace | None = None

    def __enter__(self) -> Self:
        self._place = OutputPlace()
        self._place.put(self._picture)
        return self

    def __exit__(self, *_: object) -> None:
        if self._place:
            place, self._place = self._place, None
            place.flush()

    def add(self, loss: Any = None, *, step: Any = None, **named: Any) -> None:
        """Add one number to each named line, as in `add(loss=0.7, val_loss=0.9)`.

        Without `step`, the count starts at 0, and goes up whenever a line gets its next number.
        """
        if self._place is None:
            raise RuntimeError(
                tr(
                    "A curve grows only inside its `with` block, whose end draws the last values.\n"
                    "Write `with curve() as losses:` and put the loop inside it."
                )
            )
        given = named if loss is None else {"loss": loss, **named}
        if not given:
            raise TypeError(tr("add needs a number, as in add(loss=0.7), but it got none."))
        values = {name: _scalar(value, name) for name, value in given.items()}
        if len(self._series.keys() | values.keys()) > MOST_STYLES:
            raise ValueError(tr("A curve has at most {} lines.", MOST_STYLES))
        if step is not None:
            self._step = _scalar(step, "step")
        elif any(self._series[name][0][-1] == self._step for name in values if name in self._series):
            self._step += 1
        for name, value in values.items():
            steps, heights = self._series.setdefault(name, ([], []))
            steps.append(self._step)
            heights.append(value)
        self._place.put(self._picture)

    def _picture(self) -> FinishedPicture:
        # An interrupt may have come between a step and its value.
        series = [
            (name, np.array(xs[: len(ys)]), np.array(ys)) for name, (xs, ys) in self._series.items() if ys
        ]
        return compose([lines_layer(series, last_values=True)], self._options)

    def __repr__(self) -> str:
        return repr(self._picture())

    def _repr_html_(self) -> str:
        return self._picture()._repr_html_()


def _scalar(value: Any, name: str) -> float:
    array = numbers_of(value, name)
    if array.size != 1:
        raise ValueError(
            tr("{} must be one number, but its shape is {}.\nUse tf.reduce_mean.", name, array.shape)
        )
    return array.item()
