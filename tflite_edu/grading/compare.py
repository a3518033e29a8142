"""Find the first difference between an expected result and an actual one. Nothing is ever broadcast."""

import cmath
from dataclasses import dataclass, replace

import numpy as np

from tflite_edu.common.words import counted
from tflite_edu.grading import plain
from tflite_edu.grading.plain import PlainArray
from tflite_edu.locale import N_, tr

_TOLERANCES = {"float16": 2e-2, "bfloat16": 2e-2, "float64": 1e-7, "complex128": 1e-7}
_USUAL_TOLERANCE = 1e-4
# A result of these kinds arrives as a dictionary of its parts.
_COMPOSITES: dict[tuple[object, ...], str] = {
    ("values", "row_splits"): N_("a ragged tensor"),
    ("indices", "values", "dense_shape"): N_("a sparse tensor"),
}


@dataclass(frozen=True)
class Rules:
    tolerance: float | None = None
    static_shape: bool = False
    values: bool = True


@dataclass(frozen=True)
class Difference:
    aspect: str  # "type", "shape", "dtype", "value", "static shape" or "error"
    text: str
    expected: object = None
    actual: object = None
    path: tuple[object, ...] = ()  # The keys that lead to these two from the whole results.


def difference(expected: object, actual: object, rules: Rules, entry: str = "") -> Difference | None:
    """`entry` is the code that reaches these two from the whole results, such as `[0].values`."""

    def differs(aspect: str, message: str, *details: object) -> Difference:
        subject = tr("Your result's entry `{}`", entry) if entry else tr("Your result")
        return Difference(aspect, tr(message, subject, *details), expected, actual)

    if not _has_tensor(expected):
        if _has_tensor(actual):
            return differs(
                "type", N_("{} holds a tensor, but it should be an ordinary Python or NumPy value.")
            )
        tolerance = _USUAL_TOLERANCE if rules.tolerance is None else rules.tolerance
        same = not rules.values or same_python(plain.to_python(expected), plain.to_python(actual), tolerance)
        return None if same else differs("value", N_("{} is not the expected value."))

    if not isinstance(expected, PlainArray):
        wanted, given = _entries(expected), _entries(actual)
        if given is None or wanted is None or given.keys() != wanted.keys():
            return differs("type", N_("{} is {}, but it should be {}."), describe(actual), describe(expected))
        for key in wanted:
            step = f".{key}" if tuple(wanted) in _COMPOSITES else f"[{key!r}]"
            if inner := difference(wanted[key], given[key], rules, entry + step):
                return replace(inner, path=(key, *inner.path))
        return None

    if not (isinstance(actual, PlainArray) and actual.is_tensor):
        return differs("type", N_("{} is {}, but it should be a tensor."), describe(actual))
    if actual.shape != expected.shape:
        message = N_("{} has shape `{}`, but it should be `{}`.")
        return differs("shape", message, list(actual.shape), list(expected.shape))
    if actual.dtype != expected.dtype:
        return differs("dtype", N_("{} has dtype `{}`, but it should be `{}`."), actual.dtype, expected.dtype)
    if rules.values and (count := int(mismatches(expected, actual, rules.tolerance).sum())):
        size = int(np.prod(expected.shape))
        return differs("value", _about_wrong_values(count, size), count, size)
    if rules.static_shape and actual.static_shape != expected.static_shape:
        shapes = ("unknown" if a.static_shape is None else a.static_shape for a in (actual, expected))
        return differs("static shape", N_("{} has the static shape `{}`, but it should be `{}`."), *shapes)
    return None


def _about_wrong_values(count: int, size: int) -> str:
    if size == 1:
        return N_("{} has the right shape and dtype, but its value is wrong.")
    if count == 1:
        return N_("{} has the right shape and dtype, but {} of its {} values is wrong.")
    return N_("{} has the right shape and dtype, but {} of its {} values are wrong.")


def mismatches(expected: PlainArray, actual: PlainArray, tolerance: float | None) -> np.ndarray:
    """Which elements differ, between two arrays of one shape."""
    wanted, given = expected.values, actual.values
    if wanted is None or given is None:
        return np.ones((), bool)
    if wanted.dtype.kind not in "fc" or given.dtype.kind == "O":
        return np.asarray(wanted != given)
    if tolerance is None:
        tolerance = _TOLERANCES.get(expected.dtype, _USUAL_TOLERANCE)
    # Rounding errors scale with the values. Otherwise zeros would pass for a result that is tiny throughout.
    largest = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    scale = largest if 1e-5 < largest < 1 else 1
    with np.errstate(all="ignore"):
        return np.asarray(~np.isclose(given, wanted, rtol=tolerance, atol=tolerance * scale, equal_nan=True))


def same_python(expected: object, actual: object, tolerance: float) -> bool:
    """Equality of values spelt by `plain.to_python`. Whole numbers must match exactly, and True is not 1."""
    if isinstance(expected, list | dict):
        wanted, given = _entries(expected) or {}, _entries(actual) or {}
        same_keys = type(expected) is type(actual) and wanted.keys() == given.keys()
        return same_keys and all(same_python(wanted[key], given[key], tolerance) for key in wanted)
    if isinstance(expected, bool) != isinstance(actual, bool):
        return False
    if isinstance(expected, float | complex) and isinstance(actual, int | float | complex):
        if isinstance(actual, int) and actual.bit_length() > 1000:  # Too large to become a float.
            return False
        if cmath.isnan(expected):
            return cmath.isnan(actual)
        if not (isinstance(expected, float) and expected.is_integer() and abs(expected) < 2**53):
            return cmath.isclose(expected, actual, rel_tol=tolerance)
        return abs(expected - actual) <= min(tolerance, 1e-4)
    return bool(expected == actual)


def describe(value: object) -> str:
    """What follows "it is"."""
    if isinstance(value, PlainArray):
        if value.is_tensor:
            return tr("a tensor", context="it is")
        return tr("a NumPy array" if value.shape else "a NumPy scalar", context="it is")
    if isinstance(value, dict) and tuple(value) in _COMPOSITES:
        return tr(_COMPOSITES[tuple(value)])
    if isinstance(value, dict):
        return tr("a dictionary with the keys `{}`", list(value))
    if isinstance(value, list | tuple):
        items = counted(len(value), "item")
        return tr("a list of {}" if isinstance(value, list) else "a tuple of {}", items, context="it is")
    if value is None or isinstance(value, plain.Other):
        return tr("`{}`", value, context="it is")
    return tr("a Python `{}`", type(value).__name__)


def _has_tensor(value: object) -> bool:
    return any(isinstance(leaf, PlainArray) and leaf.is_tensor for leaf in plain.leaves(value))


def _entries(value: object) -> dict[object, object] | None:
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else None
