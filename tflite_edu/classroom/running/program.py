"""Pick out of a submission the code that one answer needs.

An answer's own cell runs whole. From other cells come only the statements that make or change a name that
the answer uses, directly or through its helpers. So nothing else in the notebook can cost it anything.
"""

import ast
import dis
import functools
import re
import types
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import cells
from tflite_edu.classroom.intake.cells import SourceCell
from tflite_edu.classroom.running.job import ProgramStep
from tflite_edu.grading.format import Exercise

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ONLY_SHOW = {"print", "display", "check"}


@dataclass(frozen=True)
class Statement:
    text: str
    shape: str  # Equal for the same code, whatever its comments and layout.
    binds: frozenset[str]
    uses: frozenset[str]
    changes: frozenset[str]  # Such as `table` in `table.append(1)`, `table[0] = 1` and `fill(table)`.
    calls: frozenset[str]  # Functions whose results it drops, such as `fill` in `fill()`.
    defines: str  # The function or class that it defines. Its effects then come only with a call.
    imports: bool
    shows: bool


@dataclass(frozen=True)
class Program:
    steps: list[ProgramStep]
    answer: str = ""  # The text of the answer's cell.
    syntax_error: str = ""


class SubmittedCode:
    """One submission's cells, parsed once for all its exercises."""

    def __init__(self, found: Sequence[SourceCell], exercises: Sequence[Exercise]) -> None:
        self._exercises = exercises
        self._answers = {exercise.name for exercise in exercises}
        self._cells = [cell for cell in found if cell.is_code or self._is_retyped(cell)]
        self._parsed = [_statements(cell.text) for cell in self._cells]
        if sum(len(parsed) for parsed in self._parsed if not isinstance(parsed, str)) > cells.MOST_STATEMENTS:
            raise Ungradable(f"the file has more than {cells.MOST_STATEMENTS:,} top-level statements")
        self._modules = {"tf", "np"}.union(*(each.binds for _, each in self._all() if each.imports))
        self._reach = {  # The globals that each function sets or changes.
            each.defines: (each.binds | each.changes & each.uses) - {each.defines}
            for _, each in self._all()
            if each.defines
        }

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self._cells)

    @property
    def identity(self) -> str:
        """Equal for two files that must get the same marks."""
        return repr(self._cells)

    @property
    def has_answers(self) -> bool:
        return any(self._homes(exercise) for exercise in self._exercises)

    @property
    def is_edited(self) -> bool:
        return any(self._rank(home, each)[0] > 0 for each in self._exercises for home in self._homes(each))

    def program(self, exercise: Exercise) -> Program:
        home = self._home(exercise)
        if home is None:
            return Program([])
        own, text = self._parsed[home], self._cells[home].text.strip("\n")
        if isinstance(own, str):
            return Program([], text, own)
        needed = self._needed(exercise.name, home)
        chosen = [(place, each) for place, each in self._all() if place in needed or place[0] == home]
        chosen.sort(key=lambda pair: not (pair[1].imports and pair[0] in needed))  # In case cells were moved.
        steps: list[ProgramStep] = [
            {"text": each.text, "own": place[0] == home, "fatal": not (each.imports or each.shows)}
            for place, each in chosen
        ]
        return Program(steps, text)

    def _is_retyped(self, cell: SourceCell) -> bool:
        """Whether this Markdown or raw cell is really an answer."""
        return len(cell.text) < 100_000 and any(_defines(cell.text, name) for name in self._answers)

    def _all(self) -> Iterator[tuple[tuple[int, int], Statement]]:
        for number, parsed in enumerate(self._parsed):
            if not isinstance(parsed, str):
                yield from (((number, position), each) for position, each in enumerate(parsed))

    def _homes(self, exercise: Exercise) -> list[int]:
        """The cells that may hold the answer."""
        return [
            number
            for number, (cell, parsed) in enumerate(zip(self._cells, self._parsed))
            if cell.answers == exercise.id
            or (
                cell.is_code and _defines(cell.text, exercise.name)
                if isinstance(parsed, str)
                else any(exercise.name in each.binds for each in parsed)
            )
        ]

    def _home(self, exercise: Exercise) -> int | None:
        return max(self._homes(exercise), key=lambda home: self._rank(home, exercise), default=None)

    def _rank(self, number: int, exercise: Exercise) -> tuple[int, bool, int]:
        """Work that runs comes before work that does not, and that before a starter. Then the last wins."""
        parsed = self._parsed[number]
        if isinstance(parsed, str):
            merit = 1
        else:
            starter = {each.shape for each in _statements(exercise.starter_text) if not isinstance(each, str)}
            binders = {each.shape for each in parsed if exercise.name in each.binds}
            merit = 2 if binders - starter else 0 if binders else -1
        return merit, self._cells[number].is_code, number

    def _needed(self, answer: str, home: int) -> set[tuple[int, int]]:
        homes = {each.name: self._home(each) for each in self._exercises}
        needed: set[tuple[int, int]] = set()
        seen, waiting = set(), [answer, "*"]
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            binders = [(place, each) for place, each in self._all() if name in each.binds]
            last = homes.get(name, home)
            if any(place[0] == last for place, _ in binders) and name != "*":
                binders = self._up_to(last, name, binders)
            changers = [(place, each) for place, each in self._all() if self._changes(each, name)]
            for place, each in binders + changers:
                needed.add(place)
                waiting += each.uses
        return needed

    def _changes(self, statement: Statement, name: str) -> bool:
        """Trying out an answer or a helper changes nothing, and might never end."""
        if statement.defines or name in self._modules or statement.uses & (self._answers - {name}):
            return False
        called = statement.calls & self._reach.keys()
        return name in statement.changes or any(name in self._reach[function] for function in called)

    def _up_to(
        self, last: int | None, name: str, binders: list[tuple[tuple[int, int], Statement]]
    ) -> list[tuple[tuple[int, int], Statement]]:
        """A cell that makes a name owns it. Earlier cells count only if it builds on what they made."""
        own = [(place, each) for place, each in binders if place[0] == last]
        builds_on = name in own[0][1].uses and not own[0][1].defines
        return [pair for pair in binders if builds_on and pair[0] < own[0][0]] + own


def _defines(text: str, name: str) -> bool:
    return bool(re.search(rf"^[ \t]*(def +{name}\b|{name} *=)", text, re.MULTILINE))


@functools.lru_cache(maxsize=256)  # Most cells are the same throughout a class.
def _statements(text: str) -> tuple[Statement, ...] | str:
    """The cell's statements, or its syntax error."""
    try:
        text, tree = cells.parse(text)
        if len(tree.body) > cells.MOST_STATEMENTS:
            raise SyntaxError(f"a cell may have {cells.MOST_STATEMENTS:,} statements")
        return tuple(_statement(text, node) for node in tree.body)
    except SyntaxError as error:
        line = f"\n    {error.text.strip()[:200]}" if error.text else ""
        return f"{type(error).__name__}: {error.msg} (line {error.lineno or 1} of the cell){line}"
    except RecursionError:
        return "SyntaxError: this cell is nested too deeply"


def _statement(cell: str, node: ast.stmt) -> Statement:
    with warnings.catch_warnings(action="ignore"):
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(ast.Module([node], []), "<cell>", "exec", flags=flags, dont_inherit=True)
    binds = {each.argval for each in dis.get_instructions(code) if each.opname == "STORE_NAME"}
    uses = set()
    for each in _instructions(code):
        if each.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            uses.add(each.argval)
        elif each.opname == "STORE_GLOBAL":
            binds.add(each.argval)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")

    lines = cell.split("\n")[: node.end_lineno]
    lines[-1] = lines[-1].encode()[: node.end_col_offset].decode()
    decorators = getattr(node, "decorator_list", [])
    start = node.lineno - 1
    while decorators and not (start < decorators[0].lineno and lines[start].startswith("@")) and start:
        start -= 1
    lines[start] = lines[start].encode()[node.col_offset :].decode()
    effects = list(_effects(node))
    return Statement(
        "\n".join(lines[start:]),
        ast.dump(node),
        frozenset(binds),
        frozenset(uses),
        frozenset(name for name, called in effects if not called),
        frozenset(name for name, called in effects if called),
        defines=node.name if isinstance(node, _DEFINITIONS) else "",
        imports=isinstance(node, ast.Import | ast.ImportFrom),
        shows=isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and _root(node.value) in _ONLY_SHOW,
    )


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _effects(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Names that the code may change in place (False), and functions called for their effect (True)."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        yield _root(node), False
    elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        if _root(call) not in _ONLY_SHOW:
            yield _root(call), isinstance(call.func, ast.Name)
            yield from ((each.id, False) for each in call.args if isinstance(each, ast.Name))
    else:
        for child in ast.iter_child_nodes(node):
            yield from _effects(child)


def _root(node: ast.expr) -> str:
    """The name at the start of an expression such as `a.b[0](c)`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
