"""From the text that a reader pasted to code that can run. Every line keeps its number."""

import ast
import re
import textwrap
import warnings
from pathlib import Path

from tflite_edu.locale import tr
from tflite_edu.scripts.guess_release import guess_release

SEE, SHOW = "__playground_see__", "__playground_show__"

_PROMPT = re.compile(r"\s*(>>>|\.\.\.)( |$)")
_NOT_PYTHON = re.compile(r"\s*(```|%%?[a-z]|![a-z])")
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_LONGEST_LABEL = 40


def file_name() -> str:
    """The code's name in tracebacks, and in the engine's messages."""
    return tr("your code", context="playground")


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, file_name())


def _is_python(source: str) -> bool:
    try:
        parse(source)
    except _PARSE_ERRORS:
        return False
    return True


def tidied(text: str) -> tuple[str, list[str]]:
    """The code without what a web page, a console or a notebook put around it, and notes that say so."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if _is_python(text):
        return text, []
    lines, notes = text.replace("\xa0", " ").split("\n"), []
    if any(line.lstrip().startswith(">>>") for line in lines):
        lines = [line[found.end() :] if (found := _PROMPT.match(line)) else "" for line in lines]
        notes.append(tr("This was copied from a console. Only the lines after >>> or ... were run."))
    if skipped := [number for number, line in enumerate(lines, 1) if _NOT_PYTHON.match(line)]:
        lines = ["" if number in skipped else line for number, line in enumerate(lines, 1)]
        notes.append(tr("Lines that start with %, ! or ``` are not Python, and were skipped."))
    return textwrap.dedent("\n".join(lines)), notes


def _use_the_chosen_release(tree: ast.Module) -> None:
    """The book writes `import tflite_edu as tf`, which alone would always give 2.21's names."""
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.Import) else ():
            if alias.asname and alias.name in ("tflite_edu", "tflite_edu.compat.v1"):
                alias.name = alias.name.replace("tflite_edu", "tensorflow")


def likely_release(source: str) -> str:
    try:
        tree = parse(source)
        _use_the_chosen_release(tree)
        source = ast.unparse(tree)
    except _PARSE_ERRORS:  # The run reports it.
        source = ""
    nowhere = Path(__file__, "pasted.py")  # Inside a file, so that it has no modules beside it.
    return guess_release(nowhere, f"import tensorflow as tf\n{source}".encode())


def _wrapped_in(hook: str, value: ast.expr, *details: str) -> ast.expr:
    call = ast.Call(ast.Name(hook, ast.Load()), [value, *map(ast.Constant, details)], [])
    return ast.fix_missing_locations(ast.copy_location(call, value))


def _seen(value: ast.expr, label: str = "") -> ast.expr:
    if isinstance(value, ast.Constant | ast.JoinedStr | ast.Starred | ast.Yield | ast.YieldFrom):
        return value
    text = ast.unparse(value)
    shortened = label or f"{text[:_LONGEST_LABEL]}…"
    return _wrapped_in(SEE, value, text if len(text) <= _LONGEST_LABEL else shortened)


def prepared(source: str) -> ast.Module:
    """The tree to run. Values that get no name pass through `SEE`, and the last also through `SHOW`."""
    tree = parse(source)
    _use_the_chosen_release(tree)
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Expr)]:
        call = node.value
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("print", "tf.print"):
            call.args = [_seen(each) for each in call.args]
        else:
            node.value = _seen(call, tr("result", context="playground"))
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and not source.rstrip().endswith(";"):
        last.value = _wrapped_in(SHOW, last.value)
    return tree
