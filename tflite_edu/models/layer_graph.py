"""`Input`, and the graph of layer calls that leads from a functional model's inputs to its outputs."""

from typing import Any

import tflite_edu as tf
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.locale import tr
from tflite_edu.models.layer import Layer
from tflite_edu.models.names import keras
from tflite_edu.models.symbolic import KerasTensor, LayerCall


@keras("layers.InputLayer")
class InputLayer(Layer):
    """Where data enters a model. `Input` makes one."""

    def __init__(
        self,
        shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        *,
        batch_shape: Any = None,
        sparse: bool = False,
        **kwargs: Any,
    ) -> None:
        shape = kwargs.pop("input_shape", shape)  # The name in Keras 2.
        if not isinstance(shape if batch_shape is None else batch_shape, list | tuple | tf.TensorShape):
            raise ValueError(
                f"Cannot convert '{shape}' to a shape.\n"
                + tr("Give the shape of one example as a tuple, such as (3,).")
            )
        super().__init__(dtype=dtype, **kwargs)
        self.batch_shape = (batch_size, *shape) if batch_shape is None else tuple(batch_shape)
        self.built = True
        tensor = KerasTensor(self.batch_shape, self.dtype, kwargs.get("name"), sparse)
        tensor.source = LayerCall(self, ([],), {}, tensor)
        self._calls.append(tensor.source)


@keras("Input", "layers.Input")
def Input(shape: Any = None, batch_size: int | None = None, dtype: Any = None, **kwargs: Any) -> KerasTensor:
    """A stand-in for a model's data. `shape` is that of one example, without the batch.

    >>> tf.keras.Input((28, 28)).shape
    (None, 28, 28)
    """
    tensor: KerasTensor = InputLayer(shape, batch_size, dtype, **kwargs).output
    return tensor


class LayerGraph:
    def __init__(self, inputs: Structure, outputs: Structure) -> None:
        if not all(isinstance(x, KerasTensor) for x in nest.flatten([inputs, outputs])):
            raise ValueError(
                "All `inputs` and `outputs` values must be KerasTensors.\n"
                + tr("Start from tf.keras.Input, and call each layer: write Dense(1)(x), not only Dense(1).")
            )
        self.inputs, self.outputs = inputs, outputs
        given = set(nest.flatten(inputs))
        found: dict[LayerCall, None] = {}
        waiting = [(y, False) for y in reversed(nest.flatten(outputs))]
        while waiting:  # A call is listed once all the calls that it needs are.
            tensor, is_ready = waiting.pop()
            if tensor not in given and isinstance(tensor.source.layer, InputLayer):
                raise ValueError(
                    "The outputs are not connected to `inputs` alone.\n"
                    + tr("They also need {}.", tensor.source.layer.name)
                )
            if is_ready or isinstance(tensor.source.layer, InputLayer):
                found.setdefault(tensor.source)
            elif tensor not in given and tensor.source not in found:
                waiting += [(tensor, True), *((x, False) for x in reversed(tensor.source.inputs))]
        self.calls = list(found)

    def run(self, inputs: Structure) -> Structure:
        """Make the same calls on real tensors."""
        values = dict(self._matched(inputs))
        for call in self.calls:
            if not isinstance(call.layer, InputLayer):
                args, kwargs = nest.map_leaves(
                    lambda x: values[x] if isinstance(x, KerasTensor) else x, (call.args, call.kwargs)
                )
                values.update(zip(nest.flatten(call.outputs), nest.flatten(call.layer(*args, **kwargs))))
        return nest.map_leaves(values.__getitem__, self.outputs)

    def fitted(self, x: Any) -> Any:
        """The only input, in the shape and the dtype that the model was made for."""
        return self._matched(x)[0][1]

    def _matched(self, inputs: Structure) -> list[tuple[KerasTensor, Any]]:
        wanted = nest.flatten(self.inputs)
        keys = sorted(self.inputs) if isinstance(self.inputs, dict) else [x.source.layer.name for x in wanted]
        given = (
            [inputs[key] for key in keys if key in inputs]
            if isinstance(inputs, dict)
            else nest.flatten(inputs)
        )
        if len(given) != len(wanted):
            raise ValueError(
                f"The model expects {len(wanted)} input(s), but it received {len(given)}.\n"
                + tr("They are {}.", keys)
            )
        return [(stand_in, _fitted(stand_in, x)) for stand_in, x in zip(wanted, given)]


def _fitted(stand_in: KerasTensor, x: Any) -> Any:
    """As in Keras, a last axis of size 1 is added or dropped where that makes the shapes agree."""
    shape = x.shape
    if len(shape) == stand_in.ndim - 1 and stand_in.shape[-1] == 1:
        x = x[..., tf.newaxis]
    elif len(shape) == stand_in.ndim + 1 and shape[-1] == 1:
        x = x[..., 0]
    if not (len(x.shape) == stand_in.ndim and x.shape[1:].is_compatible_with(stand_in.shape[1:])):
        lacks_batch = any(shape.is_compatible_with(stand_in.shape[1:end]) for end in (None, -1))
        raise ValueError(
            f"Input 0 of the model is incompatible with the layer: expected shape={stand_in.shape}, found "
            f"shape={shape}\n"
            + (
                tr(
                    "The first axis, the batch, is missing. Add [tf.newaxis] for one example, or batch "
                    "the dataset."
                )
                if lacks_batch
                else tr("None is the batch, of any size. The other sizes must be those of the Input.")
            )
        )
    return x if x.dtype == stand_in.dtype else tf.cast(x, stand_in.dtype)
