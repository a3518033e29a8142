"""Run an answer and report what it did, as plain data. Nothing here knows what is right.

A task (from `task_for`) and an attempt (from `run`) are both ready for JSON, so an answer can run in a
process that never sees the exercise's solution or seed.
"""

import contextlib
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any, NotRequired, TypedDict

import numpy as np

from tflite_edu.core.values import composite
from tflite_edu.grading import plain, source, streams, trace
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.format import LATEST, Exercise, FunctionExercise

Data = dict[str, Any]
Namespace = dict[str, Any]

_LONGEST_TEXT = 2000
_VAGUE_ERRORS = {"object", "BaseException", "Exception", "OpError"}


class Task(TypedDict):
    """What to try an answer on. Handed-out notebooks store these, so the keys must stay."""

    name: str
    release: str
    cases: list[object] | None  # Encoded by `plain`. None for predictions, which take no inputs.
    parameters: NotRequired[list[str]]
    placeholders: NotRequired[dict[str, plain.StaticShape]]


class PlaceholderError(Exception):
    """The answer did not create a placeholder that the exercise feeds."""


def task_for(exercise: Exercise, seeds: Sequence[int]) -> Task:
    task: Task = {"name": exercise.name, "release": exercise.release, "cases": None}
    if isinstance(exercise, FunctionExercise):
        task["parameters"] = exercise.parameters
        task["placeholders"] = {
            name: None if shape is None else list(shape) for name, shape in exercise.placeholders.items()
        }
        task["cases"] = [plain.encode(case) for seed in seeds for case in exercise.cases(seed)]
    return task


def run(task: Task, namespace: Namespace, backend: Backend = ENGINE) -> Data:
    """Try the answer that `namespace`, such as a notebook's globals, holds under the task's name."""
    if task["name"] not in namespace:
        return {"missing": True}
    answer = namespace[task["name"]]
    if task["cases"] is None or not callable(answer):
        return {"value": plain.encode(plain.map_leaves(_without_running, answer))}
    homes = [namespace, *_globals_of(answer)]
    outcomes = [_run_case(task, plain.decode(case), answer, homes, backend) for case in task["cases"]]
    return {"fingerprint": source.fingerprint(answer), "outcomes": outcomes}


def run_text(task: Task, text: str, backend: Backend = ENGINE) -> Data:
    """Try an answer that is given as the text of a cell."""
    return run(task, source.run_cell(text), backend)


def run_question(text: str, asks: str, release: str, backend: Backend = ENGINE) -> Data:
    """The outcome of the code of a prediction, given as the text of a function named `question`."""
    namespace = source.run_cell(text)
    outcome: Data = {}
    with backend.release(release) as tf, _with_tf(tf, [namespace]), _recorded(outcome, [namespace]):
        result = namespace["question"]()
        if asks in ("shape", "dtype"):
            result = getattr(result, asks, result)
        outcome["result"] = plain.encode(_evaluate(tf, release, _taken_apart(tf, result), {}))
    return outcome


def _run_case(
    task: Task, case: Data, answer: Callable[..., object], homes: list[Namespace], backend: Backend
) -> Data:
    outcome: Data = {}
    with backend.release(task["release"]) as tf, _with_tf(tf, homes):
        arguments, feeds = _arguments(tf, task, case)
        result = None
        with backend.observe() as events, _recorded(outcome, homes):
            result = _taken_apart(tf, answer(*arguments.values()))
            feeds |= _feeds_by_name(tf, {name: case[name] for name in case if name not in arguments})
            outcome["result"] = plain.encode(_evaluate(tf, task["release"], result, feeds))
        if events is not None:
            outcome |= trace.summarise(events, arguments, result)
    return outcome


def as_tensor(tf: ModuleType, leaf: object) -> object:
    """An array as a constant tensor, and any other value as it is."""
    if not isinstance(leaf, plain.PlainArray):
        return leaf
    if leaf.dtype == "bfloat16":
        return tf.cast(tf.constant(leaf.values), tf.bfloat16)
    return tf.constant(leaf.values, tf.as_dtype(leaf.dtype))


def _arguments(tf: ModuleType, task: Task, case: Data) -> tuple[Data, Data]:
    arguments, feeds = {}, {}
    for name in task["parameters"]:
        if name in task["placeholders"]:
            value: Any = case[name] if isinstance(case[name], plain.PlainArray) else plain.array(case[name])
            arguments[name] = tf.placeholder(tf.as_dtype(value.dtype), task["placeholders"][name], name=name)
            feeds[arguments[name].name] = value.values
        else:
            arguments[name] = plain.map_leaves(lambda leaf: as_tensor(tf, leaf), case[name])
    return arguments, feeds


def _feeds_by_name(tf: ModuleType, inputs: Data) -> Data:
    for name in inputs:
        if not any(
            op.name == name and "Placeholder" in op.type for op in tf.get_default_graph().get_operations()
        ):
            raise PlaceholderError(f'The default graph has no placeholder with name="{name}" to feed.')
    return {f"{name}:0": plain.to_numpy(value) for name, value in inputs.items()}


def _evaluate(tf: ModuleType, release: str, result: Any, feeds: Data) -> Any:
    """The result with every tensor replaced by its contents."""

    def is_tensor(leaf: Any) -> bool:
        return isinstance(leaf, tf.Tensor | tf.Variable)

    tensors = [leaf for leaf in plain.leaves(result) if is_tensor(leaf)]
    if release == LATEST or not tensors:
        values = iter([tensor.numpy() for tensor in tensors])
    else:
        with tensors[0].graph.as_default(), tf.Session() as session:
            if tf.global_variables():
                session.run(tf.global_variables_initializer(), feeds)
            values = iter(session.run(tensors, feeds))

    def contents(leaf: Any) -> Any:
        if not is_tensor(leaf):
            return _without_running(leaf)
        return plain.array(next(values), is_tensor=True, static_shape=trace.static_shape(leaf))

    return plain.map_leaves(contents, result)


def _taken_apart(tf: ModuleType, result: object) -> object:
    """Each composite value, such as a sparse tensor, becomes a dict of its tensors."""

    def parts(leaf: Any) -> Any:
        if isinstance(leaf, tf.IndexedSlices):  # A gradient is as right in this form as in the dense one.
            return tf.convert_to_tensor(leaf)
        return leaf if isinstance(leaf, tf.TensorArray) else composite.named_components(leaf) or leaf

    return plain.map_leaves(parts, result)


def _without_running(leaf: Any) -> Any:
    """Dtypes, shapes and error classes as names and lists. They may come from any release, or from NumPy."""
    if isinstance(leaf, type):
        return leaf.__name__
    kinds = {cls.__name__ for cls in type(leaf).__mro__}
    if "DType" in kinds:
        return leaf.base_dtype.name
    if isinstance(leaf, np.dtype):
        return leaf.name
    if "TensorShape" in kinds:
        return "unknown" if leaf.ndims is None else leaf.as_list()
    if "Dimension" in kinds:
        return leaf.value
    if hasattr(leaf, "numpy"):
        with contextlib.suppress(Exception):  # A graph's tensor has no value.
            return plain.array(leaf.numpy())
    return leaf


def _globals_of(answer: Callable[..., object]) -> list[Namespace]:
    function = inspect.unwrap(getattr(answer, "func", answer))
    return [function.__globals__] if hasattr(function, "__globals__") else []


@contextlib.contextmanager
def _with_tf(tf: ModuleType, homes: list[Namespace]) -> Iterator[None]:
    """Make `tf` the exercise's release for the answer and its helpers, whatever the notebook imported."""
    with contextlib.ExitStack() as undo:
        for home in homes:
            if "tf" in home:
                undo.callback(home.__setitem__, "tf", home["tf"])
            else:
                undo.callback(home.pop, "tf", None)
            home["tf"] = tf
            if "np" not in home:
                undo.callback(home.pop, "np", None)
                home["np"] = np
        yield


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _LONGEST_TEXT - self.tell())])
        return len(text)


@contextlib.contextmanager
def _recorded(outcome: Data, homes: list[Namespace]) -> Iterator[None]:
    """Put what the block prints on either stream, and the error that ends it, in `outcome`."""
    printed = _Printed()
    try:
        with (
            contextlib.redirect_stdout(printed),
            streams.divert_stderr(printed),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame, line) for frame, line in frames if any(frame.f_globals is home for home in homes)]
        outcome["error"] = {
            "classes": [cls.__name__ for cls in type(error).__mro__ if cls.__name__ not in _VAGUE_ERRORS]
            or [type(error).__name__],
            "message": str(error).strip()[:_LONGEST_TEXT],
            "line": linecache.getline(own[-1][0].f_code.co_filename, own[-1][1]).strip() if own else "",
        }
    outcome["printed"] = printed.getvalue()
