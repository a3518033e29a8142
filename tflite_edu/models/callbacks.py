"""Callbacks: objects that `fit` tells of each epoch and each batch."""

import inspect
import math
from collections.abc import Callable, Iterable
from typing import Any

from tflite_edu.core.call_site import warn
from tflite_edu.core.errors import unsupported
from tflite_edu.locale import tr
from tflite_edu.models.names import keras

Logs = Any  # A dict from a metric's name, such as "loss" or "val_accuracy", to its value.


@keras("callbacks.Callback")
class Callback:
    """The base of callbacks. Write any of these, and set `self.model.stop_training = True` to end training.

    `on_train_begin(logs)`, `on_epoch_begin(epoch, logs)` and `on_train_batch_begin(batch, logs)`; the same
    with `end`; and the same with `test` or `predict` in place of `train`.
    """

    model: Any = None
    params: dict[str, Any]

    def _nothing(self, *args: Any, logs: Logs = None) -> None:
        pass

    def on_train_batch_begin(self, batch: int, logs: Logs = None) -> None:
        self.on_batch_begin(batch, logs=logs)

    def on_train_batch_end(self, batch: int, logs: Logs = None) -> None:
        self.on_batch_end(batch, logs=logs)

    on_train_begin: Any = _nothing
    on_train_end = on_epoch_begin = on_epoch_end = on_batch_begin = on_batch_end = on_train_begin
    on_test_begin = on_test_end = on_test_batch_begin = on_test_batch_end = on_train_begin
    on_predict_begin = on_predict_end = on_predict_batch_begin = on_predict_batch_end = on_train_begin


class CallbackList:
    """All the callbacks of one run."""

    def __init__(self, callbacks: Iterable[Callback], model: Any, **params: Any) -> None:
        self.callbacks = list(callbacks)
        for callback in self.callbacks:
            if not isinstance(callback, Callback):
                raise TypeError(
                    f"{callback!r} is not a callback.\n"
                    + tr("Give a list of objects, such as [EarlyStopping()].")
                )
            callback.model, callback.params = model, params

    def tell(self, event: str, *args: Any) -> None:
        for callback in self.callbacks:
            getattr(callback, f"on_{event}")(*args)


@keras("callbacks.History")
class History(Callback):
    """What `fit` gives. Its `history` has, for each metric, a list with the value after each epoch."""

    def __init__(self) -> None:
        self.history: dict[str, list[Any]] = {}
        self.epoch: list[int] = []

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self.epoch.append(epoch)
        for name, value in logs.items():
            self.history.setdefault(name, []).append(value)


@keras("callbacks.LambdaCallback")
class LambdaCallback(Callback):
    """A callback made of functions, as in `LambdaCallback(on_epoch_end=lambda epoch, logs: print(logs))`."""

    def __init__(self, **functions: Callable[..., Any] | None) -> None:
        vars(self).update({event: function for event, function in functions.items() if function})


class _Watching(Callback):
    """It follows one metric from epoch to epoch."""

    def __init__(self, monitor: str, mode: str, verbose: int, min_delta: float = 0) -> None:
        if mode not in ("auto", "min", "max"):
            raise ValueError(f"The mode {mode!r} is unknown.\n" + tr("Give 'min', 'max' or 'auto'."))
        rises = mode == "max" or (
            mode == "auto" and any(word in monitor for word in ("acc", "precision", "recall"))
        )
        if mode == "auto" and not (
            rises or any(word in monitor for word in ("loss", "error", "mae", "mse", "entropy"))
        ):
            raise ValueError(
                f"It is not clear whether {monitor!r} should rise or fall.\n"
                + tr("Give mode='max' or 'min'.")
            )
        self.monitor, self.verbose, self.min_delta = monitor, verbose, abs(min_delta)
        self._sign = -1 if rises else 1
        self.best = self._sign * math.inf

    def _current(self, logs: Logs) -> Any:
        if self.monitor not in logs:
            warn(
                tr("{} watches `{}`, but there are only {}.", type(self).__name__, self.monitor, list(logs)),
                UserWarning,
            )
        return logs.get(self.monitor)

    def _is_better(self, value: float, than: float) -> bool:
        return self._sign * value + self.min_delta < self._sign * than

    def _say(self, text: str) -> None:
        if self.verbose:
            print(text)


@keras("callbacks.EarlyStopping")
class EarlyStopping(_Watching):
    """Ends training once `monitor` has not improved for `patience` epochs."""

    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
        start_from_epoch: int = 0,
    ) -> None:
        super().__init__(monitor, mode, verbose, min_delta)
        self.patience, self.baseline = patience, baseline
        self.restore_best_weights, self.start_from_epoch = restore_best_weights, start_from_epoch
        self.on_train_begin()

    def on_train_begin(self, logs: Logs = None) -> None:
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best, self.best_weights = self._sign * math.inf, None

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        if (current := self._current(logs)) is None or epoch < self.start_from_epoch:
            return
        self.wait += 1
        has_improved = self._is_better(current, self.best)
        if self.restore_best_weights and (has_improved or self.best_weights is None):
            self.best_weights, self.best_epoch = self.model.get_weights(), epoch
        if has_improved:
            self.best, self.best_epoch = current, epoch
            if self.baseline is None or self._is_better(current, self.baseline):
                self.wait = 0
        elif self.wait >= self.patience and epoch > 0:
            self.stopped_epoch, self.model.stop_training = epoch, True

    def on_train_end(self, logs: Logs = None) -> None:
        if self.stopped_epoch:
            self._say(f"Epoch {self.stopped_epoch + 1}: early stopping")
        if self.best_weights is not None:
            self._say(f"Restoring model weights from the end of the best epoch: {self.best_epoch + 1}.")
            self.model.set_weights(self.best_weights)


@keras("callbacks.ModelCheckpoint")
class ModelCheckpoint(_Watching):
    """Saves the weights after each epoch, or each best one. The path may hold `{epoch}` or `{val_loss}`."""

    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
    ) -> None:
        unsupported("ModelCheckpoint (unless it is True)", save_weights_only=not save_weights_only)
        super().__init__(monitor, mode, verbose)
        self.filepath, self.save_best_only = weights_path(filepath), save_best_only

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        if self.save_best_only and (current := self._current(logs)) is not None:
            if not self._is_better(current, self.best):
                return
            self.best = current
        path = self.filepath.format(epoch=epoch + 1, **logs)
        self._say(f"Epoch {epoch + 1}: saving model to {path}")
        self.model.save_weights(path)


def weights_path(filepath: Any) -> str:
    if not str(filepath).endswith(".weights.h5"):
        raise ValueError(
            f"The filename must end in `.weights.h5`. Received: filepath={filepath}\n"
            + tr("Keras 3 requires that.")
        )
    return str(filepath)


@keras("callbacks.LearningRateScheduler")
class LearningRateScheduler(Callback):
    """Before each epoch, sets the learning rate to `schedule(epoch, rate)`, or to `schedule(epoch)`."""

    def __init__(self, schedule: Callable[..., Any], verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        arguments = (epoch, float(self.model.optimizer.learning_rate))
        count = len(inspect.signature(self.schedule).parameters)
        rate = self.model.optimizer.learning_rate = self.schedule(*arguments[:count])
        if self.verbose:
            print(f"Epoch {epoch + 1}: LearningRateScheduler setting learning rate to {rate}.")

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        logs["learning_rate"] = float(self.model.optimizer.learning_rate)
