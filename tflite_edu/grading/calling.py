"""Call an answer on one input, eagerly, in a traced function or in a session, and take its values."""

import contextlib
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from tflite_edu.core.values import composite
from tflite_edu.grading import plain, trace
from tflite_edu.grading.format import LATEST
from tflite_edu.locale import tr


class PlaceholderError(Exception):
    """The answer did not create a placeholder that the exercise feeds."""


class AnswerCall:
    """`arguments` and `returned` are the objects that the answer was given and gave, as far as it got."""

    def __init__(self, tf: ModuleType, release: str, shapes: Mapping[str, plain.StaticShape]) -> None:
        self._tf, self._release, self._shapes = tf, release, shapes
        self._arrays: dict[str, Any] = {}  # For the placeholders.
        self.arguments: dict[str, Any] = {}
        self.returned: object = None

    def prepare(self, inputs: dict[str, Any]) -> None:
        tf = self._tf
        for name, value in inputs.items():
            if name not in self._shapes:
                self.arguments[name] = plain.map_leaves(lambda leaf: as_tensor(tf, leaf), value)
                continue
            array: Any = value if isinstance(value, plain.PlainArray) else plain.array(value)
            dtype, shape, self._arrays[name] = tf.as_dtype(array.dtype), self._shapes[name], array.values
            if self._release == LATEST:
                self.arguments[name] = tf.TensorSpec(shape, dtype, name)
            else:
                self.arguments[name] = tf.placeholder(dtype, shape, name=name)

    def result(self, answer: Callable[..., object], fed_by_name: dict[str, Any]) -> object:
        tf = self._tf
        if self._release == LATEST and self._arrays:
            return self._traced(answer)
        self.returned = taken_apart(tf, answer(*self.arguments.values()))
        feeds = {self.arguments[name].name: array for name, array in self._arrays.items()}
        return evaluated(tf, self._release, self.returned, feeds | _feeds_by_name(tf, fed_by_name))

    def _traced(self, answer: Callable[..., object]) -> object:
        tf, specs = self._tf, [self.arguments[name] for name in self._arrays]

        def body(*placeholders: object) -> list[Any]:
            self.arguments.update(zip(self._arrays, placeholders))
            self.returned = taken_apart(tf, answer(*self.arguments.values()))
            return _tensors_in(tf, self.returned)

        results = tf.function(body, input_signature=specs, autograph=False)(*self._arrays.values())
        return _with_values(tf, self.returned, [each.numpy() for each in results])


def as_tensor(tf: ModuleType, leaf: object) -> object:
    """An array as a constant tensor, and any other value as it is."""
    if not isinstance(leaf, plain.PlainArray):
        return leaf
    if leaf.dtype == "bfloat16":
        return tf.cast(tf.constant(leaf.values), tf.bfloat16)
    return tf.constant(leaf.values, tf.as_dtype(leaf.dtype))


def _feeds_by_name(tf: ModuleType, inputs: dict[str, Any]) -> dict[str, Any]:
    for name in inputs:
        if not any(
            op.name == name and "Placeholder" in op.type for op in tf.get_default_graph().get_operations()
        ):
            raise PlaceholderError(tr('The default graph has no placeholder with name="{}" to feed.', name))
    return {f"{name}:0": plain.to_numpy(value) for name, value in inputs.items()}


def _is_tensor(tf: ModuleType, leaf: object) -> bool:
    return isinstance(leaf, tf.Tensor | tf.Variable)


def _tensors_in(tf: ModuleType, result: object) -> list[Any]:
    return [leaf for leaf in plain.leaves(result) if _is_tensor(tf, leaf)]


def evaluated(tf: ModuleType, release: str, result: object, feeds: dict[str, Any]) -> object:
    """The result with every tensor replaced by its contents."""
    tensors = _tensors_in(tf, result)
    if release == LATEST or not tensors:
        return _with_values(tf, result, [tensor.numpy() for tensor in tensors])
    with tensors[0].graph.as_default(), tf.Session() as session:
        if tf.global_variables():
            session.run(tf.global_variables_initializer(), feeds)
        return _with_values(tf, result, session.run(tensors, feeds))


def _with_values(tf: ModuleType, result: object, values: list[Any]) -> object:
    remaining = iter(values)

    def contents(leaf: Any) -> Any:
        if not _is_tensor(tf, leaf):
            return without_running(leaf)
        return plain.array(next(remaining), is_tensor=True, static_shape=trace.static_shape(leaf))

    return plain.map_leaves(contents, result)


def taken_apart(tf: ModuleType, result: object) -> object:
    """Each composite value, such as a sparse tensor, becomes a dict of its tensors."""

    def parts(leaf: Any) -> Any:
        if isinstance(leaf, tf.IndexedSlices):  # A gradient is as right in this form as in the dense one.
            return tf.convert_to_tensor(leaf)
        if type(leaf).__name__ == "RaggedTensor":  # It is the same value with either dtype of splits.
            leaf = leaf.with_row_splits_dtype(tf.int64)
        return leaf if isinstance(leaf, tf.TensorArray) else composite.named_components(leaf) or leaf

    return plain.map_leaves(parts, result)


def without_running(leaf: Any) -> Any:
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
