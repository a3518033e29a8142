"""Where the wrong elements are, if others are right: at some values of an input, or at some positions."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from tflite_edu.grading.compare import mismatches
from tflite_edu.grading.plain import PlainArray
from tflite_edu.grading.reasons.wording import general
from tflite_edu.grading.verdict import Comparison, Misconception
from tflite_edu.locale import N_, tr

_KINDS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    N_("`{}` is `nan` or infinite"): lambda x: ~np.isfinite(x),
    N_("`{}` is 0"): lambda x: x == 0,
    N_("`{}` is very close to 0"): lambda x: np.abs(x) < 1e-3,
    N_("`{}` is exactly halfway between two whole numbers"): lambda x: x % 1 == 0.5,
    N_("`{}` is negative"): lambda x: x < 0,
}
_LEAST_RIGHT = 3  # Elements that are right and not 0. Many wrong answers are right at 0.


def of_wrong_elements(comparisons: list[Comparison], tolerance: float | None) -> Iterator[Misconception]:
    key = next(each.difference.path for each in comparisons if each.difference)
    pairs = [(_entry(each.expected.result, key), _entry(each.actual.result, key)) for each in comparisons]
    wrong = []
    for right, given in pairs:
        if right is None or given is None or (right.shape, right.dtype) != (given.shape, given.dtype):
            return
        wrong.append(mismatches(right, given, tolerance))
    if not any(each.any() for each in wrong):
        return
    for name in comparisons[0].inputs:
        inputs = [_entry(each.inputs.get(name), ()) for each in comparisons]
        arrays = [x.values for x, mask in zip(inputs, wrong) if x and x.shape == mask.shape]
        if len(arrays) == len(wrong) and all(np.asarray(x).dtype.kind in "iuf" for x in arrays):
            yield from _by_value(name, _joined(arrays).astype(float), _joined(wrong))
    yield from _by_position(wrong)


def _entry(value: object, path: tuple[object, ...]) -> PlainArray | None:
    try:
        for key in path:
            value = value[key]  # type: ignore[index]
    except (LookupError, TypeError):
        return None
    return value if isinstance(value, PlainArray) and value.values is not None else None


def _joined(arrays: list[np.ndarray | None] | list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.asarray(each).ravel() for each in arrays])


def _by_value(name: str, x: np.ndarray, wrong: np.ndarray) -> Iterator[Misconception]:
    bad, good = x[wrong], x[~wrong]
    with np.errstate(invalid="ignore"):
        for kind, test in _KINDS.items():
            if test(bad).all() and np.count_nonzero(good[~test(good)]) >= _LEAST_RIGHT:
                yield general("some-inputs", tr(kind, name))
    # Among a few elements, the wrong ones may be the largest by chance.
    if np.count_nonzero(good) >= _LEAST_RIGHT and math.comb(x.size, min(bad.size, good.size, 9)) > 200:
        if bad.min() > good.max():
            yield general("some-inputs", tr("`{}` is above {:g}", name, good.max()))
        if bad.max() < good.min():
            yield general("some-inputs", tr("`{}` is below {:g}", name, good.min()))


def _by_position(wrong: list[np.ndarray]) -> Iterator[Misconception]:
    for axis in range(min(each.ndim for each in wrong)):
        lines = [np.moveaxis(each, axis, 0) for each in wrong if each.size]
        starts = [(len(each), {at for at, line in enumerate(each) if line.any()}) for each in lines]
        if sum(size - len(found) for size, found in starts) < _LEAST_RIGHT:
            continue
        from_start = set().union(*(found for _, found in starts))
        from_end = {size - at for size, found in starts for at in found}
        if sum(bool(found) for _, found in starts) > 1:
            if len(from_start) == 1:
                yield general("one-position", min(from_start), axis)
            elif from_end == {1}:
                yield general("one-position/last", axis)
            elif all(found == set(range(1, size)) for size, found in starts):
                yield general("first-position-only", axis)
