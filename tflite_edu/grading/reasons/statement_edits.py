"""Changes to the order and the place of a function's statements."""

import ast
from collections.abc import Iterator
from typing import Any

from tflite_edu.grading.reasons.edits import Edit

_BLOCKS = (ast.For, ast.While, ast.With, ast.If)
_UPDATES = {ast.Add: "assign_add", ast.Sub: "assign_sub"}


def statement_edits(function: ast.FunctionDef) -> Iterator[Edit]:
    """Each replaces the whole function."""
    for owner in list(ast.walk(function)):
        if isinstance(owner, (ast.FunctionDef, *_BLOCKS)):
            original = owner.body
            for slip, body, *parts in list(_bodies(original)):
                owner.body = body
                text = ast.unparse(ast.fix_missing_locations(function))
                owner.body = original
                yield Edit(
                    slip,
                    function,
                    text,
                    *(ast.unparse(each).partition("\n")[0].rstrip(":") for each in parts),
                )


def _bodies(body: list[Any]) -> Iterator[tuple[Any, ...]]:
    for at, statement in enumerate(body):
        before, after = body[:at], body[at + 1 :]
        if len(body) > 1 and not isinstance(statement, (ast.Return, ast.FunctionDef, *_BLOCKS)):
            yield "extra-statement", before + after, statement
        for slip, text in _rewritten(statement):
            yield slip, [*before, ast.parse(text).body[0], *after], statement
        for steps in range(1, min(len(after), 3) + 1):
            later = [*before, *after[:steps], statement, *after[steps:]]
            yield "statement-order", later, statement, after[steps - 1]
        if isinstance(statement, _BLOCKS):
            for slip, moved, *parts in _across(before, statement, after):
                yield slip, moved, *parts, statement


def _across(before: list[Any], block: Any, after: list[Any]) -> Iterator[tuple[Any, ...]]:
    def holding(body: list[Any]) -> ast.AST:
        return type(block)(**dict(ast.iter_fields(block)) | {"body": body})

    inside = block.body
    for at, statement in enumerate(before):
        yield (
            "belongs-inside",
            [*before[:at], *before[at + 1 :], holding([statement, *inside]), *after],
            statement,
        )
    if after:
        yield "belongs-inside", [*before, holding([*inside, after[0]]), *after[1:]], after[0]
    for at, statement in enumerate(inside if len(inside) > 1 else ()):
        rest = holding(inside[:at] + inside[at + 1 :])
        yield "belongs-outside", [*before, statement, rest, *after], statement
        yield "belongs-outside", [*before, rest, statement, *after], statement


def _rewritten(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    match statement:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() | ast.Attribute() as target], value=value):
            name, new = ast.unparse(target), ast.unparse(value)
            yield "rebound-variable", f"{name}.assign({new})"
            yield "lost-total", f"{name} = {name} + ({new})"
        case ast.AugAssign(target=target, op=op, value=value):
            name, new = ast.unparse(target), ast.unparse(value)
            if type(op) in _UPDATES:
                yield "rebound-variable", f"{name}.{_UPDATES[type(op)]}({new})"
        case ast.Expr(value=ast.Call(args=[ast.Name(id=name), *_]) as call):
            yield "unused-result", f"{name} = {ast.unparse(call)}"
