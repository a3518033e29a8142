"""Choosing, repeating and ordering. Eagerly these are Python's own `if` and `while`."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tflite_edu.core import dims, dtypes, nest
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.dims import Dims
from tflite_edu.core.dispatch import convert_to_tensor, perform
from tflite_edu.core.dtypes import DType
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph import Operation, get_default_graph
from tflite_edu.core.op import Op, Rule
from tflite_edu.core.scopes import control_dependencies, op_scope
from tflite_edu.core.shapes import as_dims
from tflite_edu.core.subroutines import add_subroutine, share_captures
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.core.tracing import TracedGraph
from tflite_edu.ops import custom_gradients, joining

NO_OP = Op("NoOp", lambda: [], {}, shape=lambda: [], result=lambda dtype: [], raw=True)


def no_op(name: Name = None) -> Operation | None:
    """A node that does nothing, but can wait for others.

    >>> with tf.Graph().as_default():
    ...     print(repr(tf.no_op()))
    <tf.Operation 'NoOp' type=NoOp>
    """
    return perform(NO_OP, name=name)


def group(*inputs: Any, name: Name = None) -> Operation | None:
    """One node that is done when all of the given ones are.

    >>> with tf.Graph().as_default():
    ...     print(len(tf.group(tf.constant(1), tf.constant(2)).control_inputs))
    2
    """
    members = nest.flatten(inputs)
    with op_scope(name, "group_deps", *members) as name, control_dependencies(members):
        return no_op(name)


def _holds(flag: Any) -> bool:
    """The truth of an array or an eager tensor that has one element."""
    if math.prod(flag.shape) != 1:
        raise Refusal(
            "The predicate must be a scalar",
            f"Its shape is {flag.shape}. tf.where chooses element by element.",
        )
    return bool(flag)


def _predicate(value: TensorLike) -> Tensor:
    flag = convert_to_tensor(value)
    if flag.dtype is not dtypes.bool_:
        raise TypeError(f"The predicate must be a bool tensor, not {flag.dtype.name}.\nCompare it: x > 0.")
    if dims.count(flag._dims) not in (1, None):
        raise ValueError(
            f"Shape must be rank 0 but is rank {len(flag.shape)}\nThe predicate has shape {flag.shape}. "
            "Reduce it with tf.reduce_all, or choose element by element with tf.where."
        )
    return flag


def _subgraph(name: str) -> TracedGraph:
    # In a 1.x graph, only what a branch returns is run. In a tf.function, its updates are too.
    return TracedGraph(name, keeps_effects=getattr(get_default_graph(), "_keeps_effects", False))


def cond(
    pred: TensorLike,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    name: Name = None,
) -> Any:
    """Run one of two functions. In a graph both are traced, but only the chosen one runs.

    >>> print(tf.cond(tf.constant(2) > 1, lambda: tf.constant("yes"), lambda: tf.constant("no")))
    tf.Tensor(b'yes', shape=(), dtype=string)
    """
    if not (callable(true_fn) and callable(false_fn)):
        raise TypeError("true_fn and false_fn must be callable.\nWrap each branch: lambda: x + 1.")
    if executing_eagerly():
        return true_fn() if pred else false_fn()
    if isinstance(pred, bool) and not get_default_graph().building_function:
        raise TypeError(
            "pred must not be a Python bool\n"
            "If it came from == or !=, which in a graph compare identities, use tf.equal or tf.not_equal. "
            "If it really is known already, use Python's own `if`."
        )
    with op_scope(name, "cond", pred) as name:
        flag = _predicate(pred)
        branches = [_subgraph("true_fn"), _subgraph("false_fn")]
        branches[0].trace(true_fn)
        branches[1].trace(false_fn)
        captured, places = share_captures(branches)

        def control(run: Rule, inputs: Sequence[Any]) -> list[Any]:
            chosen = 0 if _holds(inputs[0]) else 1
            return run(branches[chosen], [inputs[1 + i] for i in places[chosen]])

        results = add_subroutine("If", control, [flag, *captured], _common_results(*branches), name)
        return branches[0].pack_outputs(results, get_default_graph()._nodes[-1])


def _common_results(first: TracedGraph, second: TracedGraph) -> list[tuple[DType, Dims]]:
    same_nesting = nest.layout(first.structured_outputs) == nest.layout(second.structured_outputs)
    if not same_nesting or len(first.outputs) != len(second.outputs):
        raise ValueError(
            "true_fn and false_fn must return the same structure of tensors.\n"
            f"They return {first.structured_outputs} and {second.structured_outputs}."
        )
    for a, b in zip(first.outputs, second.outputs):
        if a.dtype is not b.dtype:
            raise (TypeError if state.world.release.is_v2 else ValueError)(
                f"Outputs of true_fn and false_fn must have the same type: {a.dtype.name}, {b.dtype.name}\n"
                "The result has one dtype, whichever branch runs. Use tf.cast in one of them."
            )
    return [(a.dtype, dims.common(a._dims, b._dims)) for a, b in zip(first.outputs, second.outputs)]


def only_element(result: Any, strict: bool) -> Any:
    return result[0] if not strict and isinstance(result, list | tuple) and len(result) == 1 else result


def _at_most_one(xp: Any, flags: Array) -> list[Array]:
    if (count := int(flags.sum())) > 1:
        raise Refusal(
            "assertion failed: [Input error: exclusive=True: more than 1 conditions evaluated as True]",
            f"{count} hold. With exclusive=False, the first of them would win.",
        )
    return []


AT_MOST_ONE = Op("Assert", _at_most_one, shape=lambda flags: [], result=lambda dtype: [], stateful=True)


def case(
    pred_fn_pairs: Any,
    default: Callable[[], Any] | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: Name = "case",
) -> Any:
    """Run the function of the first condition that holds, or else `default`, or else the last function.

    >>> x = tf.constant(5)
    >>> print(tf.case([(x < 0, lambda: x * 0), (x < 10, lambda: x * 2)], default=lambda: x))
    tf.Tensor(10, shape=(), dtype=int32)
    """
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs)
    if not pairs or any(not isinstance(pair, tuple) or len(pair) != 2 for pair in pairs):
        raise TypeError("pred_fn_pairs must be a list of (condition, function) tuples, and not empty.")
    with op_scope(name, "case", *(flag for flag, _ in pairs)):
        checks = [perform(AT_MOST_ONE, joining.stack([flag for flag, _ in pairs]))] if exclusive else []
        choose = default or pairs.pop()[1]
        for flag, function in reversed(pairs):
            choose = partial(cond, flag, function, choose)
        with control_dependencies(checks):
            return only_element(choose(), strict)


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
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
        raise TypeError("cond and body must be callable.\nEach takes the loop's variables.")
    if not isinstance(loop_vars, list | tuple) or not loop_vars:
        raise TypeError("loop_vars must be a list of the loop's variables, and not empty.\nWrite [i], not i.")

    def unfinished(rounds: Any, *values: Any) -> Any:
        flag = _predicate(cond(*nest.pack(loop_vars, values)))
        return flag if maximum_iterations is None else flag & (rounds < maximum_iterations)

    def advance(rounds: Any, *values: Any) -> list[Any]:
        results = body(*nest.pack(loop_vars, values))
        wrapped = results if isinstance(results, list | tuple) else [results]
        if nest.layout(list(wrapped)) != nest.layout(list(loop_vars)):
            raise ValueError(
                "The two structures don't have the same nested structure.\n"
                f"The body must return a value for each of the {len(loop_vars)} variables, in their order."
            )
        return [rounds + 1, *nest.flatten(wrapped)]

    values = [0, *nest.flatten(loop_vars)]
    if executing_eagerly():
        while unfinished(*values):
            values = advance(*values)
    else:
        with op_scope(name, "while", *values) as name:
            values = _add_loop(unfinished, advance, values, shape_invariants, name)
    results = values[1:] if back_prop else map(custom_gradients.stop_gradient, values[1:])
    return nest.pack(loop_vars, results)


def _add_loop(unfinished: Rule, advance: Rule, start: list[Any], invariants: Any, name: Name) -> list[Any]:
    start = [convert_to_tensor(value) for value in start]
    shapes = [x._dims for x in start] if invariants is None else [(), *map(as_dims, nest.flatten(invariants))]
    if len(shapes) != len(start):
        raise ValueError("shape_invariants needs one tf.TensorShape for each of the loop's variables.")
    graphs = test, step = _subgraph("cond"), _subgraph("body")
    for graph, function in zip(graphs, (unfinished, advance)):
        graph.trace(
            partial(function, *(graph.add_argument(x.dtype, shape) for x, shape in zip(start, shapes)))
        )
    for index, (before, after, shape) in enumerate(zip(start, step.outputs, shapes, strict=True)):
        _check_invariant(index, before, after, shape)
    captured, places = share_captures(graphs)

    def control(run: Rule, inputs: Sequence[Any]) -> Sequence[Any]:
        values = inputs[: len(start)]
        for_test, for_step = ([inputs[len(start) + i] for i in own] for own in places)
        while _holds(run(test, [*values, *for_test])[0]):
            values = run(step, [*values, *for_step])
        return values

    return add_subroutine(
        "While", control, start + captured, [(x.dtype, s) for x, s in zip(start, shapes)], name
    )


def _check_invariant(number: int, before: Tensor, after: Tensor, invariant: Dims) -> None:
    if before.dtype is not after.dtype:
        raise TypeError(
            f"Loop variable {number} enters the loop as {before.dtype.name}, but is {after.dtype.name} after "
            "one iteration.\nIt must keep its dtype. Start it from 0.0 rather than 0, or use tf.cast."
        )
    if any(dims.common(invariant, x._dims) != invariant for x in (before, after)):
        raise ValueError(
            f"Loop variable {number} enters the loop with shape {before.shape}, but has shape {after.shape} "
            "after one iteration.\nTo let it vary, pass shape_invariants with None for the sizes that change."
        )
