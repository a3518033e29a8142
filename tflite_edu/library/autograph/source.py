"""Finding a function's syntax tree in the file or the cell that defined it."""

import ast
import inspect
import linecache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


def definition_of(function: FunctionType) -> Definition:
    """A fresh tree, with the file's own line numbers."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    text = "".join(lines) if code.co_name == "<lambda>" else _block(lines, code.co_firstlineno)
    found = [node for node in ast.walk(ast.parse(text)) if _defines(node, code)]
    if not found:
        raise OSError("its source code is not available")
    return min(found, key=_length) if code.co_name == "<lambda>" else found[0]  # type: ignore[return-value, arg-type]


def _block(lines: list[str], first: int) -> str:
    """Just one `def`, since parsing a long file for each of its functions would be slow."""
    block = "".join(inspect.getblock(lines[first - 1 :]))
    return "\n" * (first - 2) + "if True:\n" + block if block[:1].isspace() else "\n" * (first - 1) + block


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name and (*node.decorator_list, node)[0].lineno == code.co_firstlineno
    if not isinstance(node, ast.Lambda) or code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    # A line may have several. This one's body covers the places of all the code's instructions.
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    places = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if d and c is not None]
    inside = [start <= first and last <= end for first, last in places]  # type: ignore[operator]
    return bool(places) and all(inside)


def _length(node: ast.Lambda) -> int:
    return sum(1 for _ in ast.walk(node))
