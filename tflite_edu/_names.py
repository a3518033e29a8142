"""Which release has which name, and what to say about a name that is missing."""

import difflib
import importlib
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NoReturn

from tflite_edu.core.releases import RELEASES

# Every name of compat.v1 is in every old release, unless it or its module is listed here.
_ADDED_IN = {
    "1.6": """AUTO_REUSE atan2 broadcast_dynamic_shape broadcast_static_shape cosh expm1 linalg losses norm qr
        glorot_uniform_initializer nn.leaky_relu nn.selu
        nn.softmax_cross_entropy_with_logits_v2 sinh tensordot
        train.get_or_create_global_step uint32 uint64 unsorted_segment_max""",
    "1.7": """custom_gradient enable_eager_execution executing_eagerly unsorted_segment_min
        unsorted_segment_prod unsorted_segment_sqrt_n""",
    "1.8": "GradientTape unsorted_segment_mean",
    "1.9": "print",
    "1.15": """TensorSpec UnconnectedGradients argsort broadcast_to config disable_eager_execution dtypes
        disable_v2_behavior enable_v2_behavior ensure_shape function get_logger is_tensor linalg.cross
        linalg.global_norm linalg.l2_normalize linalg.matmul linalg.matrix_transpose linalg.tensor_diag
        linalg.tensor_diag_part math random repeat roll signal sort sparse strings
        tensor_scatter_nd_update version where_v2""",
    "2.21": "config.list_physical_devices",
}
FIRST_RELEASE = {name: release for release, names in _ADDED_IN.items() for name in names.split()}

ONLY_IN_0_12 = {"mul": "multiply", "sub": "subtract", "neg": "negative", "inv": "reciprocal"}
_RENAMED = {**ONLY_IN_0_12, "pack": "stack", "unpack": "unstack", "select": "where", "batch_matmul": "matmul"}

_IN_2_X = {
    "Session": "In 2.x ops run at once, and .numpy() gives a result.",
    "InteractiveSession": "In 2.x ops run at once, and .numpy() gives a result.",
    "placeholder": "In 2.x a function's argument takes its place.",
    "global_variables_initializer": "In 2.x a variable has its value as soon as it is made.",
    "get_variable": "In 2.x, make a tf.Variable and pass it around.",
    "assign": "In 2.x, write variable.assign(value).",
    "assign_add": "In 2.x, write variable.assign_add(value).",
    "assign_sub": "In 2.x, write variable.assign_sub(value).",
    "div": "In 2.x, write x / y for floats and x // y for integers.",
    "floor_div": "In 2.x it is tf.math.floordiv.",
    "train": "In 2.x, take gradients with tf.GradientTape, and step with variable.assign_sub.",
    **{f"to_{kind}": "In 2.x, use tf.cast." for kind in ("float", "double", "int32", "int64", "bfloat16")},
}

_LEFT_OUT = """app audio autograph bitwise contrib data debugging distribute estimator experimental flags
    gfile feature_column image initializers io keras layers lite lookup metrics nest optimizers python
    ragged raw_ops saved_model sets summary tpu Module TensorArray RaggedTensor IndexedSlices train.Saver
    train.Checkpoint nn.conv2d nn.max_pool nn.rnn_cell nn.dynamic_rnn"""


def public_names(module: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every (dotted name, object) of a namespace and its submodules, but for `compat`."""
    for name in module.__all__:
        value = getattr(module, name)
        if not isinstance(value, ModuleType):
            yield prefix + name, value
        elif name != "compat":
            yield from public_names(value, f"{prefix}{name}.")


def first_release(name: str) -> str:
    """The oldest release that has a name of compat.v1."""
    return FIRST_RELEASE.get(name) or FIRST_RELEASE.get(name.partition(".")[0], "0.12")


def is_in(name: str, release: str) -> bool:
    order = list(RELEASES)
    return order.index(first_release(name)) <= order.index(release)


def modern_names(name: str) -> list[str]:
    """The names under which 2.21 has what compat.v1 has as `name`."""
    old = dict(public_names(importlib.import_module("tflite_edu.compat.v1"))).get(name)
    modern = dict(public_names(importlib.import_module("tflite_edu")))
    if name in modern:
        return [name]
    known_as = getattr(old, "__name__", "").removesuffix("_v1")  # A 1.x form is named after today's.
    return [new for new, value in modern.items() if known_as and getattr(value, "__name__", None) == known_as]


def _advice(name: str, release: str) -> str:
    v1: Any = importlib.import_module("tflite_edu.compat.v1")
    old = dict(public_names(v1))
    if name in _LEFT_OUT.split():
        return f"tflite_edu leaves out tf.{name}. It covers tensors, graphs, ops and gradients only."
    if name in _RENAMED:
        new = _RENAMED[name] if release != "2.21" else modern_names(_RENAMED[name])[0]
        return f"That is a name from before 1.0. It became tf.{new}."
    if release == "2.21" and (name in old or name in v1.__all__):
        kept = f"The old one is still there as tf.compat.v1.{name}."
        moved = modern_names(name)
        replacement = _IN_2_X.get(name) or (f"In 2.x it is tf.{moved[0]}." if moved else "2.x dropped it.")
        return f"That is a 1.x name. {replacement} {kept}"
    if name in old or name in v1.__all__:
        return f"Release {release} does not have it yet. Of those here, {first_release(name)} is the first."
    modern = dict(public_names(importlib.import_module("tflite_edu")))
    available = modern if release == "2.21" else {n: value for n, value in old.items() if is_in(n, release)}
    if name in modern:
        earlier = [n for n, value in available.items() if value is modern[name]]
        return "That is a 2.x name." + (f" In {release} it is tf.{earlier[0]}." if earlier else "")
    close = difflib.get_close_matches(name, available, 1, 0.8)
    guess = f"Did you mean tf.{close[0]}? " if close else ""
    return (
        f"{guess}If TensorFlow has this name, tflite_edu leaves it out: the op reference lists what is here."
    )


def refuse(prefix: str, name: str, release: str) -> NoReturn:
    """Raise the `AttributeError` for `tf.<prefix><name>`."""
    module = f"tensorflow.{prefix}".rstrip(".")
    advice = "" if name.startswith("_") else "\n" + _advice(prefix + name, release)
    raise AttributeError(f"module '{module}' has no attribute '{name}'{advice}")


def explain_missing(module_name: str) -> Callable[[str], Any]:
    """The `__getattr__` of a public module."""
    is_v1 = module_name.startswith("tflite_edu.compat.v1")
    prefix = f"{module_name}.".removeprefix("tflite_edu.").removeprefix("compat.v1.")
    return lambda name: refuse(prefix, name, "1.15" if is_v1 else "2.21")
