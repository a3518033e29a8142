"""A submission's cells, parsed once: which can run, and which hold an answer."""

import ast
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import cells, decoding
from tflite_edu.classroom.intake.cells import SourceCell
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.marking import prose
from tflite_edu.classroom.marking.english import Say
from tflite_edu.classroom.marking.handed_out import HandedOut
from tflite_edu.classroom.running.job import statement_step
from tflite_edu.grading.format import Exercise
from tflite_edu.locale import N_

_MOST_HELPERS = 10
_SPACE = "[ \t\u3000]"  # A cell with a syntax error may have full-width signs.
_TOP_LEVEL_DEFINITION = re.compile(
    rf"^\u3000*(?:(?:def|class){_SPACE}+(\w+)|(\w+){_SPACE}*[=＝])", re.MULTILINE
)


@dataclass(frozen=True)
class Parsed:
    python: str = ""  # Without IPython's own syntax.
    lines: tuple[int, ...] = ()  # Where each top-level statement starts.
    names: frozenset[str] = frozenset()  # Those that it defines, assigns or imports.
    shape: str = ""  # Equal for the same code, whatever its comments and layout.
    syntax_error: tuple[str, int, str] | None = None  # The error, the number of its line, and that line.
    functions: frozenset[str] = frozenset()  # Those, and the classes, that it defines at its top level.


@dataclass(frozen=True)
class CodeCell:
    number: int  # Among all the file's cells, from 1.
    source: SourceCell
    parsed: Parsed

    def defines(self, exercise: Exercise) -> bool:
        if self.parsed.syntax_error:
            return self.source.is_code and _looks_like_definition(self.source.text, exercise.name)
        return exercise.name in self.parsed.names

    def is_starter(self, exercise: Exercise) -> bool:
        return self.parsed.shape == _parse(exercise.starter_text).shape

    def checks(self, exercise: Exercise) -> bool:
        return bool(
            re.search(rf"^[^#\n]*\bcheck\([\"'\w.\s]*\b{exercise.name}\b", self.source.text, re.MULTILINE)
        )


@dataclass(frozen=True)
class Statement:
    cell: CodeCell
    line: int  # In the cell, from 1.
    start: str

    def quoted(self, say: Say) -> str:
        """Words by which a reader can find it."""
        if first := self.cell.source.line:
            return say(N_("`{}` (line {})"), self.start, first + self.line - 1)
        return say(N_("`{}` (cell {})"), self.start, self.cell.number)


class SubmittedCode:
    def __init__(
        self, found: Sequence[SourceCell], assignment: Assignment, modules: Mapping[str, str]
    ) -> None:
        self.exercises, self.modules = assignment.checked, dict(modules)
        self.handed_out = HandedOut(found, assignment.wordings)
        self.written = prose.WrittenAnswers(found, assignment, self.handed_out)
        self.cells = [
            CodeCell(number, cell, _parse(cell.text))
            for number, cell in enumerate(found, 1)
            if cell.text.strip() and (cell.is_code or self._is_retyped(cell))
        ]
        if sum(len(cell.parsed.lines) for cell in self.cells) > cells.MOST_STATEMENTS:
            raise Ungradable(Reason.TOO_MANY_STATEMENTS.format(f"{cells.MOST_STATEMENTS:,}"))
        self._tagged = {cell.answers for cell in found}

    @property
    def text(self) -> str:
        return "\n".join([*(cell.source.text for cell in self.cells), *self.modules.values()])

    @property
    def work(self) -> str:
        """The code and the written answers."""
        return "\n".join([self.text, *self.written.texts.values()])

    @property
    def identity(self) -> str:
        """Equal for two files that must get the same marks."""
        return repr(([(cell.number, cell.source) for cell in self.cells], self.modules))

    @property
    def has_answers(self) -> bool:
        has_code = any(self.homes(each) or each.id in self._tagged for each in self.exercises)
        return (
            has_code
            or bool(self.written.in_place)
            or (not self.exercises and any(self.written.texts.values()))
        )

    @property
    def is_edited(self) -> bool:
        return any(self.written.in_place.values()) or any(self.edited_homes(each) for each in self.exercises)

    def with_helpers(self, answer: str) -> str:
        """An answer after the cells that define the functions which it uses."""
        texts = [answer]
        for text in texts:
            used = set(re.findall(r"\w+", text)) - _parse(text).functions
            for cell in self.cells:
                helper = cell.source.text.strip("\n")
                if used & cell.parsed.functions and helper not in texts and len(texts) < _MOST_HELPERS:
                    texts.append(helper)
        return "\n\n".join(reversed(texts))[: prose.LONGEST]

    def broken_helpers(self, home: CodeCell) -> dict[str, CodeCell]:
        """By a name that this cell uses, the cell with a syntax error that would have defined it."""
        used = set(re.findall(r"\w+", home.source.text))
        return {
            name: cell
            for cell in self.cells
            if cell.parsed.syntax_error and cell.source.is_code and cell is not home
            for found in _TOP_LEVEL_DEFINITION.finditer(cell.source.text)
            if (name := found[1] or found[2]) in used
        }

    def homes(self, exercise: Exercise) -> list[CodeCell]:
        """The cells that may hold the answer."""
        return [cell for cell in self.cells if cell.defines(exercise) or cell.source.answers == exercise.id]

    def edited_homes(self, exercise: Exercise) -> list[CodeCell]:
        return [cell for cell in self.cells if cell.defines(exercise) and not cell.is_starter(exercise)]

    def passed_checks(self, exercise: Exercise) -> list[CodeCell]:
        """By their saved output."""
        return [cell for cell in self.cells if cell.source.says_correct and cell.checks(exercise)]

    @functools.cached_property
    def statements(self) -> dict[str, Statement]:
        """By their steps."""
        found = {}
        for cell in self.cells:
            lines = cell.parsed.python.split("\n")
            for index, line in enumerate(cell.parsed.lines):
                start = decoding.printable(lines[line - 1][:200].replace("`", "'"))[:60]
                found[statement_step(cell.number, index)] = Statement(cell, line, start)
        return found

    def _is_retyped(self, cell: SourceCell) -> bool:
        """Whether this Markdown or raw cell is really an answer."""
        names = (exercise.name for exercise in self.exercises)
        return len(cell.text) < 100_000 and any(_looks_like_definition(cell.text, name) for name in names)


def _looks_like_definition(text: str, name: str) -> bool:
    return bool(re.search(rf"^{_SPACE}*(def{_SPACE}+{name}\b|{name}{_SPACE}*[=＝])", text, re.MULTILINE))


@functools.lru_cache(maxsize=256)  # Most cells are the same throughout a class.
def _parse(text: str) -> Parsed:
    try:
        python, tree = cells.parse(text)
    except SyntaxError as error:
        line = (error.text or "").strip()[:200]
        return Parsed(syntax_error=(f"{type(error).__name__}: {error.msg}", error.lineno or 1, line))
    try:
        shape = ast.dump(tree)
    except (ValueError, RecursionError):  # A huge number, or very deep code.
        shape = python
    names = frozenset(filter(None, map(_bound_name, ast.walk(tree))))
    functions = frozenset(node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return Parsed(python, tuple(node.lineno for node in tree.body), names, shape, functions=functions)


def _bound_name(node: ast.AST) -> str:
    match node:
        case (
            ast.FunctionDef(name)
            | ast.AsyncFunctionDef(name)
            | ast.ClassDef(name)
            | ast.Name(name, ast.Store())
        ):
            return name
        case ast.alias(name, alias):
            return alias or name
    return ""
