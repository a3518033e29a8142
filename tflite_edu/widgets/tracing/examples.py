"""Ready functions for the tracing explorer, and the calls that a reader may write for them."""

import ast
from functools import lru_cache, partial
from types import ModuleType
from typing import Any, NamedTuple

import tflite_edu
from tflite_edu import locale
from tflite_edu.core.context import overridden
from tflite_edu.core.tracing.function import Function
from tflite_edu.locale import N_
from tflite_edu.widgets import trials
from tflite_edu.widgets.programs import example_lines, run_example
from tflite_edu.widgets.tracing.recorder import CallRecorder
from tflite_edu.widgets.tracing.recording import CallsRecording

OPTIONS = [N_("default"), "reduce_retracing", "input_signature"]
LARGEST_NUMBER = 99  # It may be a number of rounds.
_DTYPES = ("bool", "int32", "int64", "float32", "float64")


class TracingExample(NamedTuple):
    program: str
    specs: list[str]  # Its input signature.
    offered: list[str]  # The arguments of some calls to choose from.
    opening: int  # How many of these it starts with.


EXAMPLES = {
    "print": TracingExample(
        """\
@tf.function
def double(x):
    print("Python sees", x)
    tf.print("The graph sees", x)
    return x * 2""",
        ["tf.TensorSpec([None], tf.int32)"],
        [
            "tf.constant([1, 2])",
            "tf.constant([3, 4])",
            "tf.constant([3, 4, 5])",
            "tf.constant([6])",
            "tf.constant([1.0, 2.0])",
            "1",
            "2",
        ],
        3,
    ),
    N_("side effects"): TracingExample(
        """\
seen = []
counter = tf.Variable(0)

@tf.function
def count(x):
    seen.append(x)
    counter.assign_add(1)
    return len(seen), counter.value()""",
        ["tf.TensorSpec([], tf.int32)"],
        ["tf.constant(1)", "tf.constant(2)", "tf.constant(3)", "1", "2"],
        3,
    ),
    "if": TracingExample(
        """\
@tf.function
def postage(weight, express):
    if weight > 2:
        price = weight * 3
    else:
        price = weight + 4
    if express:
        price = price * 2
    return price""",
        ["tf.TensorSpec([], tf.float32)", "tf.TensorSpec([], tf.bool)"],
        [
            "tf.constant(4.0), False",
            "tf.constant(1.0), False",
            "tf.constant(1.0), True",
            "tf.constant(1.0), tf.constant(True)",
            "4.0, False",
        ],
        3,
    ),
    "for": TracingExample(
        """\
@tf.function
def grow(savings, years):
    for year in range(years):
        savings = savings * 1.5
    return savings""",
        ["tf.TensorSpec([], tf.float32)", "tf.TensorSpec([], tf.int32)"],
        [
            "tf.constant(8.0), 2",
            "tf.constant(8.0), 3",
            "tf.constant(8.0), tf.constant(3)",
            "tf.constant(8.0), tf.constant(5)",
        ],
        3,
    ),
    "while": TracingExample(
        """\
@tf.function
def halvings(x):
    count = tf.constant(0)
    while x > 1:
        x = x / 2
        count += 1
    return count""",
        ["tf.TensorSpec([], tf.float32)"],
        ["tf.constant(8.0)", "tf.constant(50.0)", "tf.constant(0.5)", "8.0", "tf.constant(8)"],
        2,
    ),
}


def _is_tf(node: ast.expr, *names: str) -> bool:
    return ast.unparse(node) in [f"tf.{name}" for name in names]


def _is_plain(node: ast.expr) -> bool:
    """Whether it only writes down a small value. Nothing else that a reader types is run."""
    match node:
        case ast.Constant(value=value) | ast.UnaryOp(ast.USub(), ast.Constant(value=value)):
            is_number = isinstance(value, int | float)
            return value <= LARGEST_NUMBER if is_number else value is None or isinstance(value, str)  # type: ignore[operator]
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return all(map(_is_plain, items))
        case ast.Call(function, [value, *rest], keywords) if _is_tf(function, "constant"):
            dtypes = [*rest, *(each.value for each in keywords)]
            return _is_plain(value) and all(_is_tf(each, *_DTYPES) for each in dtypes)
    return False


def parse_call(text: str) -> ast.Expression | None:
    """None unless the text is the plain arguments of one call."""
    try:
        tree = ast.parse(f"call({text}\n)", mode="eval")
    except (SyntaxError, ValueError):
        return None
    match tree.body:
        case ast.Call(ast.Name(), args, keywords):
            return tree if all(map(_is_plain, [*args, *(each.value for each in keywords)])) else None
    return None


def _arguments(text: str, tf: ModuleType) -> Any:
    names = {"tf": tf, "call": lambda *args, **kwargs: (args, kwargs)}
    return eval(compile(parse_call(text) or "", "<call>", "eval"), names)


def program_of(example: str, options: str) -> str:
    specs = "".join(f"    {spec},\n" for spec in EXAMPLES[example].specs)
    settings = {
        "reduce_retracing": "(reduce_retracing=True)",
        "input_signature": f"(input_signature=[\n{specs}])",
    }
    return EXAMPLES[example].program.replace("@tf.function", "@tf.function" + settings.get(options, ""))


def example_run(example: str, options: str, calls: tuple[str, ...], with_rewritten: bool) -> CallsRecording:
    return _recorded(example, options, calls, with_rewritten, locale.language())


@lru_cache(maxsize=32)
def _recorded(
    example: str, options: str, calls: tuple[str, ...], with_rewritten: bool, _language: str
) -> CallsRecording:
    """A recording holds sentences, so each language has its own."""
    source = example_lines(f"{example} example, {options}", program_of(example, options))
    with tflite_edu.release(trials.RELEASE) as tf, overridden(device="", listeners=()):
        [function] = [each for each in run_example(source, tf).values() if isinstance(each, Function)]
        recorder = CallRecorder(function, source)
        for text in calls:
            recorder.call(text, partial(_arguments, text, tf))
        return recorder.recording(with_rewritten)
