"""`graph`: draw a graph's ops as boxes, and its tensors as arrows that point down."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Any

from markupsafe import Markup

from tflite_edu.locale import tr
from tflite_edu.pictures import parts
from tflite_edu.pictures.output import FinishedPicture, draw
from tflite_edu.widgets.markup import classes, tag

_MOST_OPS = 40
_LETTER, _HEIGHT, _GAP, _ROW = 7.3, 40, 12, 66  # Pixels.


@dataclass(eq=False)
class GraphBox:
    """An op. Without lines of text, it is a point that keeps a long arrow clear of the boxes in its row."""

    row: int
    lines: Sequence[str] = ()
    marked: bool = False
    x: float = 0
    above: list["GraphBox"] = field(default_factory=list)
    below: list["GraphBox"] = field(default_factory=list)

    @property
    def width(self) -> float:
        return max((parts.text_width(line) * _LETTER + 14 for line in self.lines), default=0)


def graph(source: Any, *, mark: Collection[str] = (), title: str = "") -> None:
    """Draw a `tf.Graph`, or the graph of a concrete function. `mark` has the names of ops to point out."""
    owner = getattr(source, "graph", source)
    if not hasattr(owner, "get_operations"):
        raise TypeError(
            tr(
                "graph needs a tf.Graph or a concrete function, but was given a {}.\n"
                "For a tf.function f, write graph(f.get_concrete_function(ARGUMENTS)).",
                type(source).__name__,
            )
        )
    ops = owner.get_operations()
    marked = {mark} if isinstance(mark, str) else set(mark)
    if unknown := marked - {op.name for op in ops}:
        raise ValueError(tr("mark names {!r}, but the graph has no such op.", min(unknown)))
    title, shown = parts.caller_words(title), ops[:_MOST_OPS]
    words = "\n".join(_in_words(op, op.name in marked) for op in shown) or tr("The graph has no ops.")
    notes = (
        [tr("Only the first {} of {:,} ops are drawn.", _MOST_OPS, len(ops))] if len(ops) > len(shown) else []
    )
    if any(op.control_inputs for op in shown):
        notes.append(tr("A dashed arrow carries no tensor. It says which op must run first."))
    content = tag("div.pic-scroll", _drawing(shown, marked, words), tabindex=0) if ops else words
    panel = tag("div.pic-panel", parts.title(title), content, parts.notes(notes))
    draw(FinishedPicture(panel, "\n".join(filter(None, [title, words, *notes]))))


def _in_words(op: Any, is_marked: bool) -> str:
    call = f"{op.name} = {op.type}({', '.join(each.name for each in op.inputs)})"
    return tr("{} (marked)", call) if is_marked else call


def _lines(op: Any) -> list[str]:
    shapes = " ".join("(?)" if each.shape.rank is None else str(tuple(each.shape)) for each in op.outputs)
    return [parts.shortened(op.name), parts.shortened(f"{op.type} {shapes}".strip(), 30)]


def _drawing(ops: Sequence[Any], marked: Collection[str], words: str) -> Markup:
    edges = [(each.op.name, op.name, False) for op in ops for each in op.inputs]
    edges += [(each.name, op.name, True) for op in ops for each in op.control_inputs]
    boxes: dict[str, GraphBox] = {}
    for op in ops:
        sources = [boxes[start].row for start, end, _ in edges if end == op.name and start in boxes]
        boxes[op.name] = GraphBox(max(sources, default=-1) + 1, _lines(op), op.name in marked)
    edges = [edge for edge in edges if edge[0] in boxes]
    for name, box in reversed(boxes.items()):  # A constant, say, goes just above the op that uses it.
        box.row = min((boxes[end].row - 1 for start, end, _ in edges if start == name), default=box.row)

    arrows = [(_path(boxes[start], boxes[end]), is_dashed) for start, end, is_dashed in edges]
    everything = list(dict.fromkeys([*boxes.values(), *(box for path, _ in arrows for box in path)]))
    rows = max(box.row for box in everything) + 1
    _arrange([[box for box in everything if box.row == row] for row in range(rows)])
    left = min(box.x - box.width / 2 for box in everything) - 2
    width = max(box.x + box.width / 2 for box in everything) + 2 - left
    height = (rows - 1) * _ROW + _HEIGHT + 4
    return tag(
        "svg.pic-graph",
        _arrows(arrows),
        map(_box, boxes.values()),
        viewBox=f"{left:.0f} -2 {width:.0f} {height}",
        style=f"width:{width:.0f}px;min-width:{0.8 * width:.0f}px",
        role="img",
        aria_label=words,
    )


def _path(start: GraphBox, end: GraphBox) -> list[GraphBox]:
    path = [start, *map(GraphBox, range(start.row + 1, end.row)), end]
    for upper, lower in pairwise(path):
        upper.below.append(lower)
        lower.above.append(upper)
    return path


def _arrange(rows: Sequence[list[GraphBox]]) -> None:
    """Move each box towards those that it is joined to, going up the rows and then down, a few times."""
    for row in rows:
        _spread(row, dict.fromkeys(row, 0.0))
    for _ in range(3):
        for row in reversed(rows):
            _spread(row, {box: fmean(each.x for each in box.below or [box]) for box in row})
        for row in rows:
            _spread(row, {box: fmean(each.x for each in box.above or box.below or [box]) for box in row})


def _spread(row: list[GraphBox], wanted: dict[GraphBox, float]) -> None:
    """Put each box near its wanted place, with no two touching."""
    row.sort(key=wanted.__getitem__)
    for box in row:
        box.x = wanted[box]
    for left, right in pairwise(row):
        right.x = max(right.x, left.x + (left.width + right.width) / 2 + _GAP)
    shift = sum(box.x - wanted[box] for box in row) / max(len(row), 1)
    for box in row:
        box.x -= shift


def _arrows(arrows: Sequence[tuple[list[GraphBox], bool]]) -> Iterator[Markup]:
    for arrow in arrows:
        path, is_dashed = arrow
        end = path[-1]
        arriving = sorted((each for each in arrows if each[0][-1] is end), key=lambda each: each[0][-2].x)
        place = next(n for n, each in enumerate(arriving, 1) if each is arrow) / (len(arriving) + 1)
        xs = [box.x for box in path[:-1]] + [end.x + (place - 0.5) * end.width]
        steps = f"M{xs[0]:.0f} {path[0].row * _ROW}"
        for box, (x0, x1) in zip(path[1:], pairwise(xs)):
            y = box.row * _ROW
            steps += f"V{y - _ROW + _HEIGHT}C{x0:.0f} {y - 12} {x1:.0f} {y - 20} {x1:.0f} {y - 5}"
        yield tag(classes("path", **{"pic-dashed": is_dashed}), d=steps)
        yield tag("path.pic-head", d=f"M{xs[-1]:.0f} {end.row * _ROW - 1}l-3 -5h6z")


def _box(box: GraphBox) -> Markup:
    top = box.row * _ROW
    frame = tag(
        "rect", x=f"{box.x - box.width / 2:.0f}", y=top, width=f"{box.width:.0f}", height=_HEIGHT, rx=5
    )
    texts = (tag("text", line, x=f"{box.x:.0f}", y=top + 17 + 15 * n) for n, line in enumerate(box.lines))
    return tag(classes("g.pic-op", **{"pic-marked-op": box.marked}), frame, texts)
