"""`plot`: check its arguments, and draw its layers on one pair of axes."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.locale import tr
from tflite_edu.pictures.canvas import PlotLayer, PlotOptions, compose
from tflite_edu.pictures.marks import line
from tflite_edu.pictures.output import draw
from tflite_edu.pictures.reading import labels_of
from tflite_edu.pictures.scales import checked_range


def plot(
    *layers: Any,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    x_range: Sequence[float] | None = None,
    y_range: Sequence[float] | None = None,
    x_log: bool = False,
    y_log: bool = False,
    square: bool = False,
    class_names: Sequence[str] = (),
    alt: str = "",
) -> None:
    """Draw layers such as `line(x, y)` and `points(x, y)` on one pair of axes.

    `plot(y)` and `plot(x, y)` are short for one line. `square` gives both axes the same scale, so that a
    circle is round. `class_names` names class 0, class 1 and so on. `alt` describes the plot to a reader
    who cannot see it, in place of a description that is made from the numbers.
    """
    if square and x_log != y_log:
        raise ValueError(tr("square gives both axes the same scale, so both or neither must be a log scale."))
    options = PlotOptions(
        title=str(title or ""),
        x_label=str(x_label or ""),
        y_label=str(y_label or ""),
        x_range=checked_range(x_range, "x_range", x_log),
        y_range=checked_range(y_range, "y_range", y_log),
        x_log=bool(x_log),
        y_log=bool(y_log),
        square=bool(square),
        class_names=[str(name) for name in labels_of(list(class_names), "class_names", len(class_names))],
        alt=str(alt or ""),
    )
    draw(compose(_layers(layers), options))


def _layers(given: Sequence[Any]) -> list[PlotLayer]:
    flat: list[Any] = []
    for each in given:
        is_list_of_layers = isinstance(each, list | tuple) and each and isinstance(each[0], PlotLayer)
        flat += each if is_list_of_layers else [each]
    count = sum(isinstance(each, PlotLayer) for each in flat)
    if flat and count == len(flat):
        return flat
    if not count and len(flat) in (1, 2) and not isinstance(flat[-1], str):
        return [line(*flat)]
    raise TypeError(
        tr(
            "plot takes y, or x and y, or any number of layers.\n"
            'To draw several things, write plot(line(x, y), points(x, z), title="...").'
        )
    )
