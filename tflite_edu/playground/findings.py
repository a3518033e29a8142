"""What one run found. Its size has limits that do not depend on how long the code ran."""

import io
from dataclasses import dataclass, field

from tflite_edu.core.values.dims import Dims
from tflite_edu.locale import N_, tr

_MOST_SHAPES = 3
_KEPT_TEXT = 6000  # Characters, at each end.


def written(shape: Dims) -> str:
    """In English, because runs are compared by it."""
    return N_("unknown rank") if shape is None else str(list(shape))


@dataclass(eq=False)
class SeenShapes:
    """The shapes that one tensor has had: the first few that differ, and the latest of any others."""

    first: list[Dims] = field(default_factory=list)
    latest: Dims = None

    def add(self, shape: Dims) -> None:
        if shape in self.first:
            return
        if len(self.first) < _MOST_SHAPES:
            self.first.append(shape)
        else:
            self.latest = shape

    def texts(self) -> list[str]:
        return [*map(written, self.first), *([] if self.latest is None else ["…", written(self.latest)])]


@dataclass(eq=False)
class SeenTensor:
    label: str
    kind: str = ""  # Such as "variable" or "NumPy". Empty for a plain tensor.
    dtype: str = ""
    static: str = ""  # Empty if it has a value, and so just one shape.
    dynamic: SeenShapes | None = None  # None if no run could tell.


@dataclass
class LineFindings:
    runs: int = 0  # How often Python finished it, outside any trace.
    tensors: dict[tuple[str, ...], SeenTensor] = field(default_factory=dict)
    has_more: bool = False
    ops: dict[str, None] = field(default_factory=dict)


@dataclass
class SeenNode:
    name: str
    type: str
    line: int
    inputs: list[int]  # Rows of its graph.
    outputs: list[SeenTensor]


@dataclass
class SeenGraph:
    title: str
    is_eager: bool = False
    nodes: list[SeenNode] = field(default_factory=list)
    undrawn: int = 0


@dataclass
class CodeFailure:
    kind: str
    message: str
    lines: list[int]  # The calls that led to it, the outermost first.
    op_line: int = 0  # The line that made the node which failed.


class PrintedText(io.TextIOBase):
    """A stream that keeps the start and the end of what is written to it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text, self._dropped = "", 0

    def write(self, text: str) -> int:
        self._text += text
        if (extra := len(self._text) - 2 * _KEPT_TEXT) > 0:
            self._text = self._text[:_KEPT_TEXT] + self._text[-_KEPT_TEXT:]
            self._dropped += extra
        return len(text)

    def writable(self) -> bool:
        return True

    def __str__(self) -> str:
        if not self._dropped:
            return self._text
        gap = tr("… {:,} characters are not shown …", self._dropped)
        return f"{self._text[:_KEPT_TEXT]}\n{gap}\n{self._text[_KEPT_TEXT:]}"


@dataclass
class RunFindings:
    release: str
    lines: dict[int, LineFindings] = field(default_factory=dict)  # By the first line of each statement.
    graphs: list[SeenGraph] = field(default_factory=list)
    undrawn_graphs: int = 0
    printed: PrintedText = field(default_factory=PrintedText)
    pictures: dict[str, str] = field(default_factory=dict)  # HTML that the code displayed.
    failure: CodeFailure | None = None
    line: int = 0  # Where it is now. 0 before it starts.
    has_ended: bool = False
