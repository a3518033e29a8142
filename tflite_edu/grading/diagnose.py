"""Name the misconceptions that any exercise can meet, from their symptoms alone."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from tflite_edu.grading import plain
from tflite_edu.grading.compare import Difference, mismatches
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.plain import PlainArray
from tflite_edu.grading.verdict import Misconception

EXPLANATIONS = {
    "wrong-axis": (
        "It looks as if an op works along the wrong axis. In a matrix, `axis=0` runs down each column and "
        "`axis=1` along each row; a reduction with no `axis` takes in every element."
    ),
    "missing-keepdims": (
        "It looks as if an axis of size 1 has gone. A reduction drops the axis that it reduces unless you "
        "pass `keepdims=True`, and what is left then lines up with the wrong axis."
    ),
    "extra-axis": (
        "The values are right, but there is a spare axis of size 1. Leave out `keepdims`, or use "
        "`tf.squeeze` on that axis."
    ),
    "transposed": "The values are right, but rows and columns have changed places.",
    "accidental-broadcast": (
        "One op met the shapes `{}` and `{}` and broadcast both, to `{}`. That pairs every element with "
        "every other. Give the two the same shape first."
    ),
    "integer-division": (
        "The fractions have been rounded away. `//`, and the mean of an integer tensor, give whole numbers: "
        "cast to a float dtype first, and divide with `/`."
    ),
    "fixed-batch-size": (
        "This works only when the first axis of `{}` has size {}. Take sizes from the input: `tf.shape` "
        "knows them at run time, and `-1` stands for one size in a reshape."
    ),
    "static-none": (
        "A size that is unknown while the graph is built is `None` in `x.shape`, and nothing can be "
        "computed from it. `tf.shape(x)` is a tensor that holds the real sizes at run time."
    ),
    "numpy-for-tensors": (
        "This computes with NumPy or plain Python in place of TensorFlow's ops. Those need the values at "
        "once, so they cannot be part of a graph, and gradients do not pass through them."
    ),
}

_STATIC_NONE = re.compile(
    r"NoneType|None values|partially known|Dimension\(None\)|unknown Dimension"
    r"|len is not well defined|Contents: .*None|unknown TensorShape"
)
_WANTS_A_VALUE = re.compile(r"symbolic|attribute 'numpy'|array element with a sequence", re.IGNORECASE)


@dataclass(frozen=True)
class Comparison:
    """One input, what the solution and the answer did with it, and how they differ."""

    inputs: dict[str, Any]
    expected: Outcome
    actual: Outcome
    difference: Difference | None


def general(name: str, *details: object) -> Misconception:
    return Misconception(name, EXPLANATIONS[name].format(*details))


def from_symptoms(comparisons: list[Comparison], in_graph: bool) -> Misconception | None:
    failed = [comparison for comparison in comparisons if comparison.difference]
    first = failed[0]
    if first.actual.error and in_graph:
        if _STATIC_NONE.search(first.actual.error.message):
            return general("static-none")
        if _WANTS_A_VALUE.search(first.actual.error.message):
            return general("numpy-for-tensors")
    if first.actual.stretched and not any(comparison.expected.stretched for comparison in comparisons):
        return general("accidental-broadcast", *first.actual.stretched)

    # One small case can fit a pattern by chance, so every wrong result must show it.
    patterns = {_pattern(comparison) for comparison in failed if not comparison.actual.error}
    if len(patterns) == 1 and (pattern := patterns.pop()):
        return general(pattern)
    return _fixed_size(comparisons)


def _pattern(comparison: Comparison) -> str | None:
    assert comparison.difference is not None
    expected, actual = comparison.difference.expected, comparison.difference.actual
    if not (isinstance(expected, PlainArray) and expected.is_tensor):
        return None
    if not (isinstance(actual, PlainArray) and actual.is_tensor):
        from_numpy = any(isinstance(leaf, PlainArray) and not leaf.is_tensor for leaf in plain.leaves(actual))
        return "numpy-for-tensors" if from_numpy or isinstance(actual, int | float) else None
    if expected.values is None or actual.values is None:
        return None

    def equals(values: np.ndarray, given: np.ndarray = actual.values) -> bool:
        wanted, other = (
            PlainArray(expected.dtype, v.shape, v) for v in (np.asarray(values), np.asarray(given))
        )
        return wanted.shape == other.shape and not mismatches(wanted, other, None).any()

    values = expected.values
    if len(expected.shape) != len(actual.shape) and equals(values.squeeze(), actual.values.squeeze()):
        return "missing-keepdims" if len(actual.shape) < len(expected.shape) else "extra-axis"
    if not equals(values):
        if values.ndim == 2 and equals(values.T):
            return "transposed"
        if values.dtype.kind == "f" and (equals(np.floor(values)) or equals(np.trunc(values))):
            return "integer-division"
    shapes = [leaf.shape for leaf in plain.leaves(comparison.inputs) if isinstance(leaf, PlainArray)]
    reductions = [{shape[:axis] + shape[axis + 1 :] for axis in range(len(shape))} for shape in shapes]
    if expected.shape != actual.shape and any(
        {expected.shape, actual.shape} <= found for found in reductions
    ):
        return "wrong-axis"
    return None


def _fixed_size(comparisons: list[Comparison]) -> Misconception | None:
    """The answer is right for one size of an input's first axis, and for no other."""
    if any(comparison.difference and comparison.difference.aspect == "value" for comparison in comparisons):
        return None  # Wrong values that happen to be right once say nothing about sizes.
    for name in comparisons[0].inputs:
        if not all(
            isinstance(comparison.inputs.get(name), PlainArray) and comparison.inputs[name].shape
            for comparison in comparisons
        ):
            continue
        right = {comparison.inputs[name].shape[0] for comparison in comparisons if not comparison.difference}
        wrong = {comparison.inputs[name].shape[0] for comparison in comparisons if comparison.difference}
        # Many mistakes vanish with one row or a square, and so prove nothing about the batch.
        special = all(
            len(shape := comparison.inputs[name].shape) > 1 and shape[0] in (1, shape[-1])
            for comparison in comparisons
            if not comparison.difference
        )
        if len(right) == 1 and not right & wrong and not special:
            return general("fixed-batch-size", name, right.pop())
    return None
