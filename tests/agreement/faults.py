"""Find the engine's ops, find which calls use them, and make their rules slightly wrong."""

import importlib
import pkgutil
from collections import defaultdict
from functools import cache

import numpy as np

import tflite_edu
from tests.agreement import checks
from tests.agreement.calls import DEFAULT_EXAMPLES, DEFAULT_FEWER, accepted_calls
from tests.agreement.derivatives import DIFFERENTIABLE, first_derivatives, from_a_tape
from tests.agreement.outcomes import eagerly, in_a_graph
from tests.agreement.recipes import RECIPES
from tflite_edu.core.primitives.op import Op
from tflite_edu.extend import observe

_ERROR = 0.01


def every_op(packages=("tflite_edu.core", "tflite_edu.ops", "tflite_edu.training")):
    found = []
    for package in map(importlib.import_module, packages):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for value in vars(importlib.import_module(module.name)).values():
                parts = value.values() if type(value) is dict else value if type(value) is tuple else [value]
                found += [part for part in parts if isinstance(part, Op)]
    return list(dict.fromkeys(found))


def _second_slope(tensorflow, call):
    return checks.second_slope(call)


def _second_derivatives(tf, call):
    return from_a_tape(tf, call, first_derivatives)


def _trials():
    """Each check, what it makes the engine do, and a call. The default tests make all of these checks."""
    for name in RECIPES:
        for call in accepted_calls(name, DEFAULT_EXAMPLES):
            yield checks.eager_result, eagerly, call
        yield checks.graph_result, in_a_graph, accepted_calls(name, 1)[0]
    for name in DIFFERENTIABLE:
        for call in accepted_calls(name, DEFAULT_FEWER, smooth=True):
            yield checks.gradient, from_a_tape, call
    for name in checks.WITH_SLOPES:
        for call in accepted_calls(name, DEFAULT_FEWER // 2, smooth=True):
            yield _second_slope, _second_derivatives, call


@cache
def uses():
    """For each op, and the index of each of its results: the checks and calls that run it."""
    found = defaultdict(list)
    for check, run, call in _trials():
        with observe() as events:
            run(tflite_edu, call)
        for key in {(event.op, i) for event in events if event.ran for i in range(len(event.outputs))}:
            found[key].append((check, call))
    return dict(found)


def wrong_kernel(op, index):
    """The op's kernel, with an error in the last element of one result."""
    kernel = op.kernel

    def wrong(*arguments, **attrs):
        results = kernel(*arguments, **attrs)
        if not (isinstance(results, list | tuple) and all(hasattr(each, "dtype") for each in results)):
            return _nudged(results)
        return [_nudged(each) if i == index else each for i, each in enumerate(results)]

    return wrong


def _nudged(result):
    array = np.array(result, object if isinstance(result, bytes) else None)
    if array.size:
        last, kind = array.flat[-1], array.dtype.kind
        array.flat[-1] = last + b"0" if kind == "O" else last ^ True if kind in "biu" else last + _ERROR
    return array


def differentiable_inputs(op):
    """The indices of the inputs that the op has a gradient rule for."""
    if callable(op.gradient):
        return [index for index, role in enumerate(op.inputs.values()) if role.dtypes is None]
    return [index for index, rule in enumerate(op.gradient or ()) if rule is not None]


def wrong_gradient(op, index):
    """The op's gradient rules, with an error in the gradient of one input."""
    rules = op.gradient

    def wrong_for_all(*arguments, **attrs):
        return [_spoiled(each) if i == index else each for i, each in enumerate(rules(*arguments, **attrs))]

    def wrong_for_one(*arguments, **attrs):
        return _spoiled(rules[index](*arguments, **attrs))

    return wrong_for_all if callable(rules) else [*rules[:index], wrong_for_one, *rules[index + 1 :]]


def _spoiled(gradient):
    """Adding is not enough, because softmax's gradient cancels it. Scaling is not enough for zeros."""
    return None if gradient is None else gradient * (1 + _ERROR) + _ERROR
