"""Find one small change that makes a learner's function pass. That proves where the slip is.

This runs the learner's code, so only `check` in the learner's own notebook uses it. A graded assignment does
not: there it would be a way to find answers by trial.
"""

import ast
import contextlib
import inspect
import re
import sys
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from types import FrameType, ModuleType
from typing import Any

from tflite_edu.common.sources import remember_source
from tflite_edu.common.words import sentences
from tflite_edu.core.primitives.events import listening
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.reasons.edits import Edit, ExpressionEdits
from tflite_edu.grading.reasons.solution_parts import SolutionParts
from tflite_edu.grading.reasons.statement_edits import statement_edits
from tflite_edu.grading.reasons.usual_slips import SENTENCES
from tflite_edu.grading.verdict import Misconception
from tflite_edu.locale import tr

_LONGEST_FUNCTION = 4000  # Characters.
# Work is counted in ops and lines, not seconds, so that every computer gives the same reason.
_WORK_IN_ALL, _WORK_OF_A_RUN = 55_000, 12_000
_WORK_OF_STARTING, _WORK_OF_TRACING, _WORK_OF_AUTOGRAPH, _WORK_OF_A_LINE = 20, 60, 250, 0.2
# A changed call of one of these could do harm, and an `except` could hide the end of the allowed work.
_UNSAFE = re.compile(
    r"\b(open|os|shutil|Path|subprocess|input|exec|eval|save\w*|write\w*|sleep|except)\b *[(.:\w]"
)
_RANKS = {slip: rank for rank, slip in enumerate(SENTENCES)}
_FILE = "<a changed answer>"
_DATASETS, _WORK_IN_A_DATASET = "tflite_edu.library.data.", 0.5  # For each call.


class _TooMuchWork(BaseException):
    """A change may make a loop endless."""


class _LimitedEngine:
    """A backend that counts work, and ends a run that takes too much."""

    shows_ops = False

    def __init__(self, has_loops: bool) -> None:
        self.work = self._limit = 0.0
        self._has_loops = has_loops

    def function_traced(self) -> None:
        self.work += _WORK_OF_TRACING

    def __call__(self, *_: object, work: float = 1) -> None:
        self.work += work
        if self.work > self._limit:
            raise _TooMuchWork

    def _follow(self, frame: FrameType, *_: object) -> Any:
        if frame.f_globals.get("__name__", "").startswith(_DATASETS):  # Their ops are not reported.
            self(work=_WORK_IN_A_DATASET)
        if frame.f_code.co_filename != _FILE:
            return None
        self(work=_WORK_OF_A_LINE)
        return self._follow

    @contextlib.contextmanager
    def release(self, name: str) -> Iterator[ModuleType]:
        self.work += _WORK_OF_STARTING
        self._limit, debugger = self.work + _WORK_OF_A_RUN, sys.gettrace()
        with ENGINE.release(name) as tf, listening(self):
            sys.settrace(self._follow if self._has_loops else debugger)
            try:
                yield tf
            finally:
                sys.settrace(debugger)


def search(
    answer: Any, solution: str, dtypes: list[str], fits: Callable[[object, Backend], bool]
) -> Iterator[tuple[object, Misconception]]:
    """Each changed function whose results are right, as `fits` says. `dtypes` are the exercise's."""
    answer = inspect.unwrap(getattr(answer, "python_function", answer))
    try:
        written = textwrap.dedent(inspect.getsource(answer))
        tree = ast.parse(written)
    except (OSError, TypeError, SyntaxError):
        return
    text = ast.unparse(tree)  # One line for each statement.
    function = ast.parse(text).body[0]
    if not isinstance(function, ast.FunctionDef) or len(text) > _LONGEST_FUNCTION or _UNSAFE.search(text):
        return

    parts = SolutionParts(solution, [each.arg for each in function.args.args])
    edits = [*ExpressionEdits(function, parts, dtypes), *statement_edits(function)]
    engine, tried = _LimitedEngine(has_loops=bool(re.search("while|for |[Dd]ata", text))), {text}
    for group in _in_order(edits):
        if engine.work > _WORK_IN_ALL:
            break
        if (new := _applied(text, group)) in tried:
            continue
        tried.add(new)
        engine.work += _WORK_OF_AUTOGRAPH if "tf.function" in new else 0
        changed = _defined(new, function.name, answer.__globals__)
        try:
            if changed and fits(changed, engine):
                yield (
                    changed,
                    _explained(group, written, dict(zip(ast.walk(function), ast.walk(tree.body[0])))),
                )
        except _TooMuchWork:
            engine.work -= _WORK_OF_A_RUN * 0.8  # Or a few endless loops would end the search.


def _in_order(edits: list[Edit]) -> list[list[Edit]]:
    """Each edit alone, and then the same slip undone in all its places."""
    alike = defaultdict(list)
    for edit in edits:
        old = "" if isinstance(edit.node, ast.FunctionDef) else ast.unparse(edit.node)
        is_setting = edit.slip in ("missing-keepdims", "missing-argument", "wrong-axis", "boundary")
        if old and edit.slip not in ("missing-term", "wrong-part"):
            change = "" if is_setting else edit.new.replace(old, "")
            alike[edit.slip, edit.detail, change].append(edit)
            if isinstance(edit.node, ast.Call):
                alike[edit.slip, edit.detail, f"{ast.unparse(edit.node.func)} {change}"].append(edit)
    several = [group for group in alike.values() if 1 < len(group) <= 4 and group[0].slip != "sign"]
    return sorted([*([edit] for edit in edits), *several], key=lambda group: _RANKS[group[0].slip])


def _applied(text: str, edits: Sequence[Edit]) -> str:
    if isinstance(edits[0].node, ast.FunctionDef):
        return edits[0].new
    lines = [line.encode() for line in text.split("\n")]  # Columns count bytes.
    untouched = len(lines), 0
    for edit in sorted(edits, key=lambda edit: (edit.node.lineno, edit.node.col_offset), reverse=True):
        row, start, end = edit.node.lineno - 1, edit.node.col_offset, edit.node.end_col_offset
        if (row, end) <= untouched:
            lines[row] = lines[row][:start] + edit.new.encode() + lines[row][end:]
            untouched = row, start
    return b"\n".join(lines).decode(errors="replace")


def _defined(text: str, name: str, notebook: dict[str, Any]) -> object:
    namespace = dict(notebook)
    remember_source(_FILE, text)
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(text, _FILE, "exec"), namespace)
    except Exception:
        return None
    return namespace[name]


def _explained(edits: Sequence[Edit], written: str, originals: dict[Any, Any]) -> Misconception:
    """It quotes the code as the learner wrote it, with their brackets and their quotation marks."""
    edit = edits[0]
    node = originals[edit.node]
    part = edit.about or " ".join((ast.get_source_segment(written, node) or "").split())
    words = [tr(SENTENCES[edit.slip], part, edit.detail)]
    line = written.split("\n")[node.lineno - 1].strip()
    if not isinstance(node, ast.FunctionDef) and len(part) < min(len(line) / 2, 20):
        words.insert(0, tr("Look at `{}`.", line))
    if len(edits) > 1:
        words.append(tr("The same mistake is in {} places.", len(edits)))
    words.append(tr("Your answer needs no other change."))
    outline = tr(SENTENCES[edit.slip], "…", "…")
    return Misconception(edit.slip, sentences(*words), quotes_the_answer=True, final=True, outline=outline)
