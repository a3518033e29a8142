"""`tf.cond` and `tf.case`. Eagerly they are Python's own `if`."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply, perform
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.primitives.op import Op, Rule
from tflite_edu.core.tracing.control_gradients import control_flow_op
from tflite_edu.core.tracing.traced_graph import TracedGraph, share_captures
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.specs import TensorSpec
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import joining


def holds(flag: Any) -> bool:
    """The truth of an array or an eager tensor that has one element."""
    array = getattr(flag, "_value", flag)
    if array.size != 1:
        raise Refusal(
            "The predicate must be a scalar",
            tr(
                "Its shape is {}. Element by element, write & and | for `and` and `or`, and tf.where "
                "for `if`.",
                flag.shape,
            ),
        )
    return bool(array)


def predicate(value: TensorLike, checks_shape: bool = True) -> Tensor:
    flag = convert_to_tensor(value)
    if flag.dtype is not dtypes.bool_:
        raise TypeError(
            f"The predicate must be a bool tensor, not {flag.dtype.name}.\n" + tr("Compare it, as in `> 0`.")
        )
    if checks_shape and dims.count(flag._dims) not in (1, None):
        raise ValueError(
            f"Shape must be rank 0 but is rank {len(flag.shape)}\n"
            + tr(
                "The predicate has shape {}. Reduce it with tf.reduce_all, or choose element by "
                "element with tf.where.",
                flag.shape,
            )
        )
    return flag


def subgraph(name: str) -> TracedGraph:
    # In a 1.x graph, only what a branch returns is run. In a tf.function, its updates are too.
    return TracedGraph(name, keeps_effects=getattr(get_default_graph(), "_keeps_effects", False))


def _choose(run: Rule, flag: Any, *captured: Any, then_branch: TracedGraph, else_branch: TracedGraph) -> Any:
    return run(then_branch if holds(flag) else else_branch, captured)


def _either_result(**branches: TracedGraph) -> list[TensorSpec]:
    places = zip(*(branch.outputs for branch in branches.values()))
    return [TensorSpec(reduce(dims.common, (y._dims for y in ys)), ys[0].dtype) for ys in places]


def _narrow(asked: set[int], **branches: TracedGraph) -> tuple[dict[str, TracedGraph], set[int]]:
    found = {name: branch.only(asked) for name, branch in branches.items()}
    used = {1 + index for _, needed in found.values() for index in needed}
    return {name: branch for name, (branch, _) in found.items()}, {0, *used}


IF = control_flow_op("If", _choose, _either_result, _narrow)


def _add_branches(op: Op, choice: Tensor, functions: dict[str, Callable[[], Any]], name: Name) -> Any:
    """Trace each function into a subgraph, and add the node that runs one of them."""
    graphs = {key: subgraph(key) for key in functions}
    for key, function in functions.items():
        graphs[key].trace(function)
    first, *others = graphs.values()
    specs = first.output_specs
    for other in others:
        _check_alike(first, other)
        specs = [a._common(b) for a, b in zip(specs, other.output_specs)]
    *results, record = apply(op, choice, *share_captures(first, *others), name=name, **graphs)
    return first.pack_outputs(results, record.op, specs)


def _check_alike(first: TracedGraph, second: TracedGraph) -> None:
    same_nesting = nest.layout(first.structured_outputs) == nest.layout(second.structured_outputs)
    if not same_nesting or len(first.output_specs) != len(second.output_specs):
        raise ValueError(
            "true_fn and false_fn must return the same structure of tensors.\n"
            + tr("They return {} and {}.", first.structured_outputs, second.structured_outputs)
        )
    error = TypeError if state.runtime.release.is_v2 else ValueError
    for a, b in zip(first.output_specs, second.output_specs):
        if a.dtype is not b.dtype:
            raise error(
                f"Outputs of true_fn and false_fn must have the same type: {a.dtype.name}, "
                f"{b.dtype.name}\n"
                + tr("The result has one dtype, whichever branch runs. Use tf.cast in one of them.")
            )
        if a._kind != b._kind:
            raise error(
                f"Outputs of true_fn and false_fn must have the same type: {a}, {b}\n"
                + tr("The result is one kind of value, whichever branch runs. Convert it in one of them.")
            )


@export("cond", v1=[], probe=False)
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
        raise TypeError("true_fn and false_fn must be callable.\n" + tr("Wrap each branch: lambda: x + 1."))
    if executing_eagerly():
        return true_fn() if pred else false_fn()
    if isinstance(pred, bool) and not get_default_graph().building_function:
        raise TypeError(
            "pred must not be a Python bool\n"
            + tr(
                "If it came from == or !=, which in a graph compare identities, use tf.equal or "
                "tf.not_equal. If it really is known already, use Python's own `if`."
            )
        )
    with op_scope(name, "cond", pred) as name:
        flag = predicate(pred, checks_shape=not state.runtime.release.resource_variables)  # 2.x checks later.
        return _add_branches(IF, flag, {"then_branch": true_fn, "else_branch": false_fn}, name)


@export(v1=["cond"])
def cond_v1(
    pred: TensorLike,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    strict: bool = False,
    name: Name = None,
    fn1: Callable[[], Any] | None = None,
    fn2: Callable[[], Any] | None = None,
) -> Any:
    """1.x's `cond`, which gives a list of one tensor as just that tensor."""
    true_fn, false_fn = renamed(true_fn=true_fn, fn1=fn1), renamed(false_fn=false_fn, fn2=fn2)
    return only_element(cond(pred, true_fn, false_fn, name), strict)


def only_element(result: Any, strict: bool) -> Any:
    return result[0] if not strict and isinstance(result, list | tuple) and len(result) == 1 else result


def _at_most_one(xp: ArrayModule, flags: Array) -> list[Array]:
    if (count := int(flags.sum())) > 1:
        raise Refusal(
            "assertion failed: [Input error: exclusive=True: more than 1 conditions evaluated as True]",
            tr("{} hold. With exclusive=False, the first of them would win.", count),
        )
    return []


AT_MOST_ONE = Op("Assert", _at_most_one, shape=lambda flags: [], result=lambda dtype: [], stateful=True)


@export("case", probe=False)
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


def _pick(run: Rule, index: Any, *captured: Any, **branches: TracedGraph) -> Any:
    return run(branches.get(f"branch_{int(index)}") or [*branches.values()][-1], captured)


CASE = control_flow_op("Case", _pick, _either_result, _narrow)


@export("switch_case", since="1.15", probe=False)
def switch_case(
    branch_index: Tensor,
    branch_fns: Any,
    default: Callable[[], Any] | None = None,
    name: Name = "switch_case",
) -> Any:
    """Run the function with this number. For any other number, run `default`, or else the last function.

    >>> print(tf.switch_case(tf.constant(1), [lambda: tf.constant("zero"), lambda: tf.constant("one")]))
    tf.Tensor(b'one', shape=(), dtype=string)
    """
    if not (isinstance(branch_index, Tensor) and branch_index.dtype.is_integer):
        raise TypeError(
            f"'branch_index' must be an integer Tensor, got {branch_index!r}\n"
            + tr("Use tf.constant or tf.cast.")
        )
    pairs = list(branch_fns.items() if isinstance(branch_fns, dict) else branch_fns)
    numbered = dict(enumerate(pairs) if all(map(callable, pairs)) else pairs)
    if not pairs or sorted(numbered) != list(range(len(pairs))):
        raise ValueError(
            f"branch indices (keys) must form contiguous range of [0 to {len(pairs)}) but found "
            f"{sorted(numbered)}\n" + tr("Give at least one function, and number them from 0 without a gap.")
        )
    functions = [numbered[index] for index in range(len(pairs))] + ([default] if default else [])
    if not all(map(callable, functions)):
        raise TypeError("Each branch must be callable.\n" + tr("Wrap it: lambda: x + 1."))
    if executing_eagerly():
        return functions[index if 0 <= (index := int(branch_index)) < len(functions) else -1]()  # type: ignore[call-overload]
    with op_scope(name, "switch_case", branch_index) as name:
        branch_index.shape.assert_has_rank(0)
        return _add_branches(
            CASE, branch_index, {f"branch_{i}": each for i, each in enumerate(functions)}, name
        )
