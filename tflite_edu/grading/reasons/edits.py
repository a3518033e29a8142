"""Small changes to a learner's function, each of which would undo one usual slip."""

import ast
import copy
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tflite_edu.grading.reasons import usual_slips as slips
from tflite_edu.grading.reasons.solution_parts import SolutionParts, is_tensorflows
from tflite_edu.locale import tr


@dataclass(frozen=True)
class Edit:
    slip: str  # Its name in `usual_slips.SENTENCES`.
    node: Any  # What is replaced.
    new: str
    about: str = ""  # The part that the sentence names, if it is not the whole node.
    detail: str = ""


def _text(node: ast.AST) -> str:
    return ast.unparse(node)


def changed(node: Any, **fields: object) -> str:
    return _text(type(node)(**dict(ast.iter_fields(node)) | fields))


class ExpressionEdits:
    def __init__(self, function: ast.FunctionDef, solution: SolutionParts, dtypes: list[str]) -> None:
        self._solution, self._dtypes = solution, [f"tf.{name}" for name in dtypes]
        self._nodes = [node for statement in function.body for node in ast.walk(statement)]
        stored = [n.id for n in self._nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        arguments = [node.arg for node in ast.walk(function) if isinstance(node, ast.arg)]
        self._names = list(dict.fromkeys(arguments + stored))
        used = {_text(node.func).rpartition(".")[2] for node in self._nodes if isinstance(node, ast.Call)}
        self._unused = [name for name in solution.functions if name.rpartition(".")[2] not in used]

    def __iter__(self) -> Iterator[Edit]:
        callees = {id(node.func) for node in self._nodes if isinstance(node, ast.Call)}
        for node in self._nodes:
            if edits := getattr(self, f"_{type(node).__name__.lower()}", None):
                yield from edits(node)
            if self._is_a_value(node) and id(node) not in callees:
                yield from self._wrapped(node)
        yield from self._missing_terms()
        yield from self._wrong_parts()

    def _missing_terms(self) -> Iterator[Edit]:
        calls = [_text(node) for node in self._nodes if is_tensorflows(node)]
        terms = dict.fromkeys([*self._names, *calls, *(x for x in self._solution.expressions if len(x) < 40)])
        values = [
            node.value for node in self._nodes if isinstance(node, ast.Assign | ast.Return) and node.value
        ]
        for value, sign, term in itertools.product(values[:-4:-1], slips.TERMS, terms):
            named, unnamed = slips.TERMS[sign]
            step = tr(named, term) if term in self._names or term in calls else tr(unnamed)
            yield Edit("missing-term", value, f"(({_text(value)}) {sign} ({term}))", "", step)

    def _wrong_parts(self) -> Iterator[Edit]:
        """The smallest part that a step of the solution can replace is where the slip is."""
        parts = [node for node in self._nodes if self._is_a_value(node) or isinstance(node, ast.List)]
        for node in sorted(parts, key=lambda node: (isinstance(node, ast.Name), len(_text(node)))):
            yield from (Edit("wrong-part", node, f"({text})") for text in self._solution.expressions)

    def _is_a_value(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self._names and isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.Subscript):
            return isinstance(node.ctx, ast.Load)
        return isinstance(node, ast.Call | ast.BinOp | ast.Compare | ast.UnaryOp)

    def _wrapped(self, node: ast.AST) -> Iterator[Edit]:
        text = f"({_text(node)})"
        for slip, forms in slips.WRAPPERS.items():
            yield from (Edit(slip, node, form.format(text)) for form in forms)
        yield from (Edit("missing-cast", node, f"tf.cast({text}, {each})", "", each) for each in self._dtypes)
        yield from (Edit("missing-op", node, f"{name}({text})", "", name) for name in self._unused)

    def _name(self, node: ast.Name) -> Iterator[Edit]:
        if isinstance(node.ctx, ast.Load) and node.id in self._names:
            yield from (Edit("wrong-name", node, name) for name in self._names if name != node.id)

    def _constant(self, node: ast.Constant) -> Iterator[Edit]:
        value = node.value
        if isinstance(value, bool):
            yield Edit("wrong-switch", node, repr(not value))
        elif isinstance(value, int | float):
            if isinstance(value, int):
                yield from (Edit("off-by-one", node, f"({value + step})") for step in (1, -1))
                yield Edit("python-text", node, repr(str(value)))
                yield Edit("whole-number", node, f"{value}.0")
            yield Edit("sign", node, f"(-{value})")
            others = dict.fromkeys([*self._solution.numbers, 0, 1])
            yield from (Edit("wrong-number", node, repr(other)) for other in others if other != value)
        elif isinstance(value, str) and "->" in value:
            for at in range(len(value) - 1):
                if value[at : at + 2].isalpha():
                    swapped = value[:at] + value[at + 1] + value[at] + value[at + 2 :]
                    yield Edit("wrong-equation", node, repr(swapped))
            letters = sorted(set(filter(str.isalpha, value)))
            for (at, old), new in itertools.product(enumerate(value), letters):
                if old.isalpha():
                    yield Edit("wrong-letter", node, repr(value[:at] + new + value[at + 1 :]))

    def _attribute(self, node: ast.Attribute) -> Iterator[Edit]:
        if (
            _text(node).startswith(("tf.float", "tf.int", "tf.uint", "tf.complex"))
            and node.attr[-1].isdigit()
        ):
            yield from (Edit("wrong-dtype", node, name) for name in self._dtypes)
        for group in slips.RELATED_NAMES:
            for other in group if node.attr in group else ():
                yield Edit("wrong-function", node, changed(node, attr=other))

    def _binop(self, node: ast.BinOp) -> Iterator[Edit]:
        left, right, kind = node.left, node.right, type(node.op)
        if kind in (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult):
            yield Edit("swapped-operands", node, f"({changed(node, left=right, right=left)})")
        for other, slip in slips.OPERATORS.get(kind, {}).items():
            yield Edit(slip, node, f"({changed(node, op=other())})")
        if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
            inner = ast.BinOp(left.right, node.op, right)
            yield Edit("brackets", node, f"({changed(left, right=inner)})")
        if isinstance(right, ast.BinOp):
            inner = ast.BinOp(left, node.op, right.left)
            yield Edit("brackets", node, f"({changed(right, left=inner)})")
        for kept, dropped in [(left, right), (right, left)]:
            yield Edit("extra-term", node, f"({_text(kept)})", _text(dropped))

    def _unaryop(self, node: ast.UnaryOp) -> Iterator[Edit]:
        yield Edit("sign" if isinstance(node.op, ast.USub) else "inverted", node, f"({_text(node.operand)})")

    def _compare(self, node: ast.Compare) -> Iterator[Edit]:
        for other, slip in slips.OPERATORS.get(type(node.ops[0]), {}).items():
            yield Edit(slip, node, changed(node, ops=[other(), *node.ops[1:]]))

    def _tuple(self, node: ast.Tuple | ast.List) -> Iterator[Edit]:
        for order in _swaps(node.elts):
            yield Edit("swapped-items", node, _in_place_of(node, order))

    _list = _tuple

    def _subscript(self, node: ast.Subscript) -> Iterator[Edit]:
        if not isinstance(node.ctx, ast.Load):
            return
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]

        def indexed(slip: str, new: list[Any]) -> Edit:
            return Edit(slip, node, changed(node, slice=ast.Tuple(new) if len(new) > 1 else new[0]))

        yield Edit("extra-index", node, _text(node.value))
        yield indexed("index-axis", [ast.Slice(), *parts])
        yield indexed("index-axis", [ast.Constant(...), *parts])
        if len(parts) > 1:
            yield indexed("index-axis", parts[1:])
        yield from (indexed("index-axis", order) for order in _swaps(parts))
        for at, part in enumerate(parts):
            if isinstance(part, ast.Slice):
                yield indexed("wrong-slice", [*parts[:at], _shifted(part), *parts[at + 1 :]])
                for field, bound in itertools.product(("lower", "upper", "step"), (None, 1, -1)):
                    new = copy.copy(part)
                    setattr(new, field, bound and ast.Constant(bound))
                    yield indexed("wrong-slice", [*parts[:at], new, *parts[at + 1 :]])

    def _call(self, node: ast.Call) -> Iterator[Edit]:
        name, arguments = _text(node.func), node.args
        yield from (Edit("swapped-arguments", node, changed(node, args=order)) for order in _swaps(arguments))
        for first, second in itertools.combinations(node.keywords, 2):
            if _kind_of_constant(first.value) != _kind_of_constant(second.value):
                continue  # A text in the place of a switch, say, could pass only by luck.
            names = {first.arg: second.arg, second.arg: first.arg}
            keywords = [ast.keyword(names.get(each.arg, each.arg), each.value) for each in node.keywords]
            yield Edit("swapped-arguments", node, changed(node, keywords=keywords))
        if arguments:
            yield Edit("extra-op", node, f"({_text(arguments[0])})", name)
            if isinstance(inner := arguments[0], ast.Call) and inner.args:
                outer = ast.Call(node.func, [inner.args[0], *arguments[1:]], node.keywords)
                new = changed(inner, args=[outer, *inner.args[1:]])
                yield Edit("wrong-order", node, new, name, _text(inner.func))
        if name == "len" and arguments:
            yield Edit("first-axis-only", node, f"int(tf.size({_text(arguments[0])}))")
        for keyword in node.keywords:
            others = [each for each in node.keywords if each is not keyword]
            slip = "wrong-axis" if keyword.arg == "axis" else "extra-argument"
            yield Edit(slip, node, changed(node, keywords=others), "", _text(keyword))
        if is_tensorflows(node):
            yield from self._settings(node, name.rpartition(".")[2])
            yield from (Edit("wrong-function", node.func, other) for other in self._unused)

    def _settings(self, node: ast.Call, name: str) -> Iterator[Edit]:
        def having(slip: str, keyword: str, value: str) -> Edit:
            others = [each for each in node.keywords if each.arg != keyword]
            new = changed(node, keywords=[*others, ast.keyword(keyword, ast.Name(value))])
            return Edit(slip, node, new, "", f"axis={value}" if keyword == "axis" else keyword)

        if name.startswith(slips.AXIS_COMES_SECOND) or any(each.arg == "axis" for each in node.keywords):
            by_position = name.startswith(slips.AXIS_COMES_SECOND) and len(node.args) > 1
            for axis in ("0", "1", "-1", "2", "-2", "None", "[1, 2]"):
                if by_position:
                    arguments = [node.args[0], ast.Name(axis), *node.args[2:]]
                    yield Edit("wrong-axis", node, changed(node, args=arguments), "", f"axis={axis}")
                else:
                    yield having("wrong-axis", "axis", axis)
        if name.startswith(("reduce_", "norm")):
            yield having("missing-keepdims", "keepdims", "True")
        for keyword, value in slips.SETTINGS.get(name, {}).items():
            yield having("missing-argument", keyword, value)
        for call in self._solution.calls:
            for each in call.keywords if _text(call.func).endswith(f".{name}") else ():
                yield having("missing-argument", each.arg, _text(each.value))
        if name in slips.MAKERS:
            yield from (having("missing-argument", "dtype", each) for each in self._dtypes)


def _kind_of_constant(node: ast.AST) -> type | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return type(value) if isinstance(value, str | bool) else None


def _shifted(part: ast.Slice) -> ast.Slice:
    """Backwards, both ends of a slice are one place lower than those of the same slice forwards."""
    ends = (end and ast.BinOp(end, ast.Sub(), ast.Constant(1)) for end in (part.lower, part.upper))
    return ast.Slice(next(ends), next(ends), part.step)


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for first, second in itertools.combinations(range(min(len(items), 4)), 2):
        order = list(items)
        order[first], order[second] = order[second], order[first]
        yield order


def _in_place_of(node: ast.Tuple | ast.List, items: list[Any]) -> str:
    text = ", ".join(map(_text, items))
    return f"[{text}]" if isinstance(node, ast.List) else f"({text})"
