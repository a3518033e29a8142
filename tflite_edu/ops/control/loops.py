"""`tf.while_loop`. Eagerly it is Python's own `while`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import Rule
from tflite_edu.core.tracing.control_gradients import control_flow_op
from tflite_edu.core.tracing.traced_graph import TracedGraph, share_captures
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.control import branches, custom_gradients

_PLAIN_DATA = (int, float, complex, str, bytes, np.ndarray, np.generic)


def _repeat(run: Rule, *inputs: Any, cond: TracedGraph, body: TracedGraph) -> Sequence[Any]:
    count = len(body.arguments)
    values, captured = inputs[:count], inputs[count:]
    while branches.holds(run(cond, [*values, *captured])[0]):
        values = run(body, [*values, *captured])
    return values


def _narrow(asked: set[int], cond: TracedGraph, body: TracedGraph) -> tuple[dict[str, TracedGraph], set[int]]:
    """The variables that are asked for, those that the condition reads, and those that these depend on."""
    variables = set(range(len(body.arguments)))
    used = asked | cond.only({0})[1]
    while not (found := body.only(used & variables))[1] <= used:
        used |= found[1]
    return {"cond": cond, "body": found[0]}, used


WHILE = control_flow_op("While", _repeat, lambda cond, body: body.arguments, _narrow)


@export("while_loop", v1=[], probe=False)
def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Structure,
    shape_invariants: Structure = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    maximum_iterations: TensorLike = None,
    name: Name = None,
) -> Any:
    """Repeat `body` while `cond` holds. In a graph, the loop's variables must keep their dtypes and shapes.

    `parallel_iterations` and `swap_memory` tune TensorFlow, and change no result.

    >>> i, total = tf.while_loop(lambda i, t: i < 5, lambda i, t: (i + 1, t + i), [0, tf.constant(0)])
    >>> print(total)
    tf.Tensor(10, shape=(), dtype=int32)
    """
    if not (callable(cond) and callable(body)):
        raise TypeError("cond and body must be callable.\n" + tr("Each takes the loop's variables."))
    if not isinstance(loop_vars, list | tuple) or not loop_vars:
        raise TypeError(
            "loop_vars must be a list of the loop's variables, and not empty.\n" + tr("Write [i], not i.")
        )

    like = loop_vars

    def unfinished(rounds: Any, *values: Any) -> Any:
        flag = branches.predicate(cond(*nest.pack(loop_vars, values)))
        return flag if maximum_iterations is None else flag & (rounds < maximum_iterations)

    def advance(rounds: Any, *values: Any) -> list[Any]:
        nonlocal like
        results = body(*nest.pack(loop_vars, values))
        wrapped = results if isinstance(results, list | tuple) else [results]
        if executing_eagerly():  # Then the result is a list or a tuple as the body's last one was.
            like = wrapped
        if nest.layout(list(wrapped)) != nest.layout(list(loop_vars)):
            raise ValueError(
                "The two structures don't have the same nested structure.\n"
                + tr(
                    "The body must return a value for each of the {} variables, in their order.",
                    len(loop_vars),
                )
            )
        return [rounds + 1, *nest.flatten(wrapped)]

    values = [0, *nest.flatten(loop_vars)]
    if executing_eagerly():
        while unfinished(*values):
            values = advance(*values)
        values = [convert_to_tensor(x) if isinstance(x, _PLAIN_DATA) else x for x in values]
    else:
        with op_scope(name, "while", *values) as name:
            values = _add_loop(unfinished, advance, values, shape_invariants, name)
    results = values[1:] if back_prop else map(custom_gradients.stop_gradient, values[1:])
    return nest.pack(like, results)


@export(v1=["while_loop"])
def while_loop_v1(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Structure,
    shape_invariants: Structure = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: Name = None,
    maximum_iterations: TensorLike = None,
    return_same_structure: bool = False,
) -> Any:
    """1.x's `while_loop`, which gives a list of one tensor as just that tensor."""
    options = shape_invariants, parallel_iterations, back_prop, swap_memory, maximum_iterations, name
    return branches.only_element(while_loop(cond, body, loop_vars, *options), return_same_structure)


def _add_loop(unfinished: Rule, advance: Rule, start: list[Any], invariants: Any, name: Name) -> list[Any]:
    start = [x if isinstance(x, CompositeTensor) else convert_to_tensor(x) for x in start]
    specs = _invariant_specs(start, invariants)
    test, step = branches.subgraph("cond"), branches.subgraph("body")
    for graph, function in ((test, unfinished), (step, advance)):
        graph.trace(partial(function, *map(graph.add_argument, specs)))
    for index, (before, after, spec) in enumerate(zip(start, step.output_specs, specs, strict=True)):
        _check_invariant(index, composite.spec_of(before), after, spec)
    inputs = composite.flatten(start) + share_captures(test, step)
    specs = [spec._after_loop(after) for spec, after in zip(specs, step.output_specs)]
    return list(composite.assemble(specs, apply(WHILE, *inputs, name=name, cond=test, body=step)))


def _invariant_specs(start: list[Any], invariants: Structure) -> list[TypeSpec]:
    """What must hold of each variable in every round. The first one counts the rounds."""
    specs = [composite.spec_of(value) for value in start]
    if invariants is None:
        return specs
    given = [(), *nest.flatten(invariants)]
    if len(given) != len(specs):
        raise ValueError("shape_invariants needs one tf.TensorShape for each of the loop's variables.")
    return [
        spec._with_shape(each.shape) if isinstance(each, TypeSpec) else spec._as_invariant(each)
        for spec, each in zip(specs, given)
    ]


def _check_invariant(number: int, before: TypeSpec, after: TypeSpec, invariant: TypeSpec) -> None:
    if before.dtype is not after.dtype:
        raise TypeError(
            f"Loop variable {number} enters the loop as {before.dtype.name}, but is {after.dtype.name} "
            "after one iteration.\n"
            + tr("It must keep its dtype. Start it from 0.0 rather than 0, or use tf.cast.")
        )
    if before._kind != after._kind:
        raise ValueError(
            "The two structures don't have the same nested structure.\n"
            + tr(
                "Loop variable {} enters the loop as {}, but is {} after one iteration.",
                number,
                before,
                after,
            )
        )
    # The shape of each tensor that the value is made of must be at least as well known as the invariant's.
    for spec in (before, after):
        is_known = all(map(TypeSpec.is_subtype_of, spec._component_specs(), invariant._component_specs()))
        if not is_known or not invariant.shape.is_compatible_with(spec.shape):
            raise ValueError(
                f"Loop variable {number} enters the loop with shape {before.shape}, but has shape "
                f"{after.shape} after one iteration.\n"
                + tr("To let it vary, pass shape_invariants with None for the sizes that change.")
            )
