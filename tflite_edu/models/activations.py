"""The activations that a layer can be given by name."""

from typing import Any

import tflite_edu as tf
from tflite_edu.core.exports import export
from tflite_edu.models.names import find, keras
from tflite_edu.models.symbolic import works_on_keras_tensors


def _with_logits(probabilities: Any, logits: Any) -> Any:
    """A cross-entropy is more exact if it starts from the logits, so they travel along."""
    probabilities._keras_logits = logits
    return probabilities


@keras("activations.linear")
def linear(x: Any) -> Any:
    """No change.

    >>> tf.keras.activations.linear(-2.0)
    -2.0
    """
    return x


@keras("activations.relu")
@works_on_keras_tensors
def relu(x: Any, negative_slope: float = 0.0, max_value: float | None = None, threshold: float = 0.0) -> Any:
    """Zero, or a gentle slope, below the threshold.

    >>> print(tf.keras.activations.relu([-10.0, 3.0, 9.0], 0.1, max_value=6).numpy())
    [-1.  3.  6.]
    """
    x = tf.convert_to_tensor(x)
    y = (
        tf.where(x > threshold, x, (x - threshold) * negative_slope + 0.0)
        if threshold or negative_slope
        else tf.nn.relu(x)
    )
    return y if max_value is None else tf.minimum(y, max_value)


@keras("activations.sigmoid")
@works_on_keras_tensors
def sigmoid(x: Any) -> Any:
    """A probability for each number.

    >>> print(tf.keras.activations.sigmoid([0.0]).numpy())
    [0.5]
    """
    return _with_logits(tf.sigmoid(x), x)


@keras("activations.softmax")
@works_on_keras_tensors
def softmax(x: Any, axis: int = -1) -> Any:
    """Probabilities that sum to 1 along an axis.

    >>> print(tf.keras.activations.softmax([[3.0, 3.0]]).numpy())
    [[0.5 0.5]]
    """
    return _with_logits(tf.nn.softmax(x, axis), x)


@keras("activations.tanh")
@works_on_keras_tensors
def tanh(x: Any) -> Any:
    """Squeezes every number into the range from -1 to 1.

    >>> print(tf.keras.activations.tanh([0.0, 20.0]).numpy())
    [0. 1.]
    """
    return tf.tanh(x)


@keras("activations.elu")
@works_on_keras_tensors
def elu(x: Any, alpha: float = 1.0) -> Any:
    """Like `relu`, but below 0 it bends smoothly towards `-alpha`.

    >>> print(tf.keras.activations.elu([-20.0, 2.0]).numpy())
    [-1.  2.]
    """
    y = tf.nn.elu(x)
    return tf.where(y > 0, y, y * alpha)


@keras("activations.gelu")
@works_on_keras_tensors
def gelu(x: Any, approximate: bool = False) -> Any:
    """A smooth `relu`: `x` times the chance that a standard normal number is below `x`.

    >>> print(tf.keras.activations.gelu([0.0, 10.0]).numpy())
    [ 0. 10.]
    """
    return tf.nn.gelu(x, approximate)


@keras("activations.silu", "activations.swish")
@works_on_keras_tensors
def silu(x: Any) -> Any:
    """A smooth `relu`: `x * sigmoid(x)`. Its other name is swish.

    >>> print(tf.keras.activations.silu([0.0, 20.0]).numpy())
    [ 0. 20.]
    """
    return tf.nn.silu(x)


@keras("activations.softplus")
@works_on_keras_tensors
def softplus(x: Any) -> Any:
    """A smooth `relu` that is always positive.

    >>> print(tf.keras.activations.softplus([20.0]).numpy())
    [20.]
    """
    return tf.nn.softplus(x)


@export("keras.activations.get", since="1.6")  # Not with `keras`, or "get" would name an activation.
def get(identifier: Any) -> Any:
    """The activation that a string stands for. None is `linear`, and a function stays as it is.

    >>> print(tf.keras.activations.get("relu")([-1.0, 2.0]).numpy())
    [0. 2.]
    """
    return find("activations", identifier or "linear")
