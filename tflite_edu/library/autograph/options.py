"""`tf.autograph`: seeing and steering the conversion."""

import ast
from collections.abc import Callable, Iterable
from enum import Enum
from functools import wraps
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.values import nest
from tflite_edu.locale import tr


@export("autograph.experimental.Feature")
class Feature(Enum):
    """Conversions that are off unless `tf.function` gets them as `experimental_autograph_options`."""

    ASSERT_STATEMENTS = "ASSERT_STATEMENTS"


def checked(features: Iterable[Any]) -> frozenset[Feature]:
    unsupported(
        "tf.function (but for ASSERT_STATEMENTS)",
        experimental_autograph_options=any(not isinstance(each, Feature) for each in features),
    )
    return frozenset(features)


@export("autograph.to_code", v1=[])
def to_code(entity: Any, recursive: bool = True, experimental_optional_features: Any = None) -> str:
    """The source that AutoGraph makes of a function. What it calls is converted later, when it is called.

    >>> import textwrap
    >>> "ag__.for_stmt" in tf.autograph.to_code(textwrap.dedent)
    True
    """
    from tflite_edu.library.autograph import conversion  # malt takes a tenth of a second to import.

    function = getattr(entity, "__func__", entity)
    features = checked(nest.flatten(experimental_optional_features or ()))
    if not hasattr(function, "__code__"):
        raise ValueError(
            f"Cannot apply autograph to {entity!r}\n"
            + tr("Give a Python function. A tf.function has it as .python_function.")
        )
    tree = conversion.rewritten(function, features)
    if isinstance(tree, ast.FunctionDef):
        tree.name = f"tf__{tree.name}"
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n"


@export(v1=["autograph.to_code"])
def to_code_v1(
    entity: Any,
    recursive: bool = True,
    arg_values: object = None,
    arg_types: object = None,
    indentation: str = "  ",
    experimental_optional_features: Any = None,
) -> str:
    """1.x's `to_code`."""
    unsupported(
        "tf.autograph.to_code", arg_values=arg_values, arg_types=arg_types, indentation=indentation != "  "
    )
    return to_code(entity, recursive, experimental_optional_features)


@export("autograph.experimental.do_not_convert")
def do_not_convert(func: Callable[..., Any] | None = None) -> Any:
    """Decorate a function so that AutoGraph leaves it alone, and all that it calls.

    >>> double = tf.autograph.experimental.do_not_convert(lambda x: x * 2)
    >>> print(tf.function(double)(tf.constant(4)))
    tf.Tensor(8, shape=(), dtype=int32)
    """
    if func is None:
        return do_not_convert

    @wraps(func)
    def unconverted(*args: Any, **kwargs: Any) -> Any:
        if executing_eagerly():
            return func(*args, **kwargs)
        graph = get_default_graph()
        before, graph._autograph = graph._autograph, None
        try:
            return func(*args, **kwargs)
        finally:
            graph._autograph = before

    return unconverted


@export("autograph.experimental.set_loop_options")
def set_loop_options(
    parallel_iterations: int | None = None,
    swap_memory: bool | None = None,
    maximum_iterations: Any = None,
    shape_invariants: Any = None,
) -> None:
    """As the first line of a loop, give it options of `tf.while_loop`. Outside a graph it does nothing.

    `shape_invariants` is a list of pairs: a variable of the loop, and a shape with None where it may change.

    >>> for i in tf.range(2):
    ...     tf.autograph.experimental.set_loop_options(maximum_iterations=100)
    """
