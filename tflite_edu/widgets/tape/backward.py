"""Ask a real tape for its gradients, and hear what each op's rule is given and what it hands on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import tflite_edu as tf
from tflite_edu import GradientTape, Tensor
from tflite_edu.core import inspection
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.values import dtypes


@dataclass(frozen=True)
class RuleCall:
    event: Event
    upstream: Sequence[Any]  # For each output. None where no gradient has arrived.
    wanted: Sequence[bool]  # For each input: whether it was computed from a source.
    gradients: Sequence[Any]  # For each input.


def walk(tape: GradientTape, target: Tensor, sources: list[Tensor]) -> tuple[list[Any], list[RuleCall]]:
    """The result of `tape.gradient`, and the rules that it called, in order."""
    calls: list[RuleCall] = []

    def with_logging(event: Event) -> Event:
        def backward(_step: Event, upstream: list[Any], wanted: list[bool]) -> Sequence[Any]:
            gradients = list(inspection.input_gradients(event, upstream, wanted))
            # An op may have no rule for its last inputs.
            gradients += [None] * (len(wanted) - len(gradients))
            calls.append(RuleCall(event, upstream, wanted, gradients))
            return gradients

        return replace(event, op=replace(event.op, backward=backward))

    recorder = inspection.tape_recorder(tape)
    recorder.steps = list(map(with_logging, recorder.steps))
    return tape.gradient(target, sources), calls


def local_gradient(call: RuleCall, position: int) -> tuple[Tensor, Tensor] | None:
    """An input's local gradient, and the upstream gradient times it. None if the rule is no such product.

    The local gradient is what the rule gives for an upstream gradient of ones.
    """
    event, op = call.event, call.event.op
    output, given = event.outputs[0], event.inputs[position]
    if len(event.outputs) > 1 or output.dtype is not given.dtype or output.dtype not in dtypes.INEXACT:
        return None
    if op.elementwise:  # Without this, the rule would add up the slopes of an element's copies.
        event = replace(event, inputs=[tf.broadcast_to(x, output.shape) for x in event.inputs])
    elif output.shape.rank or not isinstance(op.gradient, list):  # Others may run the learner's own code.
        return None
    wanted = [index == position for index in range(len(event.inputs))]
    local = inspection.input_gradients(event, [tf.ones_like(output)], wanted)[position]
    if local is None:
        return None
    local = tf.convert_to_tensor(local)
    product = tf.convert_to_tensor(call.upstream[0]) * local
    # A rule may do more than multiply: some give 0 for 0 times infinity.
    actual = np.asarray(tf.convert_to_tensor(call.gradients[position]))
    is_true = np.allclose(_summed_to(np.asarray(product), actual.shape), actual, 1e-4, 0, equal_nan=True)
    return (local, product) if is_true else None


def _summed_to(array: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """Undo broadcasting."""
    padded = [1] * (array.ndim - len(shape)) + list(shape)
    with np.errstate(all="ignore"):
        return array.sum(tuple(axis for axis, size in enumerate(padded) if size == 1)).reshape(list(shape))
