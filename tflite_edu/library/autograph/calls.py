"""Deciding what to convert: the learner's functions and methods, and no library's."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any, TypeVar

from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.logs import get_logger
from tflite_edu.library.autograph import expressions, options
from tflite_edu.locale import tr

Features = frozenset[options.Feature]
Trace = TypeVar("Trace")

CONVERTED = "<converted>"  # The last constant of converted code, and of each function inside it.

_LIBRARIES = {"tflite_edu", "numpy", "scipy", "pandas", "matplotlib", "IPython", "ipykernel", "tqdm", "malt"}
_PYTHONS_FOLDERS = (os.path.dirname(inspect.__file__), "<frozen")
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def _features() -> Features | None:
    """Those of the function being traced. None if AutoGraph is off."""
    return None if executing_eagerly() else get_default_graph()._autograph


def converted(function: Any, features: Features) -> Any:
    """Something to call in place of `function`. It is the same one if there is nothing to convert."""
    if isinstance(function, MethodType):
        return MethodType(converted(function.__func__, features), function.__self__)
    if isinstance(function, partial):
        return partial(converted(function.func, features), *function.args, **function.keywords)
    if isinstance(function, FunctionType):
        return _converted_function(function, features) if _is_the_learners(function) else function
    call = inspect.getattr_static(type(function), "__call__", None)
    if isinstance(call, FunctionType) and not isinstance(function, type):
        return MethodType(converted(call, features), function)
    return function


def _is_the_learners(function: FunctionType) -> bool:
    package, code = str(function.__globals__.get("__name__")).partition(".")[0], function.__code__
    is_pythons = package in sys.stdlib_module_names and code.co_filename.startswith(_PYTHONS_FOLDERS)
    is_converted = code.co_consts[-1:] == (CONVERTED,)
    return not (is_pythons or package in _LIBRARIES or code.co_flags & _SUSPENDS or is_converted)


def _converted_function(function: FunctionType, features: Features) -> FunctionType:
    from tflite_edu.library.autograph import conversion  # malt takes a tenth of a second to import.

    known = _conversions(function.__code__, function.__code__.co_filename)
    if features not in known:
        try:
            known[features] = conversion.convert_code(function, features)
        except Exception as error:  # As in TensorFlow. Code with no tensor for a condition works unconverted.
            known[features] = None
            name = function.__qualname__
            get_logger().warning(f"AutoGraph could not transform {name} and will run it as-is: {error}")
    return function if (code := known[features]) is None else conversion.with_code(function, code)


@lru_cache(maxsize=1024)
def _conversions(code: CodeType, file: str) -> dict[Features, CodeType | None]:
    """Where the conversions of one piece of code are kept. Equal code may come from different files."""
    return {}


def converted_call(
    function: Any, args: tuple[Any, ...], kwargs: dict[str, Any] | None, scope: Any = None
) -> Any:
    """Every call in converted code comes through here."""
    if function is eval or function is locals or function is globals:
        return _in_callers_frame(function, args, scope)
    features = _features()
    if features is None and not executing_eagerly():  # Inside `do_not_convert`.
        return function(*args, **(kwargs or {}))
    builtin = next((ours for theirs, ours in expressions.BUILTINS.items() if function is theirs), None)
    function = builtin or converted(function, features or frozenset())
    return function(*args, **(kwargs or {}))


def _in_callers_frame(function: Any, args: tuple[Any, ...], scope: Any) -> Any:
    """These three look at the frame that called them, which here is `converted_call`."""
    frame = sys._getframe(2)
    names: dict[str, Any] = {}
    outer: Any = frame
    # A branch or a loop body is now a function, and sees only the names that it uses.
    while outer is not None:
        if any(value is scope for value in outer.f_locals.values()) and outer.f_globals is frame.f_globals:
            names = {**outer.f_locals, **names}
        outer = outer.f_back
    if function is eval:
        return eval(*args, *(frame.f_globals, names) if len(args) == 1 else ())
    return names if function is locals else frame.f_globals


def converted_in_graphs(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that the engine calls back, such as that of `map_fn`."""
    features = _features()
    return function if features is None else converted(function, features)


def converted_in_functions(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same, but not in a plain graph, such as one of 1.x."""
    if executing_eagerly() or not get_default_graph().building_function:
        return function
    return converted_in_graphs(function)


def trace_converted(
    trace: Callable[[Callable[..., Any], Features | None], Trace],
    function: Callable[..., Any],
    features: Features,
) -> Trace:
    """Trace with AutoGraph, or without if that alone makes a program of the first release fail.

    That release used an eager tensor in an `if` or a `for` as Python does. AutoGraph builds a node for it.
    """
    features = options.checked(features)
    before = expressions.staged.eager_tensors
    try:
        return trace(converted(function, features), features)
    except (TypeError, ValueError, NotImplementedError, AttributeError) as error:
        if expressions.staged.eager_tensors == before:
            raise
        try:
            plain = trace(function, None)
        except Exception:
            raise error from None
        warn_of_leniency(
            tr("It was traced without AutoGraph, which fails with {}: {}", type(error).__name__, error)
        )
        return plain
