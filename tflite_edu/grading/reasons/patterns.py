"""How one wrong array relates to the right one. A pattern is a key in `wording`, with its details."""

import itertools
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from tflite_edu.locale import tr

Pattern = tuple[object, ...]

_OF_THE_RIGHT_VALUES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sign": np.negative,
    "lost-sign": np.abs,
    "complement": lambda right: 1 - right,
    "reciprocal": lambda right: 1 / right,
    "squared": np.square,
    "square-root": np.sqrt,
    "logarithm": np.log,
    "exponential": np.exp,
}


def close(first: np.ndarray, second: np.ndarray) -> bool:
    if np.shape(first) != np.shape(second):
        return False
    sizes = np.abs(first)[np.isfinite(first)]
    return np.allclose(first, second, rtol=1e-4, atol=1e-6 * min(1, sizes.max(initial=0)), equal_nan=True)


def between(right: np.ndarray, given: np.ndarray, inputs: Mapping[str, np.ndarray]) -> list[Pattern]:
    """Every pattern that fits, the most telling first."""
    are_flags = right.dtype == given.dtype == bool
    right, given = (each.astype(np.result_type(each, np.float64)) for each in (right, given))
    with np.errstate(all="ignore"):
        if right.shape != given.shape:
            return [*_arranged(right, given), *_cut(right, given), *_reduced(right, given)]
        if close(right, given):
            return [("wrong-dtype",)]
        if are_flags:
            return [("inverted",)] if close(right, 1 - given) else []
        return [*_computed(right, given, inputs), *_arranged(right, given)]


def _arranged(right: np.ndarray, given: np.ndarray) -> Iterator[Pattern]:
    if right.size != given.size:
        return
    if right.ndim != given.ndim and close(right.squeeze(), given.squeeze()):
        yield ("missing-keepdims" if given.ndim < right.ndim else "extra-axis",)
    if right.ndim > 1 and close(right.swapaxes(-1, -2), given):
        yield ("transposed",)
    if close(right.ravel(), given.ravel()):
        yield ("reshaped",)
    yield from (("reversed", axis) for axis in range(right.ndim) if close(np.flip(right, axis), given))
    if close(np.sort(right, None), np.sort(given, None)):
        yield ("reordered",)


def _cut(right: np.ndarray, given: np.ndarray) -> Iterator[Pattern]:
    if right.ndim != given.ndim:
        return
    gaps = np.subtract(right.shape, given.shape)
    short, long = (given, right) if gaps.max() > 0 else (right, given)
    axes = tr(" and ").join(map(str, np.flatnonzero(gaps)))
    starts = tuple(slice(size) for size in short.shape)
    ends = tuple(slice(abs(gap), None) for gap in gaps)
    name = "too-short" if short is given else "too-long"
    if close(short, long[starts]):
        yield name, axes
    if close(short, long[ends]):
        yield f"{name}/start", axes


def _reduced(right: np.ndarray, given: np.ndarray) -> Iterator[Pattern]:
    reductions: dict[str, Callable[..., np.ndarray]] = {
        tr("sum", context="of values"): np.sum,
        tr("mean", context="of values"): np.mean,
        tr("maximum", context="of values"): np.max,
        tr("minimum", context="of values"): np.min,
    }
    for name, more, fewer in [("extra-reduction", right, given), ("missing-reduction", given, right)]:
        for (word, reduce), axis in itertools.product(reductions.items(), [None, *range(more.ndim)]):
            if more.size and close(np.squeeze(reduce(more, axis)), fewer.squeeze()):
                yield name, word


def _computed(right: np.ndarray, given: np.ndarray, inputs: Mapping[str, np.ndarray]) -> Iterator[Pattern]:
    yield from ((name,) for name, slip in _OF_THE_RIGHT_VALUES.items() if close(slip(right), given))
    if np.iscomplexobj(right) or np.iscomplexobj(given):
        return
    if any(close(cut(right), given) for cut in (np.floor, np.trunc)):
        yield ("rounded",)
    if any(close(right, cut(given)) for cut in (np.floor, np.trunc)):
        yield ("unrounded",)
    at = np.abs(right).argmax()
    factor, offset = given.flat[at] / right.flat[at], given.flat[at] - right.flat[at]
    if factor and np.isfinite(factor) and close(right * factor, given):
        yield "constant-factor", f"{factor:.4g}"
        for name, x in inputs.items():
            counts = {
                tr("the size of axis {} of `{}`", axis, name): size for axis, size in enumerate(x.shape)
            }
            for what, count in (counts | {tr("the number of elements in `{}`", name): x.size}).items():
                if close(factor, np.array(count, float)):
                    yield "size-factor", what
                if close(factor * count, np.array(1.0)):
                    yield "size-factor/divided", what
    if np.isfinite(offset) and close(given - right, np.full(right.shape, offset)):
        yield "constant-offset" if offset > 0 else "constant-offset/small", f"{abs(offset):.4g}"
    if np.allclose(given, right, rtol=0.01, atol=0):
        yield ("nearly",)
