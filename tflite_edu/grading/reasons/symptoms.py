"""Name the slips that any exercise can meet, from how an answer's results and ops differ."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tflite_edu.grading import plain
from tflite_edu.grading.compare import Rules, difference
from tflite_edu.grading.conduct import AnswerStep
from tflite_edu.grading.plain import PlainArray
from tflite_edu.grading.reasons import patterns, places
from tflite_edu.grading.reasons.patterns import Pattern
from tflite_edu.grading.reasons.wording import EXPLANATIONS, general
from tflite_edu.grading.verdict import Comparison, Misconception
from tflite_edu.locale import N_, tr

# These fit any one number, so several different ones must agree.
_FITTED = ("constant-factor", "constant-offset", "size-factor")


def from_a_gradient(failure: Comparison) -> Misconception | None:
    if failure.actual.broken_path and not failure.expected.broken_path:
        cause, line = failure.actual.broken_path
        if EXPLANATIONS.get(cause, "").count("{}") == 1:
            return general(cause, line or tr("your code"), final=True)
    return None


def from_results(comparisons: list[Comparison], rules: Rules) -> Misconception | None:
    return next(_candidates(comparisons, rules), None)


def _candidates(comparisons: list[Comparison], rules: Rules) -> Iterator[Misconception]:
    failed = [each for each in comparisons if each.difference]
    first, returned = failed[0], [each for each in failed if not each.actual.error]
    for name in first.actual.unread:
        if name in first.inputs and name not in first.expected.unread:
            yield general("unused-input", name)
    stretched = first.actual.stretched
    # Some right answers pair all elements on purpose, and then that shape is the result's.
    is_meant = stretched and getattr(first.expected.result, "shape", None) == tuple(stretched[2])
    if stretched and not is_meant and not any(each.expected.stretched for each in comparisons):
        yield general("accidental-broadcast", *stretched)
    if returned and rules.values:
        yield from _shared_patterns(returned, comparisons, rules)
    if first.actual.result == plain.Other("Operation object"):
        yield general("op-for-tensor")
    if first.actual.not_finite and not first.expected.not_finite:
        yield general("not-finite", first.actual.not_finite)
    if rules.values:
        yield from places.of_wrong_elements(comparisons, rules.tolerance)
    if returned and all(map(_left_tensors, returned)):
        yield general("numpy-for-tensors")
    if returned and all(map(_reduces_another_axis, returned)):
        yield general("wrong-axis")
    yield from _lost_batch_axis(comparisons)
    yield from _fixed_size(comparisons)


def _shared_patterns(
    failed: list[Comparison], comparisons: list[Comparison], rules: Rules
) -> Iterator[Misconception]:
    """One small case can fit a pattern by chance, so every wrong result must show it."""
    found = [_patterns(each, rules) for each in failed]
    rights = [_numbers(each.difference.expected) for each in failed if each.difference]
    different = {value for right in rights if right is not None for value in right.flat}
    for name, *details in (each for each in found[0] if all(each in others for others in found)):
        if str(name).startswith(_FITTED) and len(different) < 2:
            continue
        if str(name).startswith("constant") and not _mostly(failed, comparisons):
            continue
        if name == "wrong-dtype":
            details = [_where_dtype_arose(failed[0])]
        elif name == "rounded":
            details = [_where_rounded(failed[0])]
        yield general(str(name), *details, final=str(name).endswith("-items"))


def _mostly(failed: list[Comparison], comparisons: list[Comparison]) -> bool:
    return 2 * len(failed) > len(comparisons)


def _patterns(comparison: Comparison, rules: Rules) -> list[Pattern]:
    assert comparison.difference is not None
    wanted, got = comparison.expected.result, comparison.actual.result
    if isinstance(wanted, tuple | list) and isinstance(got, tuple | list):
        if 1 < len(wanted) == len(got) <= 4 and isinstance(wanted, tuple):
            orders = itertools.permutations(got)
            if any(not difference(wanted, order, rules) for order in orders):
                return [("swapped-results",)]
        if all(isinstance(item, str) for item in [*wanted, *got]):
            return _of_words(list(wanted), list(got))
    for name, value in comparison.inputs.items():
        if comparison.difference.aspect == "value" and not difference(
            plain.to_python(value), plain.to_python(got), Rules()
        ):
            return [("unchanged", name)]
    if comparison.difference.aspect == "static shape":
        return [("static-shape",)]
    if comparison.difference.aspect in ("type", "error"):
        items = got if isinstance(got, list | tuple) else ()
        return [("inside-a-list", at) for at, item in enumerate(items) if not difference(wanted, item, rules)]
    right, given = _numbers(comparison.difference.expected), _numbers(comparison.difference.actual)
    if right is None or given is None or not (right.size and given.size):
        return []
    inputs = {name: x for name, value in comparison.inputs.items() if (x := _numbers(value)) is not None}
    found = patterns.between(right, given, inputs)
    return [each for each in found if each != ("wrong-dtype",) or comparison.difference.aspect == "dtype"]


def _of_words(wanted: list[str], got: list[str]) -> list[Pattern]:
    if set(got) == set(wanted):
        return [("repeated-items" if len(got) > len(wanted) else "reordered",)]
    endings = {item.removeprefix(wanted[0]) for item in got} if wanted else set()
    if found := [end for end in endings if sorted(got) == sorted(item + end for item in wanted)]:
        return [("extra-text", found[0])]
    return [("missing-items",)] if set(got) < set(wanted) else [("extra-items",)] * (set(got) > set(wanted))


def _numbers(value: object) -> np.ndarray | None:
    try:
        array = np.asarray(plain.to_numpy(value))
    except (ValueError, OverflowError):  # Lists of unequal length.
        return None
    return array if array.dtype.kind in "biufc" else None


def _first_step(comparison: Comparison, test: Callable[[AnswerStep], object]) -> AnswerStep | None:
    steps = comparison.actual.conduct.steps
    return next((step for step in steps if step.line and step.outputs and test(step)), None)


def _where_dtype_arose(comparison: Comparison) -> str:
    given: Any = comparison.difference and comparison.difference.actual
    if any(getattr(x, "dtype", None) == given.dtype for x in plain.leaves(comparison.inputs)):
        return tr("An input is {}, and an op's result has the dtype of its inputs.", given.dtype)
    step = _first_step(comparison, lambda step: step.outputs[0].dtype == given.dtype)
    return tr("The first {} tensor comes from `{}`.", given.dtype, step.line) if step else ""


def _where_rounded(comparison: Comparison) -> str:
    def gives_integers(step: AnswerStep) -> bool:
        return "int" in step.outputs[0].dtype

    suspects: dict[str, Callable[[AnswerStep], object]] = {
        N_("In `{}`, `//` rounds down."): lambda step: step.type == "FloorDiv",
        N_("In `{}`, the mean of integers is an integer."): lambda step: (
            "Mean" in step.type and gives_integers(step)
        ),
        N_("In `{}`, a cast to an integer dtype removes them."): lambda step: (
            step.type == "Cast" and gives_integers(step) and any("float" in x.dtype for x in step.inputs)
        ),
    }
    for why, test in suspects.items():
        if step := _first_step(comparison, test):
            return tr(why, step.line)
    return ""


def _tensors(comparison: Comparison) -> tuple[PlainArray | None, PlainArray | None]:
    pair = (getattr(comparison.difference, side, None) for side in ("expected", "actual"))
    expected, actual = (each if isinstance(each, PlainArray) and each.is_tensor else None for each in pair)
    return expected, actual


def _left_tensors(comparison: Comparison) -> bool:
    expected, actual = _tensors(comparison)
    given = getattr(comparison.difference, "actual", None)
    return bool(expected and not actual and isinstance(given, PlainArray | int | float))


def _reduces_another_axis(comparison: Comparison) -> bool:
    expected, actual = _tensors(comparison)
    if not (expected and actual) or expected.shape == actual.shape:
        return False
    shapes = [leaf.shape for leaf in plain.leaves(comparison.inputs) if isinstance(leaf, PlainArray)]
    reductions = [{shape[:axis] + shape[axis + 1 :] for axis in range(len(shape))} for shape in shapes]
    return any({expected.shape, actual.shape} <= found for found in reductions)


def _first_size(value: object) -> int | None:
    return value.shape[0] if isinstance(value, PlainArray) and value.shape else None


def _lost_batch_axis(comparisons: list[Comparison]) -> Iterator[Misconception]:
    """The right result has a row for each row of an input, and the answer's has not."""
    wanted = [_first_size(each.expected.result) for each in comparisons]
    arrays = [(size, each.actual.result) for size, each in zip(wanted, comparisons)]
    is_lost = any(isinstance(given, PlainArray) and _first_size(given) != size for size, given in arrays)
    for name, value in comparisons[0].inputs.items():
        sizes = [_first_size(each.inputs.get(name)) for each in comparisons]
        if is_lost and sizes == wanted and None not in sizes and len(set(sizes)) > 1 and len(value.shape) > 1:
            yield general("batch-axis", name, guess=True)


def _is_about_shapes(failure: Comparison) -> bool:
    if error := failure.actual.error:
        return any(word in error.phrase.lower() for word in ("shape", "dimension", "size"))
    return failure.difference is not None and failure.difference.aspect == "shape"


def _fixed_size(comparisons: list[Comparison]) -> Iterator[Misconception]:
    """The answer is right for one size of an input's first axis, and for no other."""
    if not all(_is_about_shapes(each) for each in comparisons if each.difference):
        return  # Wrong values that happen to be right once say nothing about sizes.
    for name in comparisons[0].inputs:
        if any(_first_size(each.inputs.get(name)) is None for each in comparisons):
            continue
        right = [each.inputs[name].shape for each in comparisons if not each.difference]
        wrong = {each.inputs[name].shape[0] for each in comparisons if each.difference}
        sizes = {shape[0] for shape in right}
        # Many mistakes vanish with one row or a square, and so prove nothing about the batch.
        special = all(len(shape) > 1 and shape[0] in (1, shape[-1]) for shape in right)
        if len(sizes) == 1 and not sizes & wrong and sizes != {1} and not special:
            yield general("fixed-batch-size", name, sizes.pop(), guess=True)
