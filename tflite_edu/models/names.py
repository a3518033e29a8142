"""Names: the public ones of Keras, the strings that stand for its objects, and those that it makes up."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from tflite_edu.core.exports import Definition, export
from tflite_edu.locale import tr

# The names that came after 1.6, which is the first of our releases to have Keras.
_ADDED_IN = {
    "1.9": """initializers.constant initializers.ones initializers.random_normal initializers.random_uniform
        initializers.truncated_normal initializers.zeros losses.MAE losses.MSE losses.mae losses.mse
        metrics.MAE metrics.MSE metrics.mae metrics.mse""",
    "1.15": """layers.LayerNormalization layers.ReLU losses.BinaryCrossentropy losses.CategoricalCrossentropy
        losses.Huber losses.Loss losses.MeanAbsoluteError losses.MeanSquaredError
        losses.SparseCategoricalCrossentropy metrics.Accuracy metrics.BinaryAccuracy
        metrics.CategoricalAccuracy metrics.Mean metrics.MeanAbsoluteError metrics.MeanSquaredError
        metrics.Metric metrics.Precision metrics.Recall metrics.RootMeanSquaredError
        metrics.SparseCategoricalAccuracy metrics.sparse_categorical_accuracy
        optimizers.schedules.ExponentialDecay optimizers.schedules.LearningRateSchedule""",
    "2.21": """KerasTensor Layer activations.gelu activations.silu activations.swish initializers.GlorotNormal
        initializers.GlorotUniform initializers.HeNormal initializers.HeUniform layers.Normalization
        layers.Rescaling losses.Reduction losses.huber metrics.MeanMetricWrapper metrics.huber
        optimizers.AdamW regularizers.L1 regularizers.L2 utils.clear_session utils.set_random_seed
        utils.unpack_x_y_sample_weight""",
}
_ALSO_AT_THE_TOP = ("initializers", "losses", "metrics", "optimizers")  # 2.x has tf.losses, and so on.
_NICKNAMES = {"uniform": "random_uniform", "normal": "random_normal", "zero": "zeros", "one": "ones"}
_SINCE = {name: release for release, names in _ADDED_IN.items() for name in names.split()}

_known: dict[str, dict[str, Any]] = {}  # For each module of Keras, what each string stands for.
_counts: Counter[str] = Counter()


def keras(*names: str) -> Callable[[Definition], Definition]:
    """Export a definition under names such as "layers.Dense", and let its strings stand for it."""
    whole = [f"keras.{name}" for name in names]
    short = [name for name in names if name.partition(".")[0] in _ALSO_AT_THE_TOP]
    since = {f"keras.{name}": _SINCE.get(name, "1.6") for name in names}

    def register(definition: Definition) -> Definition:
        definition = export(*whole, *short, v1=whole, since=since)(definition)
        for module, _, last in (name.rpartition(".") for name in names):
            known = _known.setdefault(module, {})
            known[last] = definition
            for spelling in (snake_case(last), last.lower()):
                known.setdefault(spelling, definition)
        return definition

    return register


def find(module: str, given: Any) -> Any:
    """What a string such as "adam" stands for. A class gives a new object of it, and all else stays."""
    if isinstance(given, str):
        known, given = _known[module], _NICKNAMES.get(given, given)
        if given not in known and given.lower() not in known:
            choices = sorted({snake_case(each.__name__) for each in known.values()})
            raise ValueError(
                f"Could not interpret {module[:-1]} identifier: {given}\n"
                + tr("There are: {}.", ", ".join(choices))
            )
        given = known.get(given) or known[given.lower()]
    return given() if isinstance(given, type) else given


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", re.sub(r"\W", "", name)).lower()


def unique_name(thing: object) -> str:
    """ "dense", then "dense_1", and so on."""
    stem = snake_case(thing if isinstance(thing, str) else type(thing).__name__)
    _counts[stem] += 1
    return stem if _counts[stem] == 1 else f"{stem}_{_counts[stem] - 1}"


def refuse_others(receiver: object, arguments: Mapping[str, Any]) -> None:
    if arguments:
        name = receiver if isinstance(receiver, str) else type(receiver).__name__
        raise ValueError(
            f"Unrecognized keyword arguments passed to {name}: {dict(arguments)}\n"
            + tr("Check the spelling. If Keras has such an argument, tflite_edu leaves out what it controls.")
        )


@keras("backend.clear_session", "utils.clear_session")
def clear_session(free_memory: bool = True) -> None:
    """Start the numbers in the layers' names again.

    >>> tf.keras.backend.clear_session()
    >>> tf.keras.layers.Dense(1).name, tf.keras.layers.Dense(1).name
    ('dense', 'dense_1')
    """
    _counts.clear()
