"""`show`: choose the picture that suits each tensor, and put its name, shape, dtype and axes round it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tflite_edu.common.words import counted
from tflite_edu.locale import tr
from tflite_edu.pictures import heat_maps, image_grids, parts, tables
from tflite_edu.pictures.canvas import PlotLayer
from tflite_edu.pictures.output import FinishedPicture, beside, draw
from tflite_edu.pictures.reading import TensorFacts, array_of, facts_of, is_tensor_like
from tflite_edu.widgets.markup import Content, tag

_MOST_TENSORS, _DEEPEST = 24, 8
_STYLES = ("auto", "numbers", "heat", "image")


@dataclass(frozen=True, eq=False, repr=False)
class TensorView:
    facts: TensorFacts
    axes: Sequence[str] = ()
    mark: np.ndarray | None = None
    style: str = "auto"

    def __repr__(self) -> str:
        return repr(_panel("", self))

    def _repr_html_(self) -> str:
        return _panel("", self)._repr_html_()


def show(*tensors: Any, **named: Any) -> None:
    """Draw tensors side by side, each with its shape, dtype and axes: `show(x)`, or `show(a=a, b=b)`.

    A dictionary gives names of any kind, as in `show({"a + b": a + b})`. Small tensors are written out,
    large ones are heat maps, and those shaped like images are images. `view` changes that choice.
    """
    if not tensors and not named:
        raise TypeError(tr("show needs something to draw, as in show(x).\nA plot appears without show."))
    given = [("", each) for each in tensors] + list(named.items())
    found = list(itertools.islice((each for pair in given for each in _separated(*pair)), _MOST_TENSORS + 1))
    panels = [_panel(name, value) for name, value in found[:_MOST_TENSORS]]
    if len(found) > _MOST_TENSORS:
        note = tr("Only the first {} tensors are drawn.", _MOST_TENSORS)
        panels.append(FinishedPicture(tag("div.pic-note", note), note))
    draw(beside(panels))


def view(tensor: Any, *, axes: Sequence[str] = (), mark: Any = None, style: str = "auto") -> TensorView:
    """A tensor with choices for `show`, as in `show(view(x, axes=["example", "feature"]))`.

    `axes` names each axis. `mark` is a mask, or an index such as `np.s_[1:, 0]`, of elements to point out.
    `style` is "auto", "numbers", "heat" or "image".
    """
    facts = facts_of(tensor)
    names = [parts.caller_words(str(each)) for each in ([axes] if isinstance(axes, str) else axes)]
    if style not in _STYLES:
        raise ValueError(
            tr("The style {!r} is unknown.\nGive one of {}.", style, ", ".join(map(repr, _STYLES)))
        )
    if names and facts.shape is not None and len(names) != len(facts.shape):
        raise ValueError(tr("axes has {}, but the shape is {}.", counted(len(names), "name"), facts.shape))
    is_dense = facts.values is not None and not facts.splits and facts.indices is None
    if style in ("heat", "image") and facts.values is not None:
        kinds, least_rank = ("biufc", 0) if style == "heat" else ("biuf", 2)
        if not is_dense or facts.values.dtype.kind not in kinds or facts.values.ndim < least_rank:
            raise ValueError(
                tr("The style 'heat' needs an ordinary tensor of numbers.")
                if style == "heat"
                else tr("The style 'image' needs an ordinary tensor of real numbers, with at least 2 axes.")
            )
    if mark is None:
        return TensorView(facts, names, None, style)
    if facts.values is None or not is_dense or style in ("heat", "image") or facts.values.size > 10**6:
        raise ValueError(
            tr("mark needs an ordinary tensor of at most a million elements, written as numbers.")
        )
    return TensorView(facts, names, _mask(mark, facts.values.shape), "numbers")


def _mask(mark: Any, shape: tuple[int, ...]) -> np.ndarray:
    def plain(key: Any) -> Any:
        return array_of(key, "mark") if is_tensor_like(key) else key

    mask = np.zeros(shape, bool)
    try:
        mask[tuple(map(plain, mark)) if isinstance(mark, tuple) else plain(mark)] = True
    except IndexError as error:
        raise ValueError(tr("mark does not fit a tensor of shape {}.\n{}", shape, error)) from None
    return mask


def _separated(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The tensors in a dictionary or a list, such as a model's weights, each with a name."""
    if depth > _DEEPEST:
        raise ValueError(
            tr("Tensors inside more than {} levels of lists or dictionaries cannot be drawn.", _DEEPEST)
        )
    if isinstance(value, PlotLayer):
        raise TypeError(tr("show draws tensors.\nGive a layer to plot, as in plot(line(x, y))."))
    dot = f"{name}." if name else ""
    inner: Iterator[tuple[str, Any]]
    if isinstance(value, Mapping) and value:
        inner = ((f"{dot}{parts.caller_words(str(key))}", each) for key, each in value.items())
    elif type(value).__name__.startswith("IndexedSlices"):
        inner = ((f"{dot}{part}", getattr(value, part)) for part in ("indices", "values"))
    elif not isinstance(value, list | tuple) or hasattr(value, "dense_shape") or hasattr(value, "row_splits"):
        yield name, value
        return
    elif fields := getattr(value, "_fields", None):
        inner = ((f"{dot}{field}", each) for field, each in zip(fields, value))
    elif _holds_tensors(value):
        inner = ((f"{name}[{position}]", each) for position, each in enumerate(value))
    else:
        yield name, value
        return
    for pair in inner:
        yield from _separated(*pair, depth + 1)


def _holds_tensors(items: Sequence[Any], depth: int = 0) -> bool:
    """A list of numbers, or of scalars such as the losses of each step, is one tensor and not several."""
    for position, item in enumerate(items[:_MOST_TENSORS]):
        if item is None or isinstance(item, Mapping | TensorView):
            return True
        if is_tensor_like(item):
            facts = facts_of(item)
            if facts.shape != () or facts.values is None or facts.dtype != facts_of(items[0]).dtype:
                return True
        is_first_row = isinstance(item, list | tuple) and not position
        if is_first_row and depth < _DEEPEST and _holds_tensors(item, depth + 1):
            return True
    return False


def _panel(name: str, value: Any) -> FinishedPicture:
    name = parts.shortened(name, 80)
    title = parts.title(name)
    if value is None:  # As a gradient may be.
        html = tag("div.pic-panel", title, tag("div.pic-blank", "None"))
        return FinishedPicture(html, tr("{}: {}", name, None, context="picture") if name else "None")
    chosen = value if isinstance(value, TensorView) else TensorView(facts_of(value))
    facts = chosen.facts
    shape = tr("unknown shape") if facts.shape is None else tr("shape {}", facts.shape, context="picture")
    about = tr(", ", context="facts").join(filter(None, [shape, facts.dtype, facts.kind]))
    body, notes, lines = _body(chosen)
    html = tag(
        "div.pic-panel",
        title,
        tag("div.pic-about", about),
        body,
        parts.notes(notes),
        role="group",
        aria_label=name or about,
    )
    heading = tr("{}: {}", name, about, context="picture") if name else about
    return FinishedPicture(html, "\n".join(filter(None, [heading, *lines, parts.as_text(notes)])))


def _body(chosen: TensorView) -> tuple[Content, list[str], list[str]]:
    """The picture, the notes under it, and its elements as lines of text."""
    facts, style, values = chosen.facts, chosen.style, chosen.facts.values
    if values is None:
        opaque = facts.dtype in ("resource", "variant")
        note = (
            tr("This dtype has no values to draw.")
            if opaque
            else tr("A graph has values only while it runs.")
        )
        return _with_axes(tag("div.pic-blank", tr("no values")), chosen), [note], []
    sizes = tuple(size or 0 for size in facts.shape or ())
    if 0 in sizes[: 1 if facts.splits else None]:
        return _with_axes(tag("div.pic-blank", tr("no elements")), chosen), [], []
    if facts.indices is not None:
        return _sparse_body(chosen, facts.indices, sizes)

    if not facts.splits and values.dtype.kind in "biufc":
        if style == "image" or (style == "auto" and image_grids.looks_like_images(values)):
            html, notes = image_grids.tensor_as_images(values)
            if values.size <= heat_maps.MOST_SCANNED:
                notes += heat_maps.summary(values)
            if style == "auto":
                notes.insert(0, tr("Drawn as an image, which is a guess from its shape."))
            return _with_axes(html, chosen, has_channels=values.ndim > 2), notes, []
        if style == "heat" or (style == "auto" and not tables.fits(sizes)):
            html, notes = heat_maps.heat_map(values)
            return _with_axes(html, chosen), notes, []
    table = tables.ElementTable(facts, chosen.mark)
    return _with_axes(table.draw(), chosen), table.notes, table.lines


def _sparse_body(
    chosen: TensorView, indices: np.ndarray, shape: tuple[int, ...]
) -> tuple[Content, list[str], list[str]]:
    values = chosen.facts.values
    assert values is not None
    notes = [tr("It stores {}.", counted(len(values), "value"))]
    inside = ((indices >= 0) & (indices < np.array(shape, np.int64))).all(axis=1)
    if not inside.all():
        notes.append(tr("Index {} is outside the shape, and is not drawn.", indices[~inside][0].tolist()))
    if not tables.fits(shape) and chosen.style == "auto":
        html, abridged = heat_maps.sparse_map(indices[inside], shape)
        first = [
            tr("{} at {}", parts.written(value), index.tolist(), context="sparse")
            for index, value in zip(indices[:3], values)
        ]
        listed = [tr("It begins with {}.", parts.with_commas(first))] if first else []
        return _with_axes(html, chosen), notes + listed + abridged, []
    near = inside & (indices < tables.MOST_CELLS).all(axis=1)  # No other can be in the table.
    if len(set(map(tuple, indices[near].tolist()))) < near.sum():
        notes.append(tr("An index is repeated, and only its last value is drawn."))
    table = tables.ElementTable(replace(chosen.facts, indices=indices[near], values=values[near]), None)
    drawn = _with_axes(table.draw(), chosen)
    return drawn, [*notes, tr("A dot is a place with no stored value."), *table.notes], table.lines


def _with_axes(picture: Content, chosen: TensorView, has_channels: bool = False) -> Content:
    """One axis runs across and one down. Any others are listed above."""
    shape = chosen.facts.shape or ()
    labels = [
        _axis_label(chosen, axis, size, len(shape) - axis - has_channels) for axis, size in enumerate(shape)
    ]
    channels = [labels.pop()] if has_channels else []
    across = tag("div.pic-across", labels.pop(), " →") if labels else None
    down = tag("div.pic-down", labels.pop(), " →") if labels else None
    others = [tag("div.pic-axis", label) for label in labels + channels]
    return others, tag("div.pic-axes", across, down, tag("div.pic-content", picture))


def _axis_label(chosen: TensorView, axis: int, size: int | None, from_the_end: int) -> str:
    """`from_the_end` is 0 for an image's channels, 1 for the axis across, and 2 for the axis down."""
    label = (
        tr("axis {} ({})", axis, parts.shortened(chosen.axes[axis]), context="picture")
        if chosen.axes
        else tr("axis {}", axis, context="picture")
    )
    if size is None:
        is_ragged = 0 < axis <= len(chosen.facts.splits)
        fact = tr("ragged", context="picture") if is_ragged else tr("size unknown")
    elif from_the_end == 0:
        fact = counted(size, "channel")
    elif from_the_end > 2:
        fact = tr("size {}", size, context="picture")
    else:
        return label
    return tr("{}: {}", label, fact, context="picture")
