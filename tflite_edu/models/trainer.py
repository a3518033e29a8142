"""Training. `train_step` learns from one batch, and `fit` is the loop around it."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

import tflite_edu as tf
from tflite_edu.core.call_site import warn
from tflite_edu.core.values import nest
from tflite_edu.locale import tr
from tflite_edu.models import feeding, names, optimizers  # noqa: F401 (For their strings.)
from tflite_edu.models.callbacks import Callback, CallbackList, History, Logs
from tflite_edu.models.compiled import CompiledLoss, CompileMetrics
from tflite_edu.models.display import ProgressBar
from tflite_edu.models.feeding import Batches, unpack_x_y_sample_weight
from tflite_edu.models.layer import Layer
from tflite_edu.models.metrics import Mean, Metric
from tflite_edu.models.weights import eagerly


class Trainer(Layer):
    """The part of `Model` that trains."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.optimizer: Any = None
        self.compiled = self.run_eagerly = self.stop_training = False
        self._traced: dict[Any, Any] = {}

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = None,
        loss_weights: Any = None,
        metrics: Any = None,
        weighted_metrics: Any = None,
        run_eagerly: bool = False,
        **kwargs: Any,
    ) -> None:
        """Choose how to train. With `run_eagerly` the steps are not traced, so you can print inside them."""
        names.refuse_others("compile", kwargs)
        self.optimizer, self.loss = names.find("optimizers", optimizer), loss
        self._loss = CompiledLoss(loss, loss_weights)
        self._loss_tracker = Mean("loss")
        self._compile_metrics = (
            CompileMetrics(self, metrics, weighted_metrics) if metrics or weighted_metrics else None
        )
        self.compiled, self.run_eagerly, self._traced = True, run_eagerly, {}

    def train_step(self, data: Any) -> Logs:
        """Learn from one batch. Write your own in a subclass, and `fit` will use it."""
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        with tf.GradientTape() as tape:
            y_pred = self(x, training=True)
            loss = self.compute_loss(x, y, y_pred, sample_weight)
        if weights := self.trainable_weights:
            self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        else:
            warn(tr("The model does not have any trainable weights."), UserWarning)
        self._loss_tracker.update_state(loss, tf.shape(nest.flatten(x)[0])[0])
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def test_step(self, data: Any) -> Logs:
        """Measure one batch, and change no weight."""
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        y_pred = self(x, training=False)
        loss = self.compute_loss(x, y, y_pred, sample_weight)
        self._loss_tracker.update_state(loss, tf.shape(nest.flatten(x)[0])[0])
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def predict_step(self, data: Any) -> Any:
        return self(unpack_x_y_sample_weight(data)[0], training=False)

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Any:
        """The loss that `compile` was given, plus the layers' penalties."""
        parts = self._loss(self, y, y_pred, sample_weight) + [tf.reduce_sum(each) for each in self.losses]
        if not parts:
            raise ValueError("No loss to compute.\n" + tr("Provide a `loss` argument in `compile()`."))
        return sum(tf.cast(part, tf.float32) for part in parts)

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Logs:
        """Add a batch to the metrics that `compile` was given, and give the results of all."""
        if self._compile_metrics is not None:
            self._compile_metrics.update_state(y, y_pred, sample_weight)
        return self.get_metrics_result()

    @eagerly()
    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: Any = "auto",
        callbacks: Sequence[Callback] | None = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: bool = True,
        class_weight: dict[int, float] | None = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_batch_size: int | None = None,
        validation_freq: int = 1,
    ) -> History:
        """Go through the data `epochs` times. It is arrays, or else a dataset or generator of batches."""
        self._require_compiled()
        data = (x, y, sample_weight)
        if validation_split and validation_data is None:
            data, validation_data = feeding.split(data, validation_split)
        batches = Batches(data, batch_size, steps_per_epoch, shuffle, class_weight)
        self.history, self.stop_training, logs = History(), False, {}
        all_callbacks = self._callback_list("train", [callbacks, self.history], verbose, epochs, batches)

        all_callbacks.tell("train_begin", {})
        for epoch in range(initial_epoch, epochs):
            self.reset_metrics()
            all_callbacks.tell("epoch_begin", epoch, {})
            for number, batch in enumerate(batches):
                all_callbacks.tell("train_batch_begin", number, {})
                logs = _as_numbers(self._step(self.train_step, batch))
                all_callbacks.tell("train_batch_end", number, logs)
                if self.stop_training:
                    break
            if validation_data is not None and (epoch + 1) % validation_freq == 0:
                size = validation_batch_size or batch_size
                found = self._measure(
                    Batches(unpack_x_y_sample_weight(validation_data), size, validation_steps), all_callbacks
                )
                logs = _as_numbers(logs | {f"val_{name}": value for name, value in found.items()})
            all_callbacks.tell("epoch_end", epoch, logs)
            if self.stop_training:
                break
        all_callbacks.tell("train_end", logs)
        return self.history

    @eagerly()
    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: Any = "auto",
        sample_weight: Any = None,
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
        return_dict: bool = False,
    ) -> Any:
        """The loss on some data, or a list of that and the metrics."""
        self._require_compiled()
        batches = Batches((x, y, sample_weight), batch_size, steps)
        logs = self._measure(batches, self._callback_list("test", callbacks, verbose, 1, batches))
        return self._arranged(logs, return_dict)

    def _measure(self, batches: Batches, all_callbacks: CallbackList) -> Logs:
        self.reset_metrics()
        all_callbacks.tell("test_begin", {})
        logs = {}
        for number, batch in enumerate(batches):
            all_callbacks.tell("test_batch_begin", number, {})
            logs = _as_numbers(self._step(self.test_step, batch))
            all_callbacks.tell("test_batch_end", number, logs)
        all_callbacks.tell("test_end", logs)
        return logs

    @eagerly()
    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: Any = "auto",
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
    ) -> Any:
        """The outputs for all the examples, as NumPy arrays. For a few examples, `model(x)` is quicker."""
        batches, found = Batches((x,), batch_size, steps), []
        all_callbacks = self._callback_list("predict", callbacks, verbose, 1, batches)
        all_callbacks.tell("predict_begin", {})
        for number, batch in enumerate(batches):
            all_callbacks.tell("predict_batch_begin", number, {})
            found.append(self._step(self.predict_step, batch))
            all_callbacks.tell("predict_batch_end", number, {"outputs": found[-1]})
        all_callbacks.tell("predict_end", {})
        return tf.nest.map_structure(lambda *parts: cast(Any, tf.concat(parts, 0)).numpy(), *found)

    @eagerly()
    def train_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, return_dict: bool = False
    ) -> Any:
        """One `train_step`, and the loss and the metrics of this batch."""
        self._require_compiled()
        self.reset_metrics()
        batch, _ = feeding.as_tensors((x, y) if sample_weight is None else (x, y, sample_weight))
        return self._arranged(_as_numbers(self._step(self.train_step, batch)), return_dict)

    def _step(self, step: Callable[..., Any], batch: Any) -> Any:
        """Run a step, which is traced the first time. As in Keras 3, AutoGraph plays no part."""
        if self.run_eagerly:
            return step(batch)
        kind = (step.__name__, *(tuple(x.shape[1:]) for x in nest.flatten(batch) if tf.is_tensor(x)))
        if kind not in self._traced:  # One trace may serve batches of every size, but of only one kind.
            self._traced[kind] = tf.function(step, autograph=False, reduce_retracing=True)
        return self._traced[kind](batch)

    def _callback_list(
        self, stage: str, callbacks: Any, verbose: Any, epochs: int, batches: Batches
    ) -> CallbackList:
        listed = [each for each in nest.flatten(callbacks) if each is not None]
        bar = [ProgressBar(verbose, stage)] if verbose else []
        return CallbackList([*listed, *bar], self, verbose=verbose, epochs=epochs, steps=batches.count)

    def _require_compiled(self) -> None:
        if not self.compiled:
            raise ValueError(
                "You must call `compile()` before using the model.\n"
                + tr(
                    'It needs to know what to make small, and how: model.compile(optimizer="adam", '
                    'loss="mse").'
                )
            )

    def _arranged(self, logs: Logs, return_dict: bool) -> Any:
        values = [logs[name] for name in dict.fromkeys([*self.get_metrics_result(), *logs]) if name in logs]
        if return_dict:
            return logs
        return values[0] if len(values) == 1 else values

    @property
    def metrics(self) -> list[Metric]:
        """The tracker of the loss, what `compile` was given, and any metric in a layer's attributes."""
        own = [self._loss_tracker, *self._loss.trackers.values()] if self.compiled else []
        return list(
            dict.fromkeys([*own, *(each for layer in self._all_layers() for each in layer._held(Metric))])
        )

    @property
    def metrics_names(self) -> list[str]:
        return [metric.name for metric in self.metrics]

    def get_metrics_result(self) -> Logs:
        return _flattened({metric.name: metric.result() for metric in self.metrics})

    def reset_metrics(self) -> None:
        for metric in self.metrics:
            metric.reset_state()

    def _tracked_children(self) -> dict[str, Any]:
        return {name: x for name, x in super()._tracked_children().items() if not isinstance(x, Metric)}


def _flattened(logs: Logs) -> Logs:
    """A value that is a dict stands for its items."""
    parts = (value if isinstance(value, dict) else {name: value} for name, value in logs.items())
    return {name: value for part in parts for name, value in part.items()}


def _as_numbers(logs: Logs) -> Logs:
    if not isinstance(logs, dict):
        raise TypeError(
            f"A step must return a dict of metrics, not {logs!r}.\n"
            + tr("For instance: return {'loss': loss}.")
        )
    return {
        name: value if np.ndim(value) else float(value) for name, value in sorted(_flattened(logs).items())
    }
