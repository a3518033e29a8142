"""`Layer`: a computation, `call`, together with its weights, which `build` makes on the first call."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, NamedTuple, Self

import numpy as np

import tflite_edu as tf
from tflite_edu.core.call_site import warn
from tflite_edu.core.context import state
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr
from tflite_edu.models import initializers, names, regularizers, symbolic  # noqa: F401 (For their strings.)
from tflite_edu.models.names import keras
from tflite_edu.models.symbolic import KerasTensor, LayerCall
from tflite_edu.models.weights import Weight, as_in_2_x, eagerly


class _Outer(NamedTuple):
    """What a layer inherits from those that are calling it."""

    layers: tuple["Layer", ...] = ()
    training: Any = None


_outer: ContextVar[_Outer] = ContextVar("outer", default=_Outer())  # noqa: B039 (A tuple never changes.)


@keras("layers.Layer", "Layer")
class Layer(Trackable):
    """The base of all layers. Make weights in `build` with `add_weight`, and compute in `call`.

    It finds the layers in its attributes. As in Keras 3, a plain `tf.Variable` there is no weight of it.

    >>> class Scale(tf.keras.layers.Layer):
    ...     def build(self, input_shape):
    ...         self.factor = self.add_weight(shape=input_shape[-1:], initializer="ones")
    ...     def call(self, x):
    ...         return x * self.factor * 2
    >>> print(Scale()(tf.ones([1, 3])))
    tf.Tensor([[2. 2. 2.]], shape=(1, 3), dtype=float32)
    """

    _arguments: LayerCall  # Of the constructor. In this form, `_held` does not look inside them.
    _takes_one_tensor = False

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        layer = super().__new__(cls)
        vars(layer)["_arguments"] = LayerCall(None, args, kwargs)
        return layer

    def __init__(
        self,
        *,
        activity_regularizer: Any = None,
        trainable: bool = True,
        dtype: Any = None,
        name: str | None = None,
        input_shape: Any = None,
        input_dim: int | None = None,
        **kwargs: Any,
    ) -> None:
        names.refuse_others(self, kwargs)
        self._input_shape = input_shape if input_dim is None else (input_dim,)
        if self._input_shape is not None and state.runtime.release.is_v2:
            warn(
                tr("Keras 3 prefers a `tf.keras.Input(shape)` as the first layer to `input_shape`."),
                UserWarning,
            )
        self.name = name or names.unique_name(self)
        self.dtype = tf.as_dtype("int64" if dtype is int else dtype or "float32").name
        self.activity_regularizer = names.find("regularizers", activity_regularizer)
        self.built = False
        self._trainable = trainable
        self._own_weights: list[Weight] = []
        self._added_losses: list[Any] = []
        self._calls: list[LayerCall] = []
        self._first_shapes: list[Any] = []  # Of its outputs, for `summary`.

    def __init_subclass__(cls) -> None:
        if "build" in vars(cls):
            cls.build = _marking_as_built(cls.build)  # type: ignore[method-assign]

    def __getattr__(self, name: str) -> Any:
        if isinstance(getattr(type(self), name, None), property):
            return object.__getattribute__(self, name)  # Let the property's own error through.
        advice = (
            ""
            if vars(self).get("built", True)
            else "\n" + tr("A layer makes its weights when it is first called.")
        )
        if "name" not in vars(self):
            advice = "\n" + tr("Call super().__init__() at the start of the class's own __init__.")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'{advice}")

    def build(self, input_shape: Any) -> None:
        """Make the weights, for inputs of this shape."""
        self.built = True

    def call(self, *args: Any, **kwargs: Any) -> Any:
        """The computation. If it has a parameter `training`, that is True inside `fit`."""
        raise NotImplementedError(
            f"{type(self).__name__} has no `call` method.\n" + tr("Write the computation there.")
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        args = nest.map_leaves(self._as_input, args)
        if any(isinstance(x, KerasTensor) for x in nest.flatten([args, kwargs])):
            call = LayerCall(self, args, kwargs)
            call.outputs = symbolic.infer(self._run, args, kwargs)
            for output in nest.flatten(call.outputs):
                output.source = call
            self._calls.append(call)
            self._forget_losses()  # They belong to the graph that was thrown away.
            return call.outputs
        if not (state.runtime.release.eager or state.graphs[-1:] and state.graphs[-1].building_function):
            raise NotImplementedError(
                "In tflite_edu a Keras layer cannot be part of a 1.x graph.\n"
                + tr(
                    "Put it in a model, and use `fit` and `predict`. Or call "
                    "tf.enable_eager_execution() first."
                )
            )
        return self._run(*args, **kwargs)

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        outer = _outer.get()
        if not outer.layers:
            self._forget_losses()
        training = kwargs.pop("training", None)
        training = outer.training if training is None else training
        if training is not None and "training" in _parameters(type(self).call)[len(args) :]:
            kwargs["training"] = training
        with self._entered(training):
            inputs = args[0] if args else next(iter(kwargs.values()), None)
            if self._takes_one_tensor and not tf.is_tensor(inputs):
                raise ValueError(
                    f'Layer "{self.name}" expects 1 input(s), but it received a '
                    f"{type(inputs).__name__} of {len(nest.flatten(inputs))} input tensors.\n"
                    + tr("Give it one tensor. A Concatenate layer joins several.")
                )
            self._check(inputs)
            if not self.built:
                self.build(nest.map_leaves(lambda x: tuple(x.shape) if tf.is_tensor(x) else None, inputs))
                self.built = True
            outputs = self.call(*args, **kwargs)
        if not self._first_shapes:
            self._first_shapes = [y.shape for y in nest.flatten(outputs) if tf.is_tensor(y)]
        if self.activity_regularizer is not None:
            for y in nest.flatten(outputs):
                self.add_loss(self.activity_regularizer(y) / tf.cast(tf.shape(y)[0], y.dtype))
        return outputs

    @contextmanager
    def _entered(self, training: Any) -> Iterator[None]:
        layers = _outer.get().layers
        before = _outer.set(_Outer(layers if self in layers[-1:] else (*layers, self), training))
        try:
            with as_in_2_x():
                yield
        finally:
            _outer.reset(before)

    def _as_input(self, x: Any) -> Any:
        """Arrays become tensors, and floats get the layer's own dtype."""
        if isinstance(x, np.ndarray | np.generic):
            x = tf.convert_to_tensor(x)
        if isinstance(x, int | float | str):
            raise ValueError(
                f"Only input tensors may be passed as positional arguments. This is not one: {x!r}\n"
                + tr(
                    "Make data a tensor or a NumPy array, and give other values by name, as in training=True."
                )
            )
        return (
            tf.cast(x, self.dtype) if tf.is_tensor(x) and x.dtype.is_floating and x.dtype != self.dtype else x
        )

    def _check(self, inputs: Any) -> None:
        """Refuse inputs of the wrong shape."""

    def _incompatible(self, expected: str, x: Any, advice: str) -> ValueError:
        return ValueError(
            f'Input 0 of layer "{self.name}" is incompatible with the layer: expected {expected}. '
            f"Full shape received: {x.shape}\n{advice}"
        )

    def add_weight(
        self,
        shape: Any = None,
        initializer: Any = None,
        dtype: Any = None,
        trainable: bool = True,
        regularizer: Any = None,
        constraint: Any = None,
        name: str | None = None,
    ) -> Weight:
        """A new variable of this layer. Floats start as "glorot_uniform", unless you say otherwise."""
        if isinstance(shape, str):
            raise ValueError(
                f"Cannot convert '{shape}' to a shape.\n"
                + tr("In Keras 3, write add_weight(name=..., shape=...).")
            )
        dtype = tf.as_dtype(dtype or self.dtype)
        initializer = names.find(
            "initializers", initializer or ("glorot_uniform" if dtype.is_floating else "zeros")
        )
        with self._entered(None):
            path = "/".join(
                [*(layer.name for layer in _outer.get().layers), name or names.unique_name("variable")]
            )
        regularizer = names.find("regularizers", regularizer)
        weight = Weight(
            initializer, () if shape is None else shape, dtype, path, trainable, regularizer, constraint
        )
        weight.trainable = trainable and self.trainable
        self._own_weights.append(weight)
        self._track_new(f"_weight_{len(self._own_weights) - 1}", weight)
        return weight

    def add_loss(self, loss: Any) -> None:
        """Inside `call`: add a number to the loss of this call."""
        self._added_losses.append(loss)

    def _forget_losses(self) -> None:
        for layer in self._all_layers():
            layer._added_losses = []

    def _held(self, kind: type) -> list[Any]:
        found = (leaf for value in vars(self).values() for leaf in nest.flatten(value))
        return list({id(leaf): leaf for leaf in found if isinstance(leaf, kind)}.values())

    def _all_layers(self) -> list["Layer"]:
        """Itself and every layer inside it, each once."""
        found: dict[int, Layer] = {}
        waiting = [self]
        while waiting:
            if id(layer := waiting.pop()) not in found:
                found[id(layer)] = layer
                waiting += reversed(layer._held(Layer))
        return list(found.values())

    def _tracked_children(self) -> dict[str, Any]:
        named = {name: value for name, value in vars(self).items() if name != "_own_weights"}
        return named | {f"_weight_{number}": weight for number, weight in enumerate(self._own_weights)}

    @property
    def weights(self) -> list[Weight]:
        """Its own weights, and then those of the layers inside it."""
        own = (sorted(layer._own_weights, key=lambda w: not w._learns) for layer in self._all_layers())
        return [weight for each in own for weight in each]

    @property
    def trainable_weights(self) -> list[Weight]:
        return [weight for weight in self.weights if weight.trainable and self.trainable]

    @property
    def non_trainable_weights(self) -> list[Weight]:
        return [weight for weight in self.weights if not (weight.trainable and self.trainable)]

    variables = weights
    trainable_variables = trainable_weights
    non_trainable_variables = non_trainable_weights

    @property
    def trainable(self) -> bool:
        """Set it to False to freeze the weights. A model that was compiled before must be compiled again."""
        return self._trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        for layer in self._all_layers():
            layer._trainable = bool(value)
            for weight in layer._own_weights:
                weight.trainable = bool(value) and weight._learns

    @property
    def losses(self) -> list[Any]:
        """What `add_loss` got in the last call, and then the penalties of the regularizers."""
        penalties = [w.regularizer(w) for w in self.trainable_weights if w.regularizer is not None]
        return [loss for layer in self._all_layers() for loss in layer._added_losses] + penalties

    def get_weights(self) -> list[np.ndarray]:
        return [weight.numpy() for weight in self.weights]

    @eagerly()
    def set_weights(self, weights: list[Any]) -> None:
        """Replace all the values, or none if one does not fit."""
        mine, given = [tuple(w.shape) for w in self.weights], [np.shape(value) for value in weights]
        if mine != given:
            raise ValueError(
                f"The weights do not fit the layer '{self.name}', which was expecting {len(mine)} weights.\n"
                + tr("Their shapes must be {}, but are {}.", mine, given)
                + ("" if self.built else tr(" Call the layer once first, so that it makes its weights."))
            )
        for weight, value in zip(self.weights, weights):
            weight.assign(np.asarray(value))

    def count_params(self) -> int:
        """How many numbers its weights hold."""
        if not self.built:
            raise ValueError(
                f"You tried to call `count_params` on layer '{self.name}', but the layer isn't built.\n"
                + tr(
                    "The weights' sizes depend on the input's. Call it once, or begin the model with "
                    "an Input."
                )
            )
        return sum(weight.shape.num_elements() or 0 for weight in self.weights)

    def compute_output_shape(self, input_shape: Any) -> Structure:
        outputs = symbolic.infer(self._run, [KerasTensor(input_shape)], {})
        return nest.map_leaves(lambda y: y.shape, outputs)

    @property
    def input(self) -> Structure:
        """The KerasTensors that it was first called on."""
        return self._first_call().args[0]

    @property
    def output(self) -> Structure:
        """The KerasTensors that it first gave."""
        return self._first_call().outputs

    def _first_call(self) -> LayerCall:
        if not self._calls:
            raise AttributeError(
                f"The layer {self.name} has never been called and thus has no defined input or "
                "output.\n" + tr("Only a call on a tf.keras.Input, or on what came from one, gives it those.")
            )
        return self._calls[0]

    def get_config(self) -> dict[str, Any]:
        """The arguments with which `from_config` makes a new layer like this one."""
        given = dict(zip(_parameters(type(self).__init__), self._arguments.args)) | self._arguments.kwargs
        return {"name": self.name, "trainable": self.trainable, "dtype": self.dtype, **given}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}, built={self.built}>"


@cache
def _parameters(method: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _marking_as_built(build: Callable[..., Any]) -> Callable[..., Any]:
    """So that `build` works the same when you call it yourself. It runs eagerly even in a trace."""

    @wraps(build)
    def marking(self: Layer, *args: Any, **kwargs: Any) -> None:
        with eagerly(), self._entered(_outer.get().training):
            build(self, *args, **kwargs)
        self.built = True

    return marking
