"""Models: layers that can be trained, described and saved."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from tflite_edu.core.call_site import warn
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.library.checkpoints import archive
from tflite_edu.locale import tr
from tflite_edu.models import display
from tflite_edu.models.callbacks import weights_path
from tflite_edu.models.layer import Layer
from tflite_edu.models.layer_graph import Input, InputLayer, LayerGraph
from tflite_edu.models.names import keras
from tflite_edu.models.symbolic import KerasTensor
from tflite_edu.models.trainer import Trainer
from tflite_edu.models.weights import eagerly


@keras("Model", "models.Model")
class Model(Trainer):
    """Give it `inputs` and `outputs` that layers connect, or subclass it and write `call`.

    >>> inputs = tf.keras.Input((1,))
    >>> model = tf.keras.Model(inputs, tf.keras.layers.Dense(1)(inputs))
    >>> model.compile(tf.keras.optimizers.SGD(0.2), "mse")
    >>> x = np.array([[-1.0], [0.0], [1.0]])
    >>> history = model.fit(x, 2 * x + 1, epochs=50, verbose=0)
    >>> print(model.predict(np.array([[10.0]]), verbose=0).round(2))
    [[21.]]
    """

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return super().__new__(
            Functional if cls is Model and (args or "inputs" in kwargs) else cls, *args, **kwargs
        )

    def __init__(self, inputs: Structure = None, outputs: Structure = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._graph: LayerGraph | None = None
        if inputs is not None or outputs is not None:
            self._connect(
                inputs, outputs[0] if isinstance(outputs, list | tuple) and len(outputs) == 1 else outputs
            )
            self._layers = list(dict.fromkeys(call.layer for call in self._connected().calls))

    def _connect(self, inputs: Structure, outputs: Structure) -> None:
        self._graph, self.built = LayerGraph(inputs, outputs), True
        self.output_names = [y.source.layer.name for y in nest.flatten(outputs)]

    def _connected(self) -> LayerGraph:
        if self._graph is None:
            raise AttributeError(
                f"The model {self.name} has no defined input or output.\n"
                + tr("Begin it with a tf.keras.Input.")
            )
        return self._graph

    def call(self, inputs: Any, training: Any = None) -> Any:
        return super().call(inputs) if self._graph is None else self._graph.run(inputs)

    input = property(lambda self: self._connected().inputs)
    output = property(lambda self: self._connected().outputs)
    inputs = property(lambda self: nest.flatten(self.input))
    outputs = property(lambda self: nest.flatten(self.output))
    input_shape = property(lambda self: nest.map_leaves(lambda x: x.shape, self.input))
    output_shape = property(lambda self: nest.map_leaves(lambda y: y.shape, self.output))

    @property
    def layers(self) -> list[Layer]:
        return self._held(Layer)

    def get_layer(self, name: str | None = None, index: int | None = None) -> Layer:
        for place, layer in enumerate(self.layers):
            if layer.name == name or index in (place, place - len(self.layers)):
                return layer
        raise ValueError(
            f"No such layer: {name or index}\n" + tr("There are {}.", [layer.name for layer in self.layers])
        )

    @eagerly()
    def summary(self, *, print_fn: Callable[[str], Any] = display.show, show_trainable: bool = False) -> None:
        """Print each layer with the shape of its output and the number of its weights."""
        print_fn(display.summary(self, show_trainable))

    def _saved_weights(self) -> dict[str, Any]:
        """By their order, because the layers' names change each time that a model is made."""
        if not self.built:
            raise ValueError(
                "You are saving or loading a model that has not yet been built.\n"
                + tr("It has no weights until it is called once. Or begin it with a tf.keras.Input.")
            )
        return {f"weights/{number}": weight for number, weight in enumerate(self.weights)}

    def save_weights(self, filepath: Any, overwrite: bool = True) -> None:
        """Save the weights and the optimizer's state. The name is Keras's, but the format is our own."""
        path, variables = Path(weights_path(filepath)), self._saved_weights()
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} already exists.\n" + tr("Give another name, or overwrite=True."))
        if self.optimizer is not None and self.optimizer.built:
            variables |= {f"optimizer/{number}": x for number, x in enumerate(self.optimizer.variables)}
        archive.write(path, {name: variable.numpy() for name, variable in variables.items()})

    @eagerly()
    def load_weights(self, filepath: Any) -> None:
        """Load what `save_weights` saved, into a model with the same layers."""
        self._saved_weights()
        if not Path(weights_path(filepath)).is_file():
            raise FileNotFoundError(
                f"There is no file {filepath}\n" + tr("The path is relative to {}.", Path.cwd())
            )
        arrays = archive.read(Path(filepath))
        self.set_weights([x for name, x in arrays.items() if name.startswith("weights/")])
        remembered = [x for name, x in arrays.items() if name.startswith("optimizer/")]
        if remembered and self.optimizer is not None:
            if [x.shape for x in remembered] != [tuple(x.shape) for x in self.optimizer.variables]:
                warn(
                    tr(
                        "The weights were loaded, but not the optimizer's state: this one has other "
                        "variables."
                    ),
                    UserWarning,
                )
                return
            for variable, value in zip(self.optimizer.variables, remembered):
                variable.assign(value)

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            "tflite_edu leaves out whole-model files.\n"
            + tr(
                'Use model.save_weights("name.weights.h5"). Later, build the same model and call its '
                "load_weights."
            )
        )


class Functional(Model):
    """What `Model(inputs, outputs)` gives."""


@keras("Sequential", "models.Sequential")
class Sequential(Model):
    """Layers in a row: each gets the output of the one before.

    >>> model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(8, "relu")])
    >>> model.add(tf.keras.layers.Dense(3))
    >>> model.output_shape, model.count_params()
    ((None, 3), 67)
    """

    def __init__(
        self, layers: Iterable[Any] | None = None, trainable: bool = True, name: str | None = None
    ) -> None:
        super().__init__(trainable=trainable, name=name)
        self._layers = []
        self._start: KerasTensor | None = None
        if isinstance(layers, Layer | KerasTensor):
            raise TypeError(
                f"'{type(layers).__name__}' object is not iterable\n"
                + tr("Put the layers in a list: Sequential([a, b]).")
            )
        for layer in layers or ():
            self._append(layer)
        self._reconnect()

    @property
    def layers(self) -> list[Layer]:
        """A layer that was added twice is listed twice."""
        return list(self._layers)

    def add(self, layer: Any) -> None:
        """Put one more layer at the end."""
        self._append(layer)
        self._reconnect()

    def pop(self) -> Layer:
        """Take off the last layer."""
        layer: Layer = self._layers.pop()
        self._reconnect()
        return layer

    def _append(self, layer: Any) -> None:
        layer = layer.source.layer if isinstance(layer, KerasTensor) else layer
        if not isinstance(layer, Layer) or (
            isinstance(layer, InputLayer) and (self._layers or self._start is not None)
        ):
            raise ValueError(
                "Only instances of `keras.Layer` can be added to a Sequential model. Received: "
                f"{layer}\n" + tr("Write Flatten(), with the brackets. An Input can only come first.")
            )
        if any(layer.name == other.name and layer is not other for other in self._layers):
            raise ValueError(
                "All layers added to a Sequential model should have unique names.\n"
                + tr("Two are called {}.", layer.name)
            )
        if isinstance(layer, InputLayer):
            self._start = layer.output
            return
        if not self._layers and self._start is None and layer._input_shape is not None:
            self._start = Input(layer._input_shape, dtype=layer.dtype)
        self._layers.append(layer)

    def _reconnect(self) -> None:
        self._graph, self.built, self._traced = None, False, {}
        if self._start is not None and self._layers:
            self.build(self._start.shape)

    def build(self, input_shape: Any = None) -> None:
        """Make the weights of all the layers, for inputs of this shape. It includes the batch."""
        if not self._layers:
            raise ValueError(
                f"The model {self.name} cannot be built, because it has no layers.\n" + tr("Use `add`.")
            )
        if isinstance(input_shape, dict) or any(isinstance(size, tuple) for size in input_shape):
            return  # Several inputs: each layer is built when it is called.
        if self._start is None or self._start.shape != tuple(input_shape):
            self._start = Input(batch_shape=input_shape, dtype=self._layers[0].dtype)
        self._connect(self._start, self._through(self._start))

    def _through(self, x: Any) -> Any:
        for layer in self._layers:
            x = layer(x)
        return x

    def call(self, inputs: Any, training: Any = None) -> Any:
        return self._through(inputs if self._graph is None else self._graph.fitted(inputs))
