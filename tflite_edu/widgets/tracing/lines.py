"""What each line of a function does in a call: how often Python runs it, and which of its ops run."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from tflite_edu.core import inspection
from tflite_edu.core.context import overridden, state
from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.primitives.events import Event
from tflite_edu.locale import tr
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import SourceLines, following_python

MOST_OPS = 20_000
_AUTOGRAPHS_NODES = {("if_stmt", "If"), ("while_stmt", "While"), ("for_stmt", "While")}
_MINOR = ("Const", "Identity")


def _nodes(graph: Graph) -> Iterator[Operation]:
    """With those of its branches and loops, but not those of a `tf.function` that it calls."""
    for node in graph.get_operations():
        if node.type != "Placeholder":
            yield node
        for inner in () if node.type.endswith("PartitionedCall") else inspection.subgraphs(node):
            yield from _nodes(inner)


class LineFollower:
    """A statement of several lines goes by its first. AutoGraph's code keeps the lines of the original."""

    def __init__(self, source: SourceLines, definition: ast.FunctionDef | ast.Lambda | None) -> None:
        self.source = source
        self._statements: dict[int, ast.AST] = {}  # For each line, the innermost statement that has it.
        self._first_lines: dict[int, int] = {}
        self._made_at: dict[Operation, int] = {}
        self._graphs: dict[int, tuple[Graph, ...]] = {}  # Those being built when Python last ran a line.
        body: Any = [] if definition is None else definition.body
        inner = [body] if isinstance(body, ast.expr) else [node for each in body for node in ast.walk(each)]
        for node in inner:
            if isinstance(node, ast.stmt) or node is body:
                first = source.number(source.file, node.lineno)
                self._statements.setdefault(first, node)
                count = (node.end_lineno or 0) - node.lineno + 1
                self._first_lines.update(dict.fromkeys(range(first, first + count), first))
        self._ops = 0

    def _statement(self, file: str, line: int) -> int:
        return self._first_lines.get(self.source.number(file, line), 0)

    def _count_op(self) -> None:
        self._ops += 1
        if self._ops > MOST_OPS:
            raise InvalidValue(
                tr(
                    "One call builds or runs more than {:,} ops, which is too many for the tracing "
                    "explorer.\n"
                    "Try it with fewer rounds.",
                    MOST_OPS,
                )
            )

    @contextmanager
    def tracing(self) -> Iterator[Counter[int]]:
        """Counts how often Python runs each statement."""
        counts: Counter[int] = Counter()
        starts: dict[int, tuple[CodeType, int]] = {}  # A statement is entered at one place in the bytecode.

        def on_line(frame: FrameType, event: str, _argument: Any) -> Callable[..., Any]:
            line = self._statement(frame.f_code.co_filename, frame.f_lineno or 0) if event == "line" else 0
            place = frame.f_code, frame.f_lasti
            if line and starts.setdefault(line, place) == place:
                counts[line] += 1
                self._graphs[line] = state.graphs
            return on_line

        def on_call(frame: FrameType, _event: str, _argument: Any) -> Callable[..., Any] | None:
            return on_line if frame.f_code.co_filename == self.source.file else None

        def on_op(event: Event) -> None:
            self._count_op()
            if event.node is not None and not event.ran:
                self._made_at[event.node] = self._first_lines.get(self.source.innermost(), 0)

        self._ops, self._graphs = 0, {}
        with overridden(listeners=(on_op,)), following_python(on_call):
            yield counts

    @contextmanager
    def running(self, graph: Graph) -> Iterator[Counter[tuple[int, str]]]:
        """Counts how often the graph runs each type of op, by line."""
        counts: Counter[tuple[int, str]] = Counter()
        # An op of the outermost graph is announced without its node, but with the node's own call site.
        lines = {id(inspection.call_site(node)): self._made_at.get(node, 0) for node in _nodes(graph)}

        def on_op(event: Event) -> None:
            self._count_op()
            site = state.call_site if event.node is None else inspection.call_site(event.node)
            if line := lines.get(id(site)):
                counts[line, event.type] += 1

        self._ops = 0
        with overridden(listeners=(on_op,)):
            yield counts

    def lines_in(self, graph: Graph) -> list[int]:
        return sorted({self._made_at.get(node, 0) for node in _nodes(graph)} - {0})

    def statements_in(self, graph: Graph, python: Counter[int]) -> list[tuple[int, str]]:
        """What became of each `if` and loop that Python reached."""
        made = {
            (self._made_at.get(node), node.type)
            for node in _nodes(graph)
            if (inspection.call_site(node).called, node.type) in _AUTOGRAPHS_NODES
        }
        found = []
        for line in sorted(python):
            statement = self._statements[line]
            if isinstance(statement, ast.If):
                is_cond = (line, "If") in made and self._has_own_graph(line, statement)
                found.append((line, "If" if is_cond else "branch"))
            elif isinstance(statement, ast.For | ast.While):
                found.append((line, "While" if (line, "While") in made else "unrolled"))
        return found

    def _has_own_graph(self, line: int, statement: ast.If) -> bool:
        """A node on its line proves nothing: AutoGraph adds one there for a `return` or `continue` inside."""
        body = self._statement(self.source.file, statement.body[0].lineno)
        return body == line or len(self._graphs.get(body, ())) > len(self._graphs[line])


def main_ops(
    counts: Counter[tuple[int, str]], statements: list[tuple[int, str]]
) -> list[tuple[int, str, int]]:
    """Without constants beside other ops, or the ops with which a loop counts its rounds."""
    loops = {line for line, became in statements if became == "While"}
    has_more = {line for line, type in counts if type not in _MINOR}
    return [
        (line, type, count)
        for (line, type), count in counts.items()
        if (type == "While" if line in loops else type not in _MINOR or line not in has_more)
    ]
