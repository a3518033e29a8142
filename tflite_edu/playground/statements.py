"""Which statement each line belongs to, and which names that statement gives a value."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

# These methods change what is known of their object's shapes.
_SHAPING = ("set_shape", "build", "add")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(eq=False)
class SourceStatement:
    """A simple statement, or the head of a block. Several that share a line count as one."""

    first: int
    last: int
    names: list[str] = field(default_factory=list)  # Such as "y" or "self.w".
    function: str = ""  # The one that it defines.
    parameters: list[str] = field(default_factory=list)
    returns: bool = False
    body: range = range(0)  # The lines of its block.

    @property
    def holds_its_body(self) -> bool:
        """As `if ready: x = 1` does. The line alone then cannot tell how often the body ran."""
        return bool(self.body) and self.body.start <= self.last


def _names_in(target: ast.expr | None) -> Iterator[str]:
    if isinstance(target, ast.Tuple | ast.List):
        for each in target.elts:
            yield from _names_in(each)
    elif isinstance(target, ast.Starred | ast.Subscript):
        yield from _names_in(target.value)
    elif isinstance(target, ast.Attribute):
        yield from (f"{owner}.{target.attr}" for owner in _names_in(target.value))
    elif isinstance(target, ast.Name) and target.id != "_":
        yield target.id


def _targets(node: ast.stmt) -> list[ast.expr | None]:
    if isinstance(getattr(node, "value", None), ast.Yield | ast.YieldFrom | ast.Await):
        return []  # The function is left before the name has its value.
    match node:
        case ast.Assign(targets=targets):
            return [*targets]
        case ast.AugAssign() | ast.For() | ast.AnnAssign(value=ast.expr()):
            return [node.target]
        case ast.With(items=items):
            return [item.optional_vars for item in items]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))) if method in _SHAPING:
            return [owner]
    return []


def _head_ends(node: ast.stmt, body: list[ast.stmt]) -> int:
    """The last line before its block that has a part of it."""
    heads = (
        each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.stmt | ast.ExceptHandler)
    )
    parts = (part for head in heads for part in ast.walk(head) if isinstance(part, ast.expr | ast.arg))
    ends = [part.end_lineno or 0 for part in parts]
    return min(max([node.lineno, *ends]), body[0].lineno)


def statements_by_line(tree: ast.Module) -> dict[int, SourceStatement]:
    owners: dict[int, SourceStatement] = {}
    for node in ast.walk(tree):  # A block's head comes before what is in it.
        if not isinstance(node, ast.stmt):
            continue
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        statement = owners.get(first) or SourceStatement(first, first)
        if body := getattr(node, "body", None):
            statement.last = _head_ends(node, body)
            statement.body = range(body[0].lineno, body[-1].end_lineno + 1)
        elif not isinstance(node, ast.Match):
            statement.last = max(statement.last, node.end_lineno or first)
        if isinstance(node, _FUNCTIONS):
            statement.function = node.name
            statement.parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        statement.names += [name for target in _targets(node) for name in _names_in(target)]
        statement.returns |= isinstance(node, ast.Return)
        owners.update(dict.fromkeys(range(first, statement.last + 1), statement))
    return owners
