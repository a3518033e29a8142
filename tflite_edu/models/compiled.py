"""What `compile` makes of its `loss` and `metrics`, once the model's outputs are known."""

from typing import Any, NamedTuple

import tflite_edu as tf
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.locale import tr
from tflite_edu.models import losses, metrics, names
from tflite_edu.models.metrics import Mean, Metric


def _for_each_output(given: Any, outputs: list[str], what: str) -> list[Any]:
    """One for all, a list in their order, or a dict by their names."""
    if isinstance(given, dict):
        if unknown := given.keys() - set(outputs):
            raise ValueError(
                f"In `{what}`, {sorted(unknown)} are not outputs of the model.\n"
                + tr("Those are {}.", outputs)
            )
        return [given.get(name) for name in outputs]
    if not isinstance(given, list | tuple):
        return [given] * len(outputs)
    if len(given) != len(outputs):
        raise ValueError(
            f"`{what}` should have as many entries as the model has outputs.\n" + tr("Those are {}.", outputs)
        )
    return list(given)


def _pairs(model: Any, y: Structure, y_pred: Structure) -> dict[str, tuple[Any, Any]]:
    """For each output's name, its labels and its predictions."""
    predictions = nest.flatten(y_pred)
    outputs = sorted(y_pred) if isinstance(y_pred, dict) else getattr(model, "output_names", None)
    outputs = outputs or [f"output_{number}" for number in range(len(predictions))]
    return dict(zip(outputs, zip(_for_each_output(y, outputs, "y"), predictions)))


def _as_loss(given: Any) -> Any:
    loss = names.find("losses", given)
    return loss if loss is None or isinstance(loss, losses.Loss) else losses.FunctionLoss(loss)


class CompiledLoss:
    def __init__(self, loss: Any, weights: Any) -> None:
        self.losses, self.weights = nest.map_leaves(_as_loss, loss), 1.0 if weights is None else weights
        self.trackers: dict[str, Mean] = {}  # With several outputs, the loss of each is shown too.

    def __call__(self, model: Any, y: Structure, y_pred: Structure, sample_weight: Structure) -> list[Any]:
        pairs, found = _pairs(model, y, y_pred), []
        settings = {"loss": self.losses, "loss_weights": self.weights, "sample_weight": sample_weight}
        columns = [_for_each_output(given, list(pairs), what) for what, given in settings.items()]
        for (name, (labels, predictions)), loss, weight, each in zip(pairs.items(), *columns):
            if loss is None:
                continue
            if labels is None:
                raise ValueError(
                    "None values not supported.\n"
                    + tr("The loss needs labels: give `y`, or a dataset of (x, y).")
                )
            value = loss(labels, predictions, each)
            if len(pairs) > 1:
                if name not in self.trackers:
                    self.trackers[name] = Mean(f"{name}_loss")
                self.trackers[name].update_state(value, tf.shape(predictions)[0])
            found.append(value * (1.0 if weight is None else weight))
        return found


def _as_metric(given: Any, y: Any, y_pred: Any) -> Metric:
    """The string "accuracy" means whichever kind fits the shapes of the labels and the outputs."""
    if isinstance(given, str) and given.lower() in ("accuracy", "acc"):
        if y_pred.shape[-1] == 1:
            return metrics.BinaryAccuracy(given)
        is_sparse = len(y.shape) < len(y_pred.shape) or y.shape[-1] == 1
        return (metrics.SparseCategoricalAccuracy if is_sparse else metrics.CategoricalAccuracy)(given)
    metric = names.find("metrics", given)
    metric = metric if isinstance(metric, Metric) else metrics.MeanMetricWrapper(metric)
    metric.name = given if isinstance(given, str) else metric.name
    return metric


class _OutputMetric(NamedTuple):
    metric: Metric
    output: str
    is_weighted: bool


class CompileMetrics(Metric):
    """All the metrics that `compile` was given, as one whose result is a dict."""

    def __init__(self, model: Any, plain: Any, weighted: Any) -> None:
        super().__init__(name="compile_metrics")
        if not all(isinstance(each or [], list | tuple | dict) for each in (plain, weighted)):
            raise ValueError(
                "Expected `metrics` argument to be a list, tuple, or dict.\n" + tr("As in ['accuracy'].")
            )
        self._model, self._given = model, {False: plain or [], True: weighted or []}
        self._made: dict[str, _OutputMetric] = {}

    def _build(self, pairs: dict[str, tuple[Any, Any]]) -> None:
        for is_weighted, given in self._given.items():
            lists = [given] if len(pairs) == 1 and not isinstance(given, dict) else given or {}
            for output, wanted in zip(pairs, _for_each_output(lists, list(pairs), "metrics")):
                for each in filter(None, nest.flatten(wanted)):
                    metric = _as_metric(each, *pairs[output])
                    name = metric.name if len(pairs) == 1 else f"{output}_{metric.name}"
                    if name in self._made:
                        name = f"weighted_{name}"
                    self._made[name] = _OutputMetric(metric, output, is_weighted)

    def update_state(self, y_true: Structure, y_pred: Structure, sample_weight: Structure = None) -> None:
        pairs = _pairs(self._model, y_true, y_pred)
        weights = dict(zip(pairs, _for_each_output(sample_weight, list(pairs), "sample_weight")))
        if not self._made:
            self._build(pairs)
        for metric, output, is_weighted in self._made.values():
            options = {"sample_weight": weights[output]} if is_weighted else {}
            metric.update_state(*pairs[output], **options)

    def result(self) -> dict[str, Any]:
        return {name: each.metric.result() for name, each in self._made.items()}

    def reset_state(self) -> None:
        for each in self._made.values():
            each.metric.reset_state()
