"""Which release has which name, and what to say about a name that is missing."""

import importlib
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from tflite_edu.core import habits
from tflite_edu.core.exports import EXPORTS, Export
from tflite_edu.core.releases import RELEASES
from tflite_edu.locale import N_, tr


class Namespace(NamedTuple):
    about: str
    since: str = "0.12"
    instead: str = ""  # What to do in 2.x, if that has dropped it.


NAMESPACES = {
    "autograph": Namespace("Python's `if`, `while` and `for` in a graph", "1.15"),
    "autograph.experimental": Namespace("ways to steer AutoGraph", "1.15"),
    "bitwise": Namespace("the bits of integers", "1.6"),
    "config": Namespace("devices", "1.15"),
    "config.experimental": Namespace("the two calls with which many scripts begin", "1.15"),
    "data": Namespace("pipelines that feed a model", "1.6"),
    "data.experimental": Namespace("older spellings", "1.15"),
    "debugging": Namespace("checks of values and shapes", "1.15"),
    "dtypes": Namespace("element types", "1.15"),
    "errors": Namespace("the errors that ops raise while they run"),
    "image": Namespace("a few ops on images"),
    "initializers": Namespace("short for `tf.keras.initializers`"),
    "keras": Namespace("layers, models and their training, as in Keras 3", "1.6"),
    "keras.activations": Namespace("the functions that let a network draw curves"),
    "keras.backend": Namespace("what Keras keeps between models"),
    "keras.callbacks": Namespace("objects that `fit` tells of its progress"),
    "keras.initializers": Namespace("the first values of weights"),
    "keras.layers": Namespace("the parts of a model"),
    "keras.losses": Namespace("what training makes small"),
    "keras.metrics": Namespace("measures of how well a model does"),
    "keras.models": Namespace("layers that can be trained"),
    "keras.optimizers": Namespace("ways to follow a gradient"),
    "keras.optimizers.schedules": Namespace("learning rates that change", "1.15"),
    "keras.regularizers": Namespace("penalties for large weights"),
    "keras.utils": Namespace("small helpers"),
    "linalg": Namespace("linear algebra", "1.6"),
    "logging": Namespace("a thin layer over Python's logging"),
    "losses": Namespace("loss functions", "1.6"),
    "math": Namespace("mathematics", "1.15"),
    "metrics": Namespace("short for `tf.keras.metrics`"),
    "nest": Namespace("lists, tuples and dicts within each other", "1.15"),
    "nn": Namespace("the pieces of a neural network"),
    "optimizers": Namespace("short for `tf.keras.optimizers`"),
    "optimizers.schedules": Namespace("short for `tf.keras.optimizers.schedules`"),
    "ragged": Namespace("tensors whose rows differ in length", "1.15"),
    "random": Namespace("random tensors", "1.15"),
    "signal": Namespace("Fourier transforms, frames and windows", "1.15"),
    "sparse": Namespace("sparse tensors", "1.15"),
    "spectral": Namespace("Fourier transforms", "1.6", instead=N_("In 2.x it is tf.signal.")),
    "strings": Namespace("text", "1.9"),
    "test": Namespace("questions about this machine"),
    "train": Namespace(
        "checkpoints, and the optimizers of 1.x",
        instead=N_("In 2.x, take gradients with tf.GradientTape, and step with one of tf.keras.optimizers."),
    ),
    "version": Namespace("the release that is imitated", "1.15"),
}

_LEFT_OUT = {
    "": """app audio contrib distribute estimator experimental flags gfile feature_column initializers io lite
        lookup metrics python raw_ops sets summary tpu keras.applications keras.constraints""",
    N_("Use tf.keras.layers."): "layers",
    N_("Use tf's own functions: in a layer's `call`, or in a Lambda layer."): "keras.ops",
    N_("Save the weights with model.save_weights, or with tf.train.Checkpoint."): """saved_model
        keras.saving keras.models.load_model keras.models.save_model""",
    N_("It downloads nothing. Load your data into NumPy arrays."): "keras.datasets keras.utils.get_file",
    N_("For sequences there is Conv1D."): """nn.rnn_cell nn.dynamic_rnn keras.layers.LSTM keras.layers.GRU
        keras.layers.SimpleRNN keras.layers.RNN keras.layers.Bidirectional""",
    N_("model.summary() shows the layers."): "keras.utils.plot_model",
    N_("Use tf.data and tf.image."): "keras.preprocessing",
}
_COURSE_PACKAGES = ("extend", "grading", "locale", "pictures", "playground", "practice", "widgets")


def public_names(module: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every (dotted name, object) of a namespace and its submodules, but for `compat`."""
    for name in module.__all__:
        value = getattr(module, name)
        if not isinstance(value, ModuleType):
            yield prefix + name, value
        elif name != "compat":
            yield from public_names(value, f"{prefix}{name}.")


@cache
def _old_exports() -> dict[str, Export]:
    list(public_names(importlib.import_module("tflite_edu.compat.v1")))  # Some are recorded only when used.
    return {name: each for each in EXPORTS.values() for name in each.v1}


def first_release(name: str) -> str:
    """The oldest release that has a name of compat.v1."""
    limits = [space.since for path, space in NAMESPACES.items() if f"{name}.".startswith(f"{path}.")]
    if name in _old_exports():
        since = _old_exports()[name].since
        if isinstance(since, str):
            limits.append(since)
        elif name in since:
            return since[name]
    elif name in NAMESPACES:  # 1.8 had tf.math, but for one function only.
        members = [first_release(each) for each in _old_exports() if each.startswith(f"{name}.")]
        return min([*members, NAMESPACES[name].since], key=list(RELEASES).index)
    return max(limits, key=list(RELEASES).index, default="0.12")


def is_in(name: str, release: str) -> bool:
    order = list(RELEASES)
    return order.index(first_release(name)) <= order.index(release)


def replacement(name: str) -> str:
    """What to do in 2.x in place of a name of compat.v1, if its definition says."""
    found = [_old_exports().get(name), NAMESPACES.get(name), NAMESPACES.get(name.rpartition(".")[0])]
    return next((each.instead for each in found if each and each.instead), "")


def modern_names(name: str) -> list[str]:
    """The names under which 2.21 has what compat.v1 has as `name`."""
    old: Any = dict(public_names(importlib.import_module("tflite_edu.compat.v1"))).get(name)
    modern = dict(public_names(importlib.import_module("tflite_edu")))
    if name in modern:
        return [name]
    known_as = getattr(old, "__name__", "").removesuffix("_v1")  # A 1.x form is named after today's.
    found = [new for new, value in modern.items() if getattr(value, "__name__", None) == known_as]
    beside_it = [new for new in found if modern[new].__module__ == old.__module__]  # sparse.add, not add.
    return beside_it or found


def advice_on(name: str, release: str) -> str:
    import difflib  # Here, to keep the engine's import light.

    v1: Any = importlib.import_module("tflite_edu.compat.v1")
    old = dict(public_names(v1))
    for instead, left_out in _LEFT_OUT.items():
        if name in left_out.split():
            return tr(
                "tflite_edu leaves out tf.{}. {}",
                name,
                tr(instead) or tr("The op reference lists what is here."),
            )
    if renamed := [each.v1[0] for each in EXPORTS.values() if name in (each.v0, each.formerly)]:
        new = renamed[0] if release != "2.21" else modern_names(renamed[0])[0]
        return tr("That is a name from before 1.0. It became tf.{}.", new)
    if release == "2.21" and (name in old or name in v1.__all__):
        kept = tr("The old one is still there as tf.compat.v1.{}.", name)
        moved = modern_names(name)
        instead = tr(replacement(name)) or (
            tr("In 2.x it is tf.{}.", moved[0]) if moved else tr("2.x dropped it.")
        )
        return tr("That is a 1.x name. {} {}", instead, kept)
    if name in old or name in v1.__all__:
        return tr("Release {} does not have it. Release {} has it.", release, first_release(name))
    modern = dict(public_names(importlib.import_module("tflite_edu")))
    available = modern if release == "2.21" else {n: value for n, value in old.items() if is_in(n, release)}
    if name in modern:
        earlier = [n for n, value in available.items() if value is modern[name]]
        return tr("That is a 2.x name.") + (tr(" In {} it is tf.{}.", release, earlier[0]) if earlier else "")
    module, _, last = name.rpartition(".")
    if module in ("", "math", "linalg", "random") and last in habits.FUNCTIONS:
        return habits.spelling(habits.FUNCTIONS[last])
    elsewhere = sorted((each for each in available if each.rpartition(".")[2] == last), key=_how_remote)
    close = elsewhere or difflib.get_close_matches(name, available, 1, 0.8)
    if close:
        return tr("Did you mean tf.{}? The op reference lists what tflite_edu has.", close[0])
    return tr("If TensorFlow has this name, tflite_edu leaves it out: the op reference lists what is here.")


def _how_remote(name: str) -> tuple[bool, int]:
    return name.startswith(("ragged.", "sparse.", "strings.")), name.count(".")


def refuse(prefix: str, name: str, release: str) -> NoReturn:
    """Raise the `AttributeError` for `tf.<prefix><name>`."""
    module = f"tensorflow.{prefix}".rstrip(".")
    advice = "" if name.startswith("_") else "\n" + advice_on(prefix + name, release)
    raise AttributeError(f"module '{module}' has no attribute '{name}'{advice}")


def explain_missing(module_name: str, on_first_use: dict[str, str] | None = None) -> Callable[[str], Any]:
    """The `__getattr__` of a public module. `on_first_use` says where its names not yet imported are."""
    is_v1 = module_name.startswith("tflite_edu.compat.v1")
    prefix = f"{module_name}.".removeprefix("tflite_edu.").removeprefix("compat.v1.")

    def find(name: str) -> Any:
        if module_name == "tflite_edu" and name in _COURSE_PACKAGES:
            # `from tflite_edu import widgets` asks here first, and advice would load all of Keras.
            raise AttributeError(tr("Import it first: from tflite_edu import {}", name))
        if not on_first_use or name not in on_first_use:
            refuse(prefix, name, "1.15" if is_v1 else "2.21")
        origin, _, attribute = on_first_use[name].rpartition(".")
        home = importlib.import_module(f"tflite_edu.{origin}")
        value = getattr(home, attribute) if attribute else home
        setattr(importlib.import_module(module_name), name, value)
        return value

    return find
