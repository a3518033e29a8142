"""Turn an author's functions into the text that learners see, and that text back into functions."""

import ast
import dis
import hashlib
import inspect
import re
import textwrap
import types
from collections.abc import Callable
from typing import Any

import numpy as np

import tflite_edu
from tflite_edu.common.sources import remember_source


def _lines_and_tree(function: Callable[..., object]) -> tuple[list[str], ast.FunctionDef]:
    text = textwrap.dedent(inspect.getsource(function))
    text = re.sub(r"[ \t]*# (noqa|type: ignore)\b.*", "", text)
    tree = ast.parse(text).body[0]
    assert isinstance(tree, ast.FunctionDef)
    return text.rstrip().split("\n"), tree


def renamed(function: Callable[..., object], name: str) -> str:
    """The function's text under another name, without its decorators."""
    lines, tree = _lines_and_tree(function)
    return "\n".join(lines[tree.lineno - 1 :]).replace(f"def {tree.name}", f"def {name}", 1)


def body(function: Callable[..., object]) -> str:
    """The function's statements as a notebook cell: no docstring, and a bare expression for `return`."""
    lines, tree = _lines_and_tree(function)
    last = tree.body[-1]
    if isinstance(last, ast.Return):
        lines[last.lineno - 1] = lines[last.lineno - 1].replace("return ", "", 1)
    start = tree.body[0].end_lineno if ast.get_docstring(tree) else tree.lineno
    return textwrap.dedent("\n".join(lines[start:])).strip()


def run_cell(text: str) -> dict[str, Any]:
    """Run text as a learner's cell would be run, and return its globals."""
    namespace: dict[str, Any] = {"np": np, "tf": tflite_edu}
    filename = f"<answer {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}>"
    remember_source(filename, text)
    exec(compile(text, filename, "exec"), namespace)
    return namespace


def unread(function: Callable[..., object], parameters: list[str]) -> list[str]:
    """Those of the exercise's parameters that the function never mentions, whatever it calls them."""
    code = getattr(inspect.unwrap(getattr(function, "python_function", function)), "__code__", None)
    if code is None or code.co_argcount != len(parameters) or "locals" in code.co_names:
        return []
    read = set(code.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:  # From Python 3.13, one instruction may have two names.
            read.update(instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval])
    return [name for name, own in zip(parameters, code.co_varnames) if own not in read]


def fingerprint(function: Callable[..., object]) -> str:
    """Equal for two functions with the same code, whatever their comments and layout."""

    def describe(code: object) -> object:
        if not isinstance(code, types.CodeType):
            return code
        return code.co_code, code.co_names, [describe(constant) for constant in code.co_consts]

    return hashlib.sha256(ascii(describe(getattr(function, "__code__", None))).encode()).hexdigest()
