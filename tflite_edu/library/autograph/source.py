"""Finding a function's syntax tree in the file or the cell that defined it."""

import ast
import inspect
import linecache
from types import CodeType, FunctionType
from typing import Any

Definition = ast.FunctionDef | ast.Lambda


def definition_of(function: FunctionType) -> Definition:
    """A fresh tree, with the file's own line numbers."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    text = "".join(lines) if code.co_name == "<lambda>" else _block(lines, code.co_firstlineno)
    definitions = (
        node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.Lambda)
    )
    found = [node for node in definitions if _defines(node, code)]
    if not found:
        raise OSError("its source code is not available")
    return found[-1]  # Of lambdas within each other, the innermost.


def _block(lines: list[str], first: int) -> str:
    """Just one `def`, since parsing a long file for each of its functions would be slow."""
    block = "".join(inspect.getblock(lines[first - 1 :]))
    return "\n" * (first - 2) + "if True:\n" + block if block[:1].isspace() else "\n" * (first - 1) + block


def _defines(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        starts = [each.lineno for each in node.decorator_list] + [node.lineno]
        return node.name == code.co_name and starts[0] == code.co_firstlineno
    if code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    # A line may have several. This one's body covers the places of all the code's instructions.
    body: Any = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    places = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if d]
    return bool(places) and all(start <= first and last <= end for first, last in places)
