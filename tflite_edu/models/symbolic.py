"""`KerasTensor`: a shape and a dtype with no value, which remembers the layer call that gave it.

A functional model follows these records back from its outputs to its inputs.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, NoReturn

import tflite_edu as tf
from tflite_edu.core.exports import Definition
from tflite_edu.core.habits import named_as
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.locale import tr
from tflite_edu.models.names import keras, unique_name
from tflite_edu.models.weights import eagerly


@dataclass(eq=False)
class LayerCall:
    layer: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    outputs: Structure = None

    @property
    def inputs(self) -> list["KerasTensor"]:
        return [x for x in nest.flatten([self.args, self.kwargs]) if isinstance(x, KerasTensor)]


def _as_a_layer(function: Callable[..., Any], name: str, *args: Any, **kwargs: Any) -> Any:
    """Call a function of some KerasTensors and other values, through a layer that is made for it."""

    def call(tensors: list[Any]) -> Any:
        supply = iter(tensors)
        filled, named = nest.map_leaves(
            lambda x: next(supply) if isinstance(x, KerasTensor) else x, (args, kwargs)
        )
        return function(*filled, **named)

    return tf.keras.layers.Lambda(call, name=unique_name(name))(LayerCall(None, args, kwargs).inputs)


def works_on_keras_tensors(function: Definition) -> Definition:
    @wraps(function)
    def either(x: Any, *args: Any, **kwargs: Any) -> Any:
        call = partial(_as_a_layer, function, function.__name__) if isinstance(x, KerasTensor) else function
        return call(x, *args, **kwargs)

    return named_as(function, either)


def _operators(function: Callable[..., Any], name: str) -> tuple[Any, Any]:
    return lambda x, y: _as_a_layer(function, name, x, y), lambda x, y: _as_a_layer(function, name, y, x)


@keras("KerasTensor")
class KerasTensor:
    """What a layer gives while a model is being put together. Layers take it, and `tf` functions do not."""

    __array_priority__ = 100
    source: LayerCall

    def __init__(
        self, shape: Any, dtype: Any = "float32", name: str | None = None, sparse: bool = False
    ) -> None:
        self.sparse = bool(sparse)
        self.shape = tuple(tf.TensorShape(shape).as_list())
        self.dtype = tf.as_dtype("int64" if dtype is int else dtype).name  # Keras takes int, unlike ops.
        self.ndim, self.name = len(self.shape), name or unique_name(self)

    __add__, __radd__ = _operators(operator.add, "add")
    __sub__, __rsub__ = _operators(operator.sub, "subtract")
    __mul__, __rmul__ = _operators(operator.mul, "multiply")
    __truediv__, __rtruediv__ = _operators(operator.truediv, "true_divide")
    __pow__, __rpow__ = _operators(operator.pow, "power")
    __getitem__ = _operators(operator.getitem, "get_item")[0]

    def _spec(self) -> Any:
        return (tf.SparseTensorSpec if self.sparse else tf.TensorSpec)(self.shape, self.dtype)

    def __neg__(self) -> Any:
        return _as_a_layer(operator.neg, "negative", self)

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError(
            "A KerasTensor cannot be used as input to a TensorFlow function.\n"
            + tr(
                "It has a shape, but no value. Put the function in a layer: "
                "tf.keras.layers.Lambda(lambda x: ...)(tensor)."
            )
        )

    def __iter__(self) -> NoReturn:
        raise NotImplementedError(
            "Iterating over a symbolic KerasTensor is not supported.\n" + tr("It has no values.")
        )

    def __bool__(self) -> NoReturn:
        raise TypeError("A symbolic KerasTensor cannot be used as a boolean.\n" + tr("It has no value."))

    def __repr__(self) -> str:
        kind = f"shape={self.shape}, dtype={self.dtype}, sparse={self.sparse}, ragged=False"
        return f"<KerasTensor {kind}, name={self.name}>"


def infer(function: Callable[..., Any], args: Structure, kwargs: Structure) -> Structure:
    """The KerasTensors that a function gives. It is traced into a graph, which is then thrown away."""
    with eagerly(), TracedGraph("shapes").as_default() as graph:
        stand_in: Any = graph.add_argument  # type: ignore[attr-defined]
        args, kwargs = nest.map_leaves(
            lambda x: stand_in(x._spec()) if isinstance(x, KerasTensor) else x,
            (args, kwargs),
        )
        results = function(*args, **kwargs)
    return nest.map_leaves(lambda y: KerasTensor(y.shape, y.dtype) if tf.is_tensor(y) else y, results)
