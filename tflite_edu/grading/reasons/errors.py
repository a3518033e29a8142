"""Explain an answer's error from its message, the expression that raised it, and the tensors in that."""

import ast
import re
import sys

from tflite_edu.common.words import sentences
from tflite_edu.grading.outcomes import Raised
from tflite_edu.grading.reasons.wording import general
from tflite_edu.grading.verdict import Misconception
from tflite_edu.locale import N_, tr

_STATIC_NONE = re.compile(
    r"NoneType|None values|partially known|Dimension\(None\)|unknown Dimension"
    r"|len is not well defined|Contents: .*None|unknown TensorShape|\(None\)"
)
_WANTS_A_VALUE = re.compile(r"Cannot convert a symbolic|attribute 'numpy'|array element with a sequence")
_WANTS_A_BOOL = re.compile(r"Python `bool`|truth value")
_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")
_NAME = re.compile(r"(?:name|local variable) '(\w+)'")
# Other errors, such as those of shapes and dtypes, often come from a slip some steps earlier.
_OWN_CAUSE = re.compile(r"same graph|uninitialized|item assignment|non-persistent|is not callable")
# Two shapes, one above the other. On one line they cannot be read, and the error below the reason has them.
_DRAWING = re.compile(r"^(.*)[:：]\n.*\n.*\n +\^ (.*)", re.MULTILINE)
_SAYS_NOTHING = N_(
    "If TensorFlow has this name, tflite_edu leaves it out: the op reference lists what is here."
)


def from_error(error: Raised, has_unknown_sizes: bool) -> Misconception | None:
    """The slips that an error's first line and its expression prove."""
    place = error.part or error.line
    nodes = _nodes(place)
    if any(map(_lacks_brackets, _nodes(error.line))):
        return general("missing-brackets", error.line, final=True)
    if _WANTS_A_BOOL.search(error.phrase) and any(map(_is_python_logic, nodes)):
        return general("python-logic", place, final=True)
    if "NameError" in error.classes and (name := _NAME.search(error.phrase)):
        return general("undefined-name", name[1], final=name[1] in sys.stdlib_module_names)
    if not error.explanation and (keyword := _KEYWORD.search(error.phrase)):
        return general("unknown-argument", *keyword.groups())
    if "values to unpack" in error.phrase and re.match(r"(for )?[(\[]?\w+, [\w, )\]]+ (=|in) ", error.line):
        return general("unpacking" if "too many" in error.phrase else "unpacking/fewer", error.line)
    if "refers to a Tensor which does not exist" in error.phrase:
        return general("no-such-tensor")
    if "'SymbolicTensor' object cannot be interpreted as an integer" in error.phrase:
        return general("symbolic-number", place, final=True)
    if has_unknown_sizes and _STATIC_NONE.search(error.phrase):
        return general("static-none", final=True)
    if _WANTS_A_VALUE.search(error.phrase):
        return general("numpy-for-tensors", final=True)
    return None


def from_explanation(error: Raised) -> Misconception | None:
    """The engine finds the cause from the call's own inputs. This adds the learner's names for them."""
    if not error.explanation or error.explanation.startswith(tr(_SAYS_NOTHING)):
        return None
    is_a_spelling = error.name == "AttributeError" or "keyword argument" in error.phrase
    explanation = _DRAWING.sub(lambda found: tr("{}. On {}.", *found.groups()), error.explanation)
    text = sentences(_source_of(error, with_tensors=not is_a_spelling), *explanation.split())
    return general("explained-error", text, final=is_a_spelling or bool(_OWN_CAUSE.search(error.phrase)))


def _source_of(error: Raised, with_tensors: bool) -> str:
    if not (place := error.part or error.line or error.origin):
        return ""
    if not (with_tensors and error.tensors):
        return tr("The error comes from `{}`.", place)
    facts = [
        tr(
            "`{}` is {}",
            name,
            x.dtype if x.shape is None else f"{x.dtype} `{list(x.shape)}`",
            context="dtype",
        )
        for name, x in error.tensors.items()
    ]
    return tr("The error comes from `{}`, where {}.", place, tr(" and ", context="facts").join(facts[:4]))


def _nodes(line: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(f"{line} pass" if line.endswith(":") else line)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # It is one line of a longer statement.
        return []


def _lacks_brackets(node: ast.AST) -> bool:
    """`a > b & c > d` is a chain of comparisons, with `b & c` in the middle."""
    middles = node.comparators[:-1] if isinstance(node, ast.Compare) else []
    return any(
        isinstance(each, ast.BinOp) and isinstance(each.op, ast.BitAnd | ast.BitOr) for each in middles
    )


def _is_python_logic(node: ast.AST) -> bool:
    return isinstance(node, ast.BoolOp | ast.Not) or (isinstance(node, ast.Compare) and len(node.ops) > 1)
