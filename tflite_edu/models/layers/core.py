"""Dense layers, embeddings, dropout, and the layers that have no weights."""

import math
from collections.abc import Callable
from typing import Any

import tflite_edu as tf
from tflite_edu.locale import tr
from tflite_edu.models import activations, initializers, names
from tflite_edu.models.layer import Layer
from tflite_edu.models.names import keras
from tflite_edu.models.weights import Weight


class KernelLayer(Layer):
    """What dense and convolutional layers share: a kernel, then a bias, then an activation."""

    _takes_one_tensor = True

    def __init__(
        self,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self.activation = activations.get(activation)
        self.use_bias = use_bias
        self.kernel_initializer = names.find("initializers", kernel_initializer)
        self.bias_initializer = names.find("initializers", bias_initializer)
        self.kernel_regularizer, self.kernel_constraint = kernel_regularizer, kernel_constraint
        self.bias_regularizer, self.bias_constraint = bias_regularizer, bias_constraint

    def _add_kernel_and_bias(self, shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight(
            shape,
            self.kernel_initializer,
            regularizer=self.kernel_regularizer,
            constraint=self.kernel_constraint,
            name="kernel",
        )
        self.bias = None
        if self.use_bias:
            self.bias = self.add_weight(
                shape[-1:],
                self.bias_initializer,
                regularizer=self.bias_regularizer,
                constraint=self.bias_constraint,
                name="bias",
            )

    def _check_last_size(self, x: Any, size: int) -> None:
        if x.shape[-1] not in (None, size):
            advice = tr(
                "The layer made its weights for the first input that it got, whose last size was {}.", size
            )
            raise self._incompatible(f"axis -1 of input shape to have value {size}", x, advice)

    def _finish(self, y: Any) -> Any:
        return self.activation(y if self.bias is None else y + self.bias)


def check_positive(**sizes: Any) -> None:
    for name, size in sizes.items():
        if not hasattr(size, "__index__") or size <= 0:
            raise ValueError(
                f"Received an invalid value for `{name}`: {size!r}\n" + tr("It must be a positive integer.")
            )


@keras("layers.Dense")
class Dense(KernelLayer):
    """`activation(x @ kernel + bias)`, along the last axis.

    The kernel and the bias each take an initializer, a regularizer and a constraint: `bias_initializer`.

    >>> layer = tf.keras.layers.Dense(2, "relu", kernel_initializer="ones")
    >>> print(layer(tf.constant([[1.0, 2.0, 3.0]])), layer.count_params())
    tf.Tensor([[6. 6.]], shape=(1, 2), dtype=float32) 8
    """

    def __init__(
        self, units: int, activation: Any = None, use_bias: bool = True, *args: Any, **kwargs: Any
    ) -> None:
        check_positive(units=units)
        super().__init__(activation, use_bias, *args, **kwargs)
        self.units = units

    def _check(self, x: Any) -> None:
        if len(x.shape) < 2:
            advice = tr(
                "The first axis is the batch. Add [tf.newaxis] for one example, or [:, tf.newaxis] "
                "for one feature."
            )
            raise self._incompatible(f"min_ndim=2, found ndim={len(x.shape)}", x, advice)
        if self.built:
            self._check_last_size(x, self.kernel.shape[0])

    def build(self, input_shape: Any) -> None:
        self._add_kernel_and_bias((input_shape[-1], self.units))

    def call(self, inputs: Any) -> Any:
        x = inputs if inputs.dtype == self.dtype else tf.cast(inputs, self.dtype)
        if isinstance(x, tf.SparseTensor):
            return self._finish(tf.sparse.sparse_dense_matmul(x, self.kernel))
        return self._finish(tf.matmul(x, self.kernel))


@keras("layers.Embedding")
class Embedding(Layer):
    """A table with a row of `output_dim` numbers for each id from 0 up to, but not including, `input_dim`."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        embeddings_initializer: Any = "uniform",
        embeddings_regularizer: Any = None,
        **kwargs: Any,
    ) -> None:
        check_positive(input_dim=input_dim, output_dim=output_dim)
        kwargs.pop("input_length", None)  # Keras 3 accepts it from older code, and has no use for it.
        super().__init__(**kwargs)
        self.input_dim, self.output_dim = input_dim, output_dim
        self.embeddings_initializer = names.find("initializers", embeddings_initializer)
        self.embeddings_regularizer = embeddings_regularizer

    def build(self, input_shape: Any = None) -> None:
        shape, penalty = (self.input_dim, self.output_dim), self.embeddings_regularizer
        self.embeddings = self.add_weight(
            shape, self.embeddings_initializer, regularizer=penalty, name="embeddings"
        )

    def call(self, inputs: Any) -> Any:
        return tf.gather(self.embeddings, tf.cast(inputs, "int32"))


@keras("layers.Dropout")
class Dropout(Layer):
    """While training, zeroes a share `rate` of the inputs and scales up the rest. Else it does nothing."""

    def __init__(self, rate: float, noise_shape: Any = None, seed: int | None = None, **kwargs: Any) -> None:
        if not 0 <= rate <= 1:
            raise ValueError(
                f"Invalid value received for argument `rate`: {rate}\n" + tr("It must be between 0 and 1.")
            )
        super().__init__(**kwargs)
        self.rate, self.noise_shape, self.built = rate, noise_shape, True
        first = initializers.Constant([initializers.seed_or_new(seed), 0])
        self._seed = Weight(first, [2], "int32", "seed_generator_state")

    def call(self, inputs: Any, training: bool = False) -> Any:
        if not (training and self.rate):
            return inputs
        shape: Any = tf.shape(inputs)
        if self.noise_shape is not None:
            shape = [shape[axis] if size is None else size for axis, size in enumerate(self.noise_shape)]
        is_kept = tf.random.stateless_uniform(shape, self._seed.read_value(), dtype=inputs.dtype) >= self.rate
        self._seed.assign_add([0, 1])
        return tf.where(is_kept, inputs / (1 - self.rate or 1), 0)


class Weightless(Layer):
    """A layer that is complete as soon as it is made."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.built = True


@keras("layers.Activation")
class Activation(Weightless):
    """An activation function, or its name, as a layer."""

    def __init__(self, activation: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.activation = activations.get(activation)

    def call(self, inputs: Any) -> Any:
        return self.activation(inputs)


@keras("layers.ReLU")
class ReLU(Weightless):
    """`tf.keras.activations.relu` as a layer."""

    def __init__(
        self,
        max_value: float | None = None,
        negative_slope: float = 0.0,
        threshold: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.max_value, self.negative_slope, self.threshold = max_value, negative_slope, threshold

    def call(self, inputs: Any) -> Any:
        return activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


@keras("layers.LeakyReLU")
class LeakyReLU(ReLU):
    """Keeps a part of each negative input, so that its gradient is never 0."""

    def __init__(self, negative_slope: float = 0.3, **kwargs: Any) -> None:
        super().__init__(negative_slope=kwargs.pop("alpha", negative_slope), **kwargs)  # The name in Keras 2.


@keras("layers.Softmax")
class Softmax(Weightless):
    """Turns logits into probabilities."""

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def call(self, inputs: Any) -> Any:
        return activations.softmax(inputs, self.axis)


@keras("layers.Flatten")
class Flatten(Layer):
    """Makes each example a vector. The batch axis stays."""

    _takes_one_tensor = True

    def call(self, inputs: Any) -> Any:
        rest = inputs.shape[1:]
        size = math.prod(rest) if rest.is_fully_defined() else tf.reduce_prod(tf.shape(inputs)[1:])
        return tf.reshape(inputs, [tf.shape(inputs)[0], size])


@keras("layers.Reshape")
class Reshape(Weightless):
    """Gives each example the shape `target_shape`, in which one size may be -1. The batch axis stays."""

    def __init__(self, target_shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_shape = tuple(target_shape)

    def call(self, inputs: Any) -> Any:
        shape, count = self.target_shape, inputs.shape[1:].num_elements()
        if count is not None:
            shape = tuple(count // -math.prod(shape) if size == -1 else size for size in shape)
            if math.prod(shape) != count:
                raise self._incompatible(
                    f"a size that fits {self.target_shape}", inputs, tr("Each example has {} numbers.", count)
                )
        return tf.reshape(inputs, [tf.shape(inputs)[0], *shape])


@keras("layers.Lambda")
class Lambda(Layer):
    """Any function of tensors, as a layer. It has no weights. `output_shape` is not needed here."""

    def __init__(
        self, function: Callable[..., Any], output_shape: Any = None, *, arguments: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.function, self.arguments = function, arguments or {}

    def call(self, inputs: Any) -> Any:
        return self.function(inputs, **self.arguments)
