"""Reverse-mode differentiation: one backward walk, for `GradientTape` and `tf.gradients` alike.

Each op's gradient rule is written in ops. So the walk computes numbers when ops run eagerly, builds
nodes when they join a graph, and can itself be recorded and differentiated again.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from tflite_edu import ops
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices, joined
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.pruning import needed_nodes
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.events import Event, tell
from tflite_edu.core.primitives.op import passed_through
from tflite_edu.core.values import nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DIFFERENTIABLE, tensor_list
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import tr


@export("UnconnectedGradients", since="1.15")
class UnconnectedGradients(Enum):
    """What to give for a source that the target does not depend on."""

    NONE = "none"
    ZERO = "zero"


def backpropagate(
    steps: Iterable[Event],
    targets: Sequence[Tensor],
    seeds: Sequence[Any],
    sources: Sequence[Tensor],
    barriers: Iterable[Tensor] = (),
) -> list[Tensor | None]:
    """The gradient of the sum of `targets` with respect to each source, given the steps in forward order."""
    # Forwards: find the tensors that vary with a source. No other needs a gradient.
    varying = {id(source) for source in sources if source.dtype in DIFFERENTIABLE}
    path = []
    for step in steps:
        if not varying.isdisjoint(map(id, step.inputs)):
            path.append(step)
            for output in step.outputs:
                if output.dtype in DIFFERENTIABLE:
                    varying.add(id(output))

    gradients = _Sums()
    for target, seed in zip(targets, seeds):
        if id(target) in varying:
            gradients.add(target, ops.ones_like(target) if seed is None else _as_gradient(seed, target.dtype))

    # Backwards: by the time a step is reached, the gradients of its results are complete.
    blocked, kept = set(map(id, barriers)), set(map(id, sources))
    while path:
        step = path.pop()
        upstream, is_reached = [], False
        for key in map(id, step.outputs):
            upstream.append(None if key in blocked else gradients.total(key, keep=key in kept))
            is_reached = is_reached or upstream[-1] is not None
        if not is_reached:
            continue
        with op_scope(None, f"{step.node.name}_grad" if step.node else "gradients"):
            for tensor, gradient in zip(step.inputs, _input_gradients(step, upstream, varying)):
                if gradient is not None and id(tensor) in varying:
                    gradients.add(tensor, _with_static_shape(gradient, tensor))
    return [gradients.total(id(source), keep=True) for source in sources]


class _Sums:
    """A tensor that is used several times gets the sum of several gradients."""

    def __init__(self) -> None:
        self._terms: dict[int, list[Any]] = {}

    def add(self, tensor: Tensor, gradient: Any) -> None:
        terms = self._terms.setdefault(id(tensor), [])
        if not terms or (isinstance(gradient, IndexedSlices) and isinstance(terms[0], IndexedSlices)):
            terms.append(gradient)  # Slices wait to be joined, or each new one would copy all the others.
        elif gradient.dtype is tensor_list:
            terms[0] = ops.add_lists(terms[0], gradient)
        else:
            terms[:] = [convert_to_tensor(joined(terms) if len(terms) > 1 else terms[0]) + gradient]

    def total(self, key: int, keep: bool) -> Any:
        terms = self._terms.get(key) if keep else self._terms.pop(key, None)
        if terms and len(terms) > 1:
            terms[:] = [joined(terms)]
        return terms[0] if terms else None


def _as_gradient(value: Any, dtype: Any = None) -> Any:
    return value if isinstance(value, IndexedSlices) else convert_to_tensor(value, dtype)


def _with_static_shape(gradient: Any, tensor: Tensor) -> Any:
    gradient = _as_gradient(gradient)
    if not executing_eagerly() and isinstance(gradient, Tensor):
        gradient.set_shape(tensor._dims)
    return gradient


def _input_gradients(step: Event, upstream: list[Any], varying: set[int]) -> Sequence[Any]:
    if step.op.backward is not None:
        return step.op.backward(step, upstream, [id(tensor) in varying for tensor in step.inputs])
    rules = step.op.gradient
    if rules is None:
        raise LookupError(
            f"No gradient defined for operation {step.type}.\n"
            + tr(
                "tflite_edu cannot differentiate this op. If no gradient should flow through it, wrap "
                "its result in tf.stop_gradient; or supply one with tf.custom_gradient."
            )
        )
    if IndexedSlices in map(type, upstream) and rules != [passed_through]:  # Other rules need every row.
        upstream = [g._as_tensor() if isinstance(g, IndexedSlices) else g for g in upstream]
    if callable(step.op.result) and _has_several_results(step):
        arguments = (zeros_for_unused(upstream, step.outputs), list(step.outputs), *step.inputs)
    else:
        arguments = (upstream[0], step.outputs[0], *step.inputs)
    if callable(rules):
        found = rules(*arguments, **step.attrs)
        if not isinstance(found, list | tuple):
            raise TypeError(
                f"The gradient rule of {step.type} must return a list, with an entry for each input.\n"
                + tr("To give a rule for each input instead, put the rules in a list: gradient=[rule].")
            )
        return found
    return [
        rule(*arguments, **step.attrs) if rule is not None and id(tensor) in varying else None
        for rule, tensor in zip(rules, step.inputs)
    ]


def _has_several_results(step: Event) -> bool:
    dtype = next((x.dtype for x in step.inputs if isinstance(x, Tensor)), None)
    return type(step.op.result_dtype(dtype, step.attrs)) is list


def zeros_for_unused(upstream: Sequence[Tensor | None], outputs: Sequence[Tensor]) -> list[Tensor | None]:
    """Of an op's several results, some may not lead to the target. Their gradients are zero."""
    return [
        zeros_for(output) if gradient is None and output.dtype in DIFFERENTIABLE else gradient
        for gradient, output in zip(upstream, outputs)
    ]


def zeros_for(tensor: Tensor) -> Tensor:
    return ops.empty_list() if tensor.dtype is tensor_list else ops.zeros_like(tensor)


def as_source(source: Any) -> Tensor:
    """The tensor to track for something that a gradient is wanted for."""
    if isinstance(source, CompositeTensor):
        raise ValueError(
            f"Type {type(source).__name__} is not supported as a gradient source or gradient target.\n"
            + tr("It can be watched, but gradients belong to the elements that it stores. Use its .values.")
        )
    if not isinstance(source, Operand):
        raise ValueError(
            f"Passed in object {source!r} of type {type(source).__name__!r}, expected tf.Tensor or "
            "tf.Variable.\n" + tr("Gradients are for tensors and variables, not for Python or NumPy values.")
        )
    return source if isinstance(source, Tensor) else vars(source)["_handle"]


def fill_unconnected(
    gradients: Sequence[Any], sources: Sequence[Any], policy: UnconnectedGradients | str
) -> list[Any]:
    if policy in (UnconnectedGradients.NONE, "none"):
        return list(gradients)
    if policy not in (UnconnectedGradients.ZERO, "zero"):
        raise ValueError(
            f"Unknown value for unconnected_gradients: {policy!r}\n" + tr("Choose 'none' or 'zero'.")
        )
    return [ops.zeros_like(source) if found is None else found for found, source in zip(gradients, sources)]


@export("gradients", v1=[])
def gradients(
    ys: Structure,
    xs: Structure,
    grad_ys: Structure = None,
    name: str = "gradients",
    gate_gradients: bool = False,
    aggregation_method: object = None,
    stop_gradients: Structure = None,
    unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
) -> list[Any]:
    """Add to a graph the nodes that compute the gradient of the sum of `ys` for each of `xs`.

    Nodes run one at a time here, so `gate_gradients` always holds.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
    ...     x = tf.constant([1.0, 2.0])
    ...     print(sess.run(tf.gradients(x * x, x)))
    [array([2., 4.], dtype=float32)]
    """
    unsupported("tf.gradients", aggregation_method=aggregation_method)
    if executing_eagerly():
        raise RuntimeError(
            "tf.gradients is not supported when eager execution is enabled. Use tf.GradientTape "
            "instead.\n" + tr("Eager ops build no graph, so a tape has to record them as they run.")
        )
    ys, xs = nest.flatten(ys), nest.flatten(xs)
    if grad_ys is None:
        grad_ys = [None] * len(ys)
    seeds = grad_ys if type(grad_ys) in (list, tuple) else [grad_ys]
    if len(seeds) != len(ys):
        raise ValueError(
            f"Passed {len(seeds)} grad_ys for {len(ys)} ys\n" + tr("Give one for each, or none.")
        )
    with op_scope(name, "gradients", *ys, *xs):
        targets: list[Any] = [convert_to_tensor(y) for y in ys]
        steps = [node._event() for node in needed_nodes(targets)]
        barriers = [] if stop_gradients is None else map(as_source, nest.flatten(stop_gradients))
        found = backpropagate(steps, targets, seeds, [as_source(x) for x in xs], barriers)
        for x, gradient in zip(xs, found):
            if gradient is None:
                tell("gradient_missing", targets, as_source(x))
        return fill_unconnected(found, xs, unconnected_gradients)


@export(v1=["gradients"])
def gradients_v1(
    ys: Structure,
    xs: Structure,
    grad_ys: Structure = None,
    name: str = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: object = None,
    stop_gradients: Structure = None,
    unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
) -> list[Any]:
    """1.x's `gradients`."""
    unsupported("tf.gradients", colocate_gradients_with_ops=colocate_gradients_with_ops)
    return gradients(
        ys, xs, grad_ys, name, gate_gradients, aggregation_method, stop_gradients, unconnected_gradients
    )
