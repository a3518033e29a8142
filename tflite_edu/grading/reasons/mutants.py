"""Make the usual slips in a solution's text. An answer that behaves like one of these has made that slip."""

import ast
from collections.abc import Callable, Iterator, Sequence

from tflite_edu.grading.reasons.usual_slips import AXIS_COMES_SECOND


def mutants(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of a misconception's name and the text with that slip, made in one place or in all."""
    for name, places, change in _slips():
        count = len(places(ast.parse(text)))
        choices = [slice(index, index + 1) for index in range(count)]
        if count > 1:
            choices.append(slice(None))
        for chosen in choices:
            tree = ast.parse(text)
            for node in places(tree)[chosen]:
                change(node)
            yield name, ast.unparse(tree)


def _slips() -> Iterator[tuple[str, Callable[[ast.AST], Sequence[ast.AST]], Callable[..., None]]]:
    """Each slip's name, how to find the places for it, and how to make it in one."""
    yield "missing-keepdims", _keepdims, lambda node: setattr(node, "value", ast.Constant(False))
    for axis in (0, 1, -1, None):
        yield "wrong-axis", _calls_with_axis, lambda call, axis=axis: _set_axis(call, axis)
    yield "integer-division", _divisions, lambda node: setattr(node, "op", ast.FloorDiv())


def _keepdims(tree: ast.AST) -> list[ast.keyword]:
    keywords = [node for node in ast.walk(tree) if isinstance(node, ast.keyword)]
    return [node for node in keywords if node.arg in ("keepdims", "keep_dims")]


def _divisions(tree: ast.AST) -> list[ast.BinOp]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)]


def _calls_with_axis(tree: ast.AST) -> list[ast.Call]:
    def has_axis(call: ast.Call) -> bool:
        by_position = getattr(call.func, "attr", "").startswith(AXIS_COMES_SECOND) and len(call.args) > 1
        return by_position or any(keyword.arg == "axis" for keyword in call.keywords)

    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and has_axis(node)]


def _set_axis(call: ast.Call, axis: int | None) -> None:
    for keyword in call.keywords:
        if keyword.arg == "axis":
            keyword.value = ast.Constant(axis)
            return
    call.args[1] = ast.Constant(axis)
