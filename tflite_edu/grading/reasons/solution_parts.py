"""The functions, numbers and expressions of a solution, which a right answer is likely to need too."""

import ast
import copy
from typing import Any

_LONGEST_EXPRESSION = 400


def is_tensorflows(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).startswith("tf.")


class SolutionParts:
    def __init__(self, text: str, parameters: list[str]) -> None:
        """`parameters` are the learner's names for them."""
        function: Any = ast.parse(text).body[0]
        nodes: list[Any] = list(ast.walk(function))
        self.calls = [node for node in nodes if is_tensorflows(node)]
        self.functions = list(dict.fromkeys(ast.unparse(call.func) for call in self.calls))
        constants: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
        self.numbers = list(dict.fromkeys(x for x in constants if type(x) in (int, float) and x <= 10_000))
        self.expressions = _expressions(function, parameters)


class _Inlining(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)


def _expressions(function: ast.FunctionDef, parameters: list[str]) -> list[str]:
    """Its steps, each written in terms of the parameters alone. The result itself is left out."""
    values: dict[str, ast.expr] = {
        own.arg: ast.Name(name) for own, name in zip(function.args.args, parameters)
    }
    found: dict[str, None] = {}
    results = set()
    for statement in function.body:
        if not isinstance(statement, ast.Assign | ast.Return) or statement.value is None:
            continue
        value = _Inlining(values).visit(copy.deepcopy(statement.value))
        for node in ast.walk(value):
            if isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Compare | ast.List):
                found[ast.unparse(node)] = None
        if isinstance(statement, ast.Return):
            results.add(ast.unparse(value))
        elif isinstance(target := statement.targets[0], ast.Name):
            values[target.id] = value
        elif isinstance(target, ast.Tuple):
            for at, name in enumerate(target.elts):
                is_written_out = isinstance(value, ast.Tuple)
                values[ast.unparse(name)] = (
                    value.elts[at] if is_written_out else ast.Subscript(value, ast.Constant(at))
                )
    return [text for text in found if text not in results and len(text) <= _LONGEST_EXPRESSION]
